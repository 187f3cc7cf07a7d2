//! A thread's latest estimates. A position is evaluated to order its parent's moves, by ProbCut,
//! and again in each re-search, so most estimates have just been made.

use crate::engine::table::slot_index;
use crate::othello::{Bits, Discs};

/// More slots find few more estimates, and take longer to reach and to set up.
const SLOTS: usize = 1024;

pub struct Estimates<P: Discs> {
    /// A free slot has the empty board, which no search reaches.
    slots: Box<[([P::Bits; 2], i32); SLOTS]>,
}

impl<P: Discs> Estimates<P> {
    pub fn new() -> Self {
        Self {
            slots: bytemuck::allocation::zeroed_box(),
        }
    }

    /// The estimate of a position, which `make` gives if it is not known.
    #[inline(always)]
    pub fn get_or(&mut self, position: P, make: impl FnOnce() -> i32) -> i32 {
        let ([mover, opponent], estimate) = &mut self.slots[slot_index(position, SLOTS)];
        let sides = position.sides();
        if !((*mover ^ sides[0]) | (*opponent ^ sides[1])).is_empty() {
            ([*mover, *opponent], *estimate) = (sides, make());
        }
        *estimate
    }
}
