//! Boards of up to 8 by 8, and the actions on them.

use crate::othello::kernel::Kernel;
use crate::othello::{AnyMove, AnyPosition, Bits, Discs, Position, Rules, Size, Square};

/// The size of a board that lies in 64-bit words. An action is the board's own index of a move.
///
/// ```
/// use roundel::{batch::Area, othello::Size};
///
/// let area = Area::new(Size::new(4, 6)?)?;
/// assert_eq!(area.square(7).map(|square| square.index()), Some(9)); // b2
/// assert_eq!((area.pass(), area.square(24)), (24, None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area(Size);

/// A board that the bitboards cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("batches and environments take boards of up to 8 by 8, not {0}")]
pub struct TooLarge(pub Size);

/// Evaluates `$body` with the fastest kernel. It is compiled once more for the standard area, as a
/// constant, which leaves no mask and no loop over rows in that game's code.
macro_rules! with_area {
    ($given:expr, |$area:ident, $kernel:ident| $body:expr) => {
        match $given {
            Area::STANDARD => $crate::with_kernel!(|$kernel| {
                let $area = Area::STANDARD;
                $body
            }),
            $area => $crate::with_kernel!(|$kernel| $body),
        }
    };
}
pub(super) use with_area;

impl Area {
    /// All 64 squares.
    pub const STANDARD: Self = Self(Size::STANDARD);

    /// The area of a board of this size.
    pub fn new(size: Size) -> Result<Self, TooLarge> {
        if !size.is_small() {
            return Err(TooLarge(size));
        }
        Ok(Self(size))
    }

    /// The size of the board.
    #[inline(always)]
    pub const fn size(self) -> Size {
        self.0
    }

    /// The number of squares.
    #[inline(always)]
    pub const fn squares(self) -> usize {
        self.0.squares()
    }

    /// The action of a pass, which is the highest.
    #[inline(always)]
    pub const fn pass(self) -> u8 {
        self.squares() as u8
    }

    /// The square of an action, if it has one.
    #[inline(always)]
    pub fn square(self, action: u8) -> Option<Square> {
        if action >= self.pass() {
            return None;
        }
        let cols = self.0.cols();
        Square::from_index(action + action / cols * (8 - cols))
    }

    /// The action of a move on this board.
    #[inline(always)]
    pub fn action(self, mv: AnyMove) -> u8 {
        self.0.index_of(mv).unwrap_or(self.squares()) as u8
    }

    /// The action of the lowest of these squares, or the pass if there is none.
    #[inline(always)]
    pub fn lowest_action(self, squares: u64) -> u8 {
        (self.compact(squares).trailing_zeros() as u8).min(self.pass())
    }

    /// The squares where the mover may place a disc.
    #[inline(always)]
    pub fn placements(self, kernel: impl Kernel, position: Position) -> u64 {
        self.holding(position).moves_with(kernel)
    }

    /// The actions that place a disc, or else the pass.
    #[inline]
    pub fn actions(self, position: Position) -> impl ExactSizeIterator<Item = u8> + Clone {
        let mut squares = self.compact(self.holding(position).moves());
        (0..squares.count_ones().max(1)).map(move |_| {
            let action = (squares.trailing_zeros() as u8).min(self.pass());
            squares &= squares.wrapping_sub(1);
            action
        })
    }

    /// Whether neither side can place a disc.
    #[inline]
    pub fn is_over(self, position: Position) -> bool {
        self.holding(position).is_over()
    }

    /// These discs as a position of this size.
    #[inline(always)]
    pub fn holding(self, position: Position) -> AnyPosition<u64> {
        let (sides, rules) = (position.sides(), Rules::on(self.0));
        AnyPosition { sides, rules }
    }

    /// The bitboards of a position of this size.
    pub fn place(self, position: AnyPosition) -> Position {
        Position::START.with_sides(position.sides.map(|side| self.expand(side.0[0])))
    }

    /// A bit for the action of each of these squares.
    #[inline(always)]
    pub fn compact(self, squares: u64) -> u64 {
        squares.to_indices(self.0).0[0]
    }

    /// The squares of the actions whose bits these are.
    #[inline(always)]
    pub fn expand(self, actions: u64) -> u64 {
        u64::from_indices(actions.into(), self.0)
    }
}
