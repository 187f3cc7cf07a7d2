//! Sets of up to 256 squares, and play on the boards that need them.

use std::ops::{BitAnd, BitOr, BitXor, Not, Sub};
use std::{array, iter};

use bytemuck::{Pod, Zeroable};

use super::kernel::Kernel;
use super::{AnyMove, Bits, Direction, Size, Square, Symmetry};

/// A set of squares, with a bit for each index. The first word of an 8x8 set is the usual bitboard.
///
/// ```
/// use roundel::othello::Bitboard;
///
/// let squares: Bitboard = [3, 63].into_iter().collect();
/// assert!(squares.shifted(2).indices().eq([5, 65]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bitboard(pub [u64; 4]);

impl Bitboard {
    /// Adds the square with this index. An index beyond 255 is no square.
    #[inline]
    pub fn insert(&mut self, index: usize) {
        if let Some(word) = self.0.get_mut(index / 64) {
            *word |= 1 << (index % 64);
        }
    }

    /// Whether the square with this index is in the set.
    #[inline]
    pub fn contains(self, index: usize) -> bool {
        self.0
            .get(index / 64)
            .is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    /// The indices of the squares, from the lowest.
    #[inline]
    pub fn indices(self) -> impl Iterator<Item = usize> + Clone {
        let (mut number, mut word) = (0, self.0[0]);
        iter::from_fn(move || {
            while word == 0 {
                word = *self.0.get(number + 1)?;
                number += 1;
            }
            let index = 64 * number + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(index)
        })
    }

    /// The set with `distance` added to each index. The distance is not 0, and is within 63.
    #[inline(always)]
    pub fn shifted(self, distance: i8) -> Self {
        let ([a, b, c, d], by) = (self.0, distance.unsigned_abs());
        let up = |word: u64, below: u64| word << by | below >> (64 - by);
        let down = |word: u64, above: u64| word >> by | above << (64 - by);
        Self(if distance > 0 {
            [up(a, 0), up(b, a), up(c, b), up(d, c)]
        } else {
            [down(a, b), down(b, c), down(c, d), down(d, 0)]
        })
    }
}

/// A square's bit is its index on the board.
impl Bits for Bitboard {
    const EMPTY: Self = Self([0; 4]);

    #[inline(always)]
    fn single(square: Square) -> Self {
        let bit = |word| u64::from(word == square.index() / 64) * square.bit();
        Self(array::from_fn(bit))
    }

    #[inline(always)]
    fn count(self) -> u32 {
        match self.0 {
            // Most sets fit one word, and counting is slow without the processor's instruction.
            [word, 0, 0, 0] => word.count_ones(),
            words => words.iter().map(|word| word.count_ones()).sum(),
        }
    }

    #[inline(always)]
    fn lowest(self) -> Square {
        let below = |higher, word: &u64| word.trailing_zeros() + higher * u32::from(*word == 0);
        Square(self.0.iter().rfold(0, below) as u8)
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self - Self::single(self.lowest())
    }

    #[inline(always)]
    fn all(size: Size) -> Self {
        size.all()
    }

    #[inline(always)]
    fn square_of(mv: AnyMove, size: Size) -> Option<Square> {
        mv.square()?;
        Some(Square(size.index_of(mv)? as u8))
    }

    #[inline(always)]
    fn move_to(square: Square, size: Size) -> AnyMove {
        size.move_at(square.index())
    }

    fn to_indices(self, _: Size) -> Self {
        self
    }

    fn from_indices(indices: Self, _: Size) -> Self {
        indices
    }

    #[inline(always)]
    fn touching(self, size: Size) -> Self {
        let [_, up, _, left, right, _, down, _] = Direction::ALL;
        let sideways = size.step(self, left) | size.step(self, right);
        let row = self | sideways;
        sideways | size.step(row, up) | size.step(row, down)
    }

    fn image(self, symmetry: Symmetry, size: Size) -> Self {
        let image = |index| size.index_of(size.image(symmetry, size.move_at(index)));
        self.indices().filter_map(image).collect()
    }

    #[inline(never)]
    fn stable(self, empty: Self, size: Size) -> Self {
        let all = size.all();
        let lines = [0, 1, 2, 3].map(|line| {
            let (back, forth) = (Direction::ALL[line], Direction::ALL[7 - line]);
            let beside = move |squares| size.step(squares, back) | size.step(squares, forth);
            let open = grow(empty, |squares| squares | beside(squares));
            let inside = size.step(all, back) & size.step(all, forth);
            (all - (open & inside), beside)
        });
        grow(Self::EMPTY, |stable| {
            let held = lines.iter().map(|(safe, beside)| *safe | beside(stable));
            held.fold(self, |discs, held| discs & held)
        })
    }

    #[inline(always)]
    fn moves(kernel: impl Kernel, sides: [Self; 2], size: Size) -> Self {
        kernel.runs(sides[0], sides, size).ends & (size.all() - sides[0] - sides[1])
    }

    #[inline(always)]
    fn flips(kernel: impl Kernel, sides: [Self; 2], square: Square, size: Size) -> Self {
        kernel.runs(Self::single(square), sides, size).flips
    }
}

/// Applies `step` until it changes nothing.
fn grow(mut squares: Bitboard, step: impl Fn(Bitboard) -> Bitboard) -> Bitboard {
    loop {
        match step(squares) {
            grown if grown == squares => return squares,
            grown => squares = grown,
        }
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}

impl From<u64> for Bitboard {
    #[inline]
    fn from(word: u64) -> Self {
        Self([word, 0, 0, 0])
    }
}

impl FromIterator<usize> for Bitboard {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut squares = Self::EMPTY;
        indices.into_iter().for_each(|index| squares.insert(index));
        squares
    }
}

macro_rules! word_by_word {
    ($trait:ident, $method:ident, $operation:expr) => {
        impl $trait for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|word| {
                    $operation(self.0[word], other.0[word])
                }))
            }
        }
    };
}

word_by_word!(BitAnd, bitand, u64::bitand);
word_by_word!(BitOr, bitor, u64::bitor);
word_by_word!(BitXor, bitxor, u64::bitxor);
word_by_word!(Sub, sub, |kept: u64, removed: u64| kept & !removed);
