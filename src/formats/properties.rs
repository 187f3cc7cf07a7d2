//! The syntax that SGF and GGF share: a game in parentheses, made of properties such as `B[f5]`.
//!
//! [`Tokens`] hands over all that a game has, with its variations and comments.
//!
//! ```
//! use roundel::formats::properties::{Dialect, Token::*, Tokens};
//!
//! let tokens = Tokens::new("(;B[f5](;W[d6]C[Usual])(;W[f6]))", Dialect::Sgf);
//! let tokens = tokens.collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(tokens[5..8], [Property("W", "d6"), Property("C", "Usual"), Close]);
//! assert_eq!(tokens[8..11], [Open, Node, Property("W", "f6")]);
//! # Ok::<(), roundel::formats::properties::SyntaxError>(())
//! ```

use crate::text::quote;

const MAX_NESTING: usize = 1000;

/// Which of the two formats a text is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A value has no brackets.
    Ggf,
    /// In a value, a backslash escapes the next character.
    Sgf,
}

/// A part of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// The beginning of the game or of a variation.
    Open,
    /// The end of the game or of a variation.
    Close,
    /// The beginning of a node.
    Node,
    /// A name and one of its values, which still has its escapes.
    Property(&'a str, &'a str),
}

/// Text that is not a whole game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    /// The text ends inside the game.
    #[error("it is cut short: there is no closing \")\"")]
    CutShort,
    /// The quoted text is no token, or cannot stand where it does.
    #[error("it is damaged or cut short at {0}")]
    Damaged(String),
    /// There are too many variations inside each other.
    #[error("variations nest deeper than the limit of {MAX_NESTING}")]
    TooDeep,
}

/// The tokens of the game that a text begins with.
pub struct Tokens<'a> {
    rest: &'a str,
    dialect: Dialect,
    depth: usize,
    previous: Option<Token<'a>>,
    has_ended: bool,
}

impl<'a> Tokens<'a> {
    /// Begins at the game's opening parenthesis.
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        Self {
            rest: text,
            dialect,
            depth: 0,
            previous: None,
            has_ended: false,
        }
    }

    /// The text that has not been read yet.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    fn read(&mut self) -> Result<Token<'a>, SyntaxError> {
        let text = self.rest.trim_start();
        // In an archive of GGF, a number comes before the next game.
        let error = || match text.trim_start_matches(|c: char| c.is_numeric() || c.is_whitespace())
        {
            "" => SyntaxError::CutShort,
            _ => SyntaxError::Damaged(quote(text)),
        };
        let (token, rest) = self.split(text).ok_or_else(error)?;
        match token {
            Token::Open if self.depth == MAX_NESTING => return Err(SyntaxError::TooDeep),
            Token::Open => self.depth += 1,
            Token::Close => self.depth -= 1,
            _ => {}
        }
        (self.rest, self.previous) = (rest, Some(token));
        Ok(token)
    }

    fn split(&self, text: &'a str) -> Option<(Token<'a>, &'a str)> {
        match (text.bytes().next()?, self.previous) {
            (b'(', _) => Some((Token::Open, &text[1..])),
            (_, None) => None,
            (b')', _) => Some((Token::Close, &text[1..])),
            (_, Some(Token::Close)) => None,
            (b';', _) => Some((Token::Node, &text[1..])),
            (b'[', Some(Token::Property(name, _))) => self.property(name, text),
            (b'A'..=b'Z', _) => {
                let is_in_name = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
                let (name, rest) = text.split_at(text.bytes().position(|byte| !is_in_name(byte))?);
                self.property(name, rest.trim_start())
            }
            _ => None,
        }
    }

    fn property(&self, name: &'a str, text: &'a str) -> Option<(Token<'a>, &'a str)> {
        let text = text.strip_prefix('[')?;
        let mut at = 0;
        loop {
            match (text.as_bytes().get(at)?, self.dialect) {
                (b']', _) => return Some((Token::Property(name, &text[..at]), &text[at + 1..])),
                (b'[', Dialect::Ggf) => return None,
                (b'\\', Dialect::Sgf) => at += 2,
                _ => at += 1,
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Result<Token<'a>, SyntaxError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let token = self.read();
        self.has_ended = token.is_err() || self.depth == 0;
        Some(token)
    }
}
