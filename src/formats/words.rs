//! Cuts pasted text into words, and says how much each looks like moves.

use super::obf;
use crate::othello::{Move, Player, Square};

/// Longer spellings come before their prefixes.
const PASSES: [&str; 6] = ["pass", "pa", "ps", "pp", "--", "パス"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Squares, and perhaps passes among them: `f5d6`.
    Moves,
    /// Nothing but passes.
    Pass,
    /// Has squares, and something wrong: `f5d9`, `cc3`.
    Garbled,
    /// Has no square, but may be a mistyped one: `i3`, `c`, `d10`.
    Scrap,
    /// Who plays the next move, in a list that says so for both sides: `Black: f5`.
    Colour(Player),
    /// A number with its mark: `12.` or `12)`.
    MoveNumber,
    /// A small number alone: a move number, or a square that lost its letter.
    Number,
    /// A score, date or time: `33-31`, `+4`.
    Figure,
    /// Any other word, or a link.
    Prose,
    /// What opens a remark or a variation: `(`, `#`.
    Aside,
    /// The end of a line, or the colon that ends a label.
    Break,
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Whether a tab or several spaces come before it, as between the columns of a list.
    pub begins_column: bool,
}

impl Word<'_> {
    /// How many squares the word has, if it is meant as moves.
    pub fn squares(&self) -> usize {
        match self.kind {
            Kind::Moves | Kind::Garbled => count_squares(self.text),
            _ => 0,
        }
    }

    pub fn is_colour(&self) -> bool {
        matches!(self.kind, Kind::Colour(_))
    }

    /// Whether this is a word of a sentence, however short.
    pub fn is_language(&self) -> bool {
        self.kind == Kind::Prose
            || (self.kind == Kind::Scrap && self.text.chars().all(char::is_alphabetic))
    }
}

/// The words of a text. Punctuation and `{comments}` only separate them.
pub fn split(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    // Without this, each of many unclosed braces would search to the end.
    let last_brace = text.rfind('}').unwrap_or(0);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let (kind, length) = match first {
            '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' | ':' => {
                (Some(Kind::Break), first.len_utf8())
            }
            '{' if at < last_brace => (None, span(rest, |c| c != '}')),
            '(' | '[' | '{' | '#' | '%' => (Some(Kind::Aside), 1),
            '/' if rest.starts_with("//") => (Some(Kind::Aside), 2),
            '+' | '-' => dashes_or_sign(before, rest),
            _ if is_ideograph(first) => match &rest[..span(rest, is_ideograph)] {
                word if PASSES.contains(&word) => (Some(Kind::Pass), word.len()),
                word => (Some(Kind::Prose), word.len()),
            },
            _ if is_in_word(first) => {
                let (kind, length) = word(rest);
                (Some(kind), length)
            }
            _ => (None, first.len_utf8()),
        };
        let text = &rest[..length];
        let begins_column = matches!(before.as_bytes(), [.., b' ', b' '] | [.., b'\t']);
        words.extend(kind.map(|kind| Word {
            kind,
            text,
            begins_column,
        }));
        at += length;
    }
    with_colours(words)
}

/// Marks the colours that stand before moves, if both do. One alone may be a word of a title.
fn with_colours(words: Vec<Word<'_>>) -> Vec<Word<'_>> {
    let is_link = |word: &Word| matches!(word.text, ":" | "plays" | "played");
    let colour_at = |at: usize, next_kinds: &[Kind]| {
        let word: &Word = &words[at];
        let next = || words[at + 1..].iter().take(3).find(|word| !is_link(word));
        let is_label = word.is_language()
            && (at == 0 || words[at - 1].kind != Kind::Aside)
            && next().is_some_and(|next| next_kinds.contains(&next.kind));
        is_label.then(|| obf::side(word.text))?
    };
    let plays = |player| (0..words.len()).any(|at| colour_at(at, &[Kind::Moves]) == Some(player));
    if !(plays(Player::White) && plays(Player::Black)) {
        return words;
    }
    let mut marked: Vec<Word> = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let follows_colour = marked.last().is_some_and(Word::is_colour);
        match colour_at(at, &[Kind::Moves, Kind::Pass, Kind::Garbled, Kind::Scrap]) {
            Some(player) if !follows_colour => marked.push(Word {
                kind: Kind::Colour(player),
                ..*word
            }),
            _ if follows_colour && is_link(word) => {}
            _ => marked.push(*word),
        }
    }
    marked
}

