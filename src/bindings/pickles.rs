//! Games as pickles hold them: the start as text, and the index of each move.
//!
//! The standard game has a byte for each move, and any other has two, the low one first. Version 1
//! knew only the standard game, and lacks the size and the rule.

use std::error::Error;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::call::call;
use crate::formats::obf;
use crate::othello::{AnyBoard, InvalidMove, Rules};

/// The version in which boards, moves, sets of squares and records are written.
pub const PICKLE_VERSION: u32 = 2;

fn bytes_per_move(rules: Rules) -> usize {
    if rules == Rules::STANDARD { 1 } else { 2 }
}

/// The moves of a game, as a pickle holds them.
pub fn pickle_moves(board: &AnyBoard) -> Vec<u8> {
    let (size, width) = (board.size(), bytes_per_move(board.rules()));
    let mut bytes = Vec::with_capacity(width * board.history().len());
    for index in board.history().filter_map(|ply| size.index_of(ply.mv)) {
        bytes.extend(index.to_le_bytes().into_iter().take(width));
    }
    bytes
}

/// The game in a pickle of this kind: its start, unless that is the usual one, and its moves.
pub fn unpickle_game(
    kind: &str,
    rules: Rules,
    start: Option<&str>,
    moves: &[u8],
) -> PyResult<AnyBoard> {
    let replay = || -> Result<AnyBoard, Box<dyn Error>> {
        let mut board = match start {
            Some(text) => obf::parse(text, rules)?,
            None => AnyBoard::new(rules),
        };
        // A record's start names its own rules.
        let rules = board.rules();
        for bytes in moves.chunks(bytes_per_move(rules)) {
            let index = bytes
                .iter()
                .rfold(0, |high, &low| high << 8 | usize::from(low));
            if index > rules.size.squares() {
                return Err(InvalidMove::Index(index.to_string(), rules.size).into());
            }
            board.apply(rules.size.move_at(index))?;
        }
        Ok(board)
    };
    let damaged = |cause| PyValueError::new_err(format!("this {kind} pickle is damaged: {cause}"));
    replay().map_err(damaged)
}

/// Gives an object the state that `__reduce_ex__` took from another, as unpickling would.
pub fn set_attributes(object: &Bound<PyAny>, state: Bound<PyAny>) -> PyResult<()> {
    if state.is_none() {
        return Ok(());
    }
    if let Some(set_state) = object.getattr_opt("__setstate__")? {
        return call(&set_state, (state,)).map(drop);
    }
    let (dict, slots): (_, Option<Bound<PyDict>>) = match state.cast::<PyDict>() {
        Ok(dict) => (Some(dict.clone()), None),
        Err(_) => state.extract()?,
    };
    if let Some(dict) = dict {
        object
            .getattr("__dict__")?
            .call_method1("update", (dict,))?;
    }
    for (name, value) in slots.into_iter().flatten() {
        object.setattr(name.str()?, value)?;
    }
    Ok(())
}
