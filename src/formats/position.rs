//! A position in any of its forms: OBF, FEN or a diagram.

use std::borrow::Cow;

use super::layouts::{self, LayoutError};
use super::obf::{self, ObfError};
use super::transcript;
use crate::othello::Board;
use crate::text::plain;

/// Text that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    /// It is neither OBF nor meant as anything else.
    #[error(transparent)]
    Obf(#[from] ObfError),
    /// It is a FEN or a diagram with a mistake.
    #[error(transparent)]
    Layout(#[from] LayoutError),
}

/// Reads a position. A diagram may have headings and titles around it.
pub fn parse(text: &str) -> Result<Board, PositionError> {
    obf::parse(text).or_else(|error| match layouts::flatten(&plain(text))? {
        Cow::Borrowed(_) => Err(error.into()),
        Cow::Owned(flat) => {
            let lines = flat.lines().filter(|line| transcript::holds_game(line));
            Ok(obf::parse(&lines.collect::<Vec<_>>().join("\n"))?)
        }
    })
}
