//! The syntax that SGF and GGF share: a game in parentheses, made of properties such as `B[f5]`.

use std::sync::LazyLock;

use memchr::{memchr_iter, memrchr_iter};

use super::error::malformed;
use super::format::{holds_record, names_game};
use super::{Format, ReadError};
use crate::othello::Player;
use crate::text::{quote, trim_start};

/// A part of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// The beginning of a branch.
    Open,
    /// The end of a branch.
    Close,
    /// The beginning of a node.
    Node,
    /// A name and one of its values, which still has its escapes.
    Property(&'a str, &'a str),
}

/// Where the first game begins. In SGF a branch begins in the same way, but names no game.
pub fn find_game(text: &[u8], format: Format) -> Option<usize> {
    let is_opening = |&at: &usize| text[at + 1..].trim_ascii_start().starts_with(b";");
    let mut openings = memchr_iter(b'(', text).filter(is_opening);
    if format == Format::Ggf {
        // A value may have an opening in it, but no bracket.
        let first_bracket = |at: usize| text[at..].iter().find(|byte| b"[]()".contains(byte));
        return openings.find(|&at| first_bracket(at + 1) == Some(&b'['));
    }
    let first = openings.next()?;
    let mut brackets = memchr_iter(b'[', &text[first..]).map(|at| first + at);
    let name = brackets.find(|&at| names_game(&text[..at], &text[at..]))?;
    memrchr_iter(b'(', &text[..name]).find(is_opening)
}

/// The tokens inside the parentheses that the text begins with, and the length of the game.
pub fn tokens(text: &str, format: Format) -> Result<(Vec<Token<'_>>, usize), ReadError> {
    let mut tokens = Vec::with_capacity(160);
    let (mut rest, mut depth) = (&text[1..], 0);
    loop {
        rest = trim_start(rest);
        let Some((token, after)) = split(rest, tokens.last(), format) else {
            // In an archive of GGF, a number comes before the next game.
            if rest.chars().all(|c| c.is_numeric() || c.is_whitespace()) {
                malformed!("it is cut short: there is no closing \")\"");
            }
            malformed!("it is damaged or cut short at {}", quote(rest));
        };
        rest = after;
        match token {
            Token::Close if depth == 0 => break,
            Token::Close => depth -= 1,
            Token::Open => depth += 1,
            // Its value has brackets of its own, so the parser would never get to see it.
            Token::Property("IP", start) if !start.trim().is_empty() => {
                malformed!("its start is in IP, as PlayStrategy writes it; give it in AB and AW");
            }
            _ => {}
        }
        tokens.push(token);
    }
    // Properties that belong to no other game mean that a stray parenthesis has cut this one short.
    let goes_on = rest.starts_with(|c: char| "[;)".contains(c) || c.is_ascii_uppercase());
    if (goes_on || holds_record(&format!("]{rest}"))) && !rest.contains("GM[") {
        malformed!("{} comes after its closing \")\"", quote(rest.trim()));
    }
    Ok((tokens, text.len() - rest.len()))
}

fn split<'a>(
    text: &'a str,
    previous: Option<&Token<'a>>,
    format: Format,
) -> Option<(Token<'a>, &'a str)> {
    let (name, rest) = match (text.bytes().next()?, previous) {
        (b'(', _) => return Some((Token::Open, &text[1..])),
        (b')', _) => return Some((Token::Close, &text[1..])),
        (_, Some(Token::Close)) => return None,
        (b';', _) => return Some((Token::Node, &text[1..])),
        (b'[', Some(&Token::Property(name, _))) => (name, text),
        (b'A'..=b'Z', _) => {
            let is_in_name = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
            let length = text.bytes().position(|byte| !is_in_name(byte))?;
            if format == Format::Sgf && text.as_bytes()[length].is_ascii_lowercase() {
                split_long_name(text)?
            } else {
                text.split_at(length)
            }
        }
        _ => return None,
    };
    let value = rest.trim_ascii_start().strip_prefix('[')?;
    // SGF escapes the next character with a backslash. GGF has no escapes, and no inner brackets.
    let special = if format == Format::Sgf { b'\\' } else { b'[' };
    let mut at = 0;
    loop {
        let mut bytes = value.as_bytes().get(at..)?.iter();
        at += bytes.position(|&byte| byte == b']' || byte == special)?;
        match value.as_bytes()[at] {
            b']' => return Some((Token::Property(name, &value[..at]), &value[at + 1..])),
            b'\\' => at += 2,
            _ => return None,
        }
    }
}

/// Before FF[4], a name could be spelled out, and only its capitals count: `PlayerBlack` is `PB`.
#[cold]
fn split_long_name(text: &str) -> Option<(&str, &str)> {
    static PAIRS: LazyLock<String> = LazyLock::new(|| {
        let pairs = |first| ('A'..='Z').flat_map(move |second| [first, second]);
        ('A'..='Z').flat_map(pairs).collect()
    });
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let capitals = name.replace(|c: char| c.is_ascii_lowercase(), "");
    // A token borrows its name, so the capitals are looked up in a text that has every pair.
    Some((&PAIRS[PAIRS.find(&capitals)?..][..capitals.len()], rest))
}

/// The side that the name of a move stands for.
pub fn colour(name: &str) -> Option<Player> {
    match name {
        "B" => Some(Player::Black),
        "W" => Some(Player::White),
        _ => None,
    }
}

/// The error for a move whose colour is mistyped.
pub fn colourless(number: usize, name: &str) -> ReadError {
    let name = crate::text::shorten(name);
    ReadError::Malformed(format!("move {number}: {name} is neither B nor W"))
}
