//! Sets of squares as bits, and how boards of up to 8 by 8 lie in one word.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::Pod;

use super::kernel::{Kernel, count_last_flips};
use super::regions::{COLUMN_A, touching};
use super::stability::stable_discs;
use super::{AnyMove, Bitboard, Position, Size, Square, Symmetry};

/// A set of squares, and all that depends on which bit a square of a board has.
///
/// `sides` are the discs of the side to move, and then those of its opponent.
pub trait Bits:
    Pod
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    /// No squares.
    const EMPTY: Self;

    /// This square alone.
    fn single(square: Square) -> Self;

    /// Whether there are no squares.
    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// How many squares there are.
    fn count(self) -> u32;

    /// The lowest square of a set that is not empty.
    fn lowest(self) -> Square;

    /// The set without its lowest square.
    fn without_lowest(self) -> Self;

    /// Every square of a board.
    fn all(size: Size) -> Self;

    /// The square of a move, unless it is a pass or off the board.
    fn square_of(mv: AnyMove, size: Size) -> Option<Square>;

    /// The move to a square.
    fn move_to(square: Square, size: Size) -> AnyMove;

    /// The same squares, by the board's own indices.
    fn to_indices(self, size: Size) -> Bitboard;

    /// The squares with these of the board's own indices.
    fn from_indices(indices: Bitboard, size: Size) -> Self;

    /// The squares that touch one of these.
    fn touching(self, size: Size) -> Self;

    /// The squares, and all that touch them.
    #[inline(always)]
    fn spread(self, size: Size) -> Self {
        self | self.touching(size)
    }

    /// The image under one of the size's [`symmetries`](Size::symmetries).
    fn image(self, symmetry: Symmetry, size: Size) -> Self;

    /// Some of these discs that can never be flipped: those that, along each of the four lines,
    /// are on a full line or next to the border or to another stable disc.
    fn stable(self, empty: Self, size: Size) -> Self;

    /// The squares where the mover may place a disc.
    fn moves(kernel: impl Kernel, sides: [Self; 2], size: Size) -> Self;

    /// The discs that a disc on this empty square would flip.
    fn flips(kernel: impl Kernel, sides: [Self; 2], square: Square, size: Size) -> Self;

    /// How many [`flips`](Self::flips) there are on the only empty square. Either side may have its bit.
    #[inline(always)]
    fn last_flips(kernel: impl Kernel, sides: [Self; 2], square: Square, size: Size) -> i32 {
        Self::flips(kernel, sides, square, size).count() as i32
    }

    /// Plays a move in each of four positions, and leaves each new position with its moves.
    ///
    /// A move is the set of a legal square, or the empty one for a pass.
    #[inline(always)]
    fn play_four(kernel: impl Kernel, plays: &mut Four<Self>, size: Size) {
        play_one_by_one(kernel, plays, size)
    }
}

/// [`Bits::play_four`], where the processor has no quicker way.
#[inline(always)]
pub(super) fn play_one_by_one<B: Bits>(kernel: impl Kernel, plays: &mut Four<B>, size: Size) {
    for (sides, squares) in plays {
        let flips = if squares.is_empty() {
            B::EMPTY
        } else {
            B::flips(kernel, *sides, squares.lowest(), size)
        };
        *sides = [sides[1] ^ flips, sides[0] ^ flips ^ *squares];
        *squares = B::moves(kernel, *sides, size);
    }
}

/// The sides of four positions, each with a set of squares.
pub type Four<B> = [([B; 2], B); 4];

/// A board lies in the upper left corner of an 8x8 one. No disc is ever outside it, so the kernels
/// serve as they are, and only the moves need a mask.
impl Bits for u64 {
    const EMPTY: Self = 0;

    #[inline(always)]
    fn single(square: Square) -> Self {
        square.bit()
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.count_ones()
    }

    #[inline(always)]
    fn lowest(self) -> Square {
        Square::lowest(self)
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.wrapping_sub(1)
    }

    #[inline(always)]
    fn all(size: Size) -> Self {
        (COLUMN_A * ((1 << size.cols()) - 1)) >> (64 - 8 * size.rows())
    }

    #[inline(always)]
    fn square_of(mv: AnyMove, size: Size) -> Option<Square> {
        let (row, col) = mv.square()?;
        (row < size.rows() && col < size.cols()).then(|| Square(8 * row + col))
    }

    #[inline(always)]
    fn move_to(square: Square, _: Size) -> AnyMove {
        square.into()
    }

    #[inline(always)]
    fn to_indices(self, size: Size) -> Bitboard {
        move_rows(self, size, 8, size.cols()).into()
    }

    #[inline(always)]
    fn from_indices(indices: Bitboard, size: Size) -> Self {
        move_rows(indices.0[0], size, size.cols(), 8)
    }

    #[inline(always)]
    fn touching(self, size: Size) -> Self {
        touching(self) & Self::all(size)
    }

    #[inline(always)]
    fn image(self, symmetry: Symmetry, size: Size) -> Self {
        // The board may land in another corner.
        symmetry.of_bits(self) >> symmetry.of_bits(Self::all(size)).trailing_zeros()
    }

    #[inline(always)]
    fn stable(self, empty: Self, size: Size) -> Self {
        stable_discs(self, empty, !Self::all(size))
    }

    #[inline(always)]
    fn moves(kernel: impl Kernel, [mover, opponent]: [Self; 2], size: Size) -> Self {
        kernel.moves(Position { mover, opponent }) & Self::all(size)
    }

    #[inline(always)]
    fn flips(kernel: impl Kernel, [mover, opponent]: [Self; 2], square: Square, _: Size) -> Self {
        kernel.flips(Position { mover, opponent }, square)
    }

    #[inline(always)]
    fn last_flips(_: impl Kernel, [mover, _]: [Self; 2], square: Square, _: Size) -> i32 {
        count_last_flips(mover, square)
    }

    #[inline(always)]
    fn play_four(kernel: impl Kernel, plays: &mut Four<Self>, size: Size) {
        kernel.play_four(plays, size);
    }
}

/// Moves rows that begin `from` bits apart, so that they begin `to` bits apart.
#[inline(always)]
fn move_rows(bits: u64, size: Size, from: u8, to: u8) -> u64 {
    if from == to {
        return bits;
    }
    let first_row = (1 << size.cols()) - 1;
    let moved = |row: u8| (bits >> (from * row) & first_row) << (to * row);
    (0..size.rows()).fold(0, |all, row| all | moved(row))
}

/// The squares of a set, by row and then by column.
///
/// ```
/// use roundel::othello::{Discs, Position, Squares};
///
/// let moves = Squares(Position::START.moves()).map(|square| square.to_string());
/// assert!(moves.eq(["d3", "c4", "f5", "e6"]));
/// ```
#[derive(Clone, Debug)]
pub struct Squares<B = u64>(pub B);

impl<B: Bits> Iterator for Squares<B> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.lowest();
        self.0 = self.0.without_lowest();
        Some(square)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count() as usize;
        (count, Some(count))
    }
}

impl<B: Bits> ExactSizeIterator for Squares<B> {}
