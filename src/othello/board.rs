//! A game in progress: turns, passes, the history and the outcome, for every kind of position.

use std::hash::{Hash, Hasher};

use super::kernel::{Kernel, with_kernel};
use super::{
    AnyMove, AnyMoves, Bitboard, Bits, Discs, Outcome, Player, Position, Square, Symmetry,
};

/// A position with whose turn it is, and the moves that led to it.
///
/// Boards are equal when their rules, their discs and the side to move are.
///
/// ```
/// use roundel::othello::{AnyMove, Board, Player, Size};
///
/// let mut board = Board::new();
/// board.apply(AnyMove::parse("f5", Size::STANDARD)?)?;
/// assert_eq!((board.turn(), board.value()), (Player::White, 3));
/// assert!(board.apply(AnyMove::PASS).is_err());
/// board.undo();
/// assert_eq!(board, Board::new());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Board<P: Discs = Position> {
    position: P,
    turn: Player,
    history: Vec<Step<P::Bits>>,
}

/// A move as a board remembers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<B> {
    /// Where the disc was placed, or `None` for a pass.
    pub square: Option<Square>,
    /// The discs that it flipped.
    pub flips: B,
}

/// A move that is not possible on the board that it was tried on.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}; {possible}")]
pub struct IllegalMove {
    reason: String,
    possible: AnyMoves,
}

impl Board {
    /// The start of a standard game.
    #[expect(clippy::new_without_default)]
    pub fn new() -> Self {
        Self::from_position(Position::START, Player::Black)
    }
}

impl<P: Discs> Board<P> {
    /// A set-up board, on which `turn` owns the mover's discs.
    pub fn from_position(position: P, turn: Player) -> Self {
        Self {
            position,
            turn,
            history: Vec::with_capacity(position.size().squares().min(64)),
        }
    }

    /// The squares that flip a disc; else a pass; and nothing once the game is finished.
    #[inline]
    pub fn possible_moves(&self) -> AnyMoves {
        let (squares, size) = (self.position.moves(), self.position.size());
        let must_pass = squares.is_empty() && !self.is_finished();
        AnyMoves::new(squares.to_indices(size), size, must_pass)
    }

    /// The move to a square, or else the pass.
    #[inline(always)]
    pub fn move_to(&self, square: Option<Square>) -> AnyMove {
        square.map_or(AnyMove::PASS, |at| {
            P::Bits::move_to(at, self.position.size())
        })
    }

    /// The square of a move, or `None` for the pass. A move off the board is refused.
    #[inline(always)]
    fn square_of(&self, mv: AnyMove) -> Result<Option<Square>, Box<IllegalMove>> {
        match P::Bits::square_of(mv, self.position.size()) {
            None if mv != AnyMove::PASS => Err(self.refusal(mv)),
            square => Ok(square),
        }
    }

    /// Whether a move is possible.
    #[inline]
    pub fn allows(&self, mv: AnyMove) -> bool {
        let square = P::Bits::square_of(mv, self.position.size());
        (square.is_some() || mv == AnyMove::PASS)
            && with_kernel!(|kernel| self.check(kernel, square).is_some())
    }

    /// The discs that a move would flip, by the board's own indices, or why it is not possible.
    #[inline]
    pub fn flips(&self, mv: AnyMove) -> Result<Bitboard, Box<IllegalMove>> {
        let square = self.square_of(mv)?;
        let flips = with_kernel!(|kernel| self.check(kernel, square));
        Ok(flips
            .ok_or_else(|| self.refusal(mv))?
            .to_indices(self.position.size()))
    }

    /// The flips of the move to a square, or else of the pass, if it is possible.
    #[inline(always)]
    pub fn check(&self, kernel: impl Kernel, square: Option<Square>) -> Option<P::Bits> {
        let position = self.position;
        let Some(square) = square else {
            let is_forced = position.moves_with(kernel).is_empty() && !self.is_finished();
            return is_forced.then_some(Bits::EMPTY);
        };
        let flips = position.flips_with(kernel, square);
        let is_empty = position.empty() & Bits::single(square) != Bits::EMPTY;
        (!flips.is_empty() && is_empty).then_some(flips)
    }

    /// Why a move is not possible.
    #[cold]
    fn refusal(&self, mv: AnyMove) -> Box<IllegalMove> {
        let (player, size) = (self.turn, self.position.size());
        let reason = match P::Bits::square_of(mv, size).map(P::Bits::single) {
            _ if self.is_finished() => format!("{mv} comes after the end of the game"),
            None if mv == AnyMove::PASS => {
                format!("{player} cannot pass while there is a disc to place")
            }
            None => format!("{mv} is off the {size} board"),
            Some(bit) if self.position.empty() & bit != bit => format!("{mv} is taken"),
            Some(_) => format!("{mv} flips nothing for {player}"),
        };
        let possible = self.possible_moves();
        Box::new(IllegalMove { reason, possible })
    }

