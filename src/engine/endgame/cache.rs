//! A thread's own table of small endgames. It fits the processor's cache, where the shared table
//! would take longer to reach than these positions take to solve.

use crate::engine::memory::prefetch;
use crate::engine::table::slot_index;
use crate::othello::Position;

#[derive(Clone, Copy, Default)]
struct Slot {
    position: Position,
    lower: i8,
    upper: i8,
}

pub struct Cache {
    /// Empty until the first endgame, which most midgame searches never reach.
    slots: Vec<Slot>,
    capacity: usize,
}

impl Cache {
    pub fn new(bytes: usize) -> Self {
        Self {
            slots: Vec::new(),
            capacity: (bytes / size_of::<Slot>()).max(1),
        }
    }

    /// Starts to load a position's slot, ahead of `cutoff_bound`.
    #[inline(always)]
    pub fn prefetch(&self, position: Position) {
        if let Some(slot) = self.slots.get(slot_index(position, self.capacity)) {
            prefetch(slot);
        }
    }

    /// A bound that tells whether the margin is above `alpha`, if one is known.
    #[inline(always)]
    pub fn cutoff_bound(&self, position: Position, alpha: i32) -> Option<i32> {
        let slot = self.slots.get(slot_index(position, self.capacity))?;
        let (lower, upper) = (i32::from(slot.lower), i32::from(slot.upper));
        match slot.position == position {
            true if lower > alpha => Some(lower),
            true if upper <= alpha => Some(upper),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn put(&mut self, position: Position, bound: i32, alpha: i32) {
        if self.slots.is_empty() {
            self.slots = vec![Slot::default(); self.capacity];
        }
        let (lower, upper) = if bound > alpha {
            (bound as i8, 64)
        } else {
            (-64, bound as i8)
        };
        self.slots[slot_index(position, self.capacity)] = Slot {
            position,
            lower,
            upper,
        };
    }
}
