//! The groups of squares that the evaluation looks at.
//!
//! The discs of a group are the digits of a number in balanced ternary: 1 for the mover, -1 for the
//! opponent, 0 for none. A move adds a constant for each square that it changes, and handing the
//! turn over negates the number.

use crate::othello::{Square, Squares, Symmetry};

/// Each shape's squares, in one of the places where it occurs. The symmetries give the others.
pub const SHAPES: [&[u8]; 14] = [
    &[9, 0, 1, 2, 3, 4, 5, 6, 7, 14],    // an edge with its X-squares
    &[0, 1, 2, 3, 4, 8, 9, 10, 11, 12],  // 2x5 in a corner
    &[0, 1, 8, 9, 2, 16, 10, 17, 3, 24], // a triangle in a corner
    &[0, 1, 8, 9, 2, 16, 10, 17, 18],    // 3x3 in a corner
    &[8, 9, 10, 11, 12, 13, 14, 15],     // the inner rows
    &[16, 17, 18, 19, 20, 21, 22, 23],
    &[24, 25, 26, 27, 28, 29, 30, 31],
    &[0, 9, 18, 27, 36, 45, 54, 63], // the diagonals of five squares and more
    &[1, 10, 19, 28, 37, 46, 55],
    &[2, 11, 20, 29, 38, 47],
    &[3, 12, 21, 30, 39],
    &[2, 3, 4, 5, 10, 11, 12, 13, 19, 20], // a wedge from the middle of an edge
    &[10, 11, 12, 13, 18, 19, 20, 21, 27, 28], // the same, one row further in
    &[9, 10, 11, 17, 18, 19, 25, 26, 27],  // 3x3 from an X-square
];

/// How many groups the shapes make on the board.
pub const GROUPS: usize = 58;

/// A number for each group, padded to whole vector registers.
pub type Numbers = [i16; GROUPS.next_multiple_of(16)];

/// The largest number that a shape can have. Its numbers run from minus this.
pub const fn largest_number(shape: usize) -> usize {
    3_usize.pow(SHAPES[shape].len() as u32) / 2
}

#[repr(C, align(32))]
struct Layout {
    /// What a mover's disc on each square adds to each group.
    place_values: [Numbers; 64],
    shapes: [usize; GROUPS],
}

const fn layout() -> Layout {
    let mut layout = Layout {
        place_values: [[0; _]; 64],
        shapes: [0; GROUPS],
    };
    let mut covered = [0; GROUPS];
    let (mut groups, mut candidate) = (0, 0);
    while candidate < 8 * SHAPES.len() {
        let (shape, symmetry) = (candidate / 8, Symmetry::ALL[candidate % 8]);
        candidate += 1;
        let bits = symmetry.of_bits(bits_of(SHAPES[shape]));
        if contains(&covered, bits) {
            continue;
        }
        let mut digit = 0;
        while digit < SHAPES[shape].len() {
            let square = symmetry.of_square(Square::lowest(1 << SHAPES[shape][digit]));
            layout.place_values[square.index()][groups] = 3_i16.pow(digit as u32);
            digit += 1;
        }
        (covered[groups], layout.shapes[groups]) = (bits, shape);
        groups += 1;
    }
    assert!(groups == GROUPS);
    layout
}

const fn bits_of(squares: &[u8]) -> u64 {
    match squares {
        [] => 0,
        [first, rest @ ..] => 1 << *first | bits_of(rest),
    }
}

const fn contains(all: &[u64], wanted: u64) -> bool {
    match all {
        [] => false,
        [first, rest @ ..] => *first == wanted || contains(rest, wanted),
    }
}

static LAYOUT: Layout = layout();

/// The shape of each group.
pub const GROUP_SHAPES: [usize; GROUPS] = layout().shapes;

/// What a mover's disc on this square adds to each group.
#[inline(always)]
pub(super) fn place_values(square: Square) -> Numbers {
    LAYOUT.place_values[square.in_word()]
}

/// The number of each group, if these discs are the mover's and the only ones.
#[inline(always)]
pub(super) fn sum(discs: u64) -> Numbers {
    let mut sum = [0; _];
    for square in Squares(discs) {
        sum = combine(sum, place_values(square), i16::wrapping_add);
    }
    sum
}

#[inline(always)]
pub(super) fn combine(
    mut left: Numbers,
    right: Numbers,
    operation: impl Fn(i16, i16) -> i16,
) -> Numbers {
    for group in 0..left.len() {
        left[group] = operation(left[group], right[group]);
    }
    left
}
