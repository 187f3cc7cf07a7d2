//! The kernel for any processor, in plain 64-bit arithmetic.

use super::rays::RAYS;
use super::{INNER_COLUMNS, Kernel};
use crate::othello::{Discs, Position, Square};

/// The kernel that runs everywhere.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn moves(self, position: Position) -> u64 {
        let Position { mover, opponent } = position;
        let inner = opponent & INNER_COLUMNS;
        let ends = beyond_runs::<1>(mover, inner)
            | beyond_runs::<7>(mover, inner)
            | beyond_runs::<8>(mover, opponent)
            | beyond_runs::<9>(mover, inner);
        ends & position.empty()
    }

    #[inline(always)]
    fn flips(self, Position { mover, opponent }: Position, square: Square) -> u64 {
        let rays = &RAYS[square.in_word()];
        let mut flips = 0;
        for ray in rays.rising {
            let stops = ray & !opponent;
            let nearest = stops & stops.wrapping_neg();
            flips |= ray & (nearest & mover).saturating_sub(1);
        }
        for ray in rays.falling {
            let nearest = 1 << ((ray & !opponent) | 1).ilog2();
            flips |= ray & ((nearest & ray & mover) << 1).wrapping_neg();
        }
        flips
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        call(work)
    }
}

/// A function of its own, so that recursion through `enter` has something to call.
#[inline]
fn call<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// The squares just past each run of `discs` that starts beside one of `from`, both ways along a
/// line. A run has at most six discs: two single steps and two double ones cover it.
#[inline(always)]
fn beyond_runs<const STEP: u32>(from: u64, discs: u64) -> u64 {
    let pairs = discs & (discs << STEP);
    let mut rising = discs & (from << STEP);
    let mut falling = discs & (from >> STEP);
    rising |= discs & (rising << STEP);
    falling |= discs & (falling >> STEP);
    for _ in 0..2 {
        rising |= pairs & (rising << (2 * STEP));
        falling |= (pairs >> STEP) & (falling >> (2 * STEP));
    }
    (rising << STEP) | (falling >> STEP)
}
