//! Transcripts: the squares of a game, as people write and paste them.
//!
//! A text is a title, one run of moves, and a tail. The title and the tail are ignored, but only
//! if they cannot be a part of the game: a slip of the finger must be an error, not a shorter game.
//!
//! ```
//! use roundel::formats::transcript;
//!
//! let board = transcript::parse("Table A1\n1. F5 d6 2. C3 (the Tiger)")?;
//! assert_eq!(transcript::write(&board), "f5d6c3");
//! assert!(transcript::parse("f5 d6 c").is_err());
//! # Ok::<(), transcript::TranscriptError>(())
//! ```

use super::obf::{self, ObfError};
use super::words::{self, Kind, Word, leading_move};
use crate::othello::{Board, IllegalMove, Move};
use crate::text::{narrow, quote};

/// The most characters in the text of one game.
pub const MAX_LENGTH: usize = 1_000_000;

/// Text that is not a game. Moves are numbered from 1, as they are written.
#[derive(Debug, thiserror::Error)]
pub enum TranscriptError {
    /// The text has more than [`MAX_LENGTH`] characters.
    #[error("the text is longer than the limit of 1,000,000 characters for a game")]
    TooLong,
    /// There is text, but there are no moves.
    #[error("found no moves in {0}: a transcript looks like f5d6c3")]
    NoMoves(String),
    /// The set-up position before the moves is wrong.
    #[error(transparent)]
    Start(#[from] ObfError),
    /// What stands in the place of the numbered move is not a move.
    #[error("move {0}: {1} is not a square from a1 to h8 or a pass")]
    Invalid(usize, String),
    /// Something other than a move stands between the moves and another square.
    #[error("move {0}: {1} is not a move, but {2} follows it; give the moves of one game alone")]
    Interrupted(usize, String, String),
    /// The numbered move is not possible.
    #[error("move {0}: {1}")]
    Illegal(usize, Box<IllegalMove>),
}

/// Reads a game, and puts in the passes that it leaves out.
pub fn parse(text: &str) -> Result<Board, TranscriptError> {
    if text.chars().nth(MAX_LENGTH).is_some() {
        return Err(TranscriptError::TooLong);
    }
    let text = plain(text);
    if let Some(at) = find_set_up(&text) {
        return parse_set_up(&text[..at], &text[at..]);
    }
    let words = words::split(&text);
    match find_moves(&words) {
        Some(at) => Replay::from(Board::new()).run(&words[at..]),
        None if text.trim().is_empty() => Ok(Board::new()),
        None => Err(TranscriptError::NoMoves(quote(text.trim()))),
    }
}

/// Writes a game without its passes. A set-up start comes first, and ends with a semicolon.
pub fn write(board: &Board) -> String {
    let root = board.root();
    let mut text = if root == Board::new() {
        String::new()
    } else {
        obf::write(&root) + ";"
    };
    for square in board.history().iter().filter_map(|ply| ply.mv.square()) {
        text.extend([b'a' + square.col(), b'1' + square.row()].map(char::from));
    }
    text
}

/// Whether the text has a set-up position or moves, right or wrong, and is not just a title.
pub fn holds_game(text: &str) -> bool {
    let text = plain(text);
    find_set_up(&text).is_some() || find_moves(&words::split(&text)).is_some()
}

/// The text in ASCII where it can be, and without what cannot be seen.
fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let is_visible = |c: &char| !matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{ad}');
    text.chars().filter(is_visible).map(narrow).collect()
}

/// Where a position begins, even a mistyped one: as a title it would change the game.
fn find_set_up(text: &str) -> Option<usize> {
    let has_semicolon = text.contains(';');
    let is_position = |chunk: &str| {
        let signs = || chunk.chars().take(64).filter_map(obf::disc);
        let length = chunk.chars().take(64).count();
        if length < 8 || 8 * signs().count() < 7 * length {
            return false;
        }
        // One sign over and over is a ruled line, unless it is a row or a whole board.
        let first = signs().next();
        signs().any(|sign| Some(sign) != first) || (has_semicolon && matches!(length, 8 | 64))
    };
    let mut at = 0;
    for chunk in text.split_inclusive(|c: char| c.is_whitespace() || ":\"'".contains(c)) {
        if is_position(chunk.trim_end()) {
            return Some(at);
        }
        at += chunk.len();
    }
    None
}

fn parse_set_up(title: &str, game: &str) -> Result<Board, TranscriptError> {
    let (board, moves) = obf::split(game)?;
    let (title, moves) = (words::split(title), words::split(moves));
    if let Some(at) = find_moves(&title) {
        let first = quote(title[at].text);
        return Err(TranscriptError::Interrupted(1, first, "a position".into()));
    }
    Replay::from(board).run(&moves)
}

/// Where the moves begin: on the first line, or part of a line after a colon, that is no title.
fn find_moves(words: &[Word]) -> Option<usize> {
    let mut at = 0;
    for line in words.split_inclusive(|word| word.kind == Kind::Break) {
        let is_sentence = line.iter().any(Word::is_language);
        let is_move = |word: &Word| match word.kind {
            Kind::Moves | Kind::Garbled => true,
            Kind::Pass | Kind::Scrap => !is_sentence,
            _ => false,
        };
        let has_square = line.iter().any(|word| word.squares() > 0);
        if has_square && (!is_sentence || find_run(line).is_some() || opens_game(line)) {
            let first = line.iter().position(is_move)?;
            let is_numbered = first == 1 && line[0].kind == Kind::Number;
            return Some(at + first - usize::from(is_numbered));
        }
        at += line.len();
    }
    None
}

