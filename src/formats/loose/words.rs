//! Sorts the spans of a line into moves, numbers and other words.

use memchr::memchr2;

use crate::formats::notation::{PASSES, count_squares, leading_move};
use crate::formats::obf;
use crate::othello::{AnyMove, AnyPosition, Discs, Player, Rules, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Squares and passes, run together: `f5d6`.
    Moves,
    /// What may be mistyped moves: `f5d9`, `i3`, `c`.
    Slip,
    /// Who plays the next move.
    Colour(Player),
    /// A number with its mark: `12.` or `12)`.
    MoveNumber,
    /// A small number alone: a move number, or a square that lost its letter.
    Number,
    /// A score, date or time: `33-31`, `+4`.
    Figure,
    /// Any other word, or a link.
    Prose,
    /// What opens a remark: `(`, `#`.
    Aside,
    /// What ends a label.
    Colon,
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// How many squares it has, if it is meant as moves.
    pub squares: usize,
    /// Whether a tab or several spaces come before it, as between the columns of a list.
    pub begins_column: bool,
}

impl Word<'_> {
    /// Whether this can be a word of a sentence, as `is` can.
    pub fn is_language(&self) -> bool {
        let is_letters = || self.text.len() > 1 && self.text.chars().all(char::is_alphabetic);
        self.kind == Kind::Prose || (self.kind == Kind::Slip && is_letters())
    }

    /// Whether this only says which move comes next, or whose.
    pub fn is_label(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::MoveNumber | Kind::Colour(_))
    }
}

/// Puts the words of a line in `words`. Punctuation and `{comments}` only separate them.
pub fn split<'a>(line: &'a str, size: Size, words: &mut Vec<Word<'a>>) {
    words.clear();
    let mut at = 0;
    while let Some(first) = line[at..].chars().next() {
        if first == ' ' {
            at += 1;
            continue;
        }
        let (before, rest) = line.split_at(at);
        let begins_column = matches!(before.as_bytes(), [.., b' ', b' '] | [.., b'\t']);
        let mut push = |kind, text: &'a str, squares| {
            words.push(Word {
                kind,
                text,
                squares,
                begins_column,
            });
            text.len()
        };
        at += match first {
            _ if is_in_word(first) => {
                let (kind, text, squares) = word(rest, size);
                let length = push(kind, text, squares);
                match kind {
                    Kind::Colour(_) => length + verb_length(&rest[length..]),
                    Kind::Prose => {
                        if let Some(moves) = moves_in_query(text, size) {
                            push(Kind::Moves, moves, classify(moves, size).1);
                        }
                        length
                    }
                    _ => length,
                }
            }
            // In the place of a letter, these would pass for the beginning of a remark.
            '(' | '[' | '#' | '%'
                if is_digit_at(rest, 1)
                    && (before.ends_with(is_in_word) || is_lone_digit(rest)) =>
            {
                push(Kind::Slip, &rest[..2], 0)
            }
            ':' => push(Kind::Colon, ":", 0),
            '{' => comment_length(rest).unwrap_or_else(|| push(Kind::Slip, "{", 0)),
            '(' | '[' | '#' | '%' => push(Kind::Aside, &rest[..1], 0),
            '/' if rest.starts_with("//") => push(Kind::Aside, "//", 0),
            '+' | '-' if is_digit_at(rest, 1) && !before.ends_with(is_in_word) => {
                push(Kind::Figure, &rest[..1 + figure_length(&rest[1..])], 0)
            }
            '+' | '-' | '@' => match &rest[..span(rest, |c| "+->@".contains(c))] {
                signs if PASSES.contains(&signs) => push(Kind::Moves, signs, 0),
                signs => signs.len(),
            },
            _ if is_ideograph(first) => match &rest[..span(rest, is_ideograph)] {
                word if PASSES.contains(&word) => push(Kind::Moves, word, 0),
                word => push(obf::side(word).map_or(Kind::Prose, Kind::Colour), word, 0),
            },
            _ => first.len_utf8(),
        };
    }
}

/// The length of the `{comment}` that a text begins with, if it is closed before another opens.
pub fn comment_length(text: &str) -> Option<usize> {
    let at = 1 + memchr2(b'{', b'}', &text.as_bytes()[1..])?;
    (text.as_bytes()[at] == b'}').then_some(at + 1)
}

