//! Goes through the games of a text, and reports whatever else could be one.

use memchr::memchr_iter;

use super::error::check_length;
use super::loose::foreign;
use super::{Entry, Format, Game, ReadError, ggf, loose, pgn, properties, quest, sgf};
use crate::othello::{Player, Rules};
use crate::text::is_blank;

/// A place in a text. Each step is short, so that the caller can stop between two.
///
/// ```
/// use roundel::formats::{Entry, Format, Reader};
///
/// let text = "Club night\n(;GM[2];B[f5](;W[d6])(;W[f6]))";
/// let mut reader = Reader::new(Format::of(text).0, false);
/// assert!(matches!(reader.step(text), Some((1, Entry::Nothing))));
/// assert!(matches!(reader.step(text), Some((2, Entry::Game(Ok(game)))) if game.extras.variations));
/// assert!(reader.step(text).is_none());
/// ```
#[derive(Debug)]
pub struct Reader {
    format: Format,
    keeps_trees: bool,
    at: usize,
    line: usize,
    /// Where the next game begins, once that is known.
    next_game: Option<usize>,
    /// Who is to move in a diagram, if its title says so.
    announced: Option<Player>,
}

impl Reader {
    /// Begins at the start of a text whose lines end with line feeds.
    pub fn new(format: Format, keeps_trees: bool) -> Self {
        Self {
            format,
            keeps_trees,
            at: 0,
            line: 1,
            next_game: None,
            announced: None,
        }
    }

    /// The next entry of the text, which must be the same each time, and the line that it is on.
    pub fn step<'a>(&mut self, text: &'a str) -> Option<(usize, Entry<'a>)> {
        self.advance(text, loose::blank_lines(&text[self.at..]));
        let rest = Some(&text[self.at..]).filter(|rest| !rest.is_empty())?;
        let next_game = *(self.next_game)
            .get_or_insert_with(|| self.at + find_game(self.format, rest).unwrap_or(rest.len()));
        let before = &text[self.at..next_game.max(self.at)];
        let (entry, length) = if self.format == Format::Loose {
            loose::read(rest, Rules::STANDARD, &mut self.announced)
        } else if before.contains(|c| !is_blank(c)) {
            self.pass_over(before)
        } else {
            self.advance(text, before.len());
            self.next_game = None;
            let (game, length) = self.read_game(&rest[before.len()..]);
            (Entry::Game(game), length)
        };
        let line = self.line;
        self.advance(text, length);
        Some((line, entry))
    }

    fn advance(&mut self, text: &str, length: usize) {
        self.line += memchr_iter(b'\n', &text.as_bytes()[self.at..][..length]).count();
        self.at += length;
    }

    fn read_game<'a>(&self, text: &'a str) -> (Result<Game<'a>, ReadError>, usize) {
        let parse = match self.format {
            Format::Ggf => ggf::parse,
            Format::Sgf => sgf::parse,
            Format::Quest => return quest::read(text),
            _ => return pgn::read(text, self.keeps_trees),
        };
        // A game ends before the next begins, so that an open bracket cannot hide that one.
        let length = 1 + find_game(self.format, &text[1..]).unwrap_or(text.len() - 1);
        let tokens = check_length(&text[..length])
            .and_then(|()| properties::tokens(&text[..length], self.format));
        match tokens {
            Ok((tokens, length)) => (parse(&tokens, self.keeps_trees), length),
            Err(error) => (Err(error), length),
        }
    }

    /// Reads the text before a game as loose text, only to report what it would have been.
    fn pass_over<'a>(&mut self, text: &'a str) -> (Entry<'a>, usize) {
        let (entry, length) = loose::read(text, Rules::STANDARD, &mut self.announced);
        let source = &text[..length];
        match entry {
            Entry::Game(_) if super::format::holds_record(source) => (foreign(text), text.len()),
            Entry::Game(_) => (
                loose::judge_title(source).unwrap_or(foreign(source)),
                length,
            ),
            other => (other, length),
        }
    }
}

fn find_game(format: Format, text: &str) -> Option<usize> {
    match format {
        Format::Ggf | Format::Sgf => properties::find_game(text.as_bytes(), format),
        Format::Pgn => pgn::find_game(text),
        Format::Quest => quest::find_game(text),
        Format::Loose => None,
    }
}
