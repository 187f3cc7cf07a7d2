//! The flips on the last empty square, which a solver only needs to count.

use super::rays::{RAYS, Rays};
use crate::othello::Square;
use crate::othello::regions::COLUMN_A;

/// How many discs the owner of `discs` flips on the last square, all others being the opponent's.
#[inline(always)]
pub fn count_last_flips(discs: u64, square: Square) -> i32 {
    let (row, col) = (square.in_word() / 8, square.in_word() % 8);
    // Each product gathers a line into the top byte: diagonals by column, and a column by row.
    let [rising, falling] =
        DIAGONALS[square.in_word()].map(|line| (discs & line).wrapping_mul(COLUMN_A) >> 56);
    let down = (discs >> col & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let across = discs >> (8 * row) & 0xff;
    let flips = |place: usize, line: u64| i32::from(LINE_FLIPS[place][line as usize]);
    flips(col, across) + flips(col, falling) + flips(col, rising) + flips(row, down)
}

static DIAGONALS: [[u64; 2]; 64] = {
    let (mut diagonals, mut index) = ([[0; 2]; 64], 0);
    while index < 64 {
        let Rays { falling, rising } = RAYS[index];
        diagonals[index] = [falling[1] | rising[1], falling[3] | rising[3]];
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
