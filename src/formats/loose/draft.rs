//! A game of loose text while it is read, and which lines belong to it.

use super::run::{Run, find_moves};
use super::words::{self, Kind, Word, opens};
use super::{lines, position};
use crate::formats::notation::{count_squares, leading_move};
use crate::formats::rules::mentions_fewest_wins;
use crate::formats::visitor::Visitor;
use crate::formats::{Game, ReadError, obf};
use crate::othello::{AnyBoard, Player, Rules, Size};
use crate::text::quote;

/// A game that begins with a position has this tag, with the scores of its moves if it has any.
pub const SCORES: &str = "scores";

const JOINED_LINES: &str =
    "its lines are read as one game; if each is a game, take out the spaces between moves";
const NO_COLUMN_NAMES: &str =
    "only the moves are read; for the rest, add a row such as \"black,white,moves\"";

/// What a line is to the game above it.
pub enum Role {
    Title,
    GoesOn,
    BeginsAnother,
}

pub struct Draft {
    /// The rules of a game that names none.
    rules: Rules,
    visitor: Visitor<'static>,
    run: Run,
    /// The lines of a bad game are still taken, so that they do not pass for games of their own.
    error: Option<ReadError>,
    /// Whether it is a position that a semicolon has ended.
    is_complete: bool,
    /// How many lines of moves it has, and the most lines between two of them.
    lines: usize,
    gap: usize,
    /// How many move numbers those lines have.
    numbers: usize,
    /// Whether its moves are written apart, as programs do not write them in a list.
    is_spaced: bool,
}

impl Draft {
    fn new(board: AnyBoard, rules: Rules) -> Self {
        Self {
            rules,
            visitor: Visitor::start(board, Vec::new(), false),
            run: Run::default(),
            error: None,
            is_complete: false,
            lines: 0,
            gap: 0,
            numbers: 0,
            is_spaced: false,
        }
    }

    pub fn failed(error: ReadError, rules: Rules) -> Self {
        Self {
            error: Some(error),
            ..Self::new(AnyBoard::new(rules), rules)
        }
    }

    /// The game that a line begins, unless it is a title. The line goes up to `end` in the text, and
    /// `end` moves on if the side to move stands below it.
    pub fn begin(
        line: &str,
        text: &str,
        end: &mut usize,
        rules: Rules,
        announced: Option<Player>,
    ) -> Option<Self> {
        if let Some(at) = position::find(line, rules.size) {
            let draft = Self::set_up(line.split_at(at), text, end, rules, announced);
            return Some(draft.unwrap_or_else(|error| Self {
                is_complete: line.contains(';'),
                ..Self::failed(error, rules)
            }));
        }
        let words = split(line, rules.size);
        let at = find_moves(&words, rules.size, || false)?;
        let mut draft = Self::new(AnyBoard::new(rules), rules);
        draft.play(&words, at);
        let label = line.split(words[at].text).next().unwrap_or("");
        if at > 0 && label.matches([',', ';', '\t', '|']).count() > 1 {
            draft.visitor.doubt = Some(NO_COLUMN_NAMES);
        }
        // Logistello's lists have the sign of its colour before each move, and then Black's margin.
        if let Some(moves) = line.strip_prefix(['+', '-'])
            && let Some((_, rest)) = leading_move(moves, rules.size)
            && let Some((_, after)) = rest.split_once(':')
        {
            let margin = after.split_whitespace().next().unwrap_or("");
            draft.visitor.tag("result", margin.to_owned());
        }
        Some(draft)
    }

    fn set_up(
        (label, line): (&str, &str),
        text: &str,
        end: &mut usize,
        usual: Rules,
        announced: Option<Player>,
    ) -> Result<Self, ReadError> {
        let label = split(label, usual.size);
        if let Some(at) = find_moves(&label, usual.size, || false) {
            return Err(ReadError::Interrupted(
                1,
                quote(label[at].text),
                "a position".into(),
            ));
        }
        let (mut rules, rest) = obf::split_rules(line)?.unwrap_or((usual, line));
        let (board, rest) = if rest.is_empty() || rest.starts_with(';') {
            (AnyBoard::new(rules), rest.to_owned())
        } else {
            let (cells, rest) = obf::split_cells(rest, rules.size)?;
            let size = rules.size;
            let elsewhere = || {
                let above = announced.map(|player| (player, String::new()));
                (rest.trim().is_empty())
                    .then(|| above.or_else(|| side_below(text, end, &mut rules)))?
            };
            let beside = obf::split_side(rest).map(|(player, rest)| (player, rest.to_owned()));
            let (turn, rest) = beside
                .or_else(elsewhere)
                .ok_or_else(|| obf::no_side(line, size))?;
            (AnyBoard::from_cells(rules, cells, turn), rest)
        };
        let mut draft = Self::new(board, usual);
        let rest = rest
            .split(['%', '#'])
            .flat_map(|text| text.split("//"))
            .next()
            .unwrap_or("");
        let words = split(rest, rules.size);
        let has_scores = matches!(&words[..], [first, second, ..] if first.squares < 2
            && (first.kind, second.kind) == (Kind::Moves, Kind::Colon));
        draft.visitor.tag(
            SCORES,
            if has_scores {
                rest.to_owned()
            } else {
                String::new()
            },
        );
        if has_scores || words.is_empty() {
            draft.is_complete = has_scores || rest.contains(';');
        } else {
            draft.play(&words, find_moves(&words, rules.size, || true).unwrap_or(0));
        }
        Ok(draft)
    }

