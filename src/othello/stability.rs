//! Discs that can never be flipped.

use super::regions::{COLUMN_A, COLUMN_H, EDGES, END_ROWS};

/// As [`Bits::stable`](super::Bits::stable), on a board that lacks the squares `outside`.
#[inline(always)]
pub fn stable_discs(discs: u64, empty: u64, outside: u64) -> u64 {
    let across = !rows_of(empty) | COLUMN_A | COLUMN_H;
    let down = !columns_of(empty) | END_ROWS;
    let rising = !diagonals_of::<7>(empty, !COLUMN_H, !COLUMN_A) | EDGES;
    let falling = !diagonals_of::<9>(empty, !COLUMN_A, !COLUMN_H) | EDGES;
    let mut stable = discs & across & down & rising & falling;
    loop {
        // A shift that wraps lands on the border, which counts as safe anyway.
        let beside = |step: u32| (stable | outside) << step | (stable | outside) >> step;
        let grown = discs
            & (across | beside(1))
            & (down | beside(8))
            & (rising | beside(7))
            & (falling | beside(9));
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

#[inline(always)]
fn rows_of(mut squares: u64) -> u64 {
    for step in [4, 2, 1] {
        squares |= squares >> step;
    }
    (squares & COLUMN_A) * 0xff
}

#[inline(always)]
fn columns_of(mut squares: u64) -> u64 {
    for step in [32, 16, 8] {
        squares |= squares.rotate_left(step);
    }
    squares
}

/// The diagonals through `squares`. The masks hold the squares that a step up or down may land on.
#[inline(always)]
fn diagonals_of<const STEP: u32>(mut squares: u64, mut up: u64, mut down: u64) -> u64 {
    for step in [STEP, 2 * STEP, 4 * STEP] {
        squares |= up & squares << step | down & squares >> step;
        up &= up << step;
        down &= down >> step;
    }
    squares
}
