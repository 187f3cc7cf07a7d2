//! The tape: what any one cell holds, and which cells score.

use std::hint::select_unpredictable;

use crate::circle::ROUND;

/// The cells that a round reads.
pub(super) const READ: u64 = 16;
/// The cells that a round appends.
pub(super) const BLOCK: u64 = 37;
/// The cells of a block that are copies: all that were read but the one removed.
pub(super) const COPIES: u64 = READ - 1;

/// The tape before its first block.
const OPENING: [u64; 20] = [
    9, 2, 10, 5, 11, 1, 12, 6, 13, 3, 14, 7, 15, 0, 16, 8, 17, 4, 18, 19,
];

/// Block 0. A number below [`READ`] is a copy of that cell, and any other is a new marker.
const FIRST_BLOCK: [u64; BLOCK as usize] = [
    1, 24, 20, 25, 2, 26, 21, 27, 3, 28, 22, 29, 4, 30, 5, 31, 6, 32, 7, 33, 8, 34, 9, 35, 10, 36,
    11, 37, 12, 38, 13, 39, 14, 40, 15, 41, 42,
];

/// What a cell holds. This is not an enum, as the kind is too random to branch on.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// The marker, or for a copy the index of the cell that it was copied from.
    pub(super) number: u64,
    pub(super) is_copy: bool,
}

impl Cell {
    /// The marker, or 0 for a copy.
    #[inline]
    pub(super) fn points(self) -> u64 {
        select_unpredictable(self.is_copy, 0, self.number)
    }
}

/// The index of a place in block 0.
pub(super) fn in_first_block(place: u64) -> u64 {
    OPENING.len() as u64 + place
}

/// The block that holds `index`, and the place in it. The index must be past the opening.
#[inline]
pub(super) fn locate(index: u64) -> (u64, usize) {
    let appended = index - OPENING.len() as u64;
    (appended / BLOCK, (appended % BLOCK) as usize)
}

/// The cell at `index`.
#[inline]
pub(super) fn cell(index: u64) -> Cell {
    if index < OPENING.len() as u64 {
        return Cell {
            number: OPENING[index as usize],
            is_copy: false,
        };
    }
    let (block, place) = locate(index);
    let first = FIRST_BLOCK[place];
    let is_copy = first < READ;
    Cell {
        number: first + block * select_unpredictable(is_copy, READ, ROUND),
        is_copy,
    }
}

/// A round from which the tracing of removed markers stays clear of the opening for `depth`
/// steps. From index 192 up, a copy's source is more than a third of the way to it.
pub(super) fn first_regular_round(depth: u32) -> u64 {
    4 * 3_u64.pow(depth)
}
