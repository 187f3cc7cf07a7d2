//! Discs that can never be flipped, which cap the other side's score.

use crate::othello::{Bits, Discs, Position};

/// An upper bound on the mover's margin that is at most `alpha`, if stable discs give one.
#[inline(always)]
pub fn stability_bound(position: Position, alpha: i32) -> Option<i32> {
    let cap = |discs: u64| 64 - 2 * discs.count_ones() as i32;
    // The count is only worth its time if it can succeed with some discs to spare.
    // Against a near wipe-out, a single stable disc may do.
    let spare = if alpha < 56 {
        3 * position.empties() as i32
    } else {
        0
    };
    if cap(position.opponent) + spare > alpha {
        return None;
    }
    let bound = cap(position.opponent.stable(position.empty(), position.size()));
    (bound <= alpha).then_some(bound)
}
