//! Checks on arguments, with errors that name them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt};

use crate::othello::{Player, Symmetry};
use crate::text::shorten;

/// An int or NumPy integer within `range`.
pub fn integer<T>(name: &str, value: &Bound<PyAny>, range: RangeInclusive<T>) -> PyResult<T>
where
    T: TryFrom<i128> + PartialOrd + Display,
{
    let number = clamped_integer(value).ok_or_else(|| wrong_type(name, "an integer", value))?;
    T::try_from(number)
        .ok()
        .filter(|number| range.contains(number))
        .ok_or_else(|| {
            let (low, high, got) = (range.start(), range.end(), describe(value));
            PyValueError::new_err(format!("{name} must be from {low} to {high}, not {got}"))
        })
}

/// The value of an int or NumPy integer, or `i128::MAX` if it is enormous. A bool is no number.
pub fn clamped_integer(value: &Bound<PyAny>) -> Option<i128> {
    if is_bool(value) {
        return None;
    }
    match value.extract::<i64>() {
        Ok(number) => Some(number.into()),
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => {
            Some(value.extract::<u64>().map_or(i128::MAX, i128::from))
        }
        Err(_) => None,
    }
}

fn is_bool(value: &Bound<PyAny>) -> bool {
    if value.is_instance_of::<PyInt>() {
        return value.is_instance_of::<PyBool>();
    }
    // Older versions of NumPy let their own bool stand for an index.
    let name = value.get_type().name();
    name.is_ok_and(|name| name == "bool" || name == "bool_")
}

/// A `Player`, or its number.
pub fn extract_player(value: &Bound<PyAny>) -> PyResult<Player> {
    let wanted = "player must be Player.BLACK or Player.WHITE";
    let complaint = || format!("{wanted}, not {}", describe(value));
    match clamped_integer(value) {
        Some(1) => Ok(Player::Black),
        Some(-1) => Ok(Player::White),
        Some(_) => Err(PyValueError::new_err(complaint())),
        None => Err(PyTypeError::new_err(complaint())),
    }
}

/// A `Symmetry`, or its number.
pub fn extract_symmetry(value: &Bound<PyAny>) -> PyResult<Symmetry> {
    Ok(Symmetry::ALL[integer("symmetry", value, 0..=7)?])
}

/// The error for an argument of the wrong type.
pub fn wrong_type(name: &str, wanted: &str, value: &Bound<PyAny>) -> PyErr {
    match value.get_type().name() {
        Ok(kind) => PyTypeError::new_err(format!("{name} must be {wanted}, not {kind}")),
        Err(error) => error,
    }
}

/// A short repr for an error message.
pub fn describe(value: &Bound<PyAny>) -> String {
    // Python refuses to print an int of thousands of digits.
    value.repr().map_or("an unprintable value".into(), |repr| {
        shorten(&repr.to_string_lossy())
    })
}

/// Return `value` as an int from `low` to `high`, or raise an error that names it.
#[pyfunction]
pub fn check_integer(name: &str, value: &Bound<PyAny>, low: i128, high: i128) -> PyResult<i128> {
    integer(name, value, low..=high)
}

/// Refuse a pickle that this release cannot read.
#[pyfunction]
pub fn check_pickle_version(kind: &str, found: &Bound<PyAny>, known: u32) -> PyResult<()> {
    if clamped_integer(found) == Some(known.into()) {
        return Ok(());
    }
    Err(PyValueError::new_err(format!(
        "this {kind} pickle has version {}: it is damaged, or needs a newer roundel",
        describe(found)
    )))
}
