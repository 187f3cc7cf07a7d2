//! A game in progress.

use super::kernel::{Kernel, with_kernel};
use super::regions::spread;
use super::stability::stable_discs;
use super::{IllegalMove, Move, Moves, Outcome, Player, Position, Square, Symmetry};

/// A position with whose turn it is, the moves that led to it, and its running value.
///
/// Boards are equal when their discs and the side to move are.
///
/// ```
/// use roundel::othello::{Board, Player};
///
/// let mut board = Board::new();
/// board.apply("f5".parse()?)?;
/// assert_eq!((board.turn(), board.value()), (Player::White, 3));
/// assert!(board.apply("a1".parse()?).is_err());
/// board.undo();
/// assert_eq!(board, Board::new());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    position: Position,
    turn: Player,
    value: i32,
    history: Vec<Ply>,
}

/// A move as it was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The move.
    pub mv: Move,
    /// The discs that it flipped.
    pub flips: u64,
}

impl Ply {
    /// Puts the move's discs onto its player's position, or takes them off again.
    #[inline(always)]
    fn toggle(self, position: Position) -> Position {
        Position {
            mover: position.mover ^ self.flips ^ self.mv.square().map_or(0, Square::bit),
            opponent: position.opponent ^ self.flips,
        }
    }

    /// How far the move shifts the disc difference towards its player.
    #[inline(always)]
    fn gain(self) -> i32 {
        i32::from(self.mv != Move::PASS) + 2 * self.flips.count_ones() as i32
    }
}

impl Board {
    /// The start of a game.
    pub fn new() -> Self {
        Self::from_position(Position::START, Player::Black)
    }

    /// A set-up board, on which `turn` owns the mover's discs.
    pub fn from_position(position: Position, turn: Player) -> Self {
        let value = turn.sign() * position.disc_difference();
        Self {
            position,
            turn,
            value,
            history: Vec::with_capacity(64),
        }
    }

    /// The squares that flip a disc; else a pass; and nothing once the game is finished.
    #[inline(always)]
    pub fn possible_moves(&self) -> Moves {
        with_kernel!(|kernel| {
            let squares = kernel.moves(self.position);
            Moves::new(squares, squares == 0 && !self.is_finished())
        })
    }

    /// Plays a move, or leaves the board as it was and says why not.
    #[inline]
    pub fn apply(&mut self, mv: Move) -> Result<(), Box<IllegalMove>> {
        with_kernel!(|kernel| self.apply_with(kernel, mv))
    }

    /// [`apply`](Self::apply), for a loop that has chosen its kernel.
    #[inline(always)]
    pub fn apply_with(&mut self, kernel: impl Kernel, mv: Move) -> Result<(), Box<IllegalMove>> {
        let ply = self.check(kernel, mv).ok_or_else(|| self.refuse(mv))?;
        self.position = ply.toggle(self.position).passed();
        self.value += self.turn.sign() * ply.gain();
        self.turn = self.turn.opponent();
        self.history.push(ply);
        Ok(())
    }

    /// The discs that a move would flip, or why it is not possible.
    pub fn flips(&self, mv: Move) -> Result<u64, Box<IllegalMove>> {
        let ply = with_kernel!(|kernel| self.check(kernel, mv));
        Ok(ply.ok_or_else(|| self.refuse(mv))?.flips)
    }

    /// Plays the passes that are forced: one if only the opponent can place a disc, and enough to
    /// finish the game if neither side can.
    pub fn pass_while_forced(&mut self) {
        while self.position.moves() == 0 && self.apply(Move::PASS).is_ok() {}
    }

    /// Takes back the last move, if there is one.
    #[inline]
    pub fn undo(&mut self) -> Option<Ply> {
        let ply = self.history.pop()?;
        self.turn = self.turn.opponent();
        self.position = ply.toggle(self.position.passed());
        self.value -= self.turn.sign() * ply.gain();
        Some(ply)
    }

    /// The move with its flips, if it is possible.
    #[inline(always)]
    fn check(&self, kernel: impl Kernel, mv: Move) -> Option<Ply> {
        let Some(square) = mv.square() else {
            let forced = kernel.moves(self.position) == 0 && !self.is_finished();
            return forced.then_some(Ply { mv, flips: 0 });
        };
        let flips = kernel.flips(self.position, square);
        (flips != 0 && self.position.empty() & square.bit() != 0).then_some(Ply { mv, flips })
    }

    #[cold]
    fn refuse(&self, mv: Move) -> Box<IllegalMove> {
        IllegalMove::new(&self.clone().into(), mv.into())
    }

    /// The discs, as the side to move sees them.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The side to move.
    pub fn turn(&self) -> Player {
        self.turn
    }

    /// Black's discs minus White's.
    pub fn value(&self) -> i32 {
        self.value
    }

    /// The moves in the order played, passes too.
    pub fn history(&self) -> &[Ply] {
        &self.history
    }

    /// Whether the last two moves were passes.
    pub fn is_finished(&self) -> bool {
        matches!(
            self.history[..],
            [.., Ply { mv: Move::PASS, .. }, Ply { mv: Move::PASS, .. }]
        )
    }

    /// The discs, as if it were this side's turn.
    fn seen_by(&self, player: Player) -> Position {
        if player == self.turn {
            self.position
        } else {
            self.position.passed()
        }
    }

    /// One side's discs.
    pub fn discs(&self, player: Player) -> u64 {
        self.seen_by(player).mover
    }

    /// The squares where one side could place a disc, whoever is to move.
    pub fn legal_squares(&self, player: Player) -> u64 {
        self.seen_by(player).moves()
    }

    /// One side's discs that are beside an empty square.
    pub fn frontier(&self, player: Player) -> u64 {
        self.discs(player) & spread(self.position.empty())
    }

    /// Discs of one side that can never be flipped. It may miss some.
    pub fn stable_discs(&self, player: Player) -> u64 {
        stable_discs(self.discs(player), self.position.empty())
    }

    /// The result, once neither side can place a disc.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.is_over().then(|| Outcome {
            black: self.discs(Player::Black).count_ones(),
            white: self.discs(Player::White).count_ones(),
            margin: self.turn.sign() * self.position.final_score(),
        })
    }

    /// The board before its first move.
    pub fn root(&self) -> Self {
        let mut root = self.clone();
        while root.undo().is_some() {}
        root
    }

    /// The same game, turned or mirrored from its first move on.
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let image = |ply: &Ply| Ply {
            mv: symmetry.of_move(ply.mv),
            flips: symmetry.of_bits(ply.flips),
        };
        Self {
            position: symmetry.of_position(self.position),
            history: self.history.iter().map(image).collect(),
            ..*self
        }
    }
}

impl Default for Board {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        (self.position, self.turn) == (other.position, other.turn)
    }
}

impl Eq for Board {}
