//! Squares, and the directions between them.

use std::fmt;

/// A square, as the number of its bit in a set of [`Bits`](super::Bits).
///
/// Rows, columns and names are those of a 64-bit word, where the number is `8 * row + col`.
///
/// ```
/// use roundel::othello::Square;
///
/// let square = Square::at(2, 3).unwrap();
/// assert_eq!((square.to_string(), square.index()), ("d3".into(), 19));
/// assert_eq!(Square::at(8, 0), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

impl Square {
    /// The square with this index, if it is below 64.
    pub const fn from_index(index: u8) -> Option<Self> {
        if index < 64 { Some(Self(index)) } else { None }
    }

    /// The square at this row and column, counted from 0, if it is on the board.
    pub const fn at(row: i64, col: i64) -> Option<Self> {
        match (row, col) {
            (0..8, 0..8) => Some(Self((8 * row + col) as u8)),
            _ => None,
        }
    }

    /// The lowest square of a bitboard that is not empty.
    #[inline(always)]
    pub const fn lowest(bits: u64) -> Self {
        Self(bits.trailing_zeros() as u8 & 63)
    }

    /// The number of its bit.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its place in a table of 64, which then needs no bounds check.
    #[inline(always)]
    pub const fn in_word(self) -> usize {
        self.index() % 64
    }

    /// The row, from 0 at the top.
    pub const fn row(self) -> u8 {
        self.0 / 8
    }

    /// The column, from 0 at the left.
    pub const fn col(self) -> u8 {
        self.0 % 8
    }

    /// Its bit within a word.
    #[inline(always)]
    pub const fn bit(self) -> u64 {
        1 << self.in_word()
    }

    /// The squares from here to the edge, without this one.
    pub const fn ray(self, direction: Direction) -> u64 {
        let row = self.row() as i64 + direction.row_delta as i64;
        match Self::at(row, self.col() as i64 + direction.col_delta as i64) {
            Some(next) => next.bit() | next.ray(direction),
            None => 0,
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.col()), self.row() + 1)
    }
}

/// A step to one of the eight neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction {
    /// -1 is up, 1 is down.
    pub row_delta: i8,
    /// -1 is left, 1 is right.
    pub col_delta: i8,
}

impl Direction {
    /// All eight, in reading order: the first four lower a square's index, and the rest raise it.
    pub const ALL: [Self; 8] = [
        Self::new(-1, -1),
        Self::new(-1, 0),
        Self::new(-1, 1),
        Self::new(0, -1),
        Self::new(0, 1),
        Self::new(1, -1),
        Self::new(1, 0),
        Self::new(1, 1),
    ];

    const fn new(row_delta: i8, col_delta: i8) -> Self {
        Self {
            row_delta,
            col_delta,
        }
    }
}
