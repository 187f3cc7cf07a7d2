//! A thread's own table of small endgames. It fits the processor's cache, where the shared table
//! would take longer to reach than these positions take to solve.

use crate::engine::memory::prefetch;
use crate::engine::table::slot_index;
use crate::othello::Discs;

#[derive(Clone, Copy)]
struct Slot<B> {
    sides: [B; 2],
    lower: i16,
    upper: i16,
}

pub struct Cache<P: Discs> {
    /// Empty until the first endgame, which most midgame searches never reach.
    slots: Vec<Slot<P::Bits>>,
    capacity: usize,
}

impl<P: Discs> Cache<P> {
    pub fn new(bytes: usize) -> Self {
        Self {
            slots: Vec::new(),
            capacity: (bytes / size_of::<Slot<P::Bits>>()).max(1),
        }
    }

    /// Starts to load a position's slot, ahead of `cutoff_bound`.
    #[inline(always)]
    pub fn prefetch(&self, position: P) {
        if let Some(slot) = self.slots.get(slot_index(position, self.capacity)) {
            prefetch(slot);
        }
    }

    /// A bound that tells whether the margin is above `alpha`, if one is known.
    #[inline(always)]
    pub fn cutoff_bound(&self, position: P, alpha: i32) -> Option<i32> {
        let slot = self.slots.get(slot_index(position, self.capacity))?;
        let (lower, upper) = (i32::from(slot.lower), i32::from(slot.upper));
        let [mover, opponent] = position.sides();
        match slot.sides[0] == mover && slot.sides[1] == opponent {
            true if lower > alpha => Some(lower),
            true if upper <= alpha => Some(upper),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn put(&mut self, position: P, bound: i32, alpha: i32) {
        let (lower, upper) = if bound > alpha {
            (bound as i16, i16::MAX)
        } else {
            (i16::MIN, bound as i16)
        };
        let sides = position.sides();
        let slot = Slot {
            sides,
            lower,
            upper,
        };
        if self.slots.is_empty() {
            // What is true of this position is true in any slot.
            self.slots = vec![slot; self.capacity];
        }
        self.slots[slot_index(position, self.capacity)] = slot;
    }
}
