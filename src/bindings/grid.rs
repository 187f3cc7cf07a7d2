//! A value for each square, as Python programs keep them.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PySequence;

use super::arguments::wrong_type;
use crate::othello::{Square, Squares};

/// Calls `visit` with the value on each of `squares`, in order. The `grid` holds 64 values or
/// 8 rows of 8, in lists, tuples or arrays.
#[inline]
pub fn visit_cells<'py>(
    name: &str,
    grid: &Bound<'py, PyAny>,
    squares: u64,
    mut visit: impl FnMut(Square, Bound<'py, PyAny>) -> PyResult<()>,
) -> PyResult<()> {
    let wrong_shape = |found| PyValueError::new_err(format!("{name} must be {SHAPES}, {found}"));
    let grid = sequence(name, grid)?;
    match grid.len()? {
        64 => Squares(squares).try_for_each(|square| visit(square, grid.get_item(square.index())?)),
        8 => (0..8).try_for_each(|number| {
            let row = sequence(name, &grid.get_item(number)?)?;
            match row.len()? {
                8 => Squares(squares & 0xff << (8 * number))
                    .try_for_each(|square| visit(square, row.get_item(square.col().into())?)),
                len => Err(wrong_shape(format!("but row {number} has {len}"))),
            }
        }),
        len => Err(wrong_shape(format!("but its length is {len}"))),
    }
}

const SHAPES: &str = "8 rows of 8 numbers, or 64 numbers";

#[inline]
fn sequence<'py>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PySequence>> {
    if let Ok(sequence) = value.cast::<PySequence>() {
        return Ok(sequence.clone());
    }
    let list = value.call_method0("tolist").ok();
    list.and_then(|list| list.cast_into().ok())
        .ok_or_else(|| wrong_type(name, SHAPES, value))
}
