//! A game from a list of its moves.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use super::arguments::{clamped_integer, describe, wrong_type};
use super::errors::{IllegalMoveError, InvalidMoveError};
use super::moves::extract_move;
use crate::othello::{AnyBoard, AnyMove, Rules};

/// What fills a list after the end of its game, so that all the rows of an array have one length.
const PADDING: i128 = -1;

/// Plays moves in any form, with the passes that they leave out. Errors count the moves from 1.
pub fn replay(moves: &Bound<PyAny>, rules: Rules) -> PyResult<AnyBoard> {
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
