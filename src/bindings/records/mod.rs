//! Transcripts, and the parts of `roundel.records` that have to be fast.

mod record;
mod text_formats;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyString, PyTuple};

pub use self::record::GameRecord;
pub use self::text_formats::{
    PgnGames, WrittenMoves, move_index, pgn_tokens, property_tokens, read_pgn, read_properties,
    written_moves,
};
use super::errors::{IllegalMoveError, InvalidMoveError};
use super::imports;
use crate::formats::layouts;
use crate::formats::transcript::{self, TranscriptError};
use crate::formats::wthor::{self, WthorError};
use crate::othello::Board;
use crate::text::plain;

impl From<TranscriptError> for PyErr {
    fn from(error: TranscriptError) -> Self {
        use TranscriptError::{
            Illegal, Interrupted, Invalid, Layout, NoMoves, OutOfTurn, Start, TooLong,
        };
        match error {
            TooLong | Start(_) | Layout(_) => PyValueError::new_err(error.to_string()),
            NoMoves(_) | Invalid(..) | Interrupted(..) => {
                InvalidMoveError::new_err(error.to_string())
            }
            Illegal(..) | OutOfTurn(..) => IllegalMoveError::new_err(error.to_string()),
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
        let pasted = text.to_string_lossy();
        if begins_as_record(&pasted)
            && let Ok(record) = imports::only_game(text)?.cast::<GameRecord>()
        {
            return Ok(record.get().board.clone());
        }
        return Ok(transcript::parse(&pasted)?);
    }
    if text.is_instance_of::<PyBytes>() || text.is_instance_of::<PyByteArray>() {
        return board_from_transcript(&imports::decode(text)?);
    }
    let kind = text.get_type().name()?;
    Err(PyTypeError::new_err(format!(
        "a transcript must be str or bytes, not {kind}"
    )))
}

/// Whether the text begins as SGF, GGF or JSON does.
fn begins_as_record(text: &str) -> bool {
    let mut signs = text
        .chars()
        .filter(|c| !c.is_whitespace() && *c != '\u{feff}');
    matches!(
        (signs.next(), signs.next()),
        (Some('('), Some(';')) | (Some('{'), Some('"'))
    )
}

/// Return whether the text has a set-up position or moves, right or wrong.
#[pyfunction]
pub fn holds_game(text: &Bound<PyString>) -> bool {
    transcript::holds_game(&text.to_string_lossy())
}

/// Return whether the text has a position, right or wrong.
#[pyfunction]
pub fn holds_position(text: &Bound<PyString>) -> bool {
    transcript::holds_position(&text.to_string_lossy())
}

/// Return each FEN, diagram and score sheet of a text: the index of its first line, that of the
/// line after it, and its line of OBF or moves, unless it is damaged.
#[pyfunction]
pub fn find_layouts(py: Python, text: &str) -> Vec<(usize, usize, Option<String>)> {
    let found = py.detach(|| layouts::find(&plain(text).split('\n').collect::<Vec<_>>()));
    let parts = |layout: layouts::Layout| (layout.lines.start, layout.lines.end, layout.line.ok());
    found.into_iter().map(parts).collect()
}

/// Return whether a finished game has a result that its discs do not give.
#[pyfunction]
pub fn has_other_result(record: &GameRecord) -> bool {
    let (Some(result), Some(outcome)) = (record.result, record.board.outcome()) else {
        return false;
    };
    // Some programs give the winner the empty squares, and some do not.
    ![outcome.margin, record.board.value()]
        .map(f64::from)
        .contains(&result)
}

/// Return a `GameRecord` or an exception for each of some whole WTHOR games, the highest numbers
/// of a player and of an event that they use, and whether `has_other_result` holds for any.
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
    let mut any_other_result = false;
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
            any_other_result |= has_other_result(&record);
            record.into_py_any(py)
        }
        Err(error) => PyErr::from(error).into_py_any(py),
    };
    let entries = data.as_chunks().0.iter().map(entry);
    Ok((
        entries.collect::<PyResult<_>>()?,
        highest_player,
        highest_event,
        any_other_result,
    ))
}

/// A name from a table, or `None` if the table is too short.
fn name(table: &Bound<PyTuple>, number: u16) -> PyResult<Option<Py<PyString>>> {
    if usize::from(number) >= table.len() {
        return Ok(None);
    }
    Ok(table.get_item(number.into())?.extract()?)
}
