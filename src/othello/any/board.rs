//! A game in progress, under any rules.

use std::iter;

use super::{AnyMove, AnyMoves, AnyPosition, Bitboard, Rules, Size};
use crate::othello::{Board, Direction, IllegalMove, Outcome, Player, Ply, Position, Symmetry};

/// A game under any rules. With the standard ones it always holds a [`Board`], and is as fast.
///
/// Boards are equal when their rules, their discs and the side to move are.
///
/// ```
/// use roundel::othello::{AnyBoard, AnyMove, Board, Rules, Size};
///
/// let size = Size::new(6, 6)?;
/// let mut board = AnyBoard::new(Rules { size, fewest_wins: true });
/// board.apply(AnyMove::parse("e4", size)?)?;
/// assert_eq!((board.value(), board.standard()), (3, None));
/// assert_eq!(AnyBoard::new(Rules::STANDARD).standard(), Some(&Board::new()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct AnyBoard(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Standard(Board),
    Other(Box<General>),
}

use Kind::{Other, Standard};

#[derive(Clone, Debug)]
struct General {
    position: AnyPosition,
    turn: Player,
    fewest_wins: bool,
    history: Vec<AnyPly>,
}

/// A move as it was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnyPly {
    /// The move.
    pub mv: AnyMove,
    /// The discs that it flipped.
    pub flips: Bitboard,
}

/// The discs that a move flipped in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlipSet {
    /// From the placed disc towards the flipped ones.
    pub direction: Direction,
    /// How many discs were flipped.
    pub count: u32,
}

impl AnyPly {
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

    /// Puts the move's discs onto its player's position, or takes them off again.
    fn toggle(self, position: AnyPosition) -> AnyPosition {
        match position.size.index_of(self.mv) {
            Some(square) if self.mv != AnyMove::PASS => position.after(square, self.flips).passed(),
            _ => position,
        }
    }
}

impl From<Ply> for AnyPly {
    #[inline]
    fn from(ply: Ply) -> Self {
        let (mv, flips) = (ply.mv.into(), ply.flips.into());
        Self { mv, flips }
    }
}

impl AnyBoard {
    /// The start of a game.
    #[inline]
    pub fn new(rules: Rules) -> Self {
        if rules == Rules::STANDARD {
            return Board::new().into();
        }
        let start = AnyPosition::start(rules.size);
        Self::from_position(start, Player::Black, rules.fewest_wins)
    }

    /// A set-up board, on which `turn` owns the mover's discs.
    pub fn from_position(position: AnyPosition, turn: Player, fewest_wins: bool) -> Self {
        if position.size.is_standard() && !fewest_wins {
            let (mover, opponent) = (position.mover.0[0], position.opponent.0[0]);
            return Board::from_position(Position { mover, opponent }, turn).into();
        }
        let history = Vec::new();
        Self(Other(Box::new(General {
            position,
            turn,
            fewest_wins,
            history,
        })))
    }

    /// A set-up board from its squares, by row and then by column. Any that are left out are empty.
    pub fn from_cells(
        rules: Rules,
        cells: impl IntoIterator<Item = Option<Player>>,
        turn: Player,
    ) -> Self {
        let (mut mover, mut opponent, size) = (Bitboard::EMPTY, Bitboard::EMPTY, rules.size);
        for (index, cell) in (0..size.squares()).zip(cells) {
            match cell {
                Some(side) if side == turn => mover.insert(index),
                Some(_) => opponent.insert(index),
                None => {}
            }
        }
        Self::from_position(
            AnyPosition {
                mover,
                opponent,
                size,
            },
            turn,
            rules.fewest_wins,
        )
    }

    /// The board inside, if this is the standard game.
    #[inline(always)]
    pub fn standard(&self) -> Option<&Board> {
        match &self.0 {
            Standard(board) => Some(board),
            Other(_) => None,
        }
    }

    /// The board inside, to play on, if this is the standard game.
    #[inline(always)]
    pub fn standard_mut(&mut self) -> Option<&mut Board> {
        match &mut self.0 {
            Standard(board) => Some(board),
            Other(_) => None,
        }
    }

