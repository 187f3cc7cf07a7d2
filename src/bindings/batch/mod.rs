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

use super::arguments::extract_size;
use super::errors::{IllegalMoveError, InvalidMoveError};
use crate::batch::{ActionError, Area, TooLarge};

impl From<ActionError> for PyErr {
    fn from(error: ActionError) -> Self {
        let message = error.to_string();
        match error {
            ActionError::Invalid(..) => InvalidMoveError::new_err(message),
            ActionError::Illegal(..) | ActionError::NotAmong { .. } => {
                IllegalMoveError::new_err(message)
            }
            ActionError::Count { .. } | ActionError::Length(_) | ActionError::Start(_) => {
                PyValueError::new_err(message)
            }
        }
    }
}

impl From<TooLarge> for PyErr {
    fn from(error: TooLarge) -> Self {
        PyValueError::new_err(error.to_string())
    }
}

impl FromPyObject<'_, '_> for Area {
    type Error = PyErr;

    fn extract(size: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self::new(extract_size(&size)?)?)
    }
}

/// Return a size as its rows and columns, if batches take it.
#[pyfunction]
pub fn check_batch_size(size: &Bound<PyAny>) -> PyResult<(u8, u8)> {
    let size = size.extract::<Area>()?.size();
    Ok((size.rows(), size.cols()))
}

/// Have rust-numpy look up NumPy's functions now. NumPy must be installed, or this panics.
///
/// It would otherwise do so on first use, under locks that a fork in another thread could inherit.
#[pyfunction]
pub fn load_numpy(py: Python) -> PyResult<()> {
    PyArray1::from_vec(py, vec![0_i64]).try_readonly()?;
    Ok(())
}
