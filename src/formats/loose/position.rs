//! Finds a position in a line, and who is to move in it.

use crate::formats::obf;
use crate::othello::{Player, Size};

/// Where a position begins, even a mistyped one: as a title it would change the game.
///
/// It is a stretch of signs as long as two rows or more. One mark over and over is a ruled line.
pub fn find(line: &str, size: Size) -> Option<usize> {
    if !matches!(obf::split_rules(line), Ok(None)) {
        return Some(0);
    }
    let (mut start, mut at, mut count, mut first, mut is_mixed) = (0, 0, 0, None, false);
    for chunk in line.split_inclusive(ends_chunk) {
        let text = chunk.trim_end_matches(ends_chunk);
        let mut signs = text.chars().filter_map(obf::disc);
        let (found, length) = (signs.clone().count(), text.chars().count());
        // One sign in eight may be mistyped.
        let is_signs = 8 * found >= 7 * length;
        if is_signs {
            first = first.or(signs.clone().next());
            is_mixed |= signs.any(|sign| Some(sign) != first);
            count += found;
        }
        let is_full = count > size.squares() && first.flatten().is_some() && text.len() == 1;
        if (is_mixed && count >= 2 * usize::from(size.cols())) || is_full {
            return Some(start);
        }
        at += chunk.len();
        if !is_signs || !chunk.ends_with(char::is_whitespace) {
            (start, count, first, is_mixed) = (at, 0, None, false);
        }
    }
    None
}

fn ends_chunk(c: char) -> bool {
    c.is_whitespace() || matches!(c, ':' | ';' | ',' | '"' | '\'' | '(' | '[' | '=')
}

/// The side of a line that has nothing else before its semicolon, and the rest from there on.
pub fn side_alone(line: &str) -> Option<(Player, &str)> {
    obf::split_side(line).filter(|(_, rest)| rest.trim().is_empty() || rest.starts_with(';'))
}

/// The side of a phrase such as "Black to move", "O's turn" or "To play: White".
pub fn announced(line: &str) -> Option<Player> {
    let line = line.to_lowercase();
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(obf::disc(c), Some(Some(_)));
    let words = line
        .split(|c| !is_in_word(c))
        .filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    (0..words.len()).find_map(|at| match words[at..] {
        [side, "to", "move" | "play", ..] | [side, "s", "turn" | "move", ..] => obf::side(side),
        ["to", "move" | "play", side] | ["turn" | "next", side] | [side, "turn"] => obf::side(side),
        [side @ ("黒番" | "白番"), ..] => obf::side(side),
        // Neither side can move, so either will do.
        ["game", "over", ..] => Some(Player::Black),
        _ => None,
    })
}
