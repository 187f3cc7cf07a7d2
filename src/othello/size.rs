//! The size of a board, and the rules of a game.

use std::fmt;

use super::{AnyMove, Bitboard, Bits, Direction, Symmetry};

/// The rows and columns of a board. Each is even, from 4 to 16.
///
/// A square's index is `cols * row + col`, and that of a pass is `rows * cols`.
///
/// ```
/// use roundel::othello::Size;
///
/// let size = Size::new(4, 6)?;
/// assert_eq!((size.to_string(), size.squares()), ("4x6".into(), 24));
/// assert!(Size::new(5, 5).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    rows: u8,
    cols: u8,
}

/// A size that no board has, as it was given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no board of size {0}: rows and columns must each be even, from 4 to 16")]
pub struct InvalidSize(pub String);

impl Size {
    /// 8 by 8.
    pub const STANDARD: Self = Self { rows: 8, cols: 8 };

    /// 16 by 16, which has every square that there is.
    pub const LARGEST: Self = Self { rows: 16, cols: 16 };

    /// How many sizes there are.
    pub const COUNT: usize = 7 * 7;

    /// The size with these rows and columns, if there is one.
    pub fn new(rows: i64, cols: i64) -> Result<Self, InvalidSize> {
        let allowed = |side: i64| (4..=16).contains(&side) && side % 2 == 0;
        if !(allowed(rows) && allowed(cols)) {
            return Err(InvalidSize(format!("{rows}x{cols}")));
        }
        let (rows, cols) = (rows as u8, cols as u8);
        Ok(Self { rows, cols })
    }

    /// Whether this is 8 by 8.
    #[inline]
    pub fn is_standard(self) -> bool {
        self == Self::STANDARD
    }

    /// Whether it fits on 8 by 8.
    #[inline]
    pub fn is_small(self) -> bool {
        self.rows <= 8 && self.cols <= 8
    }

    /// The number of rows.
    pub const fn rows(self) -> u8 {
        self.rows
    }

    /// The number of columns.
    pub const fn cols(self) -> u8 {
        self.cols
    }

    /// The number of squares, which is also the index of a pass.
    pub const fn squares(self) -> usize {
        self.rows as usize * self.cols as usize
    }

    /// A number below [`COUNT`](Self::COUNT), for tables with an entry for each size.
    pub const fn ordinal(self) -> usize {
        7 * (self.rows as usize / 2 - 2) + (self.cols as usize / 2 - 2)
    }

    /// The index of a move, if it is a pass or on this board.
    #[inline]
    pub fn index_of(self, mv: AnyMove) -> Option<usize> {
        let Some((row, col)) = mv.square() else {
            return Some(self.squares());
        };
        let index = usize::from(self.cols) * usize::from(row) + usize::from(col);
        (row < self.rows && col < self.cols).then_some(index)
    }

    /// The square with this index, or a pass for an index beyond the squares.
    #[inline]
    pub fn move_at(self, index: usize) -> AnyMove {
        if index >= self.squares() {
            return AnyMove::PASS;
        }
        AnyMove::place(index as u8 / self.cols, index as u8 % self.cols)
    }

    /// Every square.
    #[inline]
    pub fn all(self) -> Bitboard {
        MASKS[self.ordinal()][1]
    }

    /// Every square but those of the first and last columns.
    #[inline(always)]
    pub fn inner_columns(self) -> Bitboard {
        MASKS[self.ordinal()][0] & MASKS[self.ordinal()][2]
    }

    /// The squares one step from `squares`. What steps off the board is lost.
    #[inline(always)]
    pub fn step(self, squares: Bitboard, direction: Direction) -> Bitboard {
        let distance = direction.row_delta * self.cols as i8 + direction.col_delta;
        squares.shifted(distance) & MASKS[self.ordinal()][(direction.col_delta + 1) as usize]
    }

