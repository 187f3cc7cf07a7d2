//! The syntax of SGF, GGF and PGN. What their tags mean is left to Python.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::bindings::board::OthelloBoard;
use crate::bindings::errors::IllegalMoveError;
use crate::formats::main_line::{self, MainLine, MainLineError, Omitted};
use crate::formats::pgn;
use crate::formats::properties::{self, Dialect};
use crate::othello::{Move, Player};

type Tags<'a> = Vec<(&'a str, &'a str)>;
/// Whether a game has variations, comments, and figures for single moves.
type Flags = (bool, bool, bool);

fn flags(omitted: Omitted) -> Flags {
    (omitted.variations, omitted.comments, omitted.figures)
}

fn dialect(is_sgf: bool) -> Dialect {
    if is_sgf { Dialect::Sgf } else { Dialect::Ggf }
}

impl From<pgn::PgnError> for PyErr {
    fn from(error: pgn::PgnError) -> Self {
        PyValueError::new_err(error.to_string())
    }
}

impl From<MainLineError> for PyErr {
    fn from(error: MainLineError) -> Self {
        match error {
            MainLineError::Illegal(..) => IllegalMoveError::new_err(error.to_string()),
            _ => PyValueError::new_err(error.to_string()),
        }
    }
}

/// The moves of a game in SGF or GGF, which have not been played yet.
#[pyclass(frozen, module = "roundel._native")]
pub struct WrittenMoves(main_line::WrittenMoves);

#[pymethods]
impl WrittenMoves {
    /// Whether the first move is White's.
    #[getter]
    fn white_begins(&self) -> bool {
        self.0.first_player() == Some(Player::White)
    }

    /// Return a new board, on which the moves have been played from `start`.
    fn play(&self, start: PyRef<OthelloBoard>) -> PyResult<OthelloBoard> {
        Ok(OthelloBoard(
            self.0
                .play(start.standard("a game record")?.clone())?
                .into(),
        ))
    }
}

/// Return the tags and moves of the game that a text begins with, what else the game has, and the
/// text after it.
#[pyfunction]
pub fn read_properties(
    text: &str,
    is_sgf: bool,
) -> PyResult<(Tags<'_>, WrittenMoves, Flags, &str)> {
    let line = MainLine::read(text, dialect(is_sgf))?;
    Ok((
        line.tags,
        WrittenMoves(line.moves),
        flags(line.omitted),
        line.rest,
    ))
}

/// Return each name and value of the game that a text begins with. "(", ")" and ";" are names too.
#[pyfunction]
pub fn property_tokens(text: &str, is_sgf: bool) -> PyResult<Tags<'_>> {
    use properties::Token::{Close, Node, Open, Property};
    let pair = |token| match token {
        Ok(Open) => Ok(("(", "")),
        Ok(Close) => Ok((")", "")),
        Ok(Node) => Ok((";", "")),
        Ok(Property(name, value)) => Ok((name, value)),
        Err(error) => Err(MainLineError::Syntax(error).into()),
    };
    properties::Tokens::new(text, dialect(is_sgf))
        .map(pair)
        .collect()
}

/// Return the index of the move that a value in SGF or GGF names, if it names one.
#[pyfunction]
pub fn move_index(text: &str) -> Option<u8> {
    main_line::sgf_move(text).map(Move::index)
}

/// Cuts a text before the first tag of each game.
#[pyclass(module = "roundel._native")]
pub struct PgnGames {
    text: PyBackedStr,
    at: usize,
}

#[pymethods]
impl PgnGames {
    #[new]
    fn new(text: PyBackedStr) -> Self {
        Self { text, at: 0 }
    }

    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self) -> Option<&str> {
        let rest = &self.text[self.at..];
        let game = &rest[..pgn::first_length(rest)];
        self.at += game.len();
        (!game.is_empty()).then_some(game)
    }
}

/// Return the tags of one game, the text of its main line, and what else it has.
#[pyfunction]
pub fn read_pgn(text: &str) -> PyResult<(Tags<'_>, String, Flags)> {
    let line = pgn::MainLine::read(text)?;
    Ok((line.tags, line.moves, flags(line.omitted)))
}

/// Return the kind and the text of each part of one game, but for its tags.
#[pyfunction]
pub fn pgn_tokens(text: &str) -> PyResult<Tags<'_>> {
    use pgn::Token::{Close, Comment, Glyph, Moves, Open, Tag};
    let mut pairs = Vec::new();
    for token in pgn::Tokens::new(text) {
        pairs.push(match token? {
            Tag(..) => continue,
            Moves(text) => ("moves", text),
            Comment(text) => ("comment", text),
            Glyph(text) => ("glyph", text),
            Open => ("(", ""),
            Close => (")", ""),
        });
    }
    Ok(pairs)
}

/// Return the moves in a part of a game in PGN, and whether it has words of a sentence too.
#[pyfunction]
pub fn written_moves(text: &str) -> (Vec<String>, bool) {
    pgn::written_moves(text)
}
