//! The parts of `roundel.records` that have to be fast.

mod record;
mod text;

use std::hash::{DefaultHasher, Hash, Hasher};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

pub use self::record::{GameRecord, Place};
pub use self::text::{Entries, Text};
use super::board::OthelloBoard;
use super::errors::{IllegalMoveError, InvalidMoveError};
use crate::formats::wthor::{self, WthorError};
use crate::formats::{ReadError, transcript, writing};

impl From<ReadError> for PyErr {
    fn from(error: ReadError) -> Self {
        use ReadError::{Illegal, Interrupted, Invalid, NoMoves, OutOfTurn};
        match error {
            NoMoves(_) | Invalid(..) | Interrupted(..) => {
                InvalidMoveError::new_err(error.to_string())
            }
            Illegal(..) | OutOfTurn(..) => IllegalMoveError::new_err(error.to_string()),
            _ => PyValueError::new_err(error.to_string()),
        }
    }
}

impl From<WthorError> for PyErr {
    fn from(error: WthorError) -> Self {
        match error {
            WthorError::Score(_) => PyValueError::new_err(error.to_string()),
            WthorError::Invalid(..) => InvalidMoveError::new_err(error.to_string()),
            WthorError::Illegal(..) => IllegalMoveError::new_err(error.to_string()),
        }
    }
}

/// Return whether the text has a set-up position or moves, right or wrong.
#[pyfunction]
pub fn holds_game(text: &Bound<PyString>) -> bool {
    transcript::holds_game(&text.to_string_lossy())
}

/// Return 64 bits that stand for a game on any board, however turned, and these details.
#[pyfunction]
pub fn game_hash(record: &GameRecord, black: &str, white: &str, year: Option<u32>) -> u64 {
    let mut hasher = DefaultHasher::new();
    record.board.hash_game(&mut hasher);
    (black, white, year).hash(&mut hasher);
    hasher.finish()
}

/// Return the moves of a board as "pgn", "ggf", "sgf" or "sgf-quarry" has them.
#[pyfunction]
pub fn written_moves(board: PyRef<OthelloBoard>, format: &str) -> String {
    match format {
        "pgn" => writing::pgn(&board.0),
        "ggf" => writing::ggf(&board.0),
        _ => writing::sgf(&board.0, format == "sgf-quarry"),
    }
}

/// Return whether this is a name of the rule that the fewest discs win.
#[pyfunction]
pub fn is_fewest_wins(name: &Bound<PyString>) -> bool {
    crate::formats::is_fewest_wins(&name.to_string_lossy())
}

/// Return whether a finished game has a result that its discs do not give, or in place of a result
/// has headers, which may name a winner. This spares nearly every game a closer look.
#[pyfunction]
pub fn may_have_other_result(py: Python, record: &GameRecord) -> bool {
    let Some(result) = record.result else {
        return !record.headers.bind(py).is_empty();
    };
    let Some(outcome) = record.board.outcome() else {
        return false;
    };
    // Some programs give the winner the empty squares, and some do not.
    ![
        outcome.margin,
        record.board.rules().sign() * record.board.value(),
    ]
    .map(f64::from)
    .contains(&result)
}

/// Return a `GameRecord` or an exception for each of some whole WTHOR games, the highest numbers
/// of a player and of an event that they use, and whether any is bad or `may_have_other_result`.
///
/// `players`, `events` and `headers` are indexed by the numbers in a game.
#[pyfunction]
pub fn wthor_games<'py>(
    data: &[u8],
    players: &Bound<'py, PyTuple>,
    events: &Bound<'py, PyTuple>,
    date: Option<&Bound<'py, PyString>>,
    headers: &Bound<'py, PyList>,
) -> PyResult<(Vec<Py<PyAny>>, u16, u16, bool)> {
    let py = players.py();
    let (mut highest_player, mut highest_event) = (0, 0);
    let mut any_doubtful = false;
    let entry = |bytes| match wthor::parse(bytes) {
        Ok(game) => {
            highest_player = highest_player.max(game.black).max(game.white);
            highest_event = highest_event.max(game.event);
            let headers = headers.get_item(game.theoretical_score.into())?;
            let record = GameRecord {
                board: game.board.into(),
                black: name(players, game.black)?,
                white: name(players, game.white)?,
                event: name(events, game.event)?,
                date: date.map(|date| date.clone().unbind()),
                result: Some(game.margin.into()),
                headers: headers.cast_into::<PyTuple>()?.unbind(),
                place: Place::new(),
            };
            any_doubtful |= may_have_other_result(py, &record);
            record.into_py_any(py)
        }
        Err(error) => {
            any_doubtful = true;
            PyErr::from(error).into_py_any(py)
        }
    };
    let entries = data.as_chunks().0.iter().map(entry);
    Ok((
        entries.collect::<PyResult<_>>()?,
        highest_player,
        highest_event,
        any_doubtful,
    ))
}

/// A name from a table, or `None` if the table is too short.
fn name(table: &Bound<PyTuple>, number: u16) -> PyResult<Option<Py<PyString>>> {
    if usize::from(number) >= table.len() {
        return Ok(None);
    }
    Ok(table.get_item(number.into())?.extract()?)
}