    /// The size, and who wins.
    #[inline]
    pub fn rules(&self) -> Rules {
        match &self.0 {
            Standard(_) => Rules::STANDARD,
            Other(board) => Rules {
                size: board.position.size,
                fewest_wins: board.fewest_wins,
            },
        }
    }

    /// The size.
    #[inline]
    pub fn size(&self) -> Size {
        self.rules().size
    }

    /// The discs, as the side to move sees them.
    #[inline]
    pub fn position(&self) -> AnyPosition {
        match &self.0 {
            Standard(board) => board.position().into(),
            Other(board) => board.position,
        }
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Player {
        match &self.0 {
            Standard(board) => board.turn(),
            Other(board) => board.turn,
        }
    }

    /// Black's discs minus White's.
    #[inline]
    pub fn value(&self) -> i32 {
        match &self.0 {
            Standard(board) => board.value(),
            Other(board) => board.turn.sign() * board.position.disc_difference(),
        }
    }

    /// The moves in the order played, passes too.
    #[inline]
    pub fn history(&self) -> impl DoubleEndedIterator<Item = AnyPly> + ExactSizeIterator + Clone {
        let len = match &self.0 {
            Standard(board) => board.history().len(),
            Other(board) => board.history.len(),
        };
        (0..len).map(|number| match &self.0 {
            Standard(board) => board.history()[number].into(),
            Other(board) => board.history[number],
        })
    }

    /// Whether the last two moves were passes.
    #[inline]
    pub fn is_finished(&self) -> bool {
        match &self.0 {
            Standard(board) => board.is_finished(),
            Other(board) => {
                matches!(board.history[..], [.., a, b] if [a.mv, b.mv] == [AnyMove::PASS; 2])
            }
        }
    }

    /// The squares that flip a disc; else a pass; and nothing once the game is finished.
    #[inline]
    pub fn possible_moves(&self) -> AnyMoves {
        let squares = self.legal_squares(self.turn());
        AnyMoves::new(
            squares,
            self.size(),
            squares.is_empty() && !self.is_finished(),
        )
    }

    /// Plays a move, or leaves the board as it was and says why not.
    #[inline(always)]
    pub fn apply(&mut self, mv: AnyMove) -> Result<(), Box<IllegalMove>> {
        match (&mut self.0, mv.standard()) {
            (Standard(board), Some(mv)) => board.apply(mv),
            _ => self.apply_general(mv),
        }
    }

    #[inline(never)]
    fn apply_general(&mut self, mv: AnyMove) -> Result<(), Box<IllegalMove>> {
        let flips = self.flips(mv)?;
        if let Other(board) = &mut self.0 {
            let ply = AnyPly { mv, flips };
            board.position = ply.toggle(board.position).passed();
            board.turn = board.turn.opponent();
            board.history.push(ply);
        }
        Ok(())
    }

    /// The discs that a move would flip, or why it is not possible.
    #[inline]
    pub fn flips(&self, mv: AnyMove) -> Result<Bitboard, Box<IllegalMove>> {
        if let (Standard(board), Some(mv)) = (&self.0, mv.standard()) {
            return board.flips(mv).map(Bitboard::from);
        }
        let position = self.position();
        let flips = if mv == AnyMove::PASS {
            (position.moves().is_empty() && !self.is_finished()).then_some(Bitboard::EMPTY)
        } else {
            (position.size.index_of(mv))
                .filter(|&square| position.empty().contains(square))
                .map(|square| position.flips(square))
                .filter(|flips| !flips.is_empty())
        };
        flips.ok_or_else(|| IllegalMove::new(self, mv))
    }

    /// Plays the passes that are forced: one if only the opponent can place a disc, and enough to
    /// finish the game if neither side can.
    #[inline]
    pub fn pass_while_forced(&mut self) {
        if let Standard(board) = &mut self.0 {
            return board.pass_while_forced();
        }
        while self.position().moves().is_empty() && self.apply(AnyMove::PASS).is_ok() {}
    }

    /// Takes back the last move, if there is one.
    #[inline]
    pub fn undo(&mut self) -> Option<AnyMove> {
        match &mut self.0 {
            Standard(board) => board.undo().map(|ply| ply.mv.into()),
            Other(board) => {
                let ply = board.history.pop()?;
                board.turn = board.turn.opponent();
                board.position = ply.toggle(board.position.passed());
                Some(ply.mv)
            }
        }
    }

    /// The discs, as if it were this side's turn.
    #[inline]
    fn seen_by(&self, player: Player) -> AnyPosition {
        if player == self.turn() {
            self.position()
        } else {
            self.position().passed()
        }
    }

    /// One side's discs.
    #[inline]
    pub fn discs(&self, player: Player) -> Bitboard {
        match &self.0 {
            Standard(board) => board.discs(player).into(),
            Other(_) => self.seen_by(player).mover,
        }
    }

    /// The squares where one side could place a disc, whoever is to move.
    #[inline]
    pub fn legal_squares(&self, player: Player) -> Bitboard {
        match &self.0 {
            Standard(board) => board.legal_squares(player).into(),
            Other(_) => self.seen_by(player).moves(),
        }
    }

    /// One side's discs that are beside an empty square.
    #[inline]
    pub fn frontier(&self, player: Player) -> Bitboard {
        match &self.0 {
            Standard(board) => board.frontier(player).into(),
            Other(_) => self.discs(player) & self.size().spread(self.position().empty()),
        }
    }

    /// Discs of one side that can never be flipped. It may miss some.
    #[inline]
    pub fn stable_discs(&self, player: Player) -> Bitboard {
        match &self.0 {
            Standard(board) => board.stable_discs(player).into(),
            Other(_) => self.seen_by(player).stable_discs(),
        }
    }

    /// The colour of the disc on a square. A pass and a square off the board have none.
    #[inline]
    pub fn disc_at(&self, square: AnyMove) -> Option<Player> {
        let index = self.size().index_of(square)?;
        let mut sides = [Player::Black, Player::White].into_iter();
        sides.find(|&side| self.discs(side).contains(index))
    }

    /// What is on each square, by row and then by column.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Option<Player>> {
        let mut cells = vec![None; self.size().squares()];
        for side in [Player::Black, Player::White] {
            self.discs(side)
                .indices()
                .for_each(|index| cells[index] = Some(side));
        }
        cells.into_iter()
    }

