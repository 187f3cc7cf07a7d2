//! The discs, as the side to move sees them.

use std::fmt::Debug;

use bytemuck::{Pod, Zeroable};

use super::kernel::{Kernel, with_kernel};
use super::{Bitboard, Bits, Rules, Size, Square, Symmetry};

/// A position of any game: the discs of the side to move and of its opponent.
///
/// ```
/// use roundel::othello::{Bits, Discs, Position};
///
/// let start = Position::START;
/// let d3 = start.moves().lowest();
/// let next = start.after(d3, start.flips(d3));
/// // White is the mover now, with one disc against four.
/// assert_eq!(next.disc_difference(), -3);
/// ```
pub trait Discs: Copy + Eq + Debug + Send + Sync {
    /// A set of its squares.
    type Bits: Bits;

    /// The size, and who wins.
    fn rules(self) -> Rules;

    /// The mover's discs and the opponent's. No square is in both.
    fn sides(self) -> [Self::Bits; 2];

    /// Other discs under the same rules.
    fn with_sides(self, sides: [Self::Bits; 2]) -> Self;

    /// The size.
    #[inline(always)]
    fn size(self) -> Size {
        self.rules().size
    }

    /// The empty squares.
    #[inline(always)]
    fn empty(self) -> Self::Bits {
        let [mover, opponent] = self.sides();
        Self::Bits::all(self.size()) ^ (mover | opponent)
    }

    /// How many squares are empty.
    #[inline(always)]
    fn empties(self) -> u32 {
        self.empty().count()
    }

    /// The squares where the mover may place a disc.
    #[inline]
    fn moves(self) -> Self::Bits {
        with_kernel!(|kernel| self.moves_with(kernel))
    }

    /// [`moves`](Self::moves), for a loop that has chosen its kernel.
    #[inline(always)]
    fn moves_with(self, kernel: impl Kernel) -> Self::Bits {
        Bits::moves(kernel, self.sides(), self.size())
    }

    /// The discs that a disc on this empty square would flip.
    #[inline]
    fn flips(self, square: Square) -> Self::Bits {
        with_kernel!(|kernel| self.flips_with(kernel, square))
    }

    /// [`flips`](Self::flips), for a loop that has chosen its kernel.
    #[inline(always)]
    fn flips_with(self, kernel: impl Kernel, square: Square) -> Self::Bits {
        Bits::flips(kernel, self.sides(), square, self.size())
    }

    /// The position after a disc is placed on `square` and `flips` are turned. Nothing is checked.
    #[inline(always)]
    fn after(self, square: Square, flips: Self::Bits) -> Self {
        let [mover, opponent] = self.sides();
        self.with_sides([opponent ^ flips, mover ^ flips ^ Bits::single(square)])
    }

    /// The position after a legal move.
    #[inline(always)]
    fn play(self, kernel: impl Kernel, square: Square) -> Self {
        self.after(square, self.flips_with(kernel, square))
    }

    /// The same discs with the other side to move.
    #[inline(always)]
    fn passed(self) -> Self {
        let [mover, opponent] = self.sides();
        self.with_sides([opponent, mover])
    }

    /// Whether neither side can place a disc.
    #[inline]
    fn is_over(self) -> bool {
        self.moves().is_empty() && self.passed().moves().is_empty()
    }

    /// The mover's discs minus the opponent's.
    #[inline(always)]
    fn disc_difference(self) -> i32 {
        let [mover, opponent] = self.sides();
        mover.count() as i32 - opponent.count() as i32
    }

    /// The mover's margin if the game ends here: the winner gets the empty squares.
    #[inline(always)]
    fn final_score(self) -> i32 {
        let lead = self.rules().sign() * self.disc_difference();
        lead + lead.signum() * self.empties() as i32
    }

    /// The image under one of the size's [`symmetries`](Size::symmetries).
    #[inline(always)]
    fn transformed(self, symmetry: Symmetry) -> Self {
        let ([mover, opponent], size) = (self.sides(), self.size());
        self.with_sides([mover.image(symmetry, size), opponent.image(symmetry, size)])
    }

    /// The symmetry that gives the least of the position's images, which all of them share.
    #[inline]
    fn canonical_symmetry(self) -> Symmetry {
        let symmetries = self.size().symmetries().iter().copied();
        let least = symmetries.min_by_key(|&symmetry| self.transformed(symmetry).sides());
        least.unwrap_or(Symmetry::Identity)
    }

    /// The same position in the form that holds every game.
    #[inline(always)]
    fn to_any(self) -> AnyPosition {
        let ([mover, opponent], rules) = (self.sides(), self.rules());
        let sides = [
            mover.to_indices(rules.size),
            opponent.to_indices(rules.size),
        ];
        AnyPosition { sides, rules }
    }
}

/// A position of the standard game.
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
}

impl Discs for Position {
    type Bits = u64;

    #[inline(always)]
    fn rules(self) -> Rules {
        Rules::STANDARD
    }

    #[inline(always)]
    fn sides(self) -> [u64; 2] {
        [self.mover, self.opponent]
    }

    #[inline(always)]
    fn with_sides(self, [mover, opponent]: [u64; 2]) -> Self {
        Self { mover, opponent }
    }
}

/// A position under any rules whose board fits the bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnyPosition<B = Bitboard> {
    /// The mover's discs and the opponent's.
    pub sides: [B; 2],
    /// The size, and who wins.
    pub rules: Rules,
}

impl<B: Bits> Discs for AnyPosition<B> {
    type Bits = B;

    #[inline(always)]
    fn rules(self) -> Rules {
        self.rules
    }

    #[inline(always)]
    fn sides(self) -> [B; 2] {
        self.sides
    }

    #[inline(always)]
    fn with_sides(self, sides: [B; 2]) -> Self {
        Self { sides, ..self }
    }
}

/// A position in the form that is fastest for its rules.
pub enum Fastest {
    /// The standard game.
    Standard(Position),
    /// Any other on up to 8 by 8.
    Small(AnyPosition<u64>),
    /// A board with more rows or more columns.
    Large(AnyPosition),
}

impl AnyPosition {
    /// The four discs in the middle, as Black sees them.
    #[inline]
    pub fn start(rules: Rules) -> Self {
        let cols = usize::from(rules.size.cols());
        let lower_right = (rules.size.squares() + cols) / 2;
        let upper_right = lower_right - cols;
        let black = Bitboard::from_iter([upper_right, lower_right - 1]);
        let sides = [black, Bitboard::from_iter([upper_right - 1, lower_right])];
        Self { sides, rules }
    }

    /// The same position in the form that is fastest for its rules.
    #[inline(always)]
    pub fn fastest(self) -> Fastest {
        let rules = self.rules;
        if !rules.size.is_small() {
            return Fastest::Large(self);
        }
        let sides = self.sides.map(|side| u64::from_indices(side, rules.size));
        match rules {
            Rules::STANDARD => Fastest::Standard(Position::START.with_sides(sides)),
            _ => Fastest::Small(AnyPosition { sides, rules }),
        }
    }
}
