//! One game or position as text, as people write and paste it.
//!
//! ```
//! use roundel::formats::transcript;
//! use roundel::othello::Rules;
//!
//! let board = transcript::parse("Table A1\n1. F5 d6 2. C3 (the Tiger)", Rules::STANDARD)?;
//! assert_eq!(transcript::write(&board), "f5d6c3");
//! assert!(transcript::parse("f5 d6 c", Rules::STANDARD).is_err());
//! # Ok::<(), roundel::formats::ReadError>(())
//! ```

use std::borrow::Cow;
use std::iter;

use super::error::{check_length, malformed};
pub use super::loose::holds_game;
pub use super::notation::moves;
use super::rules::write_rules;
use super::visitor::{Visitor, find_tag};
use super::{Entry, Format, Game, ReadError, Reader, loose, obf};
use crate::othello::{AnyBoard, Rules};
use crate::text::{is_blank, quote};

/// Reads one game in any format, and puts in the passes that it leaves out. Loose text is under
/// these rules unless it names its own.
pub fn parse(text: &str, rules: Rules) -> Result<AnyBoard, ReadError> {
    Ok(read(&with_line_feeds(text)?, rules, false)?.1.board)
}

/// As [`parse`], with the format and all that it says. The lines must end with line feeds.
pub fn read(text: &str, rules: Rules, keeps_tree: bool) -> Result<(Format, Game<'_>), ReadError> {
    check_length(text)?;
    let format = Format::of(text).0;
    if text.chars().all(is_blank) {
        let visitor = Visitor::start(AnyBoard::new(rules), Vec::new(), false);
        return Ok((format, visitor.finish()?));
    }
    let mut reader = Reader::new(format, keeps_tree).alone(rules);
    let games = iter::from_fn(|| reader.step(text)).filter_map(|(_, entry)| match entry {
        Entry::Game(game) => Some(game),
        _ => None,
    });
    let game = match <[_; 1]>::try_from(games.collect::<Result<Vec<_>, _>>()?) {
        Ok([game]) => game,
        Err(all) if all.is_empty() && format == Format::Loose => {
            return Err(ReadError::NoMoves(quote(text.trim())));
        }
        Err(all) => malformed!("the text holds {} games: give one alone", all.len()),
    };
    match find_tag(&game.tags, loose::SCORES) {
        Some(scores) if format == Format::Loose && !scores.is_empty() => {
            let scores = quote(scores.trim_start_matches([';', ' ']));
            Err(ReadError::Invalid(1, scores, game.board.size()))
        }
        _ => Ok((format, game)),
    }
}

/// Reads a position in OBF, in FEN or as a diagram. The scores of a problem may follow it.
pub fn parse_position(text: &str, rules: Rules) -> Result<AnyBoard, ReadError> {
    loose::read_position(&with_line_feeds(text)?, rules)
}

/// Writes a game without its passes. Other rules or a set-up start come first, with a semicolon.
pub fn write(board: &AnyBoard) -> String {
    let (root, rules) = (board.root(), board.rules());
    let mut start = write_rules(rules);
    if root != AnyBoard::new(rules) {
        start = obf::write(&root);
    }
    start.extend((!start.is_empty()).then_some(';'));
    start + &moves(board)
}

fn with_line_feeds(text: &str) -> Result<Cow<'_, str>, ReadError> {
    check_length(text)?;
    if text.contains('\r') {
        return Ok(super::encoding::with_line_feeds(text.into()).into());
    }
    Ok(text.into())
}
