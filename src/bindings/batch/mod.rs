//! The native half of `roundel.batch`, which checks arguments before they come here.

pub mod actions;
pub mod buffers;
pub mod games;
pub mod positions;
pub mod samples;
pub mod search;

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
            ActionError::Illegal(..) | ActionError::NotAmong { .. } => {
                IllegalMoveError::new_err(message)
            }
            ActionError::Count { .. } | ActionError::Length(_) => PyValueError::new_err(message),
        }
    }
}

/// Have rust-numpy look up NumPy's functions now. NumPy must be installed, or this panics.
///
/// It would otherwise do so on first use, under locks that a fork in another thread could inherit.
#[pyfunction]
pub fn load_numpy(py: Python) -> PyResult<()> {
    PyArray1::from_vec(py, vec![0_i64]).try_readonly()?;
    Ok(())
}
