//! Sets of squares that matter to strategy.

use std::hint::select_unpredictable;

use crate::othello::regions::{C_SQUARES, spread};
pub use crate::othello::regions::{CORNERS, X_SQUARES};
use crate::othello::{Discs, Position};

/// The squares that may give a corner away, and are seldom the best move.
pub const BESIDE_CORNERS: u64 = X_SQUARES | C_SQUARES;

/// The empty squares beside the opponent's discs: where the mover may get moves later.
#[inline(always)]
pub fn potential_moves(position: Position) -> u64 {
    spread(position.opponent) & position.empty()
}

/// The `squares` that are also `wanted`, or all of them if none is.
#[inline(always)]
pub fn prefer(squares: u64, wanted: u64) -> u64 {
    select_unpredictable(squares & wanted != 0, squares & wanted, squares)
}
