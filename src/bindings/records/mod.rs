//! Transcripts, and the parts of `roundel.records` that have to be fast.

mod record;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyString, PyTuple};

use self::record::GameRecord;
use super::errors::{IllegalMoveError, InvalidMoveError};
use super::interrupt::{call, call_in};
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
        let decoded = call_in(text.py(), "roundel._support.encodings", "decode", (text,))?;
        return board_from_transcript(&decoded);
    }
    let kind = text.get_type().name()?;
    Err(PyTypeError::new_err(format!(
        "a transcript must be str or bytes, not {kind}"
    )))
}

/// Return whether the text has a set-up position or moves, right or wrong.
#[pyfunction]
fn holds_game(text: &Bound<PyString>) -> bool {
    transcript::holds_game(&text.to_string_lossy())
}

/// Return a `GameRecord`, or the `Failure` to read it, for each of some whole WTHOR games.
///
/// `players`, `events` and `headers` are indexed by the numbers in a game.
#[pyfunction]
fn wthor_games<'py>(
    data: &[u8],
    players: &Bound<'py, PyList>,
    events: &Bound<'py, PyList>,
    date: Option<&Bound<'py, PyString>>,
    headers: &Bound<'py, PyList>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let py = players.py();
    let entry = |bytes| match wthor::parse(bytes) {
        Ok(game) => {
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
            Ok(Bound::new(py, record)?.into_any())
        }
        Err(error) => {
            let failure = (py.None(), PyErr::from(error).into_value(py));
            call_in(py, "roundel.records._entries", "Failure", failure)
        }
    };
    data.as_chunks().0.iter().map(entry).collect()
}

/// A name from a table. One that is too short hears of it, so that it can warn.
fn name(table: &Bound<PyList>, number: u16) -> PyResult<Option<Py<PyString>>> {
    if usize::from(number) >= table.len() {
        call(&table.getattr("report_missing")?, (number,))?;
        return Ok(None);
    }
    Ok(table.get_item(number.into())?.extract()?)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<GameRecord>()?;
    module.add_function(wrap_pyfunction!(holds_game, module)?)?;
    module.add_function(wrap_pyfunction!(wthor_games, module)?)
}
