//! The last few empty squares, where choosing a move carefully costs more than it saves.

use std::hint::select_unpredictable;

use super::{Endgame, Ending, NO_MOVE, stability_bound};
use crate::engine::regions::{COLUMN_A, CORNERS, prefer};
use crate::othello::kernel::Kernel;
use crate::othello::{Direction, Position, Square};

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

/// How many discs the owner of `discs` flips on the last square, all others being the opponent's.
#[inline(always)]
fn count_flips(discs: u64, square: Square) -> i32 {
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
