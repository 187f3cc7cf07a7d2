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

use super::layouts::{self, LayoutError};
use super::obf::{self, ObfError};
use super::words::{self, Kind, Word, leading_move};
use crate::othello::{Board, IllegalMove, Move, Player};
use crate::text::{plain, quote};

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
    /// A FEN, a diagram or a score sheet is wrong.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// The numbered move is said to be by the side that is not to move.
    #[error("move {0}: it is given to {1}, but {other} is to move", other = .1.opponent())]
    OutOfTurn(usize, Player),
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
    let text = layouts::flatten(&text)?;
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
    let has_moves = |text: &str| find_moves(&words::split(text)).is_some();
    layouts::flatten(&plain(text)).map_or(true, |text| {
        find_set_up(&text).is_some() || has_moves(&text)
    })
}

/// Whether the text has a position, right or wrong.
pub fn holds_position(text: &str) -> bool {
    layouts::flatten(&plain(text)).map_or(true, |text| find_set_up(&text).is_some())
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
    for chunk in
        text.split_inclusive(|c: char| c.is_whitespace() || matches!(c, ':' | '"' | '\'' | ','))
    {
        if chunk.len() >= 8 && is_position(chunk.trim_end()) {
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
    Replay::from(board).run(without_headings(&moves))
}

/// The words after a position, without any lines of prose between it and its moves.
fn without_headings<'a>(words: &'a [Word<'a>]) -> &'a [Word<'a>] {
    let is_heading = |(number, line): &(usize, &[Word])| {
        let is_prose = line.iter().any(|word| word.kind == Kind::Prose);
        let is_blank = line[0].kind == Kind::Break;
        is_blank || (*number > 0 && is_prose && line.iter().all(|word| word.squares() == 0))
    };
    let lines = words.split_inclusive(|word| word.kind == Kind::Break);
    let headings = lines.enumerate().take_while(is_heading);
    let length: usize = headings.map(|(_, line)| line.len()).sum();
    // The last line end stays, as it tells where the moves begin.
    let ends_line = length > 0 && words[length - 1].kind == Kind::Break;
    &words[length - usize::from(ends_line)..]
}

/// Where the moves begin: on the first line, or part of a line after a colon, that is no title.
fn find_moves(words: &[Word]) -> Option<usize> {
    let mut at = 0;
    for line in words.split_inclusive(|word| word.kind == Kind::Break) {
        let is_sentence = line.iter().any(Word::is_language);
        let is_move = |word: &Word| match word.kind {
            Kind::Moves | Kind::Garbled | Kind::Colour(_) => true,
            Kind::Pass | Kind::Scrap => !is_sentence,
            _ => false,
        };
        let has_square = line.iter().any(|word| word.squares() > 0);
        if has_square && (!is_sentence || find_run(line).is_some() || opens_game(line)) {
            let first = line.iter().position(is_move)?;
            let is_numbered = match line[..first] {
                [only] if only.kind == Kind::Number => true,
                [.., last] => last.kind == Kind::MoveNumber,
                [] => false,
            };
            return Some(at + first - usize::from(is_numbered));
        }
        at += line.len();
    }
    None
}

/// The first of two squares in a row. One alone may be the name of a table or a player.
fn find_run<'a>(words: &[Word<'a>]) -> Option<Word<'a>> {
    let is_label =
        |word: &&Word| matches!(word.kind, Kind::Number | Kind::MoveNumber | Kind::Colour(_));
    let mut words = words.iter().filter(|word| !is_label(word)).peekable();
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
    /// Who is said to play the next move.
    colour: Option<Player>,
}

impl From<Board> for Replay {
    fn from(board: Board) -> Self {
        Self {
            board,
            count: 0,
            colour: None,
        }
    }
}

