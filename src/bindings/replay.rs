//! A game from a transcript, or from a list of its moves.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyString};

use super::arguments::{clamped_integer, describe, wrong_type};
use super::errors::{IllegalMoveError, InvalidMoveError};
use super::moves::extract_move;
use crate::formats::{encoding, transcript};
use crate::othello::{AnyBoard, AnyMove, Rules};

/// What fills a list after the end of its game, so that all the rows of an array have one length.
const PADDING: i128 = -1;

/// Plays a transcript, which is text or the bytes of a file.
pub fn from_transcript(text: &Bound<PyAny>, rules: Rules) -> PyResult<AnyBoard> {
    let board = if let Ok(text) = text.cast::<PyString>() {
        transcript::parse(&text.to_string_lossy(), rules)?
    } else if let Ok(data) = text.extract::<PyBackedBytes>() {
        let decoded = text.py().detach(|| encoding::decode(&data));
        let decoded = decoded.map_err(|_| PyMemoryError::new_err(()))?;
        if decoded.is_binary {
            let cause = "the bytes are no text, or are UTF-16 without its mark or UTF-32";
            return Err(PyValueError::new_err(format!("{cause}: decode them first")));
        }
        transcript::parse(&decoded.text, rules)?
    } else {
        return Err(wrong_type("a transcript", "str or bytes", text));
    };
    if ![Rules::STANDARD, board.rules()].contains(&rules) {
        let message = format!("the game is on {}, not on {rules}", board.rules());
        return Err(PyValueError::new_err(message));
    }
    Ok(board)
}

/// Plays moves in any form, with the passes that they leave out. Errors count the moves from 1.
pub fn from_moves(moves: &Bound<PyAny>, rules: Rules) -> PyResult<AnyBoard> {
    let is_text = moves.is_instance_of::<PyString>() || moves.is_instance_of::<PyBytes>();
    if is_text {
        let wanted = "a list of moves (from_transcript reads text)";
        return Err(wrong_type("moves", wanted, moves));
    }
    let Ok(items) = moves.try_iter() else {
        return Err(wrong_type("moves", "a list of moves", moves));
    };
    let (mut board, mut is_padded) = (AnyBoard::new(rules), false);
    for (item, number) in items.zip(1_u64..) {
        let item = item?;
        let invalid = |cause| InvalidMoveError::new_err(format!("move {number}: {cause}"));
        let mv = match extract_move(&item, rules.size) {
            Err(_) if clamped_integer(&item) == Some(PADDING) => {
                moves.py().check_signals()?;
                is_padded = true;
                continue;
            }
            _ if is_padded => Err(format!(
                "{} follows a -1, which ends the game",
                describe(&item)
            )),
            read => read.map_err(|error| error.to_string()),
        };
        let mv = mv.map_err(invalid)?;
        if mv != AnyMove::PASS {
            board.pass_while_forced();
        }
        let illegal = |cause| IllegalMoveError::new_err(format!("move {number}: {cause}"));
        board.apply(mv).map_err(illegal)?;
    }
    if board.outcome().is_some() {
        board.pass_while_forced();
    }
    Ok(board)
}
