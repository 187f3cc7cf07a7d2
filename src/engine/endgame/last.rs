//! The last few empty squares, where choosing a move carefully costs more than it saves.

use std::hint::select_unpredictable;

use super::{Endgame, Ending, NO_MOVE, stability_bound};
use crate::engine::regions::{CORNERS, prefer};
use crate::othello::kernel::{Kernel, Portable};
use crate::othello::{Bits, Discs, Position, Size, Square};

/// The most empty squares that are solved here.
pub const MAX_EMPTIES: u32 = 5;

impl<K: Kernel> Endgame<K> {
    /// Solves a position with at most [`MAX_EMPTIES`] empty squares.
    #[inline(always)]
    pub(super) fn last_few(&mut self, ending: Ending, moves: u64, alpha: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || match ending.position.empties() {
                5 => self.by_parity::<5>(ending, moves, alpha),
                4 => self.by_parity::<4>(ending, moves, alpha),
                3 => self.by_parity::<3>(ending, moves, alpha),
                2 => self.last_two(ending.position, alpha),
                1 => last_one(
                    ending.position.mover,
                    Square::lowest(ending.position.empty()),
                ),
                _ => ending.position.final_score(),
            },
        )
    }

    /// One copy for each count of empty squares, so that they all inline into straight code.
    #[inline(always)]
    fn by_parity<const EMPTIES: u32>(
        &mut self,
        mut ending: Ending,
        mut moves: u64,
        mut alpha: i32,
    ) -> i32 {
        self.nodes += 1;
        if EMPTIES >= 4
            && let Some(bound) = stability_bound(ending.position, alpha)
        {
            return bound;
        }
        let mut sign = 1;
        if moves == 0 {
            moves = self.kernel.moves(ending.position.passed());
            if moves == 0 {
                return ending.position.final_score();
            }
            (ending, alpha, sign) = (ending.passed(), -alpha - 1, -1);
        }
        let mut best = NO_MOVE;
        loop {
            let square = Square::lowest(prefer(prefer(moves, ending.odd), CORNERS));
            let child = ending.after(square, self.kernel.flips(ending.position, square));
            best = best.max(-match EMPTIES {
                5 => self.by_parity::<4>(child, self.kernel.moves(child.position), -alpha - 1),
                4 => self.by_parity::<3>(child, self.kernel.moves(child.position), -alpha - 1),
                _ => self.last_two(child.position, -alpha - 1),
            });
            moves ^= square.bit();
            if best > alpha || moves == 0 {
                return sign * best;
            }
        }
    }

    #[inline(always)]
    fn last_two(&mut self, position: Position, alpha: i32) -> i32 {
        self.nodes += 1;
        match self.best_of_two(position, alpha) {
            NO_MOVE => match self.best_of_two(position.passed(), -alpha - 1) {
                NO_MOVE => position.final_score(),
                score => -score,
            },
            score => score,
        }
    }

    #[inline(always)]
    fn best_of_two(&mut self, position: Position, alpha: i32) -> i32 {
        let empty = position.empty();
        let (a, b) = (Square::lowest(empty), Square::lowest(empty & (empty - 1)));
        let (flips_a, flips_b) = (
            self.kernel.flips(position, a),
            self.kernel.flips(position, b),
        );
        if flips_a | flips_b == 0 {
            return NO_MOVE;
        }
        self.nodes += 1;
        let (flips, other) = select_unpredictable(flips_a != 0, (flips_a, b), (flips_b, a));
        let first = -last_one(position.opponent ^ flips, other);
        if (first > alpha) | (flips_a == 0) | (flips_b == 0) {
            return first;
        }
        self.nodes += 1;
        first.max(-last_one(position.opponent ^ flips_b, a))
    }
}

/// The final margin of the mover, who has `discs`, when only `square` is empty.
#[inline(always)]
fn last_one(discs: u64, square: Square) -> i32 {
    let difference = 2 * discs.count_ones() as i32 - 63;
    let (own, other) = (count_flips(discs, square), count_flips(!discs, square));
    let unplayed = difference + (difference >> 31 | 1);
    let after_pass = select_unpredictable(other > 0, difference - 1 - 2 * other, unplayed);
    select_unpredictable(own > 0, difference + 1 + 2 * own, after_pass)
}

#[inline(always)]
fn count_flips(discs: u64, square: Square) -> i32 {
    u64::last_flips(Portable, [discs, !discs], square, Size::STANDARD)
}
