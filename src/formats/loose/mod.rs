//! Loose text: transcripts, positions, diagrams and score sheets, read in one pass.
//!
//! Each line is a comment, a position, moves or a title. A position or moves begin a game, and the
//! moves below go on with it. The docstring of `roundel.records` gives the grammar.

mod draft;
mod grid;
mod lines;
mod position;
mod run;
mod words;

use self::draft::Draft;
pub use self::draft::SCORES;
pub use self::lines::blank_lines;
pub use self::run::Run;
pub use self::words::comment_length;
use self::words::{Kind, Word};
use super::error::check_length;
use super::format::{begins_with_tag, holds_record};
use super::notation::{self, count_squares, has_four_squares};
use super::rules::mentions_fewest_wins;
use super::visitor::{Visitor, find_tag};
use super::{Entry, Game, MAX_LENGTH, ReadError, obf};
use crate::othello::{AnyBoard, Player, Rules, Size};
use crate::text::quote;

/// What the titles so far have said of the games below them.
#[derive(Debug, Default)]
pub struct Titles {
    /// Who is to move in the next diagram.
    turn: Option<Player>,
    /// Whether one has named the rule that the fewest discs win.
    pub name_rule: bool,
}

/// Reads a text in which all moves belong to one game.
pub fn read_alone(text: &str, rules: Rules) -> Result<Game<'static>, ReadError> {
    let (mut rest, mut titles) = (text, Titles::default());
    while !rest.is_empty() {
        match read(rest, rules, &mut titles, true) {
            (Entry::Game(game), _) => return game,
            (_, length) => rest = &rest[length..],
        }
    }
    Err(ReadError::NoMoves(quote(text.trim())))
}

/// Reads a text that is one position.
pub fn read_position(text: &str, rules: Rules) -> Result<AnyBoard, ReadError> {
    match read_alone(text, rules) {
        Ok(game) if find_tag(&game.tags, SCORES).is_some() => {
            match &*notation::moves(&game.board) {
                "" => Ok(game.board.root()),
                moves => Err(obf::not_a_position(
                    text,
                    rules.size,
                    &obf::after_side(moves),
                )),
            }
        }
        Err(error @ (ReadError::Malformed(_) | ReadError::Size(_))) => Err(error),
        _ => obf::parse(text, rules),
    }
}

/// Plays a text in which every line belongs to the game.
pub fn play_lines(text: &str, run: &mut Run, visitor: &mut Visitor) -> Result<(), ReadError> {
    let (size, mut words) = (visitor.board().size(), Vec::with_capacity(32));
    for line in text.split('\n') {
        words::split(line, size, &mut words);
        match run::find_moves(&words, size, || run.is_open(visitor)) {
            Some(at) => run.read(&words, at, visitor)?,
            None if words.is_empty() => {}
            None => {
                if has_four_squares(line.as_bytes()) || holds_game(line) {
                    visitor.doubt = Some("text among its moves could be a game, but is not read");
                }
                run.read_title(&words, visitor);
            }
        }
    }
    Ok(())
}

/// Whether a text has a position or moves, right or wrong, and is not just a title.
pub fn holds_game(text: &str) -> bool {
    !matches!(
        read_alone(text, Rules::STANDARD),
        Err(ReadError::NoMoves(_))
    )
}

/// What the text begins with, and its length. With `is_alone`, all moves belong to one game.
///
/// Which games a title's rule is for would be a guess, so each has to name the rule itself.
pub fn read(
    text: &str,
    rules: Rules,
    titles: &mut Titles,
    is_alone: bool,
) -> (Entry<'static>, usize) {
    let (entry, length) = read_first(text, rules, &mut titles.turn, is_alone);
    let is_named = |source| titles.name_rule || mentions_fewest_wins(source);
    match &entry {
        Entry::Game(Ok(game)) if !game.board.rules().fewest_wins => {
            if is_named(if is_alone { text } else { &text[..length] }) {
                let advice = format!("begin it with \"{} fewest wins;\"", game.board.size());
                let cause = format!("words near the game say that the fewest discs win: {advice}");
                return (Entry::Game(Err(ReadError::Malformed(cause))), length);
            }
        }
        Entry::Game(_) => {}
        _ => titles.name_rule = is_named(&text[..length]),
    }
    (entry, length)
}

