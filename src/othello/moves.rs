//! Moves on 8x8.

use std::fmt;
use std::str::FromStr;

use super::{AnyMove, InvalidMove, Size, Square};

/// A disc placed on a square, or a pass. It does not know who plays it.
///
/// ```
/// use roundel::othello::Move;
///
/// assert_eq!("d3".parse::<Move>()?.index(), 19);
/// assert_eq!("pass".parse::<Move>()?.square(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u8);

impl Move {
    /// The move of a side that cannot place a disc.
    pub const PASS: Self = Self(64);

    /// The move with this index: a square's, or 64 for a pass.
    pub const fn from_index(index: u8) -> Option<Self> {
        if index <= 64 { Some(Self(index)) } else { None }
    }

    /// The square's index, or 64 for a pass.
    pub const fn index(self) -> u8 {
        self.0
    }

    /// The square, unless this is a pass.
    pub const fn square(self) -> Option<Square> {
        Square::from_index(self.0)
    }
}

impl From<Square> for Move {
    fn from(square: Square) -> Self {
        Self(square.index() as u8)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        AnyMove::from(*self).fmt(f)
    }
}

impl FromStr for Move {
    type Err = InvalidMove;

    /// Reads `d3`, `(2, 3)`, `2 3` or `pass`, in any letter case and spacing.
    fn from_str(text: &str) -> Result<Self, InvalidMove> {
        let mv = AnyMove::parse(text, Size::STANDARD)?;
        mv.standard()
            .ok_or_else(|| InvalidMove::OffBoard(mv.to_string(), Size::STANDARD))
    }
}

/// The possible moves of a board, by row and then by column.
#[derive(Clone, Debug)]
pub struct Moves {
    squares: u64,
    len: usize,
}

impl Moves {
    /// The moves to `squares`, or a `pass` if there are none.
    #[inline]
    pub(super) fn new(squares: u64, pass: bool) -> Self {
        Self {
            squares,
            len: squares.count_ones() as usize + usize::from(pass),
        }
    }
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        self.len = self.len.checked_sub(1)?;
        // With no squares this is 64, the pass.
        let index = self.squares.trailing_zeros() as u8;
        self.squares &= self.squares.wrapping_sub(1);
        Some(Move(index))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Moves {}
