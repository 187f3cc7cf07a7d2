//! Transcripts, and the parts of `roundel.records` that have to be fast.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyString};

use super::board::OthelloBoard;
use super::errors::{IllegalMoveError, InvalidMoveError};
use crate::formats::obf;
use crate::formats::transcript::{self, TranscriptError};
use crate::formats::wthor::{self, WthorError};
use crate::othello::kernel::with_kernel;
use crate::othello::{Board, InvalidMove, Move};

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
        let encodings = text.py().import("roundel.records._encodings")?;
        return board_from_transcript(&encodings.call_method1("decode", (text,))?);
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

/// Return a game's set-up position, if it has one, and the indices of its moves.
#[pyfunction]
fn pack_game(board: &OthelloBoard) -> (Option<String>, Vec<u8>) {
    let root = board.0.root();
    let moves = board.0.history().iter().map(|ply| ply.mv.index());
    let start = (root != Board::new()).then(|| obf::write(&root));
    (start, moves.collect())
}

/// Replay what `pack_game` returned.
#[pyfunction]
fn unpack_game(start: Option<&str>, moves: &[u8]) -> PyResult<OthelloBoard> {
    let board = start.map_or(Ok(Board::new()), obf::parse);
    let mut board = board.map_err(|error| PyValueError::new_err(error.to_string()))?;
    with_kernel!(|kernel| {
        for &index in moves {
            let Some(mv) = Move::from_index(index) else {
                return Err(InvalidMove::Index(index.to_string()).into());
            };
            board.apply_with(kernel, mv)?;
        }
        Ok(OthelloBoard(board))
    })
}

/// Check the 60 move bytes of a WTHOR game, and return its moves as `pack_game` would.
#[pyfunction]
fn wthor_moves<'py>(py: Python<'py>, codes: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    Ok(PyBytes::new(py, &wthor::parse(codes.try_into()?)?))
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(holds_game, module)?)?;
    module.add_function(wrap_pyfunction!(pack_game, module)?)?;
    module.add_function(wrap_pyfunction!(unpack_game, module)?)?;
    module.add_function(wrap_pyfunction!(wthor_moves, module)?)
}
