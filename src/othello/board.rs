//! A game in progress: turns, passes, the history and the outcome, for every kind of position.

use std::iter;

use super::kernel::{Kernel, with_kernel};
use super::{
    AnyMove, AnyMoves, Bitboard, Bits, Direction, Discs, Outcome, Player, Position, Size, Symmetry,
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
#[derive(Clone, Debug)]
pub struct Board<P: Discs = Position> {
    position: P,
    turn: Player,
    history: Vec<Ply<P::Bits>>,
}

/// A move as it was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply<B = Bitboard> {
    /// The move.
    pub mv: AnyMove,
    /// The discs that it flipped.
    pub flips: B,
}

/// The discs that a move flipped in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlipSet {
    /// From the placed disc towards the flipped ones.
    pub direction: Direction,
    /// How many discs were flipped.
    pub count: u32,
}

impl Ply {
    /// The flips, direction by direction, on the size of board that the move was played on.
    pub fn flip_sets(self, size: Size) -> impl Iterator<Item = FlipSet> {
        Direction::ALL.into_iter().filter_map(move |direction| {
            let ray = iter::successors(Some(self.mv), |square| square.step(direction, size));
            let indices = ray.skip(1).filter_map(|square| size.index_of(square));
            let count = indices
                .take_while(|&index| self.flips.contains(index))
                .count() as u32;
            (count > 0).then_some(FlipSet { direction, count })
        })
    }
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
        let must_pass = squares == Bits::EMPTY && !self.is_finished();
        AnyMoves::new(squares.to_indices(size), size, must_pass)
    }

    /// The discs that a move would flip, if it is possible.
    #[inline(always)]
    pub fn flips_with(&self, kernel: impl Kernel, mv: AnyMove) -> Option<P::Bits> {
        let position = self.position;
        let Some(square) = P::Bits::square_of(mv, position.size()) else {
            let may_pass = position.moves_with(kernel) == Bits::EMPTY && !self.is_finished();
            return (mv == AnyMove::PASS && may_pass).then_some(Bits::EMPTY);
        };
        let flips = position.flips_with(kernel, square);
        let is_empty = position.empty() & Bits::single(square) != Bits::EMPTY;
        (flips != Bits::EMPTY && is_empty).then_some(flips)
    }

    /// Why a move is not possible.
    #[cold]
    pub fn refusal(&self, mv: AnyMove) -> Box<IllegalMove> {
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
    #[inline]
    pub fn apply(&mut self, mv: AnyMove) -> Result<(), Box<IllegalMove>> {
        with_kernel!(|kernel| self.apply_with(kernel, mv))
    }

    /// [`apply`](Self::apply), for a loop that has chosen its kernel.
    #[inline(always)]
    pub fn apply_with(&mut self, kernel: impl Kernel, mv: AnyMove) -> Result<(), Box<IllegalMove>> {
        let flips = self.flips_with(kernel, mv);
        let flips = flips.ok_or_else(|| self.refusal(mv))?;
        self.position = toggle(self.position, Ply { mv, flips }).passed();
        self.turn = self.turn.opponent();
        self.history.push(Ply { mv, flips });
        Ok(())
    }

    /// Plays the passes that are forced: one if only the opponent can place a disc, and enough to
    /// finish the game if neither side can.
    pub fn pass_while_forced(&mut self) {
        while self.position.moves() == Bits::EMPTY && !self.is_finished() {
            self.apply(AnyMove::PASS).expect("the pass is forced");
        }
    }

    /// Takes back the last move, if there is one.
    #[inline]
    pub fn undo(&mut self) -> Option<AnyMove> {
        let ply = self.history.pop()?;
        self.turn = self.turn.opponent();
        self.position = toggle(self.position.passed(), ply);
        Some(ply.mv)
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
    pub fn history(&self) -> &[Ply<P::Bits>] {
        &self.history
    }

    /// Whether the last two moves were passes.
    pub fn is_finished(&self) -> bool {
        matches!(self.history[..], [.., a, b] if a.mv == AnyMove::PASS && b.mv == AnyMove::PASS)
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
    /// [`symmetries`](Size::symmetries).
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let size = self.position.size();
        let image = |ply: &Ply<P::Bits>| Ply {
            mv: size.image(symmetry, ply.mv),
            flips: ply.flips.image(symmetry, size),
        };
        Self {
            position: self.position.transformed(symmetry),
            turn: self.turn,
            history: self.history.iter().map(image).collect(),
        }
    }
}

/// Puts a move's discs onto its player's position, or takes them off again.
#[inline(always)]
fn toggle<P: Discs>(position: P, ply: Ply<P::Bits>) -> P {
    let square = P::Bits::square_of(ply.mv, position.size());
    square.map_or(position, |at| position.after(at, ply.flips).passed())
}

impl<P: Discs> PartialEq for Board<P> {
    fn eq(&self, other: &Self) -> bool {
        (self.position, self.turn) == (other.position, other.turn)
    }
}

impl<P: Discs> Eq for Board<P> {}
