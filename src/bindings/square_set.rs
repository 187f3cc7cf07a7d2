//! `SquareSet`.

use pyo3::IntoPyObjectExt;
use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyIterator, PyList, PyString, PyTuple, PyType};

use super::arguments::{check_pickle_version, clamped_integer, describe, integer, wrong_type};
use super::grid::visit_cells;
use super::imports;
use super::moves::{OthelloMove, extract_move};
use crate::othello::{InvalidMove, Square, Squares, regions};

const PICKLE_VERSION: u32 = 1;

/// An immutable set of squares.
///
/// Make one from a collection of squares, as in `SquareSet(["a1", (2, 3)])`, or from an int whose
/// bit `i` stands for the square with index `i`. It yields `BoardPosition`s by row and then column.
#[pyclass(frozen, module = "roundel")]
pub struct SquareSet(pub u64);

#[pymethods]
impl SquareSet {
    #[new]
    #[pyo3(signature = (squares = 0), text_signature = "(squares=())")]
    fn new(#[pyo3(from_py_with = extract_bits)] squares: u64) -> Self {
        Self(squares)
    }

    #[classattr]
    const CORNERS: Self = Self(regions::CORNERS);

    #[classattr]
    const EDGES: Self = Self(regions::EDGES);

    #[classattr]
    const X_SQUARES: Self = Self(regions::X_SQUARES);

    #[classattr]
    const C_SQUARES: Self = Self(regions::C_SQUARES);

    /// Return the squares that touch one of this set's, and are not in it.
    fn neighbours(&self) -> Self {
        Self(regions::spread(self.0) & !self.0)
    }

    /// Return the sum of a table's numbers over these squares. It has 64 numbers, or 8 rows of 8.
    fn weigh<'py>(&self, table: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        // Whole numbers are added apart, so that their sum is an exact int.
        let (mut whole, mut fractional) = (0_i128, None);
        visit_cells("table", table, self.0, |square, weight| {
            if !weight.is_exact_instance_of::<PyFloat>()
                && let Ok(number) = weight.extract::<i64>()
            {
                whole += i128::from(number);
            } else {
                let name = || format!("the table's value for {square}");
                let number = weight.extract::<f64>();
                *fractional.get_or_insert(0.0) +=
                    number.map_err(|_| wrong_type(&name(), "a number", &weight))?;
            }
            Ok(())
        })?;
        match (fractional, i64::try_from(whole)) {
            (Some(sum), _) => (sum + whole as f64).into_bound_py_any(table.py()),
            // The stable ABI is slow to build an int from 128 bits.
            (None, Ok(small)) => small.into_bound_py_any(table.py()),
            (None, Err(_)) => whole.into_bound_py_any(table.py()),
        }
    }

    fn __len__(&self) -> usize {
        Squares(self.0).len()
    }

    fn __contains__(&self, square: &Bound<PyAny>) -> PyResult<bool> {
        match extract_move(square) {
            Ok(mv) => Ok(mv.square().is_some_and(|square| self.0 & square.bit() != 0)),
            Err(InvalidMove::Unknown(..)) if square.is_none() => Ok(false),
            Err(InvalidMove::OffBoard(..) | InvalidMove::Index(..)) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let positions = Squares(self.0).map(|square| imports::position(py, square));
        PyList::new(py, positions.collect::<PyResult<Vec<_>>>()?)?.try_iter()
    }

    /// There is no `__index__`, with which a set would pass for the index of a move.
    fn __int__(&self) -> u64 {
        self.0
    }

    fn __and__(&self, other: &Self) -> Self {
        Self(self.0 & other.0)
    }

    fn __or__(&self, other: &Self) -> Self {
        Self(self.0 | other.0)
    }

    fn __xor__(&self, other: &Self) -> Self {
        Self(self.0 ^ other.0)
    }

    fn __sub__(&self, other: &Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn __invert__(&self) -> Self {
        Self(!self.0)
    }

    fn __richcmp__(&self, other: &Self, operator: CompareOp) -> bool {
        let (within, covers) = (self.0 & !other.0 == 0, other.0 & !self.0 == 0);
        // Sets that each have a square of their own are unequal, and in no order.
        if within || covers {
            operator.matches(self.0.cmp(&other.0))
        } else {
            matches!(operator, CompareOp::Ne)
        }
    }

    fn __hash__(&self) -> u64 {
        self.0
    }

    fn __repr__(&self) -> String {
        let names: Vec<_> = Squares(self.0).map(|each| format!("'{each}'")).collect();
        format!("SquareSet([{}])", names.join(", "))
    }

    /// Draw the set in a notebook.
    fn _repr_svg_(this: &Bound<Self>) -> PyResult<String> {
        imports::square_set_svg(this)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (u32, u64))> {
        let restore = py.get_type::<Self>().getattr("_restore")?;
        Ok((restore, (PICKLE_VERSION, self.0)))
    }

    /// Pickles call this by name, so it must stay.
    #[classmethod]
    fn _restore(_class: &Bound<PyType>, version: &Bound<PyAny>, bits: u64) -> PyResult<Self> {
        check_pickle_version("SquareSet", version, PICKLE_VERSION)?;
        Ok(Self(bits))
    }
}

fn extract_bits(squares: &Bound<PyAny>) -> PyResult<u64> {
    if clamped_integer(squares).is_some() {
        return integer("squares", squares, 0..=u64::MAX);
    }
    // Looping over "d3" or (2, 3) would give other squares than the one that was meant.
    if squares.is_instance_of::<PyString>()
        || squares.is_instance_of::<PyBytes>()
        || squares.is_instance_of::<PyTuple>() && extract_move(squares).is_ok()
    {
        let given = describe(squares);
        return Err(PyTypeError::new_err(format!(
            "squares must be a list such as ['d3', (2, 4)], not {given} alone"
        )));
    }
    let wrong_type = |_| wrong_type("squares", "a collection of squares or an int", squares);
    let mut items = squares.try_iter().map_err(wrong_type)?;
    items.try_fold(0, |bits, item| {
        squares.py().check_signals()?;
        Ok(bits | bit_of(&item?)?)
    })
}

/// A list of possible moves may hold the pass, which has no square. A 64 is more likely a slip.
fn bit_of(item: &Bound<PyAny>) -> PyResult<u64> {
    match extract_move(item)?.square() {
        None if !item.is_instance_of::<OthelloMove>() => {
            let message = format!("{} is a pass, not a square", describe(item));
            Err(PyValueError::new_err(message))
        }
        square => Ok(square.map_or(0, Square::bit)),
    }
}