    pub fn size(&self) -> Size {
        self.visitor.board().size()
    }

    /// Takes a line that stands `gap` lines below the game, unless it begins another.
    pub fn read_line(&mut self, line: &str, gap: usize, is_alone: bool) -> Role {
        let words = split(line, self.size());
        // Between a position and its moves, short words and numbers are captions.
        let is_open = || self.lines > 0 && self.run.is_open(&self.visitor);
        let Some(at) = find_moves(&words, self.size(), is_open) else {
            self.run.read_title(&words, &self.visitor);
            return Role::Title;
        };
        if !is_alone && self.is_followed_by(&words, at, gap) {
            return Role::BeginsAnother;
        }
        self.gap = self.gap.max(gap * usize::from(self.lines > 0));
        self.play(&words, at);
        Role::GoesOn
    }

    /// Whether a line of moves begins another game.
    fn is_followed_by(&mut self, words: &[Word], at: usize, gap: usize) -> bool {
        if self.is_complete || self.visitor.is_over() {
            return true;
        }
        let first = words[at..].iter().find(|word| word.squares > 0);
        let Some(first) = first.filter(|word| opens(word.text, self.rules.size)) else {
            return false;
        };
        if first.squares == 1 && self.counts_on(words) {
            return false;
        }
        let (board, mv) = (self.visitor.board(), leading_move(first.text, self.size()));
        let can_go_on = || mv.is_some_and(|(mv, _)| trial(board).play(None, mv).is_ok());
        let plays_on = |board, words| Run::default().read(words, 0, &mut trial(board)).is_ok();
        let start = AnyBoard::new(self.rules);
        let is_game = || plays_on(&start, &words[at..]);
        if self.lines == 0 {
            // Moves below a position belong to it, unless they can only be a game of their own.
            return !can_go_on() && is_game();
        }
        // A label, a title, a wider gap or the number 1 sets a game apart.
        if at > 0 || self.run.ended_by.is_some() || gap > self.gap || words[0].text == "1" {
            return true;
        }
        if self.lines > 1 {
            // A game of several lines goes on, so that a slip in it is an error and not a new game.
            return first.squares > 1 && is_game();
        }
        // Two lines that can be read both ways are one game only if their moves are spaced.
        let goes_on = can_go_on();
        if goes_on && self.is_spaced && is_game() && plays_on(board, words) {
            if !self.run.is_numbered && words.len() > 1 {
                self.visitor.doubt = Some(JOINED_LINES);
            }
            return false;
        }
        !goes_on || is_game()
    }

    /// Whether a line goes on with a numbered game. Each game of a numbered list has one number,
    /// and several moves.
    fn counts_on(&self, words: &[Word]) -> bool {
        let label = words.iter().take_while(|word| word.is_label()).last();
        let has_one_move = words.iter().filter(|word| word.squares > 0).count() == 1;
        match label {
            Some(word) if (word.kind, word.text) == (Kind::MoveNumber, "1") => false,
            _ if has_one_move => self.numbers > 0,
            label => label.is_some() && self.numbers > 1,
        }
    }

    /// Warns that the game goes on after a comment that has moves.
    pub fn doubt_comment(&mut self) {
        self.visitor.doubt = Some("a line among its moves is passed over as a comment");
    }

    fn play(&mut self, words: &[Word], at: usize) {
        if self.error.is_none() {
            self.error = self.run.read(words, at, &mut self.visitor).err();
        }
        if self.error.is_none() || self.lines == 0 {
            self.lines += 1;
        }
        self.numbers += words
            .iter()
            .filter(|word| word.kind == Kind::MoveNumber)
            .count();
        let moves = words.iter().filter(|word| word.squares > 0).count();
        self.is_spaced |= moves > 1 || self.run.is_numbered;
    }

    /// The game. If another follows, the titles after this one are its.
    pub fn finish(self, is_followed: bool) -> Result<Game<'static>, ReadError> {
        self.error.map_or(Ok(()), Err)?;
        if !is_followed {
            self.run.finish()?;
        }
        self.visitor.finish()
    }
}

/// A visitor on which to try moves out.
fn trial(board: &AnyBoard) -> Visitor<'static> {
    Visitor::start(board.clone(), Vec::new(), false)
}

fn split(line: &str, size: Size) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    words::split(line, size, &mut words);
    words
}

/// The side that is named below a position, before any other position or move, and what follows it.
/// A phrase may name the rule too, as in "White to move (fewest discs win)".
fn side_below(text: &str, end: &mut usize, rules: &mut Rules) -> Option<(Player, String)> {
    let (mut at, size) = (*end, rules.size);
    while at < text.len() {
        at += lines::blank_lines(&text[at..]);
        let (line, length) = lines::first(&text[at..], size);
        let line = line
            .ok()
            .filter(|line| position::find(line, size).is_none())?;
        at += length;
        let has_squares = count_squares(&line, size) > 0;
        if let Some((player, rest)) = position::side_alone(&line) {
            *end = at;
            return Some((player, rest.into()));
        }
        match position::announced(&line) {
            Some(player) => {
                rules.fewest_wins |= mentions_fewest_wins(&line);
                *end = if has_squares { at - length } else { at };
                return Some((player, String::new()));
            }
            None if has_squares => break,
            None => {}
        }
    }
    None
}
