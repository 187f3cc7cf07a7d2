//! The syntax of PGN: tags such as `[Black "name"]`, and then moves.
//!
//! [`Tokens`] hands over all that a game has, with its variations and comments.
//!
//! ```
//! use roundel::formats::pgn::{Token::*, Tokens};
//!
//! let tokens = Tokens::new("[Round \"1\"] 1. f5 d6 (f6 {Rare})");
//! let tokens = tokens.collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(tokens[..2], [Tag("Round", "1"), Moves("1. f5 d6 ")]);
//! assert_eq!(tokens[2..], [Open, Moves("f6 "), Comment("Rare"), Close]);
//! # Ok::<(), roundel::formats::pgn::PgnError>(())
//! ```

use super::main_line::Omitted;
use super::words::{self, Kind, Word, leading_move};
use crate::text::{plain, quote};

/// A second tag of one of these names begins a new game, even if the first game has no moves.
const ONCE_A_GAME: [&str; 5] = ["Event", "Black", "White", "Result", "FEN"];

/// A part of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name and its value, which still has its escapes.
    Tag(&'a str, &'a str),
    /// Moves with their numbers, and perhaps the result, to be read as a transcript.
    Moves(&'a str),
    /// A comment on the move before it.
    Comment(&'a str),
    /// The number of a mark on the move before it: `$1` is a good move.
    Glyph(&'a str),
    /// The beginning of a variation, which takes the place of the move before it.
    Open,
    /// The end of a variation.
    Close,
}

/// Text that is not a whole game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PgnError {
    /// The quoted line begins as a tag does.
    #[error("{0} is not a tag such as [Black \"name\"]")]
    Tag(String),
    /// A comment never ends.
    #[error("a comment has no closing \"}}\"")]
    Comment,
    /// A variation never ends.
    #[error("a variation has no closing \")\"")]
    Variation,
}

/// The tokens of a text. After an error, they go on from the next place that makes sense.
pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Tokens<'a> {
    /// Begins at the start of the text.
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The token that `text` begins with, and its length.
    fn split(&self, text: &'a str) -> (Result<Token<'a>, PgnError>, usize) {
        let line = || text.split('\n').next().unwrap_or(text);
        let before = &self.text[..self.at];
        let begins_line = || before.is_empty() || before.ends_with('\n');
        match text.as_bytes()[0] {
            b'(' => (Ok(Token::Open), 1),
            b')' => (Ok(Token::Close), 1),
            b'{' => comment(text),
            b';' => (Ok(Token::Comment(&line()[1..])), line().len()),
            b'%' if begins_line() => (Ok(Token::Comment(&line()[1..])), line().len()),
            b'$' => {
                let length = 1 + text[1..].bytes().take_while(u8::is_ascii_digit).count();
                (Ok(Token::Glyph(&text[1..length])), length)
            }
            b'[' => match tag(text) {
                Some((tag, rest)) => (Ok(tag), text.len() - rest.len()),
                None if is_damaged_tag(before, text) => {
                    (Err(PgnError::Tag(quote(line()))), line().len())
                }
                None => moves(text),
            },
            _ => moves(text),
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Result<Token<'a>, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.text[self.at..].trim_start_matches(is_blank);
        self.at = self.text.len() - text.len();
        let (token, length) = (!text.is_empty()).then(|| self.split(text))?;
        self.at += length;
        Some(token)
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn moves(text: &str) -> (Result<Token<'_>, PgnError>, usize) {
    let is_plain = |byte: &u8| !matches!(byte, b'(' | b')' | b'{' | b';' | b'%' | b'$' | b'[');
    let length = 1 + text.bytes().skip(1).take_while(is_plain).count();
    (Ok(Token::Moves(&text[..length])), length)
}

/// The name after the bracket that `text` begins with, and the rest.
fn tag_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        .then_some((name, rest.trim_start()))
}

/// A quote ends a value only before the bracket, as few programs escape quotes in names.
fn tag(text: &str) -> Option<(Token<'_>, &str)> {
    let (name, rest) = tag_name(text)?;
    let value = rest.strip_prefix('"')?;
    let mut at = 0;
    loop {
        match value.as_bytes().get(at)? {
            b'\n' => return None,
            b'\\' => at += 1,
            b'"' => {
                if let Some(rest) = value[at + 1..].trim_start().strip_prefix(']') {
                    return Some((Token::Tag(name, &value[..at]), rest));
                }
            }
            _ => {}
        }
        at += 1;
    }
}

/// Among the moves, a bracket may also begin a remark.
fn is_damaged_tag(before: &str, text: &str) -> bool {
    let before = before.trim_end_matches(|c| c != '\n' && is_blank(c));
    let is_in_place = before.is_empty() || before.ends_with(['\n', ']']);
    tag_name(text).is_some_and(|(_, rest)| is_in_place || rest.starts_with('"'))
}

/// A line with a tag ends an unclosed comment, which would otherwise hide every later game.
fn comment(text: &str) -> (Result<Token<'_>, PgnError>, usize) {
    for (at, end) in text.match_indices(['}', '\n']) {
        if end == "}" {
            return (Ok(Token::Comment(&text[1..at])), at + 1);
        }
        if tag(text[at + 1..].trim_start_matches([' ', '\t', '\u{feff}'])).is_some() {
            return (Err(PgnError::Comment), at);
        }
    }
    (Err(PgnError::Comment), text.len())
}

/// The length of the first game of a text, or of what comes before the first game's tags.
pub fn first_length(text: &str) -> usize {
    let mut tokens = Tokens::new(text);
    let (mut has_tags, mut has_moves) = (false, false);
    let mut seen = [false; ONCE_A_GAME.len()];
    let mut end = 0;
    while let Some(token) = tokens.next() {
        let name = match token {
            Ok(Token::Tag(name, _)) => Some(name),
            Err(PgnError::Tag(_)) => Some(""),
            Ok(Token::Comment(_)) => None,
            _ => {
                has_moves = true;
                None
            }
        };
        if let Some(name) = name {
            let once = ONCE_A_GAME.iter().position(|&once| once == name);
            let is_repeated = once.is_some_and(|at| std::mem::replace(&mut seen[at], true));
            if has_moves || is_repeated || (end > 0 && !has_tags) {
                return text.len() - text[end..].trim_start_matches(is_blank).len();
            }
            has_tags = true;
        }
        end = tokens.at;
    }
    text.len()
}

/// The moves in the text of a [`Token::Moves`], with whatever looks like a mistyped one, and whether
/// the text has words of a sentence too.
pub fn written_moves(text: &str) -> (Vec<String>, bool) {
    let text = plain(text);
    let words = words::split(&text);
    let mut moves = Vec::new();
    for word in &words {
        if matches!(
            word.kind,
            Kind::Moves | Kind::Pass | Kind::Garbled | Kind::Scrap
        ) {
            let mut rest = word.text;
            while let Some((mv, after)) = leading_move(rest) {
                moves.push(mv.to_string());
                rest = after;
            }
            moves.extend((!rest.is_empty()).then(|| rest.to_owned()));
        }
    }
    (moves, words.iter().any(Word::is_language))
}

/// A game as it is written, without its variations and comments.
#[derive(Debug, Default)]
pub struct MainLine<'a> {
    /// The tags, with their escapes.
    pub tags: Vec<(&'a str, &'a str)>,
    /// The moves, as a transcript that may end with the result.
    pub moves: String,
    /// What else the game has.
    pub omitted: Omitted,
}

impl<'a> MainLine<'a> {
    /// Reads the text of one game.
    pub fn read(text: &'a str) -> Result<Self, PgnError> {
        let mut line = Self::default();
        let mut depth = 0_usize;
        for token in Tokens::new(text) {
            match token? {
                Token::Tag(name, value) => line.tags.push((name, value)),
                Token::Moves(moves) if depth == 0 => line.moves.extend([moves, " "]),
                Token::Moves(_) => {}
                Token::Comment(_) | Token::Glyph(_) => line.omitted.comments = true,
                Token::Open => (depth, line.omitted.variations) = (depth + 1, true),
                Token::Close => depth = depth.saturating_sub(1),
            }
        }
        (depth == 0).then_some(line).ok_or(PgnError::Variation)
    }
}