fn read_first(
    text: &str,
    rules: Rules,
    announced: &mut Option<Player>,
    is_alone: bool,
) -> (Entry<'static>, usize) {
    let (line, mut end) = lines::first(text, rules.size);
    let mut draft = match line {
        Err(error) => Draft::failed(error, rules),
        Ok(line) if lines::is_comment(&line) => return (notice(&line, "a comment"), end),
        Ok(line) if is_foreign(&line) => return (foreign(&line), end),
        Ok(line) => match Draft::begin(&line, text, &mut end, rules, *announced) {
            Some(draft) => draft,
            None => {
                if line.contains(char::is_alphanumeric) {
                    *announced = position::announced(&line);
                }
                return (notice(&line, "a title"), end);
            }
        },
    };
    *announced = None;
    // Titles after the last moves are left for the next step, as they may belong to the next game.
    let (mut at, mut hides_moves) = (end, false);
    while at < text.len() && at - end <= MAX_LENGTH {
        let blank = blank_lines(&text[at..]);
        let (line, length) = lines::first(&text[at + blank..], draft.size());
        let gap = memchr::memchr_iter(b'\n', &text.as_bytes()[end..at + blank]).count();
        at += blank + length;
        let line = match line {
            Ok(line) if lines::is_comment(&line) => {
                hides_moves |= could_be_game(&line);
                continue;
            }
            Ok(line) if !is_foreign(&line) && position::find(&line, rules.size).is_none() => line,
            _ if is_alone => return (Entry::Game(Err(another(&text[at - length..]))), text.len()),
            _ => return (Entry::Game(draft.finish(true)), end),
        };
        match draft.read_line(&line, gap, is_alone) {
            draft::Role::Title => {}
            draft::Role::GoesOn => {
                end = at;
                if hides_moves {
                    draft.doubt_comment();
                }
            }
            draft::Role::BeginsAnother => return (Entry::Game(draft.finish(true)), end),
        }
    }
    let game = check_length(&text[..end]).and_then(|()| draft.finish(false));
    (Entry::Game(game), end)
}

/// Whether a text has more than blank lines and comments.
pub fn has_words(text: &str) -> bool {
    let mut lines = text[blank_lines(text)..].lines();
    lines.any(|line| !line.trim().is_empty() && !lines::is_comment(line))
}

fn another(text: &str) -> ReadError {
    let text = quote(text.trim());
    ReadError::Malformed(format!(
        "{text} follows it: give one game or position alone"
    ))
}

/// The error for a game that is not in the format of its file.
pub fn foreign(text: &str) -> Entry<'static> {
    let cause = "could be a game, but is damaged or cut short, or in another format than the rest";
    let message = format!("{} {cause}", quote(text.trim()));
    Entry::Game(Err(ReadError::Malformed(message)))
}

fn is_foreign(line: &str) -> bool {
    holds_record(line) || begins_with_tag(line.trim_start())
}

/// Warns of a line that is passed over, if it has moves.
fn notice(line: &str, kind: &str) -> Entry<'static> {
    if could_be_game(line) {
        passed_over(line, kind)
    } else {
        Entry::Nothing
    }
}

fn could_be_game(line: &str) -> bool {
    let (text, size) = (
        line.trim_start_matches(['#', '%', '/', ' ']),
        Size::STANDARD,
    );
    has_four_squares(text.as_bytes())
        || (count_squares(text, size) > 0 && !is_remark(text, size))
        || position::find(text, size).is_some()
        || is_foreign(text)
}

fn passed_over(line: &str, kind: &str) -> Entry<'static> {
    let line = quote(line.trim());
    Entry::Notice(format!(
        "{line} could be a game, but is passed over as {kind}"
    ))
}

/// What a few moves are in a file of another format: one square names a table, and an opening
/// among words is a title. Anything more is a game.
pub fn judge_title(text: &str) -> Option<Entry<'static>> {
    match count_squares(text, Size::STANDARD) {
        1 => Some(Entry::Nothing),
        2 | 3 if is_remark(text, Size::STANDARD) => Some(passed_over(text, "a title")),
        _ => None,
    }
}

/// Whether a text has words or figures, and is more than moves with their numbers.
pub fn is_remark(text: &str, size: Size) -> bool {
    let mut words = Vec::new();
    words::split(text, size, &mut words);
    let has_moves = words
        .iter()
        .any(|word| word.kind == Kind::Moves || word.squares > 0);
    let is_figure = |word: &Word| matches!(word.kind, Kind::Figure | Kind::Number) && !has_moves;
    words
        .iter()
        .any(|word| word.is_language() || is_figure(word))
}
