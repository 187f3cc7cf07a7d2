//! Checks on arguments, with errors that name them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyInt, PyTuple};

use crate::othello::{Bitboard, Bits, InvalidSize, Player, Size, Symmetry};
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

/// A `Symmetry` that a board of this size has, or its number.
pub fn extract_symmetry(value: &Bound<PyAny>, size: Size) -> PyResult<Symmetry> {
    let symmetry = Symmetry::ALL[integer("symmetry", value, 0..=7)?];
    if size.symmetries().contains(&symmetry) {
        return Ok(symmetry);
    }
    Err(PyValueError::new_err(format!(
        "{} would swap the rows and columns of a {size} board, which has only IDENTITY, \
         ROTATE_180, FLIP_LEFT_RIGHT and FLIP_TOP_BOTTOM",
        describe(value)
    )))
}

/// The two integers of a tuple, a list or an array.
#[inline]
pub fn integer_pair(value: &Bound<PyAny>) -> Option<(i128, i128)> {
    if value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
    {
        return None;
    }
    if let Ok(pair) = value.cast::<PyTuple>() {
        let item = |index| clamped_integer(&*pair.get_borrowed_item(index).ok()?);
        return if pair.len() == 2 {
            item(0).zip(item(1))
        } else {
            None
        };
    }
    let [first, second]: [Bound<PyAny>; 2] = value.extract().ok()?;
    clamped_integer(&first).zip(clamped_integer(&second))
}

/// A size: one number, or the rows and the columns.
pub fn extract_size(value: &Bound<PyAny>) -> PyResult<Size> {
    let (rows, cols) = integer_pair(value)
        .or_else(|| clamped_integer(value).map(|side| (side, side)))
        .ok_or_else(|| {
            let given = describe(value);
            PyTypeError::new_err(format!(
                "size must be an integer or (rows, cols), not {given}"
            ))
        })?;
    let small = i64::try_from(rows).ok().zip(i64::try_from(cols).ok());
    let (rows, cols) = small.ok_or_else(|| InvalidSize(describe(value)))?;
    Ok(Size::new(rows, cols)?)
}

/// The squares whose bits an int has set. It is not negative, and has no bit beyond the board.
pub fn extract_bits(name: &str, value: &Bound<PyAny>, size: Size) -> PyResult<Bitboard> {
    if size.squares() <= 64 {
        return Ok(integer(name, value, 0..=size.all().0[0])?.into());
    }
    let bits = || {
        let int = value.call_method0("__index__").ok()?;
        let bytes: [u8; 32] = int
            .call_method1("to_bytes", (32, "little"))
            .ok()?
            .extract()
            .ok()?;
        let bits = Bitboard(bytemuck::cast::<_, [[u8; 8]; 4]>(bytes).map(u64::from_le_bytes));
        (bits - size.all()).is_empty().then_some(bits)
    };
    bits().ok_or_else(|| {
        let (squares, got) = (size.squares(), describe(value));
        PyValueError::new_err(format!(
            "{name} must be from 0 to 2**{squares} - 1, not {got}"
        ))
    })
}

/// The int that [`extract_bits`] reads.
pub fn bits_to_python(py: Python<'_>, bits: Bitboard) -> PyResult<Bound<'_, PyAny>> {
    if let [word, 0, 0, 0] = bits.0 {
        return Ok(PyInt::new(py, word).into_any());
    }
    let bytes = PyBytes::new(py, bits.0.map(u64::to_le_bytes).as_flattened());
    py.get_type::<PyInt>()
        .call_method1("from_bytes", (bytes, "little"))
}

/// A size as a program would give it.
pub fn size_repr(size: Size) -> String {
    match (size.rows(), size.cols()) {
        (rows, cols) if rows == cols => rows.to_string(),
        (rows, cols) => format!("({rows}, {cols})"),
    }
}

/// Tells an argument of None from one that was left out.
pub fn given<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    Ok(Some(value.clone()))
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

/// Refuse a pickle whose version is not from 1 to the newest that is `known`.
#[pyfunction]
pub fn check_pickle_version(kind: &str, found: &Bound<PyAny>, known: u32) -> PyResult<()> {
    if clamped_integer(found).is_some_and(|version| (1..=known.into()).contains(&version)) {
        return Ok(());
    }
    Err(PyValueError::new_err(format!(
        "this {kind} pickle has version {}: it is damaged, or needs a newer roundel",
        describe(found)
    )))
}
