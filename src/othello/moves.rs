//! Moves from a1 to p16, and how people type them.

use std::{fmt, iter};

use super::{Bitboard, Bits, Direction, Size, Square};
use crate::text::{narrow, quote};

/// A disc placed on a row and a column, or a pass. It is the same on every size of board.
///
/// Moves sort by row and then by column, with the pass last.
///
/// ```
/// use roundel::othello::{AnyMove, Size};
///
/// let mv = AnyMove::parse("a10", Size::LARGEST)?;
/// assert_eq!(mv.square(), Some((9, 0)));
/// assert!(AnyMove::parse("a10", Size::STANDARD).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AnyMove(u16);

impl AnyMove {
    /// The move of a side that cannot place a disc.
    pub const PASS: Self = Self(256);

    /// The row and the column are below 16.
    #[inline]
    pub(super) const fn place(row: u8, col: u8) -> Self {
        Self(16 * row as u16 + col as u16)
    }

    /// The move at this row and column, counted from 0, if a board of this size has them.
    #[inline]
    pub fn at(row: i64, col: i64, size: Size) -> Option<Self> {
        let fits = (0..size.rows().into()).contains(&row) && (0..size.cols().into()).contains(&col);
        fits.then(|| Self::place(row as u8, col as u8))
    }

    /// The square named by a column letter, in either case, and a row number from 1.
    #[inline]
    pub fn from_name(letter: u8, number: u8, size: Size) -> Option<Self> {
        let col = i64::from(letter.to_ascii_lowercase()) - i64::from(b'a');
        Self::at(i64::from(number) - 1, col, size)
    }

    /// Reads `d3`, `(2, 3)`, `2 3` or `pass`, in any letter case and spacing.
    pub fn parse(text: &str, size: Size) -> Result<Self, InvalidMove> {
        const LONGEST: usize = 1000;
        let unknown = || InvalidMove::Unknown(quote(text), size);
        if text.len() > LONGEST {
            return Err(unknown());
        }
        let plain: String = text
            .chars()
            .map(|c| narrow(c).to_ascii_lowercase())
            .collect();
        let inside = [('(', ')'), ('[', ']')]
            .into_iter()
            .find_map(|(open, close)| plain.trim().strip_prefix(open)?.strip_suffix(close));
        let words = inside
            .unwrap_or(&plain)
            .split(|c: char| c == ',' || c.is_whitespace());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).take(3).collect();
        if let [row, col] = words[..]
            && let (Ok(row), Ok(col)) = (row.parse(), col.parse())
        {
            let off_board = || InvalidMove::OffBoard(format!("({row}, {col})"), size);
            return Self::at(row, col, size).ok_or_else(off_board);
        }
        match (&words[..], words.concat().as_bytes()) {
            (["pass"], _) => Some(Self::PASS),
            (_, &[letter, digit @ b'1'..=b'9']) => Self::from_name(letter, digit - b'0', size),
            ([.., last], &[letter, b'1', digit @ b'0'..=b'9']) if last.len() > 1 => {
                Self::from_name(letter, 10 + digit - b'0', size)
            }
            _ => None,
        }
        .ok_or_else(unknown)
    }

    /// The row and the column, unless this is a pass.
    #[inline]
    pub const fn square(self) -> Option<(u8, u8)> {
        match self {
            Self::PASS => None,
            Self(square) => Some((square as u8 / 16, square as u8 % 16)),
        }
    }

    /// The neighbour in this direction, if a board of this size has one.
    #[inline]
    pub fn step(self, direction: Direction, size: Size) -> Option<Self> {
        let (row, col) = self.square()?;
        let row = i64::from(row) + i64::from(direction.row_delta);
        Self::at(row, i64::from(col) + i64::from(direction.col_delta), size)
    }
}

impl From<Square> for AnyMove {
    #[inline(always)]
    fn from(square: Square) -> Self {
        Self::place(square.row(), square.col())
    }
}

impl fmt::Display for AnyMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.square() {
            Some((row, col)) => write!(f, "{}{}", char::from(b'a' + col), row + 1),
            None => f.write_str("pass"),
        }
    }
}

/// A move as it was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The move.
    pub mv: AnyMove,
    /// The discs that it flipped.
    pub flips: Bitboard,
}

/// The discs that a move flipped in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlipSet {
    /// From the placed disc towards the flipped ones.
    pub direction: Direction,
    /// How many discs were flipped.
    pub count: u32,
}

impl Ply {
    /// The flips, direction by direction, on the size of board that the move was played on.
    pub fn flip_sets(self, size: Size) -> impl Iterator<Item = FlipSet> {
        Direction::ALL.into_iter().filter_map(move |direction| {
            let ray = iter::successors(Some(self.mv), |square| square.step(direction, size));
            let indices = ray.skip(1).filter_map(|square| size.index_of(square));
            let count = indices
                .take_while(|&index| self.flips.contains(index))
                .count() as u32;
            (count > 0).then_some(FlipSet { direction, count })
        })
    }
}

/// Something that is not a move on a board of this size, whatever its discs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidMove {
    /// A row and a column, but not those of a square.
    #[error("{} is off the board: {}", .0, ranges(*.1))]
    OffBoard(String, Size),
    /// A number, but not that of a move.
    #[error("{} is not the index of a move: squares are 0 to {}, and a pass is {}", .0, .1.squares() - 1, .1.squares())]
    Index(String, Size),
    /// A square that came from a board of the first size.
    #[error("{0} belongs to a board of {1}, but this one is {2}")]
    OtherSize(String, Size, Size),
    /// Anything else.
    #[error("{} is not a move: give a square from a1 to {}, (row, col), or pass", .0, .1.move_at(.1.squares() - 1))]
    Unknown(String, Size),
}

fn ranges(size: Size) -> String {
    match (size.rows() - 1, size.cols() - 1) {
        (row, col) if row == col => format!("rows and columns run from 0 to {row}"),
        (row, col) => format!("rows run from 0 to {row}, and columns from 0 to {col}"),
    }
}

/// The possible moves of a board, by row and then by column.
#[derive(Clone, Debug)]
pub struct AnyMoves {
    squares: Bitboard,
    size: Size,
    len: usize,
}

impl AnyMoves {
    /// The moves to `squares`, or a `pass` if there are none.
    #[inline]
    pub(super) fn new(squares: Bitboard, size: Size, pass: bool) -> Self {
        let len = squares.count() as usize + usize::from(pass);
        Self { squares, size, len }
    }

    /// The index of each.
    #[inline]
    pub fn indices(&self) -> impl ExactSizeIterator<Item = usize> + use<> {
        let (mut squares, pass) = (self.squares.indices(), self.size.squares());
        (0..self.len).map(move |_| squares.next().unwrap_or(pass))
    }

    /// Each move.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = AnyMove> + use<> {
        let size = self.size;
        self.indices().map(move |index| size.move_at(index))
    }
}

impl fmt::Display for AnyMoves {
    /// Says what is possible, for the end of an error message.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.iter().map(|mv| mv.to_string()).collect();
        match &names[..] {
            [] => write!(f, "no move is possible"),
            [only] => write!(f, "only {only} is possible"),
            [most @ .., last] => write!(f, "{} and {last} are possible", most.join(", ")),
        }
    }
}
