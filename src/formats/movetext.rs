//! PGN needs no tags. In loose text, a game is read as PGN if it has what only PGN can say: a
//! comment, a mark, a variation or the winner.

use super::loose::comment_length;
use super::notation::{count_squares, whole_move};
use super::{Game, MAX_LENGTH, ReadError, pgn};
use crate::othello::{AnyBoard, Rules, Size};
use crate::text::is_blank;

/// The game that the text begins with, and its length, if it begins with move 1 and has notes or
/// a result.
///
/// Unless it has a variation, a text that is not sound PGN is left to the reader of loose text.
pub fn read(
    text: &str,
    rules: Rules,
    keeps_tree: bool,
) -> Option<(Result<Game<'_>, ReadError>, usize)> {
    let source = Some(&text[..length(text)?])
        .filter(|source| has_notes(source) || pgn::is_result(last_word(source)))?;
    let (game, length) = pgn::read(source, rules, keeps_tree);
    // In PGN these would turn the moves after them into a comment.
    let hides_moves = outside_comments(source).any(|part| part.contains([';', '%']));
    let is_sound = game.as_ref().is_ok_and(|game| game.doubt.is_none()) && !hides_moves;
    (is_sound || has_variation(source)).then_some((game, length))
}

/// Gives a game that was read from loose text the notes that this text has.
pub fn with_notes<'a>(mut game: Game<'a>, source: &'a str, keeps_tree: bool) -> Game<'a> {
    if !has_notes(source) {
        if names_another_winner(source, &game.board) {
            game.doubt =
                Some("the score after its moves, with Black's discs first, has the wrong winner");
        }
        return game;
    }
    match pgn::read(source, game.board.rules(), keeps_tree).0 {
        Ok(noted) if noted.board == game.board && noted.board.root() == game.board.root() => {
            let doubt = game.doubt;
            Game { doubt, ..noted }
        }
        _ => {
            game.extras.comments = source.contains('{');
            game
        }
    }
}

/// Whether the text begins with move 1, perhaps after a comment on the game.
pub fn begins(text: &str) -> bool {
    move_number(after_comment(text)) == Some("1.")
}

/// A game ends with its result, or else with its last moves or notes before another begins.
fn length(text: &str) -> Option<usize> {
    let mut at = begins(text).then(|| text.len() - after_comment(text).len())?;
    let (mut start_of_line, mut end) = (at, at);
    while at <= MAX_LENGTH {
        at += text[at..].find(['{', '(', '\n']).unwrap_or(text.len() - at);
        match text.as_bytes().get(at) {
            Some(b'{') => at += comment_length(&text[at..]).unwrap_or(1),
            // A variation may begin with move 1 too.
            Some(b'(') => at = text.len() - after_comment(&text[at + 1..]).len(),
            line_feed => {
                let line = &text[start_of_line..at];
                let has_play = line.contains(['}', ')'])
                    || line.contains("--")
                    || count_squares(line, Size::LARGEST) > 0;
                // The title of the next game may end with a result too.
                let has_result =
                    ends_with_result(line) && (has_play || line.trim() == last_word(line));
                if has_play || has_result {
                    end = at;
                }
                if has_result || line_feed.is_none() || begins(&text[at + 1..]) {
                    return Some(end);
                }
                at += 1;
                start_of_line = at;
            }
        }
    }
    None
}

/// People also put the winner's discs first, so outside PGN a score is only checked, and not kept.
fn names_another_winner(text: &str, board: &AnyBoard) -> bool {
    let counts = || {
        let (black, white) = text.trim_end().rsplit_once(' ')?.1.split_once('-')?;
        Some((black.parse::<i32>().ok()?, white.parse::<i32>().ok()?))
    };
    counts().is_some_and(|(black, white)| {
        board.outcome().is_some() && (black - white).signum() != board.value().signum()
    })
}

fn has_notes(text: &str) -> bool {
    let is_mark = |pair: &[u8]| {
        matches!(
            pair,
            [b'0'..=b'9' | b'-', b'!' | b'?'] | [b'$', b'0'..=b'9']
        )
    };
    // This spares nearly every line of a list of games the work below.
    let is_bare = text
        .trim_end()
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric());
    !is_bare
        && (text.contains('{')
            || text.as_bytes().windows(2).any(is_mark)
            || has_variation(text)
            || matches!(last_word(text), "1-0" | "0-1" | "1/2-1/2"))
}

/// A variation is told from a remark by the number of its first move.
fn has_variation(text: &str) -> bool {
    let mut openings = text.match_indices('(');
    openings.any(|(at, _)| move_number(after_comment(&text[at + 1..])).is_some())
}

fn outside_comments(text: &str) -> impl Iterator<Item = &str> {
    text.split('}').filter_map(|part| part.split('{').next())
}

/// The text after the comment that it begins with, if any, and after the line feed that follows.
fn after_comment(text: &str) -> &str {
    let text = text.trim_start_matches(|c| c != '\n' && is_blank(c));
    let length = text
        .starts_with('{')
        .then(|| comment_length(text))
        .flatten();
    let Some(length) = length else {
        return text;
    };
    let rest = text[length..].trim_start_matches(' ');
    rest.strip_prefix('\n')
        .unwrap_or(rest)
        .trim_start_matches(' ')
}

/// The number that the text begins with, such as `1.` or `12...`, if one move follows it.
fn move_number(text: &str) -> Option<&str> {
    let dots = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = dots.trim_start_matches('.');
    if dots.len() == text.len() || rest.len() == dots.len() {
        return None;
    }
    let mut words = rest
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '-');
    whole_move(words.next()?, Size::LARGEST).map(|_| &text[..text.len() - rest.len()])
}

fn ends_with_result(text: &str) -> bool {
    last_word(text) == "*" || pgn::is_result(last_word(text))
}

fn last_word(text: &str) -> &str {
    text.split_whitespace().next_back().unwrap_or("")
}
