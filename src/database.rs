//! Games that can be asked about a position, however they were turned and however they reached it.
//!
//! A game passes through at most one arrangement of each number of discs. So the index has a column
//! for each number, with a short fingerprint for each game. A query scans one column, and then
//! replays the games whose fingerprint fits, which makes every answer exact.
//!
//! ```
//! use roundel::database::Database;
//! use roundel::formats::transcript;
//!
//! let parse = |text| transcript::parse(text, Default::default()).unwrap().standard().cloned();
//! let mut base = Database::default();
//! base.add(&parse("f5d6c3").unwrap(), Some(4.0))?;
//! let [reply] = base.moves(&parse("d3").unwrap(), |_| true)[..] else { panic!() };
//! assert_eq!((reply.mv.to_string(), reply.losses), ("c5".into(), 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::cmp::Reverse;
use std::collections::TryReserveError;
use std::ops::Range;

use crate::othello::{AnyMove, Board, Discs, Player, Position, Size, Square, Symmetry};

const SIZE: Size = Size::STANDARD;

/// The first four leave the usual start as it is, so a game is turned by one of them if it can be.
const SYMMETRIES: [Symmetry; 8] = [
    Symmetry::Identity,
    Symmetry::Rotate180,
    Symmetry::FlipDiagonal,
    Symmetry::FlipAntidiagonal,
    Symmetry::Rotate90,
    Symmetry::Rotate270,
    Symmetry::FlipLeftRight,
    Symmetry::FlipTopBottom,
];

/// Games, which are numbered from 0 in the order that they were added.
pub struct Database {
    games: Vec<Game>,
    /// The index of each move of all the games, passes too.
    moves: Vec<u8>,
    /// By the number of discs, and then by game. A game that never had that number has 0.
    fingerprints: [Vec<u16>; 65],
}

struct Game {
    start: Position,
    first_player: Player,
    moves: Range<usize>,
    /// From Black's side.
    margin: Option<f64>,
}

/// A game that passed through a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// The number of the game.
    pub game: usize,
    /// What turns the game so that it has the position as it was asked for.
    pub symmetry: Symmetry,
    /// The move that followed, as the game has it.
    next: Option<u8>,
}

/// How the games with one move ended, for the side that played it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    /// The move.
    pub mv: AnyMove,
    /// All the games, also those with no result.
    pub games: usize,
    /// The games that were won.
    pub wins: usize,
    /// The games that were drawn.
    pub draws: usize,
    /// The games that were lost.
    pub losses: usize,
    margin_sum: f64,
}

impl Tally {
    fn new(mv: AnyMove) -> Self {
        Self {
            mv,
            games: 0,
            wins: 0,
            draws: 0,
            losses: 0,
            margin_sum: 0.0,
        }
    }

    /// The mean margin of the games that have a result.
    pub fn margin(&self) -> Option<f64> {
        let results = self.wins + self.draws + self.losses;
        (results > 0).then(|| self.margin_sum / results as f64)
    }

    fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.margin_sum += other.margin_sum;
    }

    fn count(&mut self, margin: Option<f64>) {
        self.games += 1;
        if let Some(margin) = margin {
            self.wins += usize::from(margin > 0.0);
            self.draws += usize::from(margin == 0.0);
            self.losses += usize::from(margin < 0.0);
            self.margin_sum += margin;
        }
    }
}

impl Default for Database {
    fn default() -> Self {
        Self {
            games: Vec::new(),
            moves: Vec::new(),
            fingerprints: [const { Vec::new() }; 65],
        }
    }
}

impl Database {
    /// Adds a board's game. With no `result` from Black's side, a finished game's discs give one.
    ///
    /// If memory runs out, nothing is added.
    pub fn add(&mut self, board: &Board, result: Option<f64>) -> Result<(), TryReserveError> {
        self.games.try_reserve(1)?;
        self.moves.try_reserve(board.history().len())?;
        for column in &mut self.fingerprints {
            column.try_reserve(1)?;
        }
        let mut prints = [0; 65];
        let mut earlier = board.clone();
        loop {
            prints[disc_count(earlier.position())] = fingerprint(&earlier);
            if earlier.undo().is_none() {
                break;
            }
        }
        for (column, print) in self.fingerprints.iter_mut().zip(prints) {
            column.push(print);
        }
        let first_move = self.moves.len();
        let squares = board.history().iter().map(|step| step.square);
        self.moves
            .extend(squares.map(|square| square.map_or(64, |square| square.0)));
        self.games.push(Game {
            start: earlier.position(),
            first_player: earlier.turn(),
            moves: first_move..self.moves.len(),
            margin: result.or_else(|| Some(board.outcome()?.margin.into())),
        });
        Ok(())
    }

