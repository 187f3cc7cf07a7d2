//! Sets of squares that matter to strategy.

use std::hint::select_unpredictable;

use crate::othello::Position;

pub const CORNERS: u64 = 0x8100_0000_0000_0081;

/// The squares that may give a corner away, and are seldom the best move.
pub const BESIDE_CORNERS: u64 = 0x42c3_0000_0000_c342;

/// The riskiest of those: diagonally beside a corner.
pub const X_SQUARES: u64 = 0x0042_0000_0000_4200;

pub const COLUMN_A: u64 = 0x0101_0101_0101_0101;
pub const COLUMN_H: u64 = COLUMN_A << 7;

/// The empty squares beside the opponent's discs: where the mover may get moves later.
#[inline(always)]
pub fn potential_moves(position: Position) -> u64 {
    let discs = position.opponent;
    let row = discs | (discs << 1) & !COLUMN_A | (discs >> 1) & !COLUMN_H;
    (row | row << 8 | row >> 8) & position.empty()
}

/// The `squares` that are also `wanted`, or all of them if none is.
#[inline(always)]
pub fn prefer(squares: u64, wanted: u64) -> u64 {
    select_unpredictable(squares & wanted != 0, squares & wanted, squares)
}
