//! Helpers for text that people typed.

use std::borrow::Cow;

/// The text in ASCII where it can be, and without what cannot be seen.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let is_visible = |c: &char| {
        !matches!(
            c,
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{ad}' | '\u{fe0f}'
        )
    };
    text.chars().filter(is_visible).map(narrow).collect()
}

/// The ASCII character for a full-width one, as Japanese keyboards type them.
pub fn narrow(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    }
}

/// The text for an error message: quoted, with control characters escaped, and cut short.
pub fn quote(text: &str) -> String {
    format!("{:?}", shorten(text))
}

/// The start of a text that may be too long for an error message.
pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Whether this is white space, or the byte-order mark that joining two files leaves behind.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// As [`str::trim_start`], but quicker for the usual text, which has nothing to trim.
#[inline]
pub fn trim_start(text: &str) -> &str {
    match text.bytes().next() {
        Some(b'!'..=b'~') => text,
        _ => text.trim_start(),
    }
}

/// The text without the backslashes that escape a character. An escaped line feed goes too.
pub fn unescape(text: &str, is_escaped: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    let (mut result, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        match characters.next_if(|&next| character == '\\' && is_escaped(next)) {
            Some('\n') => {}
            escaped => result.push(escaped.unwrap_or(character)),
        }
    }
    Cow::Owned(result)
}