    /// The squares that lie as those of an 8x8 `pattern` do: as far from the nearest edges, where
    /// three squares or more count as three.
    pub fn fit(self, pattern: u64) -> Bitboard {
        // The left half of a row, from the lowest four bits of the pattern's.
        let half = |bits: u8| {
            let beyond_three = u16::from(bits & 8).wrapping_neg();
            (u16::from(bits & 7) | beyond_three) & ((1 << (self.cols / 2)) - 1)
        };
        (0..self.rows).fold(Bitboard::EMPTY, |below, from_end| {
            let row = self.rows - 1 - from_end;
            let source = if row < from_end {
                row.min(3)
            } else {
                7 - from_end.min(3)
            };
            let bits = (pattern >> (8 * source)) as u8;
            let right = half(bits.reverse_bits()).reverse_bits() >> (16 - self.cols);
            below.shifted(self.cols as i8) | u64::from(half(bits) | right).into()
        })
    }

    /// The symmetries that map the board onto itself: all eight, or four on a rectangle.
    pub fn symmetries(self) -> &'static [Symmetry] {
        use Symmetry::{FlipLeftRight, FlipTopBottom, Identity, Rotate180};
        if self.rows == self.cols {
            &Symmetry::ALL
        } else {
            &[Identity, Rotate180, FlipLeftRight, FlipTopBottom]
        }
    }

    /// The image of a move on this board under one of its [`symmetries`](Self::symmetries).
    pub fn image(self, symmetry: Symmetry, mv: AnyMove) -> AnyMove {
        let Some((row, col)) = mv.square() else {
            return mv;
        };
        let (from_bottom, from_right) = (self.rows - 1 - row, self.cols - 1 - col);
        let (row, col) = match symmetry {
            Symmetry::Identity => (row, col),
            Symmetry::Rotate90 => (col, from_bottom),
            Symmetry::Rotate180 => (from_bottom, from_right),
            Symmetry::Rotate270 => (from_right, row),
            Symmetry::FlipLeftRight => (row, from_right),
            Symmetry::FlipTopBottom => (from_bottom, col),
            Symmetry::FlipDiagonal => (col, row),
            Symmetry::FlipAntidiagonal => (from_right, from_bottom),
        };
        AnyMove::place(row, col)
    }
}

/// For each size, where a step can land if it goes left, straight or right.
static MASKS: [[Bitboard; 3]; Size::COUNT] = {
    let mut masks = [[Bitboard::EMPTY; 3]; Size::COUNT];
    let mut ordinal = 0;
    while ordinal < Size::COUNT {
        let (rows, cols) = (4 + ordinal / 7 * 2, 4 + ordinal % 7 * 2);
        let [left, straight, right] = &mut masks[ordinal];
        let mut index = 0;
        while index < rows * cols {
            left.0[index / 64] |= ((index % cols != cols - 1) as u64) << (index % 64);
            straight.0[index / 64] |= 1 << (index % 64);
            right.0[index / 64] |= ((index % cols != 0) as u64) << (index % 64);
            index += 1;
        }
        ordinal += 1;
    }
    masks
};

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// The size of the board, and who wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    /// The size of the board.
    pub size: Size,
    /// Whether the side with fewer discs wins.
    pub fewest_wins: bool,
}

impl Rules {
    /// 8 by 8, and the side with more discs wins.
    pub const STANDARD: Self = Self::on(Size::STANDARD);

    /// The side with more discs wins, on a board of this size.
    pub const fn on(size: Size) -> Self {
        let fewest_wins = false;
        Self { size, fewest_wins }
    }

    /// What a lead of one disc is worth: 1, or -1 if the fewest discs win.
    pub const fn sign(self) -> i32 {
        if self.fewest_wins { -1 } else { 1 }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::STANDARD
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rule = if self.fewest_wins {
            " where the fewest discs win"
        } else {
            ""
        };
        write!(f, "{}{rule}", self.size)
    }
}
