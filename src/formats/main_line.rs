//! The main line of a game in SGF or GGF, without its variations and comments.

use super::properties::{Dialect, SyntaxError, Token, Tokens};
use super::words::leading_move;
use crate::othello::{Board, IllegalMove, Move, Player, Square};
use crate::text::{quote, shorten};

/// What the file says of a game, beyond its main line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Omitted {
    /// Other moves than those played.
    pub variations: bool,
    /// Comments or marks on single moves.
    pub comments: bool,
    /// Times or evaluations of single moves.
    pub figures: bool,
}

/// A main line that cannot be read or played. Moves are numbered from 1, as they are written.
#[derive(Debug, thiserror::Error)]
pub enum MainLineError {
    /// The text is not a whole game.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// A move has the name of no colour.
    #[error("move {0}: {1} is neither B nor W")]
    Colourless(usize, String),
    /// Discs are set up after the first move.
    #[error("move {0}: {1} changes the board during the game")]
    SetUp(usize, String),
    /// The value of a move is no move.
    #[error("move {0}: {1} is not a square of the 8x8 board or a pass")]
    Invalid(usize, String),
    /// A move is by the side that is not to move.
    #[error("move {0}: {1} plays {2}, but {other} is to move", other = .1.opponent())]
    OutOfTurn(usize, Player, Move),
    /// The move is not possible.
    #[error("move {0}: {1}")]
    Illegal(usize, Box<IllegalMove>),
}

/// The moves as they are written. They can be played once the tags have given the start.
#[derive(Debug, Default)]
pub struct WrittenMoves {
    /// The text of a move is kept if it is no move.
    moves: Vec<(Player, Result<Move, String>)>,
    /// Who is said to be next after the last move, which is how SGF shows a last pass.
    next_player: Option<Player>,
}

impl WrittenMoves {
    /// Who makes the first move.
    pub fn first_player(&self) -> Option<Player> {
        self.moves.first().map(|&(player, _)| player)
    }

    /// Plays the moves, and puts in the passes that they leave out.
    pub fn play(&self, mut board: Board) -> Result<Board, MainLineError> {
        for (number, (player, written)) in (1..).zip(&self.moves) {
            let mv = written
                .clone()
                .map_err(|text| MainLineError::Invalid(number, text))?;
            if mv == Move::PASS && board.position().is_over() {
                continue;
            }
            if *player != board.turn() && board.apply(Move::PASS).is_err() {
                return Err(MainLineError::OutOfTurn(number, *player, mv));
            }
            board
                .apply(mv)
                .map_err(|error| MainLineError::Illegal(number, error))?;
        }
        if board.position().is_over() || self.next_player == Some(board.turn().opponent()) {
            board.pass_while_forced();
        }
        Ok(board)
    }
}

/// A game as it is written.
#[derive(Debug, Default)]
pub struct MainLine<'a> {
    /// The properties of the whole game, with their escapes.
    pub tags: Vec<(&'a str, &'a str)>,
    /// Its moves.
    pub moves: WrittenMoves,
    /// What else it has.
    pub omitted: Omitted,
    /// The text after the game.
    pub rest: &'a str,
}

impl<'a> MainLine<'a> {
    /// Reads the game that the text begins with.
    pub fn read(text: &'a str, dialect: Dialect) -> Result<Self, MainLineError> {
        let mut line = Self::default();
        let mut tokens = Tokens::new(text, dialect);
        let (mut nodes, mut has_ended) = (0, false);
        for token in &mut tokens {
            match (token?, dialect) {
                (Token::Close, _) => has_ended = true,
                (Token::Open, _) => line.omitted.variations |= has_ended,
                _ if has_ended => {}
                (Token::Node, _) => nodes += 1,
                (Token::Property(name, value), Dialect::Ggf) => line.add_ggf(name, value)?,
                (Token::Property(name, value), Dialect::Sgf) => {
                    line.add_sgf(name, value, nodes <= 1)?;
                }
            }
        }
        line.rest = tokens.rest();
        Ok(line)
    }

    fn add_ggf(&mut self, name: &'a str, value: &'a str) -> Result<(), MainLineError> {
        let (square, figures) = value.split_once('/').unwrap_or((value, ""));
        let is_komi_bid = matches!(name, "KB" | "KW");
        if let Some(player) = colour(name) {
            self.add_move(player, square, whole_move(square));
            self.omitted.figures |= figures.contains(|c| c != '/' && c != ' ');
        } else if self.has_moves() && !is_komi_bid && whole_move(square).is_some() {
            return Err(MainLineError::Colourless(self.number(), shorten(name)));
        } else {
            self.tags.push((name, value));
        }
        Ok(())
    }

    fn add_sgf(
        &mut self,
        name: &'a str,
        value: &'a str,
        in_root: bool,
    ) -> Result<(), MainLineError> {
        if let Some(player) = colour(name) {
            self.add_move(player, value, sgf_move(value));
            return Ok(());
        }
        let has_started = || self.has_moves() || self.tags.iter().any(|tag| tag.0 == "PL");
        match name {
            // Any other name of one letter is a mistyped colour.
            _ if name.len() == 1 && !"CLMNV".contains(name) => {
                return Err(MainLineError::Colourless(self.number(), name.into()));
            }
            "PL" if !in_root && has_started() => self.moves.next_player = colour(value),
            _ if in_root || self.is_at_start() => self.tags.push((name, value)),
            "EV" | "DT" | "PB" | "PW" | "RE" => self.tags.push((name, value)),
            "AB" | "AW" | "AE" => return Err(MainLineError::SetUp(self.number(), name.into())),
            _ if value.trim().is_empty() => {}
            "BL" | "WL" | "OB" | "OW" | "V" | "XT" => self.omitted.figures = true,
            _ => self.omitted.comments = true,
        }
        Ok(())
    }

    fn add_move(&mut self, player: Player, text: &str, mv: Option<Move>) {
        self.moves
            .moves
            .push((player, mv.ok_or_else(|| quote(text))));
        self.moves.next_player = None;
    }

    fn has_moves(&self) -> bool {
        !self.moves.moves.is_empty()
    }

    /// Whether there has been no move, nor a pass that is shown by naming the next player.
    fn is_at_start(&self) -> bool {
        !self.has_moves() && self.moves.next_player.is_none()
    }

    /// The number of the next move.
    fn number(&self) -> usize {
        self.moves.moves.len() + 1
    }
}

fn colour(name: &str) -> Option<Player> {
    match name {
        "B" => Some(Player::Black),
        "W" => Some(Player::White),
        _ => None,
    }
}

fn whole_move(text: &str) -> Option<Move> {
    let (mv, rest) = leading_move(text.trim())?;
    rest.is_empty().then_some(mv)
}

/// The move that a value names. Edax writes a square as "c4", and Quarry writes it as "cd".
pub fn sgf_move(text: &str) -> Option<Move> {
    let place = |letter: u8| i64::from(letter.to_ascii_lowercase()) - i64::from(b'a');
    whole_move(text).or_else(|| match *text.trim().as_bytes() {
        [] | [b't' | b'T', b't' | b'T'] => Some(Move::PASS),
        [col, row] => Square::at(place(row), place(col)).map(Move::from),
        _ => None,
    })
}
