//! The discs, as the side to move sees them.

use bytemuck::{Pod, Zeroable};

use super::Square;
use super::kernel::{Kernel, with_kernel};

/// The discs of the side to move and of its opponent. No square is in both.
///
/// ```
/// use roundel::othello::{Position, Square};
///
/// let start = Position::START;
/// let d3 = Square::lowest(start.moves());
/// let next = start.after(d3, start.flips(d3));
/// // White is the mover now, with one disc against four.
/// assert_eq!(next.disc_difference(), -3);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Position {
    /// The discs of the side to move, one bit a square.
    pub mover: u64,
    /// The discs of the other side.
    pub opponent: u64,
}

impl Position {
    /// The start of a game, as Black sees it.
    pub const START: Self = Self {
        mover: 0x0000_0008_1000_0000,
        opponent: 0x0000_0010_0800_0000,
    };

    /// The empty squares.
    #[inline(always)]
    pub const fn empty(self) -> u64 {
        !(self.mover | self.opponent)
    }

    /// How many squares are empty.
    #[inline(always)]
    pub const fn empties(self) -> u32 {
        self.empty().count_ones()
    }

    /// The squares where the mover may place a disc. In a loop, ask a [`Kernel`] directly.
    #[inline]
    pub fn moves(self) -> u64 {
        with_kernel!(|kernel| kernel.moves(self))
    }

    /// The discs that a disc on this empty square would flip. In a loop, ask a [`Kernel`] directly.
    #[inline]
    pub fn flips(self, square: Square) -> u64 {
        with_kernel!(|kernel| kernel.flips(self, square))
    }

    /// The position after a disc is placed on `square` and `flips` are turned. Nothing is checked.
    #[inline(always)]
    pub const fn after(self, square: Square, flips: u64) -> Self {
        Self {
            mover: self.opponent ^ flips,
            opponent: self.mover ^ flips ^ square.bit(),
        }
    }

    /// The same discs with the other side to move.
    #[inline(always)]
    pub const fn passed(self) -> Self {
        Self {
            mover: self.opponent,
            opponent: self.mover,
        }
    }

    /// Whether neither side can place a disc.
    pub fn is_over(self) -> bool {
        self.moves() == 0 && self.passed().moves() == 0
    }

    /// The mover's discs minus the opponent's.
    #[inline(always)]
    pub const fn disc_difference(self) -> i32 {
        self.mover.count_ones() as i32 - self.opponent.count_ones() as i32
    }

    /// The mover's margin if the game ends here: the winner gets the empty squares.
    #[inline(always)]
    pub const fn final_score(self) -> i32 {
        let difference = self.disc_difference();
        difference + difference.signum() * self.empties() as i32
    }
}
