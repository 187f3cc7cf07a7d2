//! Discs that can never be flipped, which cap the other side's score.

use crate::engine::regions::{COLUMN_A, COLUMN_H};
use crate::othello::Position;

const SIDE_COLUMNS: u64 = COLUMN_A | COLUMN_H;
const END_ROWS: u64 = 0xff00_0000_0000_00ff;
const BORDER: u64 = SIDE_COLUMNS | END_ROWS;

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
    let bound = cap(stable_discs(position.opponent, position.empty()));
    (bound <= alpha).then_some(bound)
}

/// Some of the stable `discs`: those that, along each of the four lines, are on a full line or
/// next to the border or to another stable disc.
#[inline(always)]
fn stable_discs(discs: u64, empty: u64) -> u64 {
    let across = !rows_of(empty) | SIDE_COLUMNS;
    let down = !columns_of(empty) | END_ROWS;
    let rising = !diagonals_of::<7>(empty, !COLUMN_H, !COLUMN_A) | BORDER;
    let falling = !diagonals_of::<9>(empty, !COLUMN_A, !COLUMN_H) | BORDER;
    let mut stable = discs & across & down & rising & falling;
    loop {
        // A shift that wraps lands on the border, which counts as safe anyway.
        let beside = |step: u32| stable << step | stable >> step;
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