    /// The result, once neither side can place a disc.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        if let Standard(board) = &self.0 {
            return board.outcome();
        }
        let position = self.seen_by(Player::Black);
        position.is_over().then(|| Outcome {
            black: position.mover.count(),
            white: position.opponent.count(),
            margin: self.rules().sign() * position.final_score(),
        })
    }

    /// The least image of the position, which all of its images share, and the symmetry that gives it.
    #[inline]
    pub fn canonical(&self) -> (Symmetry, AnyPosition) {
        match &self.0 {
            Standard(board) => {
                let symmetry = Symmetry::canonical(board.position());
                (symmetry, symmetry.of_position(board.position()).into())
            }
            Other(board) => {
                let symmetry = board.position.canonical_symmetry();
                (symmetry, board.position.transformed(symmetry))
            }
        }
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
        let size = self.size();
        let image = |ply: &AnyPly| AnyPly {
            mv: size.image(symmetry, ply.mv),
            flips: size.image_of_squares(symmetry, ply.flips),
        };
        Self(match &self.0 {
            Standard(board) => Standard(board.transformed(symmetry)),
            Other(board) => Other(Box::new(General {
                position: board.position.transformed(symmetry),
                history: board.history.iter().map(image).collect(),
                ..**board
            })),
        })
    }
}

impl From<Board> for AnyBoard {
    #[inline]
    fn from(board: Board) -> Self {
        Self(Standard(board))
    }
}

impl PartialEq for AnyBoard {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        if let (Standard(this), Standard(other)) = (&self.0, &other.0) {
            return this == other;
        }
        let state = |board: &Self| (board.rules(), board.position(), board.turn());
        state(self) == state(other)
    }
}

impl Eq for AnyBoard {}
