//! The exceptions for moves and sizes.

use pyo3::create_exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::othello::{IllegalMove, InvalidMove, InvalidSize};

create_exception!(
    roundel,
    InvalidMoveError,
    PyValueError,
    "A `ValueError` for something that is not a move at all."
);
create_exception!(
    roundel,
    IllegalMoveError,
    PyValueError,
    "A `ValueError` for a move that is not possible now."
);

impl From<InvalidMove> for PyErr {
    fn from(error: InvalidMove) -> Self {
        InvalidMoveError::new_err(error.to_string())
    }
}

impl From<InvalidSize> for PyErr {
    fn from(error: InvalidSize) -> Self {
        PyValueError::new_err(error.to_string())
    }
}

impl From<Box<IllegalMove>> for PyErr {
    fn from(error: Box<IllegalMove>) -> Self {
        IllegalMoveError::new_err(error.to_string())
    }
}