    /// Plays a move, or leaves the board as it was and says why not.
    #[inline(always)]
    pub fn apply(&mut self, mv: AnyMove) -> Result<(), Box<IllegalMove>> {
        with_kernel!(|kernel| self.apply_with(kernel, self.square_of(mv)?))
    }

    /// [`apply`](Self::apply) for a loop that has chosen its kernel: plays to a square, or passes.
    #[inline(always)]
    pub fn apply_with(
        &mut self,
        kernel: impl Kernel,
        square: Option<Square>,
    ) -> Result<(), Box<IllegalMove>> {
        let flips = self.check(kernel, square);
        let flips = flips.ok_or_else(|| self.refusal(self.move_to(square)))?;
        self.position = toggle(self.position, Step { square, flips }).passed();
        self.turn = self.turn.opponent();
        self.history.push(Step { square, flips });
        Ok(())
    }

    /// Plays the passes that are forced: one if only the opponent can place a disc, and enough to
    /// finish the game if neither side can.
    pub fn pass_while_forced(&mut self) {
        while self.position.moves().is_empty()
            && !self.is_finished()
            && self.apply(AnyMove::PASS).is_ok()
        {}
    }

    /// Takes back the last move, if there is one.
    #[inline]
    pub fn undo(&mut self) -> Option<AnyMove> {
        let step = self.history.pop()?;
        self.turn = self.turn.opponent();
        self.position = toggle(self.position.passed(), step);
        Some(self.move_to(step.square))
    }

    /// The discs, as the side to move sees them.
    pub fn position(&self) -> P {
        self.position
    }

    /// The discs, as if it were this side's turn.
    #[inline(always)]
    pub fn seen_by(&self, player: Player) -> P {
        if player == self.turn {
            self.position
        } else {
            self.position.passed()
        }
    }

    /// One side's discs.
    #[inline(always)]
    pub fn discs(&self, player: Player) -> P::Bits {
        self.seen_by(player).sides()[0]
    }

    /// The side to move.
    pub fn turn(&self) -> Player {
        self.turn
    }

    /// Black's discs minus White's.
    pub fn value(&self) -> i32 {
        self.turn.sign() * self.position.disc_difference()
    }

    /// The moves in the order played, passes too.
    pub fn history(&self) -> &[Step<P::Bits>] {
        &self.history
    }

    /// Whether the last two moves were passes.
    pub fn is_finished(&self) -> bool {
        matches!(self.history[..], [.., a, b] if a.square.is_none() && b.square.is_none())
    }

    /// The result, once neither side can place a disc.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.is_over().then(|| Outcome {
            black: self.discs(Player::Black).count(),
            white: self.discs(Player::White).count(),
            margin: self.turn.sign() * self.position.final_score(),
        })
    }

    /// The board before its first move.
    pub fn root(&self) -> Self {
        let mut root = self.clone();
        while root.undo().is_some() {}
        root
    }

    /// The same game, turned or mirrored from its first move on by one of the size's
    /// [`symmetries`](super::Size::symmetries).
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let size = self.position.size();
        let image = |squares: P::Bits| squares.image(symmetry, size);
        let image = |step: &Step<P::Bits>| Step {
            square: step.square.map(|at| image(Bits::single(at)).lowest()),
            flips: image(step.flips),
        };
        Self {
            position: self.position.transformed(symmetry),
            turn: self.turn,
            history: self.history.iter().map(image).collect(),
        }
    }

    /// Hashes the rules, the start and the placed discs, alike for every way to turn the game.
    pub fn hash_game(&self, hasher: &mut impl Hasher) {
        let (root, size) = (self.root(), self.position.size());
        let start = |symmetry| root.position.transformed(symmetry).sides();
        let placed = |symmetry| {
            let squares = self.history.iter().filter_map(|step| step.square);
            squares.map(move |at| P::Bits::single(at).image(symmetry, size).lowest().0)
        };
        let symmetries = size.symmetries().iter().copied();
        let least = symmetries
            .min_by(|&a, &b| (start(a).cmp(&start(b))).then_with(|| placed(a).cmp(placed(b))))
            .unwrap_or(Symmetry::Identity);
        let mut squares = Vec::with_capacity(self.history.len());
        squares.extend(placed(least));
        (self.position.rules(), root.turn, start(least), squares).hash(hasher);
    }
}

/// Puts a move's discs onto its player's position, or takes them off again.
#[inline(always)]
fn toggle<P: Discs>(position: P, Step { square, flips }: Step<P::Bits>) -> P {
    square.map_or(position, |at| position.after(at, flips).passed())
}

impl<P: Discs> Clone for Board<P> {
    #[expect(clippy::iter_cloned_collect)]
    fn clone(&self) -> Self {
        // The derived clone would copy a generic history field by field, which is slower.
        let history = self.history.iter().copied().collect();
        Self { history, ..*self }
    }
}

impl<P: Discs> PartialEq for Board<P> {
    fn eq(&self, other: &Self) -> bool {
        (self.position, self.turn) == (other.position, other.turn)
    }
}

impl<P: Discs> Eq for Board<P> {}
