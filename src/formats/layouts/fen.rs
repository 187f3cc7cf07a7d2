//! FEN as Edax writes it: row 8 first, `p` for Black, `P` for White, and then `b` or `w` to move.

use super::LayoutError;
use crate::formats::words::count_squares;
use crate::text::quote;

/// The line with OBF in the place of its FEN, if it has one.
pub fn rewrite(line: &str) -> Option<Result<String, LayoutError>> {
    if !line.contains('/') {
        return None;
    }
    let ends_word = |c: char| !c.is_alphanumeric() && c != '/';
    let fen = line.split(ends_word).find(|word| is_meant_as_fen(word))?;
    let (before, after) = line.split_once(fen)?;
    let rows: Option<Vec<_>> = fen.rsplit('/').map(row).collect();
    Some(match rows {
        Some(rows) if rows.len() == 8 => {
            let (side, rest) = split_side(after);
            Ok(format!("{before} {}{side}{rest}", rows.concat()))
        }
        _ => Err(LayoutError::Fen(quote(fen))),
    })
}

/// This takes in mistyped positions and other programs' letters too, so that they are refused.
fn is_meant_as_fen(word: &str) -> bool {
    let is_sign = |c: char| c.is_ascii_digit() || "pxobw".contains(c.to_ascii_lowercase());
    let is_row = |row: &&str| !row.is_empty() && row.chars().all(is_sign);
    word.split('/').filter(is_row).count() >= 5
        && word.contains(char::is_alphabetic)
        && count_squares(word) < word.split('/').count()
}

fn row(text: &str) -> Option<String> {
    let signs = text.bytes().map(|sign| match sign {
        b'p' => Some("X"),
        b'P' => Some("O"),
        b'1'..=b'8' => Some(&"--------"[..usize::from(sign - b'0')]),
        _ => None,
    });
    signs
        .collect::<Option<String>>()
        .filter(|row| row.len() == 8)
}

/// The side to move, and what follows the fields that only chess has a use for.
fn split_side(text: &str) -> (&str, &str) {
    let start = text.len() - text.trim_start().len();
    let length = text[start..].find(|c: char| !c.is_alphabetic());
    let (side, mut rest) = text.split_at(length.map_or(text.len(), |length| start + length));
    for _ in 0..4 {
        let after = rest
            .trim_start()
            .trim_start_matches(|c: char| c == '-' || c.is_ascii_digit());
        if !after.starts_with(|c: char| c == '.' || c.is_alphabetic()) {
            rest = after;
        }
    }
    (side, rest)
}
