//! The discs on a board of any size, as the side to move sees them.

use super::{Bitboard, Size};
use crate::interrupt::{Interrupted, Poll};
use crate::othello::{Direction, Position, Symmetry};

/// What a [`Position`] is to 8x8. Squares are given by their index on this size of board.
///
/// ```
/// use roundel::othello::{AnyPosition, Size};
///
/// let start = AnyPosition::start(Size::new(4, 4)?);
/// assert!(start.moves().indices().eq([1, 4, 11, 14]));
/// assert_eq!(start.after(1, start.flips(1)).disc_difference(), -3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AnyPosition {
    /// The discs of the side to move.
    pub mover: Bitboard,
    /// The discs of the other side.
    pub opponent: Bitboard,
    /// The size of the board.
    pub size: Size,
}

impl AnyPosition {
    /// The four discs in the middle, as Black sees them.
    pub fn start(size: Size) -> Self {
        let cols = usize::from(size.cols());
        let lower_right = (size.squares() + cols) / 2;
        let upper_right = lower_right - cols;
        Self {
            mover: Bitboard::from_iter([upper_right, lower_right - 1]),
            opponent: Bitboard::from_iter([upper_right - 1, lower_right]),
            size,
        }
    }

    /// The empty squares.
    #[inline]
    pub fn empty(self) -> Bitboard {
        self.size.all() - self.mover - self.opponent
    }

    /// The squares where the mover may place a disc.
    pub fn moves(self) -> Bitboard {
        let mut ends = Bitboard::EMPTY;
        for direction in Direction::ALL {
            let mut run = self.size.step(self.mover, direction) & self.opponent;
            while !run.is_empty() {
                let next = self.size.step(run, direction);
                ends = ends | next;
                run = next & self.opponent;
            }
        }
        ends & self.empty()
    }

    /// The discs that a disc on this empty square would flip.
    pub fn flips(self, square: usize) -> Bitboard {
        let (placed, mut flips) = (Bitboard::single(square), Bitboard::EMPTY);
        for direction in Direction::ALL {
            let (mut run, mut next) = (Bitboard::EMPTY, self.size.step(placed, direction));
            while !(next & self.opponent).is_empty() {
                run = run | next;
                next = self.size.step(next, direction);
            }
            if !(next & self.mover).is_empty() {
                flips = flips | run;
            }
        }
        flips
    }

    /// The position after a disc is placed on `square` and `flips` are turned. Nothing is checked.
    #[inline]
    pub fn after(self, square: usize, flips: Bitboard) -> Self {
        Self {
            mover: self.opponent ^ flips,
            opponent: self.mover ^ flips ^ Bitboard::single(square),
            ..self
        }
    }

    /// The same discs with the other side to move.
    #[inline]
    pub fn passed(self) -> Self {
        Self {
            mover: self.opponent,
            opponent: self.mover,
            ..self
        }
    }

    /// Whether neither side can place a disc.
    pub fn is_over(self) -> bool {
        self.moves().is_empty() && self.passed().moves().is_empty()
    }

    /// The mover's discs minus the opponent's.
    #[inline]
    pub fn disc_difference(self) -> i32 {
        self.mover.count() as i32 - self.opponent.count() as i32
    }

    /// The mover's lead if the game ends here, with the empty squares added to the difference.
    /// Times [`Rules::sign`](super::Rules::sign), it is the mover's margin.
    #[inline]
    pub fn final_score(self) -> i32 {
        let difference = self.disc_difference();
        difference + difference.signum() * self.empty().count() as i32
    }

    /// Some of the mover's stable discs, by the rule of [`stable_discs`](crate::othello::stable_discs).
    pub fn stable_discs(self) -> Bitboard {
        let (size, all) = (self.size, self.size.all());
        let lines = [0, 1, 2, 3].map(|line| {
            let (back, forth) = (Direction::ALL[line], Direction::ALL[7 - line]);
            let beside = move |squares| size.step(squares, back) | size.step(squares, forth);
            let open = grow(self.empty(), |squares| squares | beside(squares));
            let inside = size.step(all, back) & size.step(all, forth);
            (all - (open & inside), beside)
        });
        grow(Bitboard::EMPTY, |stable| {
            let held = lines.iter().map(|(safe, beside)| *safe | beside(stable));
            held.fold(self.mover, |discs, held| discs & held)
        })
    }

    /// The image under one of the size's [`symmetries`](Size::symmetries).
    pub fn transformed(self, symmetry: Symmetry) -> Self {
        Self {
            mover: self.size.image_of_squares(symmetry, self.mover),
            opponent: self.size.image_of_squares(symmetry, self.opponent),
            ..self
        }
    }

    /// The symmetry that gives the least of the position's images, which all of them share.
    pub fn canonical_symmetry(self) -> Symmetry {
        let discs = |symmetry: &Symmetry| {
            let image = self.transformed(*symmetry);
            (image.mover, image.opponent)
        };
        let least = self.size.symmetries().iter().copied().min_by_key(discs);
        least.unwrap_or(Symmetry::Identity)
    }

    /// The number of leaves `depth` plies below, as [`perft`](crate::othello::perft) counts them.
    pub fn perft(self, depth: u32, poll: Poll) -> Result<u64, Interrupted> {
        let moves = self.moves();
        match depth {
            0 => return Ok(1),
            1 => return Ok(moves.count().max(1).into()),
            2 | 3 => {}
            _ => poll()?,
        }
        if !moves.is_empty() {
            let below = |square| {
                self.after(square, self.flips(square))
                    .perft(depth - 1, poll)
            };
            moves.indices().map(below).sum()
        } else if self.is_over() {
            Ok(1)
        } else {
            self.passed().perft(depth - 1, poll)
        }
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

impl From<Position> for AnyPosition {
    #[inline]
    fn from(position: Position) -> Self {
        Self {
            mover: position.mover.into(),
            opponent: position.opponent.into(),
            size: Size::STANDARD,
        }
    }
}
