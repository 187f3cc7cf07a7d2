//! How every format spells a move.

use crate::othello::{AnyBoard, AnyMove, Player, Size};
use crate::text::trim_start;

/// Longer spellings come before their prefixes.
pub const PASSES: [&str; 7] = ["pass", "pa", "ps", "pp", "--", "@@@@", "パス"];

/// The move that `text` begins with, and the rest.
#[inline]
pub fn leading_move(text: &str, size: Size) -> Option<(AnyMove, &str)> {
    if let Some((square, length)) = leading_square(text.as_bytes(), size) {
        return Some((square, &text[length..]));
    }
    PASSES.iter().find_map(|pass| {
        let (start, rest) = text.split_at_checked(pass.len())?;
        (start.eq_ignore_ascii_case(pass)).then_some((AnyMove::PASS, rest))
    })
}

#[inline]
fn leading_square(text: &[u8], size: Size) -> Option<(AnyMove, usize)> {
    let (letter, row, length) = match *text {
        [letter, b'1', digit @ b'0'..=b'9', ..] => (letter, 10 + digit - b'0', 3),
        [letter, digit @ b'1'..=b'9', ..] => (letter, digit - b'0', 2),
        _ => return None,
    };
    Some((AnyMove::from_name(letter, row, size)?, length))
}

/// The move that the text is.
#[inline]
pub fn whole_move(text: &str, size: Size) -> Option<AnyMove> {
    let (mv, rest) = leading_move(trim_start(text), size)?;
    rest.chars().all(char::is_whitespace).then_some(mv)
}

/// How many squares are spelled anywhere in the text.
pub fn count_squares(text: &str, size: Size) -> usize {
    let is_square = |&at: &usize| leading_square(&text.as_bytes()[at..], size).is_some();
    (0..text.len()).filter(is_square).count()
}

/// Whether four squares follow each other, with only numbers and punctuation between them.
pub fn has_four_squares(mut text: &[u8]) -> bool {
    let mut count = 0;
    while let ([byte, rest @ ..], 0..4) = (text, count) {
        (count, text) = match leading_square(text, Size::STANDARD) {
            Some((_, length)) => (count + 1, &text[length..]),
            None if matches!(byte, b'\t'..=b'@') => (count, rest),
            None => (0, rest),
        };
    }
    count == 4
}

/// The squares of a game, run together.
pub fn moves(board: &AnyBoard) -> String {
    let mut text = String::with_capacity(128);
    for ply in board.history() {
        push_move(&mut text, ply.mv, "");
    }
    text
}

/// Adds the name of a square, or this spelling of a pass. It is far quicker than `Display`.
pub fn push_move(text: &mut String, mv: AnyMove, pass: &str) {
    let Some((row, col)) = mv.square() else {
        return text.push_str(pass);
    };
    text.push(char::from(b'a' + col));
    text.extend((row >= 9).then_some('1'));
    text.push(char::from(b'0' + (row + 1) % 10));
}

/// Each move that files write, with the letter of its side: all but the passes that close a game.
pub fn played(board: &AnyBoard) -> impl Iterator<Item = (char, AnyMove)> {
    let mut moves = Vec::from_iter(board.history().map(|ply| ply.mv));
    let is_blacks_first = (board.turn() == Player::Black) == moves.len().is_multiple_of(2);
    if board.outcome().is_some() {
        while moves.pop_if(|mv| *mv == AnyMove::PASS).is_some() {}
    }
    let letters = if is_blacks_first { "BW" } else { "WB" };
    letters.chars().cycle().zip(moves)
}
