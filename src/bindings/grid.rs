//! A value for each square, as Python programs keep them.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PySequence};

use super::arguments::wrong_type;
use crate::othello::{Bitboard, Size};

/// Calls `visit` with the index and the value of each of `squares`, in order. The `grid` holds a
/// value for each square, flat or in rows, in lists, tuples or arrays.
#[inline]
pub fn visit_cells<'py>(
    name: &str,
    grid: &Bound<'py, PyAny>,
    size: Size,
    squares: Bitboard,
    mut visit: impl FnMut(usize, Bound<'py, PyAny>) -> PyResult<()>,
) -> PyResult<()> {
    let (rows, cols) = (usize::from(size.rows()), usize::from(size.cols()));
    let shapes = || format!("{rows} rows of {cols} numbers, or {} numbers", rows * cols);
    let wrong_shape =
        |found| PyValueError::new_err(format!("{name} must be {}, {found}", shapes()));
    let values =
        |of: &Bound<'py, PyAny>| sequence(of).ok_or_else(|| wrong_type(name, &shapes(), of));
    let grid = values(grid)?;
    match grid.len()? {
        len if len == rows * cols => squares
            .indices()
            .try_for_each(|index| visit(index, item(&grid, index)?)),
        len if len == rows => {
            let mut squares = squares.indices();
            let mut next = squares.next();
            (0..rows).try_for_each(|number| {
                let (row, first) = (values(&item(&grid, number)?)?, number * cols);
                let len = row.len()?;
                if len != cols {
                    return Err(wrong_shape(format!("but row {number} has {len}")));
                }
                while let Some(index) = next.filter(|&index| index < first + cols) {
                    visit(index, item(&row, index - first)?)?;
                    next = squares.next();
                }
                Ok(())
            })
        }
        len => Err(wrong_shape(format!("but its length is {len}"))),
    }
}

/// The size of a grid that is in rows. Any other can only be 8x8.
pub fn size_of(grid: &Bound<PyAny>) -> PyResult<Size> {
    let shape = || {
        let rows = sequence(grid)?;
        let first = rows.get_item(0).ok()?;
        Some((rows.len().ok()?, sequence(&first)?.len().ok()?))
    };
    let size = shape().map(|(rows, cols)| Size::new(rows as i64, cols as i64));
    Ok(size.unwrap_or(Ok(Size::STANDARD))?)
}

/// A list has a quicker way to its items than other sequences.
#[inline(always)]
fn item<'py>(values: &Bound<'py, PySequence>, index: usize) -> PyResult<Bound<'py, PyAny>> {
    match values.cast_exact::<PyList>() {
        Ok(list) => list.get_item(index),
        Err(_) => values.get_item(index),
    }
}

#[inline]
fn sequence<'py>(value: &Bound<'py, PyAny>) -> Option<Bound<'py, PySequence>> {
    if let Ok(sequence) = value.cast::<PySequence>() {
        return Some(sequence.clone());
    }
    value.call_method0("tolist").ok()?.cast_into().ok()
}
