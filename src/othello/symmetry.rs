//! The eight ways to turn or mirror the board.

use super::Square;

/// A rotation or reflection of the board. Rotations are clockwise.
///
/// ```
/// use roundel::othello::{Square, Symmetry};
///
/// let f5 = Square::at(4, 5).unwrap();
/// assert_eq!(Symmetry::Rotate180.of_square(f5).to_string(), "c4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// Changes nothing.
    Identity,
    /// a1 goes to h1.
    Rotate90,
    /// a1 goes to h8.
    Rotate180,
    /// a1 goes to a8.
    Rotate270,
    /// Columns a and h change places.
    FlipLeftRight,
    /// Rows 1 and 8 change places.
    FlipTopBottom,
    /// Mirrors in the diagonal from a1 to h8.
    FlipDiagonal,
    /// Mirrors in the diagonal from h1 to a8.
    FlipAntidiagonal,
}

impl Symmetry {
    /// All eight, in the order of their numbers.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
        Self::FlipLeftRight,
        Self::FlipTopBottom,
        Self::FlipDiagonal,
        Self::FlipAntidiagonal,
    ];

    /// The symmetry that undoes this one.
    pub const fn inverse(self) -> Self {
        match self {
            Self::Rotate90 => Self::Rotate270,
            Self::Rotate270 => Self::Rotate90,
            other => other,
        }
    }

    /// The image of a bitboard.
    #[inline(always)]
    pub const fn of_bits(self, bits: u64) -> u64 {
        match self {
            Self::Identity => bits,
            Self::Rotate90 => transpose(bits.swap_bytes()),
            Self::Rotate180 => bits.reverse_bits(),
            Self::Rotate270 => transpose(bits).swap_bytes(),
            Self::FlipLeftRight => bits.reverse_bits().swap_bytes(),
            Self::FlipTopBottom => bits.swap_bytes(),
            Self::FlipDiagonal => transpose(bits),
            Self::FlipAntidiagonal => transpose(bits).reverse_bits(),
        }
    }

    /// The image of a square.
    pub const fn of_square(self, square: Square) -> Square {
        Square::lowest(self.of_bits(square.bit()))
    }
}

/// Swaps rows with columns: first 1x1 blocks across the diagonal, then 2x2, then 4x4.
#[inline(always)]
const fn transpose(bits: u64) -> u64 {
    let bits = swap_bits(bits, 0x00aa_00aa_00aa_00aa, 7);
    let bits = swap_bits(bits, 0x0000_cccc_0000_cccc, 14);
    swap_bits(bits, 0x0000_0000_f0f0_f0f0, 28)
}

/// Swaps the bits under `mask` with those `distance` places higher.
#[inline(always)]
const fn swap_bits(bits: u64, mask: u64, distance: u32) -> u64 {
    let differing = (bits ^ (bits >> distance)) & mask;
    bits ^ differing ^ (differing << distance)
}
