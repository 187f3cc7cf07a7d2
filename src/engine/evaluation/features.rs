//! Which rows of weights a position picks.
//!
//! Each shape has a row for each of its numbers, which all its places on the board share. Then each
//! side has a row for each count of its moves, and of the risky ones among them.

use super::patterns::{GROUP_SHAPES, GROUPS, SHAPES, largest_number};
use crate::engine::Node;
use crate::othello::regions::{C_SQUARES, X_SQUARES};

/// How many rows a position picks.
pub const FEATURES: usize = GROUPS + 2;

/// The rows of one side's mobility: up to 64 moves, of which fewer than 16 are beside a corner.
const MOBILITY_ROWS: usize = 65 * 16;

/// How many rows there are.
pub const ROWS: usize = first_row(SHAPES.len()) + 2 * MOBILITY_ROWS;

/// Where a shape's rows begin.
pub const fn first_row(shape: usize) -> usize {
    match shape {
        0 => 0,
        _ => first_row(shape - 1) + 2 * largest_number(shape - 1) + 1,
    }
}

/// Each feature's row for the number 0.
const ZERO_ROWS: [u32; FEATURES] = {
    let (mut rows, mut feature) = ([0; FEATURES], 0);
    while feature < FEATURES {
        rows[feature] = match feature.checked_sub(GROUPS) {
            None => first_row(GROUP_SHAPES[feature]) + largest_number(GROUP_SHAPES[feature]),
            Some(side) => first_row(SHAPES.len()) + side * MOBILITY_ROWS,
        } as u32;
        feature += 1;
    }
    rows
};

/// The rows that a position picks. `moves` are the mover's and the opponent's.
#[inline(always)]
pub fn rows(node: &Node, moves: [u64; 2]) -> [u32; FEATURES] {
    let mut rows = ZERO_ROWS;
    for (row, number) in rows.iter_mut().zip(node.numbers) {
        *row = row.wrapping_add_signed(number.into());
    }
    for (row, moves) in rows[GROUPS..].iter_mut().zip(moves) {
        *row += 16 * moves.count_ones() + (moves & (X_SQUARES | C_SQUARES)).count_ones();
    }
    rows
}
