//! The moves of one game, line by line.
//!
//! A line is a title, or it has a label, a run of moves and a tail. Titles and tails end the run.
//! They are ignored, but only if they cannot be a part of the game: a slip of the finger must be an
//! error, and not a shorter game.

use super::words::{Kind, Word, opens};
use crate::formats::ReadError;
use crate::formats::notation::leading_move;
use crate::formats::visitor::Visitor;
use crate::othello::{Player, Size};
use crate::text::quote;

#[derive(Clone, Debug, Default)]
pub struct Run {
    /// Whether its moves have numbers.
    pub is_numbered: bool,
    /// Whether the last of those numbers still lacks its move.
    awaits_move: bool,
    /// The word that came after its last move.
    pub ended_by: Option<String>,
    /// The number of the next move, and a square that a title names after the unfinished game.
    stray_square: Option<(usize, String)>,
}

impl Run {
    /// A run in which any move may have a number.
    pub fn numbered() -> Self {
        Self {
            is_numbered: true,
            ..Self::default()
        }
    }

    /// Whether the next line can go on with the game.
    pub fn is_open(&self, visitor: &Visitor) -> bool {
        self.ended_by.is_none() && !visitor.is_over()
    }

    /// Plays the words of a line whose moves begin `at`.
    pub fn read(&mut self, line: &[Word], at: usize, game: &mut Visitor) -> Result<(), ReadError> {
        if at > 0 && game.number() > 1 {
            self.ended_by.get_or_insert_with(|| quote(line[0].text));
        }
        let (words, mut player) = (&line[at..], None);
        if let Some(moves) = words
            .iter()
            .find(|word| self.ended_by.is_some() && word.squares > 0)
        {
            return Err(self.interrupted(game.number(), moves.text));
        }
        for (at, word) in words.iter().enumerate() {
            let rest = &words[at + 1..];
            let next = || rest.iter().find(|word| word.kind != Kind::Colon);
            let has_move = || next().is_some_and(|next| next.kind != Kind::Number);
            let leads = || game.number() == 1 && rest.iter().any(|word| word.squares > 0);
            let may_count = (self.is_numbered || at == 0) && !self.awaits_move;
            match word.kind {
                Kind::Moves => {
                    self.awaits_move = false;
                    play(word.text, player.take(), game)?;
                }
                Kind::Colour(colour) => player = Some(colour),
                Kind::MoveNumber if self.is_numbered || has_move() => self.take_number(),
                Kind::Number if may_count && next().is_some_and(is_move) => self.take_number(),
                Kind::Colon if at > 0 && words[at - 1].is_label() => {}
                Kind::Aside if next().is_some_and(|w| w.kind == Kind::Moves && w.squares == 0) => {}
                Kind::Number | Kind::Figure | Kind::Aside | Kind::Colon if leads() => {}
                _ => return self.read_tail(words[..at].last(), word, rest, game),
            }
        }
        Ok(())
    }

    fn take_number(&mut self) {
        (self.is_numbered, self.awaits_move) = (true, true);
    }

    /// Refuses what follows the moves on their line, if the game may go on in it.
    fn read_tail(
        &mut self,
        previous: Option<&Word>,
        first: &Word,
        rest: &[Word],
        game: &mut Visitor,
    ) -> Result<(), ReadError> {
        let is_over = game.is_over();
        let in_sentence = rest.iter().any(|word| word.kind == Kind::Prose);
        let is_column = matches!(first.text.as_bytes(), [b'a'..=b'h' | b'A'..=b'H']);
        let is_letters = first.text.chars().all(char::is_alphabetic);
        // A list of openings has the moves run together, and their name in a second column.
        let is_name = first.begins_column
            && previous.is_some_and(|word| word.squares > 1)
            && (first.is_language()
                || rest
                    .iter()
                    .any(|word| word.text.starts_with(char::is_alphabetic)));
        let is_word_of_sentence = is_letters && in_sentence && !is_column;
        let is_slip = match first.kind {
            _ if is_name => false,
            // A short word may begin a remark, but only once two moves show that this is a game.
            Kind::Slip => !is_word_of_sentence || game.number() <= 2,
            Kind::Number | Kind::MoveNumber => true,
            Kind::Aside => self.awaits_move && !in_sentence,
            // "C4 explosives" is no game.
            Kind::Prose => game.number() == 2,
            _ => false,
        };
        // After the last move of a game, scraps are its score or the like.
        let is_afterword = is_over && game.number() > 1 && first.squares < 2;
        if is_slip && !is_afterword {
            return play(first.text, None, game);
        }
        self.ended_by = Some(quote(first.text));
        let lone_square = || rest.iter().find(|word| word.squares > 0 && !is_over);
        match find_two_squares(rest).or_else(lone_square) {
            Some(later) => Err(self.interrupted(game.number(), later.text)),
            None => Ok(()),
        }
    }