    /// The board at the end of a game, with its history.
    pub fn board(&self, game: usize) -> Option<Board> {
        let game = self.games.get(game)?;
        let mut board = Board::from_position(game.start, game.first_player);
        for &index in &self.moves[game.moves.clone()] {
            board.apply(SIZE.move_at(index.into())).ok()?;
        }
        Some(board)
    }

    /// The games that are `wanted` and passed through the board's position.
    pub fn find(
        &self,
        board: &Board,
        wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = Match> {
        let (query, print) = (Query::new(board), fingerprint(board));
        let column = self.fingerprints[query.discs].iter().enumerate();
        column
            .filter(move |&(game, &other)| other == print && wanted(game))
            .filter_map(move |(game, _)| self.verify(game, &query))
    }

    /// What the `wanted` games played from the board's position, the most played move first.
    ///
    /// Where the position is symmetrical, moves that mirror each other count as one.
    pub fn moves(&self, board: &Board, wanted: impl Fn(usize) -> bool) -> Vec<Tally> {
        if board.position().is_over() {
            return Vec::new();
        }
        let sign = f64::from(board.turn().sign());
        let turned = |found: Match| {
            let mv = SIZE.move_at(found.next?.into());
            Some((SIZE.image(found.symmetry, mv), found.game))
        };
        let mut by_move: Vec<_> = board.possible_moves().iter().map(Tally::new).collect();
        for (mv, game) in self.find(board, wanted).filter_map(turned) {
            if let Some(tally) = by_move.iter_mut().find(|tally| tally.mv == mv) {
                tally.count(self.games[game].margin.map(|margin| sign * margin));
            }
        }
        // Of the moves that mirror each other, the most played one names the row.
        by_move.sort_by_key(|tally| Reverse(tally.games));
        let mut tallies: Vec<Tally> = Vec::new();
        for tally in by_move.into_iter().filter(|tally| tally.games > 0) {
            let is_twin = |row: &&mut Tally| mirror_each_other(board.position(), tally.mv, row.mv);
            match tallies.iter_mut().find(is_twin) {
                Some(row) => row.merge(tally),
                None => tallies.push(tally),
            }
        }
        tallies.sort_by_key(|tally| (Reverse(tally.games), tally.mv));
        tallies
    }

    /// Replays a game up to the query's number of discs, and compares.
    fn verify(&self, number: usize, query: &Query) -> Option<Match> {
        let game = &self.games[number];
        let mut moves = self.moves[game.moves.clone()].iter().copied();
        let (mut position, mut turn) = (game.start, game.first_player);
        let mut missing = query.discs.checked_sub(disc_count(position))?;
        while missing > 0 || (turn != query.turn && !query.is_over) {
            position = match Square::from_index(moves.next()?) {
                Some(square) => {
                    missing = missing.checked_sub(1)?;
                    position.after(square, position.flips(square))
                }
                None => position.passed(),
            };
            turn = turn.opponent();
        }
        // At the end of a game, it makes no difference who is to move.
        if turn != query.turn {
            position = position.passed();
        }
        let at = query.sources.iter().position(|&each| each == position)?;
        Some(Match {
            game: number,
            symmetry: SYMMETRIES[at],
            next: moves.next(),
        })
    }
}

/// A position to look for.
struct Query {
    /// What each of `SYMMETRIES` turns into the position.
    sources: [Position; 8],
    turn: Player,
    discs: usize,
    is_over: bool,
}

impl Query {
    fn new(board: &Board) -> Self {
        let position = board.position();
        Self {
            sources: SYMMETRIES.map(|symmetry| position.transformed(symmetry.inverse())),
            turn: board.turn(),
            discs: disc_count(position),
            is_over: position.is_over(),
        }
    }
}

fn disc_count(position: Position) -> usize {
    64 - position.empties() as usize
}

/// A hash of Black's discs that is the same however the board is turned.
fn fingerprint(board: &Board) -> u16 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let discs = board.discs(Player::Black);
    let images = SYMMETRIES.map(|symmetry| symmetry.of_bits(discs));
    let least = images.into_iter().fold(discs, u64::min);
    (least.wrapping_mul(GOLDEN_RATIO) >> 48) as u16
}

fn mirror_each_other(position: Position, one: AnyMove, other: AnyMove) -> bool {
    let maps = |symmetry: &Symmetry| {
        SIZE.image(*symmetry, one) == other && position.transformed(*symmetry) == position
    };
    SYMMETRIES.iter().any(maps)
}
