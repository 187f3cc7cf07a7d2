//! The native half of `roundel.batch`, which checks arguments before they come here.

mod actions;
mod buffers;
mod games;
mod self_play;

use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::errors::{IllegalMoveError, InvalidMoveError};
use crate::batch::ActionError;

impl From<ActionError> for PyErr {
    fn from(error: ActionError) -> Self {
        let message = error.to_string();
        match error {
            ActionError::Invalid(..) => InvalidMoveError::new_err(message),
            ActionError::Illegal(..) => IllegalMoveError::new_err(message),
            ActionError::Count { .. } | ActionError::Length(_) => PyValueError::new_err(message),
        }
    }
}

/// Have rust-numpy look up NumPy's functions now. NumPy must be installed, or this panics.
///
/// It would otherwise do so on first use, under locks that a fork in another thread could inherit.
#[pyfunction]
fn load_numpy(py: Python) -> PyResult<()> {
    PyArray1::from_vec(py, vec![0_i64]).try_readonly()?;
    Ok(())
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<buffers::PooledBuffer>()?;
    module.add_class::<games::BatchCore>()?;
    module.add_function(wrap_pyfunction!(load_numpy, module)?)?;
    module.add_function(wrap_pyfunction!(actions::narrow_actions, module)?)?;
    module.add_function(wrap_pyfunction!(actions::action_indices, module)?)?;
    module.add_function(wrap_pyfunction!(self_play::random_games, module)?)?;
    module.add_function(wrap_pyfunction!(self_play::engine_games, module)?)?;
    module.add_function(wrap_pyfunction!(self_play::replay_games, module)?)
}