impl Replay {
    /// Plays the run of moves that the words begin with.
    fn run(mut self, words: &[Word]) -> Result<Board, TranscriptError> {
        let is_numbered = words.first().is_some_and(|word| word.kind == Kind::Number);
        let mut last_number = None;
        for (at, word) in words.iter().enumerate() {
            let rest = &words[at + 1..];
            let next = || rest.iter().find(|word| word.kind != Kind::Break);
            let next_kind = || next().map(|word| word.kind);
            let numbers_a_move = || {
                use Kind::{Colour, Garbled, Moves, Pass, Scrap};
                matches!(
                    next_kind(),
                    Some(Moves | Pass | Garbled | Scrap | Colour(_))
                )
            };
            // A player who resigns leaves the number of the move that was not made.
            let is_left_blank = || {
                next_kind() != Some(Kind::Number)
                    && last_number.is_some_and(|last| follows(last, word.text))
            };
            match word.kind {
                Kind::Moves if self.is_label(word, rest) => {
                    return Err(self.invalid(&format!("{}:", word.text)));
                }
                Kind::Moves | Kind::Pass => self.play_word(word.text)?,
                Kind::Colour(player) => self.colour = Some(player),
                Kind::MoveNumber if numbers_a_move() || is_left_blank() => {
                    last_number = Some(word.text);
                }
                Kind::Number if is_numbered && numbers_a_move() => {}
                Kind::Aside if next_kind() == Some(Kind::Pass) => {}
                Kind::Break => {}
                _ => {
                    self.check_tail(words[..at].last(), word, rest)?;
                    break;
                }
            }
        }
        if self.board.position().is_over() {
            self.board.pass_while_forced();
        }
        Ok(self.board)
    }

    /// A square before a colon is a label, or has a score as in a problem file. Only the last of
    /// several can have the result of the game after it, as in Logistello's lists.
    fn is_label(&self, word: &Word, rest: &[Word]) -> bool {
        let has_result = rest
            .get(1)
            .is_some_and(|next| matches!(next.kind, Kind::Figure | Kind::Number));
        rest.first().is_some_and(|next| next.text == ":")
            && !(has_result && self.count + word.squares() > 1)
    }

    fn play_word(&mut self, mut word: &str) -> Result<(), TranscriptError> {
        let whole = word;
        while let Some((mv, rest)) = leading_move(word) {
            self.count += 1;
            self.play(mv)?;
            word = rest;
        }
        match word {
            "" => Ok(()),
            _ if whole.len() <= 4 && word == whole => Err(self.invalid(word)),
            _ => Err(self.invalid(&word.chars().take(2).collect::<String>())),
        }
    }

    fn play(&mut self, mv: Move) -> Result<(), TranscriptError> {
        let colour = self.colour.take();
        if mv == Move::PASS && self.board.is_finished() {
            return Ok(());
        }
        if mv != Move::PASS {
            self.board.pass_while_forced();
        }
        if let Some(player) = colour.filter(|&player| player != self.board.turn()) {
            return Err(TranscriptError::OutOfTurn(self.count, player));
        }
        let played = self.board.apply(mv);
        played.map_err(|error| TranscriptError::Illegal(self.count, error))
    }

    /// Refuses what follows the moves, if the game may go on in it.
    fn check_tail(
        &mut self,
        previous: Option<&Word>,
        first: &Word,
        rest: &[Word],
    ) -> Result<(), TranscriptError> {
        let is_over = self.board.position().is_over();
        if first.kind == Kind::Garbled && (!is_over || first.squares() > 1) {
            return self.play_word(first.text);
        }
        let mut line = rest.iter().take_while(|word| word.kind != Kind::Break);
        let in_sentence = line.any(|word| word.kind == Kind::Prose);
        let is_column = matches!(first.text.as_bytes(), [b'a'..=b'h' | b'A'..=b'H']);
        let begins_line = previous.is_some_and(|word| word.kind == Kind::Break);
        // A list of openings has the moves run together, and their name in a second column.
        let is_name = first.begins_column
            && previous.is_some_and(|word| word.squares() > 1)
            && (in_sentence || (first.is_language() && first.text.len() > 1));
        let is_slip = match first.kind {
            _ if is_name => false,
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

/// Whether one move number comes next after another. Some programs number 1, 3, 5.
fn follows(last: &str, next: &str) -> bool {
    matches!((last.parse::<u32>(), next.parse::<u32>()), (Ok(last), Ok(next)) if next == last + 1 || next == last + 2)
}