/// The word, number or link that `text` begins with: its kind, its text and its squares.
#[inline]
fn word(text: &str, size: Size) -> (Kind, &str, usize) {
    if let Some((kind, length)) = number(text) {
        return (kind, &text[..length], 0);
    }
    let (word, after) = text.split_at(span(text, is_in_word));
    let (kind, squares) = classify(word, size);
    if kind == Kind::Moves {
        return (kind, word, squares);
    }
    if after.starts_with("://") || word == "www" {
        return (Kind::Prose, &text[..span(text, |c| !c.is_whitespace())], 0);
    }
    // A letter alone is a colour only before a move, since it may be half a square.
    let next = after[verb_length(after)..].trim_start_matches([' ', '\t', ':', ',']);
    let player = obf::side(word).filter(|_| word.len() > 1 || leading_move(next, size).is_some());
    (player.map_or(kind, Kind::Colour), word, squares)
}

/// The kind of a word with a letter in it, and its squares.
fn classify(word: &str, size: Size) -> (Kind, usize) {
    let (mut rest, mut leading) = (word, 0);
    while let Some((mv, after)) = leading_move(rest, size) {
        (rest, leading) = (after, leading + usize::from(mv != AnyMove::PASS));
        if rest.is_empty() {
            return (Kind::Moves, leading);
        }
    }
    let (squares, length) = (count_squares(word, size), word.chars().count());
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    if leading > 0 || squares > 1 || length <= 2 || (length <= 4 && 3 * digits >= length) {
        return (Kind::Slip, squares);
    }
    (Kind::Prose, 0)
}

/// The length of the verb that may follow a colour.
fn verb_length(text: &str) -> usize {
    let verb = [" plays", " played"]
        .into_iter()
        .find(|verb| text.starts_with(verb));
    verb.map_or(0, str::len)
}

/// The value in the query of a link that is a game, as in `?kifu=f5d6c3`.
fn moves_in_query(link: &str, size: Size) -> Option<&str> {
    let mut values = link.split_once(['?', '#'])?.1.split(|c| !is_in_word(c));
    values.find(|value| matches!(classify(value, size), (Kind::Moves, 2..)) && opens(value, size))
}

/// Whether the text begins with one of the four first moves of a game.
pub fn opens(text: &str, size: Size) -> bool {
    let first_moves = AnyPosition::start(Rules::on(size)).moves();
    let index = leading_move(text, size).and_then(|(mv, _)| size.index_of(mv));
    index.is_some_and(|index| first_moves.contains(index))
}

/// The kind and length of the number that `text` begins with, unless letters follow its digits.
#[inline]
fn number(text: &str) -> Option<(Kind, usize)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    if digits.is_empty() {
        return None;
    }
    let length = figure_length(text);
    let kind = match rest.chars().next() {
        Some(next) if is_in_word(next) => return None,
        _ if length > digits.len() || length > 3 => Kind::Figure,
        Some('.' | ')' | ':') => Kind::MoveNumber,
        _ => Kind::Number,
    };
    Some((kind, length))
}

/// The length of the digits that `text` begins with, and of those joined to them as in `19:45`.
fn figure_length(text: &str) -> usize {
    let joins = |at: usize| matches!(text.as_bytes()[at], b'-' | b':' | b'/' | b'.');
    let ends = |&at: &usize| !(is_digit_at(text, at) || (joins(at) && is_digit_at(text, at + 1)));
    (0..text.len()).find(ends).unwrap_or(text.len())
}

/// Whether one digit follows the sign that `text` begins with, and no bracket closes it.
fn is_lone_digit(text: &str) -> bool {
    let bracket = text[1..].matches(['(', '[', ')', ']']).next();
    !is_digit_at(text, 2) && !matches!(bracket, Some(")" | "]"))
}

fn is_digit_at(text: &str, at: usize) -> bool {
    text.as_bytes().get(at).is_some_and(u8::is_ascii_digit)
}

#[inline]
fn span(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

/// NUL and U+FFFD come from a wrong encoding. They count as letters, so that a word with one is
/// refused, where punctuation would be passed over.
#[inline]
fn is_in_word(c: char) -> bool {
    (c.is_alphanumeric() && !is_ideograph(c)) || c == '\0' || c == char::REPLACEMENT_CHARACTER
}

/// Chinese, Japanese and Korean need no space between a title and the moves.
#[inline]
fn is_ideograph(c: char) -> bool {
    c >= '\u{2e80}' && c.is_alphabetic()
}