    /// Takes a line that has no moves.
    pub fn read_title(&mut self, words: &[Word], game: &Visitor) {
        let Some(first) = words.iter().find(|word| !word.is_label()) else {
            return;
        };
        if game.number() > 1 {
            self.ended_by.get_or_insert_with(|| quote(first.text));
            if let Some(square) = words.iter().find(|word| is_square(word) && !game.is_over()) {
                self.stray_square = Some((game.number(), square.text.into()));
            }
        }
    }

    /// Ends a game that no other follows, so a title after it can only be its own.
    pub fn finish(&self) -> Result<(), ReadError> {
        match &self.stray_square {
            Some((number, square)) => Err(self.interrupted(*number, square)),
            None => Ok(()),
        }
    }

    fn interrupted(&self, number: usize, later: &str) -> ReadError {
        let ended_by = self.ended_by.clone().unwrap_or_default();
        ReadError::Interrupted(number, ended_by, quote(later))
    }
}

/// Plays the moves of a word, and refuses whatever else it has.
fn play(mut word: &str, mut player: Option<Player>, game: &mut Visitor) -> Result<(), ReadError> {
    while !word.is_empty() {
        let Some((mv, rest)) = leading_move(word, game.board().size()) else {
            return game.refuse_move(word);
        };
        game.play(player.take(), mv)?;
        word = rest;
    }
    Ok(())
}

/// Where the moves of a line begin, unless it is a title. `is_open` tells whether a game awaits more.
///
/// Moves are two squares in a row, or one with no words beside it. Words before them are a label.
pub fn find_moves(line: &[Word], size: Size, is_open: impl Fn() -> bool) -> Option<usize> {
    let mut at = 0;
    for part in line.split_inclusive(|word| word.kind == Kind::Colon) {
        if let Some(first) = part.iter().position(|word| word.squares > 0)
            && (find_two_squares(part).is_some() || !part.iter().any(Word::is_language))
        {
            let has_label = line[..at].iter().any(|word| word.kind == Kind::Slip)
                || line[..at + first]
                    .iter()
                    .any(|word| word.kind == Kind::Prose);
            return Some(if has_label { at + first } else { 0 });
        }
        at += part.len();
    }
    // A line that begins as a move does, or that has only scraps, may be the game going on.
    let first = line
        .iter()
        .position(|word| !word.is_label() && word.kind != Kind::Colon);
    let begins_with_move = first.is_some_and(|at| {
        let is_labelled = at > 0 && line[at - 1].kind != Kind::Number;
        line[at].kind == Kind::Moves || (line[at].kind == Kind::Slip && is_labelled)
    });
    let is_scrap = |word: &Word| matches!(word.kind, Kind::Slip | Kind::Number | Kind::Moves);
    let is_scraps = line.iter().any(is_scrap) && line.iter().all(|word| word.kind != Kind::Prose);
    let opens_game = begins_with_move && first.is_some_and(|at| opens(line[at].text, size));
    (opens_game || ((begins_with_move || is_scraps) && is_open())).then_some(0)
}

/// The first of two squares in a row. One alone may be the name of a table or a player.
fn find_two_squares<'w, 'a>(words: &'w [Word<'a>]) -> Option<&'w Word<'a>> {
    let mut words = words.iter().filter(|word| !word.is_label()).peekable();
    while let Some(word) = words.next() {
        if word.squares > 0 && word.squares + words.peek().map_or(0, |next| next.squares) > 1 {
            return Some(word);
        }
    }
    None
}

fn is_square(word: &Word) -> bool {
    word.kind == Kind::Moves && word.squares > 0
}

fn is_move(word: &Word) -> bool {
    matches!(word.kind, Kind::Moves | Kind::Slip | Kind::Colour(_))
}
