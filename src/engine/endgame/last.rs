//! The last four empty squares, each tried directly.

use std::hint::select_unpredictable;

use super::{Endgame, Ending, NO_MOVE, prefer};
use crate::othello::kernel::Kernel;
use crate::othello::{Direction, Position, Square};

impl<K: Kernel> Endgame<K> {
    #[inline(always)]
    pub(super) fn last_four(&mut self, ending: Ending, alpha: i32) -> i32 {
        let mut left = ending.position.empty();
        let mut next = || {
            let square = Square::lowest(prefer(left, ending.odd));
            left ^= square.bit();
            square
        };
        let [a, b, c, d] = [next(), next(), next(), next()];
        let choices = [
            (a, [b, c, d]),
            (b, [a, c, d]),
            (c, [d, a, b]),
            (d, [c, a, b]),
        ];
        self.either_side(ending.position, alpha, choices, Self::last_three)
    }

    #[inline(always)]
    fn last_three(&mut self, position: Position, alpha: i32, [a, b, c]: [Square; 3]) -> i32 {
        let choices = [(a, [b, c]), (b, [a, c]), (c, [a, b])];
        self.kernel.enter(
            #[inline(always)]
            move || self.either_side(position, alpha, choices, Self::last_two),
        )
    }

    #[inline(always)]
    fn last_two(&mut self, position: Position, alpha: i32, [a, b]: [Square; 2]) -> i32 {
        self.either_side(position, alpha, [(a, b), (b, a)], Self::last_one)
    }

    /// With one square left, only the number of flips matters.
    #[inline(always)]
    fn last_one(&mut self, position: Position, _alpha: i32, square: Square) -> i32 {
        self.nodes += 1;
        let difference = 2 * position.mover.count_ones() as i32 - 63;
        let (own, other) = (
            count_flips(position.mover, square),
            count_flips(position.opponent, square),
        );
        let unplayed = difference + difference.signum();
        let after_pass = select_unpredictable(other > 0, difference - 1 - 2 * other, unplayed);
        select_unpredictable(own > 0, difference + 1 + 2 * own, after_pass)
    }

    /// Tries `choices`, each a square and the squares that it leaves, for whoever can move.
    #[inline(always)]
    fn either_side<Rest: Copy, const N: usize>(
        &mut self,
        position: Position,
        alpha: i32,
        choices: [(Square, Rest); N],
        solve_rest: impl Fn(&mut Self, Position, i32, Rest) -> i32,
    ) -> i32 {
        self.nodes += 1;
        for (position, alpha, sign) in [(position, alpha, 1), (position.passed(), -alpha - 1, -1)] {
            let mut best = NO_MOVE;
            for (square, rest) in choices {
                let flips = self.kernel.flips(position, square);
                if flips != 0 {
                    best = best.max(-solve_rest(
                        self,
                        position.after(square, flips),
                        -alpha - 1,
                        rest,
                    ));
                    if best > alpha {
                        break;
                    }
                }
            }
            if best != NO_MOVE {
                return sign * best;
            }
        }
        position.final_score()
    }
}

/// How many discs the owner of `discs` flips on the last square, all others being the opponent's.
#[inline(always)]
fn count_flips(discs: u64, square: Square) -> i32 {
    const COLUMN_A: u64 = 0x0101_0101_0101_0101;
    let (row, col) = (square.index() / 8, square.index() % 8);
    // Each product gathers a line into the top byte: diagonals by column, and a column by row.
    let [falling, rising] =
        DIAGONALS[square.index()].map(|line| (discs & line).wrapping_mul(COLUMN_A) >> 56);
    let down = (discs >> col & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let across = discs >> (8 * row) & 0xff;
    let flips = |place: usize, line: u64| i32::from(LINE_FLIPS[place][line as usize]);
    flips(col, across) + flips(col, falling) + flips(col, rising) + flips(row, down)
}

static DIAGONALS: [[u64; 2]; 64] = {
    let (mut diagonals, mut index) = ([[0; 2]; 64], 0);
    let [up_left, _, up_right, _, _, down_left, _, down_right] = Direction::ALL;
    while index < 64 {
        let square = Square::lowest(1 << index);
        diagonals[index] = [
            square.ray(up_left) | square.ray(down_right),
            square.ray(up_right) | square.ray(down_left),
        ];
        index += 1;
    }
    diagonals
};

/// The flips along a full line, by the place of the move and the mover's discs on the line.
static LINE_FLIPS: [[u8; 256]; 8] = {
    let (mut flips, mut i) = ([[0; 256]; 8], 0);
    while i < 8 * 256 {
        let (place, line) = (i / 256, i % 256);
        let (above, below) = (line >> (place + 1), line & ((1 << place) - 1));
        let rising = if above == 0 {
            0
        } else {
            (above as u32).trailing_zeros()
        };
        let falling = if below == 0 {
            0
        } else {
            place as u32 - 1 - (below as u32).ilog2()
        };
        flips[place][line] = (rising + falling) as u8;
        i += 1;
    }
    flips
};