/// The move that `text` begins with, and the rest.
pub fn leading_move(text: &str) -> Option<(Move, &str)> {
    if let [letter, digit, ..] = *text.as_bytes()
        && let Some(square) = Square::from_ascii(letter, digit)
    {
        return Some((square.into(), &text[2..]));
    }
    PASSES.iter().find_map(|pass| {
        let (start, rest) = text.split_at_checked(pass.len())?;
        start
            .eq_ignore_ascii_case(pass)
            .then_some((Move::PASS, rest))
    })
}

fn dashes_or_sign(before: &str, rest: &str) -> (Option<Kind>, usize) {
    let is_digit = |c: char| c.is_ascii_digit();
    if rest[1..].starts_with(is_digit) && !before.ends_with(is_in_word) {
        return (Some(Kind::Figure), 1 + figure_length(&rest[1..]));
    }
    let length = span(rest, |c| "+->".contains(c));
    ((&rest[..length] == "--").then_some(Kind::Pass), length)
}

/// The kind and length of the word that `text` begins with.
fn word(text: &str) -> (Kind, usize) {
    let (word, rest) = text.split_at(span(text, is_in_word));
    if rest.starts_with("://") || word == "www" {
        return (Kind::Prose, span(text, |c| !c.is_whitespace()));
    }
    if let Some(length) = compound_length(word, rest) {
        return (Kind::Prose, length);
    }
    if !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return (classify(word), word.len());
    }
    match figure_length(text) {
        length if length > word.len() || length > 3 => (Kind::Figure, length),
        length if rest.starts_with(['.', ')', ':']) => (Kind::MoveNumber, length),
        length => (Kind::Number, length),
    }
}

/// The length of a name such as `3-move` or `B.I.G`, whose first part alone could be a slip.
fn compound_length(first: &str, mut rest: &str) -> Option<usize> {
    let is_letters =
        |part: &str| part.chars().all(char::is_alphabetic) && classify(part) != Kind::Pass;
    let joints: &[char] = match first {
        _ if !rest.starts_with(['-', '.', '\'']) => return None,
        _ if first.bytes().all(|byte| byte.is_ascii_digit()) => &['-'],
        _ if first.len() <= 2 && is_letters(first) => &['-', '.', '\''],
        _ => return None,
    };
    let mut length = first.len();
    while let Some(after) = rest.strip_prefix(joints) {
        let (part, after) = after.split_at(span(after, is_in_word));
        if !is_letters(part) {
            break;
        }
        (length, rest) = (length + 1 + part.len(), after);
    }
    // Two signs with a joint between them may be one mistyped square.
    (length > 3).then_some(length)
}

fn classify(word: &str) -> Kind {
    let mut rest = word;
    while let Some((_, after)) = leading_move(rest) {
        rest = after;
    }
    let (squares, length) = (count_squares(word), word.chars().count());
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let begins_with_square = count_squares(&word[..word.len() - rest.len()]) > 0;
    match squares {
        0 if rest.is_empty() => Kind::Pass,
        _ if rest.is_empty() => Kind::Moves,
        _ if begins_with_square || 4 * squares >= length => Kind::Garbled,
        _ if length <= 2 || (length <= 4 && 3 * digits >= length) => Kind::Scrap,
        _ => Kind::Prose,
    }
}

/// How many squares are spelled anywhere in the text.
pub fn count_squares(word: &str) -> usize {
    let is_square = |pair: &&[u8]| Square::from_ascii(pair[0], pair[1]).is_some();
    word.as_bytes().windows(2).filter(is_square).count()
}

/// The length of the digits that `text` begins with, and of those joined to them as in `19:45`.
fn figure_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let joins = |at: usize| {
        b"-:/.".contains(&bytes[at]) && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
    };
    (0..bytes.len())
        .find(|&at| !bytes[at].is_ascii_digit() && !joins(at))
        .unwrap_or(bytes.len())
}

fn span(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

/// What a wrong encoding leaves behind stays in its word, to spoil it.
fn is_in_word(c: char) -> bool {
    (c.is_alphanumeric() && !is_ideograph(c)) || c == '\0' || c == char::REPLACEMENT_CHARACTER
}

/// Chinese, Japanese and Korean need no space between a title and the moves.
fn is_ideograph(c: char) -> bool {
    c >= '\u{2e80}' && c.is_alphabetic()
}
