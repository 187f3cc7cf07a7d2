//! Transcripts, and the parts of `roundel.records` that have to be fast.

mod record;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyString, PyTuple};

pub use self::record::GameRecord;
use super::errors::{IllegalMoveError, InvalidMoveError};
use super::imports;
use crate::formats::transcript::{self, TranscriptError};
use crate::formats::wthor::{self, WthorError};
use crate::othello::Board;

impl From<TranscriptError> for PyErr {
    fn from(error: TranscriptError) -> Self {
        use TranscriptError::{Illegal, Interrupted, Invalid, NoMoves, Start, TooLong};
        match error {
            TooLong | Start(_) => PyValueError::new_err(error.to_string()),
            NoMoves(_) | Invalid(..) | Interrupted(..) => {
                InvalidMoveError::new_err(error.to_string())
            }
            Illegal(..) => IllegalMoveError::new_err(error.to_string()),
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

/// The work of `OthelloBoard.from_transcript`.
pub fn board_from_transcript(text: &Bound<PyAny>) -> PyResult<Board> {
    if let Ok(text) = text.cast::<PyString>() {
        return Ok(transcript::parse(&text.to_string_lossy())?);
    }
    if text.is_instance_of::<PyBytes>() || text.is_instance_of::<PyByteArray>() {
        return board_from_transcript(&imports::decode(text)?);
    }
    let kind = text.get_type().name()?;
    Err(PyTypeError::new_err(format!(
        "a transcript must be str or bytes, not {kind}"
    )))
}

/// Return whether the text has a set-up position or moves, right or wrong.
#[pyfunction]
pub fn holds_game(text: &Bound<PyString>) -> bool {
    transcript::holds_game(&text.to_string_lossy())
}

/// Return a `GameRecord` or an exception for each of some whole WTHOR games, and then the highest
/// numbers of a player and of an event that they use.
///
/// `players`, `events` and `headers` are indexed by the numbers in a game.
#[pyfunction]
pub fn wthor_games<'py>(
    data: &[u8],
    players: &Bound<'py, PyTuple>,
    events: &Bound<'py, PyTuple>,
    date: Option<&Bound<'py, PyString>>,
    headers: &Bound<'py, PyList>,
) -> PyResult<(Vec<Py<PyAny>>, u16, u16)> {
    let py = players.py();
    let (mut highest_player, mut highest_event) = (0, 0);
    let entry = |bytes| match wthor::parse(bytes) {
        Ok(game) => {
            highest_player = highest_player.max(game.black).max(game.white);
            highest_event = highest_event.max(game.event);
            let headers = headers.get_item(game.theoretical_score.into())?;
            let record = GameRecord {
                board: game.board,
                black: name(players, game.black)?,
                white: name(players, game.white)?,
                event: name(events, game.event)?,
                date: date.map(|date| date.clone().unbind()),
                result: Some(game.margin.into()),
                headers: headers.cast_into::<PyTuple>()?.unbind(),
            };
            record.into_py_any(py)
        }
        Err(error) => PyErr::from(error).into_py_any(py),
    };
    let entries = data.as_chunks().0.iter().map(entry);
    Ok((
        entries.collect::<PyResult<_>>()?,
        highest_player,
        highest_event,
    ))
}

/// A name from a table, or `None` if the table is too short.
fn name(table: &Bound<PyTuple>, number: u16) -> PyResult<Option<Py<PyString>>> {
    if usize::from(number) >= table.len() {
        return Ok(None);
    }
    Ok(table.get_item(number.into())?.extract()?)
}
