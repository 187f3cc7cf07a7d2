//! Transcripts and game files.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::errors::{IllegalMoveError, InvalidMoveError};
use crate::formats::transcript::{self, TranscriptError};
use crate::othello::Board;

/// The work of `OthelloBoard.from_transcript`.
pub fn board_from_transcript(text: &Bound<PyAny>) -> PyResult<Board> {
    transcript::parse(text.extract()?).map_err(|error| match error {
        TranscriptError::Start(_) => PyValueError::new_err(error.to_string()),
        TranscriptError::Invalid(..) => InvalidMoveError::new_err(error.to_string()),
        TranscriptError::Illegal(..) => IllegalMoveError::new_err(error.to_string()),
    })
}

pub fn register(_module: &Bound<PyModule>) -> PyResult<()> {
    Ok(())
}
