//! The formats of text, and how each begins.

use memchr::memchr2_iter;

/// A format of text that has a parser here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The Generic Game Server's, which NBoard and Edax write too.
    Ggf,
    /// The Smart Game Format.
    Sgf,
    /// Tags and numbered moves, as in chess.
    Pgn,
    /// Othello Quest's JSON.
    Quest,
    /// Transcripts, positions, diagrams and score sheets.
    Loose,
}

impl Format {
    /// The format of the first thing in the text that only one format has, and where that is.
    pub fn of(text: &str) -> (Self, usize) {
        let marks = memchr2_iter(b'[', b'"', text.as_bytes());
        let mut formats = marks.filter_map(|at| {
            let (before, rest) = text.split_at(at);
            let is_tag = || begins_line(before) && begins_with_tag(rest);
            let format = mark_of_record(before, rest)
                .or_else(|| is_tag().then_some(Self::Pgn))
                .or_else(|| has_key(rest, "\"position\"", '{').then_some(Self::Quest))
                .or_else(|| names_game(before, rest).then_some(Self::Sgf))?;
            Some((format, at))
        });
        formats.next().unwrap_or((Self::Loose, text.len()))
    }
}

/// Whether the text has a part of a game in SGF, GGF or JSON. Writers keep these out of comments.
pub fn holds_record(text: &str) -> bool {
    let mut marks = memchr2_iter(b'[', b'"', text.as_bytes());
    marks.any(|at| mark_of_record(&text[..at], &text[at..]).is_some())
}

/// The format of the name of the game, or of a move, whose bracket or quote begins `rest`.
fn mark_of_record(before: &str, rest: &str) -> Option<Format> {
    let Some(value) = rest.strip_prefix('[') else {
        return has_key(rest, "\"m\"", '"').then_some(Format::Quest);
    };
    if before.ends_with("GM") {
        let is_number = value.trim_start().starts_with(|c: char| c.is_ascii_digit());
        return Some(if is_number { Format::Sgf } else { Format::Ggf });
    }
    let is_move = matches!(value.as_bytes(), [a, b, b']' | b'/', ..]
        if a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    match before.strip_suffix(['B', 'W'])?.trim_end().bytes().last()? {
        b';' if is_move => Some(Format::Sgf),
        b']' if is_move => Some(Format::Ggf),
        _ => None,
    }
}

fn has_key(json: &str, key: &str, value_opening: char) -> bool {
    let value = || json.strip_prefix(key)?.trim_start().strip_prefix(':');
    value().is_some_and(|value| value.trim_start().starts_with(value_opening))
}

/// Whether what follows this text is the first thing on its line.
pub fn begins_line(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t', '\u{feff}']);
    before.is_empty() || before.ends_with('\n')
}

/// Whether the bracket that begins `rest` is that of SGF's number for the game or for the format.
pub fn names_game(before: impl AsRef<[u8]>, rest: impl AsRef<[u8]>) -> bool {
    let is_number = |value: &[u8]| {
        let digits = value.iter().take_while(|c| c.is_ascii_digit()).count();
        digits > 0 && value[digits..].trim_ascii_start().starts_with(b"]")
    };
    // Old files spell the names out, as in `GaMe`.
    let name = before.as_ref().trim_ascii_end().iter().rev();
    let mut capitals = name
        .take_while(|byte| byte.is_ascii_alphabetic())
        .filter(|byte| byte.is_ascii_uppercase());
    matches!(rest.as_ref(), [b'[', value @ ..] if is_number(value.trim_ascii_start()))
        && matches!(
            (capitals.next(), capitals.next()),
            (Some(b'M'), Some(b'G')) | (Some(b'F'), Some(b'F'))
        )
}

/// Whether the text begins with a bracket, a name and a quote.
pub fn begins_with_tag(text: &str) -> bool {
    tag_name(text).is_some_and(|(_, rest)| rest.starts_with('"'))
}

/// The name after the bracket that `text` begins with, and the rest.
pub fn tag_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        .then_some((name, rest.trim_start()))
}
