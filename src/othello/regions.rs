//! Parts of the board that have names, as bitboards.

/// Column a, on the left.
pub const COLUMN_A: u64 = 0x0101_0101_0101_0101;

/// Column h, on the right.
pub const COLUMN_H: u64 = COLUMN_A << 7;

/// The top and bottom rows.
pub const END_ROWS: u64 = 0xff00_0000_0000_00ff;

/// The 28 squares around the outside, with the corners.
pub const EDGES: u64 = COLUMN_A | COLUMN_H | END_ROWS;

/// The four corners.
pub const CORNERS: u64 = (COLUMN_A | COLUMN_H) & END_ROWS;

/// The squares diagonally beside a corner.
pub const X_SQUARES: u64 = spread(CORNERS) & !EDGES;

/// The edge squares beside a corner.
pub const C_SQUARES: u64 = spread(CORNERS) & EDGES & !CORNERS;

/// The `squares`, and all that touch them.
///
/// ```
/// use roundel::othello::{Squares, regions::spread};
///
/// let around_a1 = Squares(spread(1)).map(|square| square.to_string());
/// assert!(around_a1.eq(["a1", "b1", "a2", "b2"]));
/// ```
#[inline(always)]
pub const fn spread(squares: u64) -> u64 {
    squares | touching(squares)
}

/// The squares that touch one of the `squares`.
#[inline(always)]
pub const fn touching(squares: u64) -> u64 {
    let sideways = (squares << 1) & !COLUMN_A | (squares >> 1) & !COLUMN_H;
    let row = squares | sideways;
    sideways | row << 8 | row >> 8
}
