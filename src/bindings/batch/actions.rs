//! A batch's actions, from an array or a list.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyList, PySequence};

use crate::batch::{ActionError, Area};
use crate::bindings::arguments::wrong_type;
use crate::bindings::moves::extract_move;
use crate::othello::InvalidMove;

/// Return an int64 array as bytes, or None if it is not contiguous or a number does not fit.
#[pyfunction]
pub fn narrow_actions(actions: &Bound<PyArray1<i64>>) -> Option<Vec<u8>> {
    let actions = actions.try_readonly().ok()?;
    let actions = actions.as_slice().ok()?;
    let all_bits = actions.iter().fold(0, |bits, action| bits | action);
    u8::try_from(all_bits).ok()?;
    Some(actions.iter().map(|&action| action as u8).collect())
}

/// Return the index of each move in a list.
#[pyfunction]
pub fn action_indices(actions: &Bound<PyList>, area: Area) -> PyResult<Vec<u8>> {
    let index = |(game, action): (usize, Bound<PyAny>)| match extract_move(&action, area.size()) {
        Ok(mv) => Ok(area.action(mv)),
        Err(InvalidMove::Unknown(..)) if !action.is_instance_of::<PySequence>() => {
            let name = format!("game {game}: an action");
            Err(wrong_type(&name, "an integer", &action))
        }
        Err(error) => Err(ActionError::Invalid(game, error).into()),
    };
    actions.iter().enumerate().map(index).collect()
}
