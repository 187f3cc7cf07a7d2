//! The lines of loose text. A diagram, a score sheet, a FEN or a list of action numbers counts as
//! one line, which says the same in OBF or as a transcript.

use std::borrow::Cow;

use memchr::memchr2;

use super::words::comment_length;
use super::{grid, position};
use crate::formats::ReadError;
use crate::formats::error::{check_length, malformed};
use crate::formats::notation::count_squares;
use crate::othello::Size;
use crate::text::{is_blank, plain, quote};

/// The first line of a text, and how much of the text it stands for.
pub fn first(text: &str, size: Size) -> (Result<Cow<'_, str>, ReadError>, usize) {
    let (line, length) = split(text);
    if let Err(error) = check_length(line) {
        return (Err(error), length);
    }
    let line = plain(line);
    if is_comment(&line) || position::find(&line, size).is_some() {
        return (Ok(line), length);
    }
    let rewritten = (fen(&line, size).map(|line| (line, length)))
        .or_else(|| grid::read(text, size))
        .or_else(|| actions(text, &line, size))
        .or_else(|| grid::read_damaged(text, size));
    rewritten.map_or((Ok(line), length), |(line, length)| {
        (line.map(Cow::Owned), length)
    })
}

/// The first line as it is, and its length with the line feed. A `{comment}` may hold line feeds.
fn split(text: &str) -> (&str, usize) {
    let mut at = 0;
    while let Some(found) = memchr2(b'\n', b'{', &text.as_bytes()[at..]) {
        at += found;
        if text.as_bytes()[at] == b'\n' {
            return (&text[..at], at + 1);
        }
        at += comment_length(&text[at..]).unwrap_or(1);
    }
    (text, text.len())
}

/// The length of the blank lines that a text begins with.
pub fn blank_lines(text: &str) -> usize {
    let blank = text.len() - text.trim_start_matches(is_blank).len();
    let whole_lines = || text[..blank].rfind('\n').map_or(0, |at| at + 1);
    if blank == text.len() {
        blank
    } else {
        whole_lines()
    }
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['#', '%']) || line.starts_with("//")
}

/// Two or more action numbers in square brackets, or three or more alone on a line.
fn actions(text: &str, line: &str, size: Size) -> Option<(Result<String, ReadError>, usize)> {
    let is_gap = |c: char| c == ',' || is_blank(c);
    let (list, least, length) = match text.trim_start().strip_prefix('[') {
        Some(inside) => {
            let rest = inside.trim_start_matches(|c: char| c.is_ascii_digit() || is_gap(c));
            let (after, length) = split(rest.strip_prefix(']')?);
            let list = &inside[..inside.len() - rest.len()];
            let length = text.len() - rest.len() + 1 + length;
            (after.chars().all(is_gap).then_some(list)?, 2, length)
        }
        None => (line, 3, split(text).1),
    };
    let numbers = list.split(is_gap).filter(|number| !number.is_empty());
    let numbers = numbers.map(|number| number.parse::<u8>().ok().map(usize::from));
    let numbers: Vec<_> = numbers.take(4 * size.squares()).collect::<Option<_>>()?;
    let spell = |&number: &usize| match number {
        _ if number <= size.squares() => Ok(size.move_at(number).to_string()),
        _ => malformed!(
            "{number} is not an action number, from 0 to {}",
            size.squares()
        ),
    };
    (numbers.len() >= least).then(|| (numbers.iter().map(spell).collect(), length))
}

/// FEN as Edax writes it: the last row first, `p` for Black, `P` for White, and `b` or `w` to move.
fn fen(line: &str, size: Size) -> Option<Result<String, ReadError>> {
    // This takes in mistyped positions and other programs' letters too, so that they are refused.
    let is_meant = |word: &&str| {
        let is_sign = |c: char| c.is_ascii_digit() || "pxobw".contains(c.to_ascii_lowercase());
        let is_row = |row: &&str| !row.is_empty() && row.chars().all(is_sign);
        word.split('/').filter(is_row).count() > usize::from(size.rows() / 2)
            && word.contains(char::is_alphabetic)
            && count_squares(word, Size::STANDARD) < word.split('/').count()
    };
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '/');
    let fen = line.contains('/').then(|| words.find(is_meant))??;
    let (before, after) = line.split_once(fen)?;
    let rows: Option<Vec<_>> = fen.rsplit('/').map(|row| fen_row(row, size)).collect();
    let Some(rows) = rows.filter(|rows| rows.len() == usize::from(size.rows())) else {
        let (fen, rule) = (
            quote(fen),
            "has its last row first, p for Black and P for White",
        );
        let cause = format!("{fen} is not an {size} Othello position: FEN {rule}");
        return Some(Err(ReadError::Malformed(cause)));
    };
    // After the side to move come up to four fields that only chess has a use for.
    let fields = after.trim_start().trim_start_matches(char::is_alphabetic);
    let (side, mut rest) = after.split_at(after.len() - fields.len());
    for _ in 0..4 {
        let next = (rest.trim_start()).trim_start_matches(|c: char| c == '-' || c.is_ascii_digit());
        if !next.starts_with(|c: char| c == '.' || c.is_alphabetic()) {
            rest = next;
        }
    }
    Some(Ok(format!("{before} {}{side}{rest}", rows.concat())))
}

fn fen_row(text: &str, size: Size) -> Option<String> {
    let mut row = String::new();
    for run in text.split_inclusive(['p', 'P']) {
        let digits = run.trim_end_matches(['p', 'P']);
        let empty = if digits.is_empty() {
            0
        } else {
            digits.parse::<u8>().ok()?
        };
        row += &"-".repeat(empty.into());
        row += &run[digits.len()..].replace('p', "X").replace('P', "O");
    }
    (row.len() == usize::from(size.cols())).then_some(row)
}
