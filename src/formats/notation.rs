//! How every format spells a move.

use crate::othello::{AnyBoard, AnyMove, Size};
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
    use std::fmt::Write;
    let mut text = String::with_capacity(128);
    for ply in board.history().filter(|ply| ply.mv != AnyMove::PASS) {
        write!(text, "{}", ply.mv).expect("a string takes any text");
    }
    text
}
