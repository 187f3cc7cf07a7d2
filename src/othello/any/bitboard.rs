//! Sets of up to 256 squares.

use std::ops::{BitAnd, BitOr, BitXor, Sub};
use std::{array, iter};

/// A set of squares, with a bit for each index. The first word of an 8x8 set is the usual bitboard.
///
/// ```
/// use roundel::othello::Bitboard;
///
/// let squares: Bitboard = [3, 63].into_iter().collect();
/// assert!(squares.shifted(2).indices().eq([5, 65]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bitboard(pub [u64; 4]);

impl Bitboard {
    /// No squares.
    pub const EMPTY: Self = Self([0; 4]);

    /// The square with this index, alone. An index beyond 255 gives no square.
    #[inline]
    pub fn single(index: usize) -> Self {
        Self(array::from_fn(|word| {
            u64::from(word == index / 64) << (index % 64)
        }))
    }

    /// Adds the square with this index, which is below 256.
    #[inline]
    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    /// Whether the square with this index is in the set.
    #[inline]
    pub fn contains(self, index: usize) -> bool {
        self.0
            .get(index / 64)
            .is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    /// Whether there are no squares.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// How many squares there are.
    #[inline]
    pub fn count(self) -> u32 {
        match self.0 {
            // Most boards fit one word, and counting is slow without the processor's instruction.
            [word, 0, 0, 0] => word.count_ones(),
            words => words.iter().map(|word| word.count_ones()).sum(),
        }
    }

    /// Takes the lowest square out of the set, and returns its index.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        let (number, word) = self
            .0
            .iter_mut()
            .enumerate()
            .find(|(_, word)| **word != 0)?;
        let index = 64 * number + word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(index)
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

impl From<u64> for Bitboard {
    #[inline]
    fn from(word: u64) -> Self {
        Self([word, 0, 0, 0])
    }
}

impl FromIterator<usize> for Bitboard {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let squares = indices.into_iter().map(Self::single);
        squares.fold(Self::EMPTY, BitOr::bitor)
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
