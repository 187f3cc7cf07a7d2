//! Goes through the games of a text, and reports whatever else could be one.

use std::ops::Range;

use memchr::memchr_iter;

use super::error::check_length;
use super::loose::{Titles, foreign};
use super::{Entry, Format, Game, ReadError, ggf, loose, movetext, pgn, properties, quest, sgf};
use crate::othello::Rules;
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
    /// Where the last entry began, if there was one.
    last: Option<usize>,
    titles: Titles,
    /// The rules of loose text that names none, if all its moves are known to be one game.
    alone: Option<Rules>,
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
            last: None,
            titles: Titles::default(),
            alone: None,
        }
    }

    /// Takes all the moves of loose text for one game, under these rules unless it names its own.
    pub fn alone(self, rules: Rules) -> Self {
        let alone = Some(rules);
        Self { alone, ..self }
    }

    /// The bytes of the text that the last entry was read from.
    pub fn span(&self) -> Range<usize> {
        self.last.unwrap_or(0)..self.at
    }

    /// The next entry of the text, which must be the same each time, and the line that it is on.
    pub fn step<'a>(&mut self, text: &'a str) -> Option<(usize, Entry<'a>)> {
        self.advance(text, loose::blank_lines(&text[self.at..]));
        let rest = Some(&text[self.at..]).filter(|rest| !rest.is_empty())?;
        let next_game = *(self.next_game)
            .get_or_insert_with(|| self.at + find_game(self.format, rest).unwrap_or(rest.len()));
        let before = &text[self.at..next_game.max(self.at)];
        let (entry, length) = if self.format == Format::Loose {
            self.read_loose(rest)
        } else if before.contains(|c| !is_blank(c)) {
            self.pass_over(before)
        } else {
            self.advance(text, before.len());
            self.next_game = None;
            let (game, length) = self.read_game(&rest[before.len()..]);
            (Entry::Game(game), length)
        };
        let line = self.line;
        self.last = Some(self.at);
        self.advance(text, length);
        Some((line, entry))
    }

    fn advance(&mut self, text: &str, length: usize) {
        self.line += memchr_iter(b'\n', &text.as_bytes()[self.at..][..length]).count();
        self.at += length;
    }

    fn read_loose<'a>(&mut self, text: &'a str) -> (Entry<'a>, usize) {
        let rules = self.alone.unwrap_or(Rules::STANDARD);
        if self.last.is_none()
            && let Err(error) = quest::refuse_other_json(text)
        {
            return (Entry::Game(Err(error)), text.len());
        }
        // A game that disagrees with a title's rule is left to the loose reader, which refuses it.
        if (rules.fewest_wins || !self.titles.name_rule)
            && let Some((game, length)) = movetext::read(text, rules, self.keeps_trees)
        {
            return (Entry::Game(game), length);
        }
        match loose::read(text, rules, &mut self.titles, self.alone.is_some()) {
            (Entry::Game(Ok(game)), length) => {
                let game = movetext::with_notes(game, &text[..length], self.keeps_trees);
                (Entry::Game(Ok(game)), length)
            }
            other => other,
        }
    }

    fn read_game<'a>(&self, text: &'a str) -> (Result<Game<'a>, ReadError>, usize) {
        let parse = match self.format {
            Format::Ggf => ggf::parse,
            Format::Sgf => sgf::parse,
            Format::Quest => return quest::read(text),
            _ => return pgn::read(text, Rules::STANDARD, self.keeps_trees),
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
        let (entry, length) = loose::read(text, Rules::STANDARD, &mut self.titles, false);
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