/// The first of two squares in a row. One alone may be the name of a table or a player.
fn find_run<'a>(words: &[Word<'a>]) -> Option<Word<'a>> {
    let is_number = |word: &&Word| matches!(word.kind, Kind::Number | Kind::MoveNumber);
    let mut words = words.iter().filter(|word| !is_number(word)).peekable();
    while let Some(word) = words.next() {
        let next = words.peek().map_or(0, |next| next.squares());
        if word.squares() > 0 && word.squares() + next > 1 {
            return Some(*word);
        }
    }
    None
}

/// Whether the first word of a line is one of the four first moves.
fn opens_game(line: &[Word]) -> bool {
    let first = line
        .iter()
        .find(|word| word.is_language() || word.squares() > 0);
    first
        .and_then(|word| leading_move(word.text))
        .is_some_and(|(mv, _)| Board::new().possible_moves().any(|opening| opening == mv))
}

/// A board, and how many written moves it has had.
struct Replay {
    board: Board,
    count: usize,
}

impl From<Board> for Replay {
    fn from(board: Board) -> Self {
        Self { board, count: 0 }
    }
}

impl Replay {
    /// Plays the run of moves that the words begin with.
    fn run(mut self, words: &[Word]) -> Result<Board, TranscriptError> {
        let is_numbered = words.first().is_some_and(|word| word.kind == Kind::Number);
        let mut begins_line = false;
        for (at, word) in words.iter().enumerate() {
            let rest = &words[at + 1..];
            let next = || rest.iter().find(|word| word.kind != Kind::Break);
            let next_kind = || next().map(|word| word.kind);
            let numbers_a_move = || {
                use Kind::{Garbled, Moves, Pass, Scrap};
                matches!(next_kind(), Some(Moves | Pass | Garbled | Scrap))
            };
            match word.kind {
                // A square before a colon is a label, or has a score as in a problem file.
                Kind::Moves if rest.first().is_some_and(|next| next.text == ":") => {
                    return Err(self.invalid(&format!("{}:", word.text)));
                }
                Kind::Moves | Kind::Pass => self.play_word(word.text)?,
                Kind::MoveNumber if numbers_a_move() => {}
                Kind::Number if is_numbered && numbers_a_move() => {}
                Kind::Aside if next_kind() == Some(Kind::Pass) => {}
                Kind::Break => {}
                _ => {
                    self.check_tail(word, rest, begins_line)?;
                    break;
                }
            }
            begins_line = word.kind == Kind::Break;
        }
        if self.board.position().is_over() {
            self.board.pass_while_forced();
        }
        Ok(self.board)
    }

    fn play_word(&mut self, mut word: &str) -> Result<(), TranscriptError> {
        let whole = word;
        while let Some((mv, rest)) = leading_move(word) {
            self.count += 1;
            self.play(mv)
                .map_err(|error| TranscriptError::Illegal(self.count, error))?;
            word = rest;
        }
        match word {
            "" => Ok(()),
            _ if whole.len() <= 4 && word == whole => Err(self.invalid(word)),
            _ => Err(self.invalid(&word.chars().take(2).collect::<String>())),
        }
    }

    fn play(&mut self, mv: Move) -> Result<(), Box<IllegalMove>> {
        if mv == Move::PASS && self.board.is_finished() {
            return Ok(());
        }
        if mv != Move::PASS {
            self.board.pass_while_forced();
        }
        self.board.apply(mv)
    }

    /// Refuses what follows the moves, if the game may go on in it.
    fn check_tail(
        &mut self,
        first: &Word,
        rest: &[Word],
        begins_line: bool,
    ) -> Result<(), TranscriptError> {
        let is_over = self.board.position().is_over();
        if first.kind == Kind::Garbled && (!is_over || first.squares() > 1) {
            return self.play_word(first.text);
        }
        let mut line = rest.iter().take_while(|word| word.kind != Kind::Break);
        let in_sentence = line.any(|word| word.kind == Kind::Prose);
        let is_column = matches!(first.text.as_bytes(), [b'a'..=b'h' | b'A'..=b'H']);
        let is_slip = match first.kind {
            // "C4 explosives" is no game, and "<position> O X;" has a square too many.
            _ if self.count <= 1 && !begins_line && first.is_language() => true,
            Kind::Scrap if first.is_language() => !in_sentence || (is_column && !begins_line),
            Kind::Scrap => true,
            Kind::Number | Kind::MoveNumber => !(in_sentence && begins_line),
            _ => false,
        };
        if is_slip && (!is_over || self.count == 0) {
            return Err(self.invalid(first.text));
        }
        let lone_square = || rest.iter().find(|word| word.kind == Kind::Moves).copied();
        match find_run(rest).or_else(|| lone_square().filter(|_| !is_over)) {
            Some(later) => Err(TranscriptError::Interrupted(
                self.count + 1,
                quote(first.text),
                quote(later.text),
            )),
            None => Ok(()),
        }
    }

    fn invalid(&self, text: &str) -> TranscriptError {
        TranscriptError::Invalid(self.count + 1, quote(text))
    }
}
