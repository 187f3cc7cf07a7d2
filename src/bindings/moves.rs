//! `OthelloMove`, and everything else that can stand for a move.

use pyo3::basic::CompareOp;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyBytes, PyInt, PyString, PyTuple, PyType};

use super::arguments::{check_pickle_version, clamped_integer, describe, extract_symmetry};
use super::imports;
use crate::othello::{AnyPly, InvalidMove, Move, Ply, Size, Square};

const PICKLE_VERSION: u32 = 1;

/// A disc placed on a square, or a pass.
///
/// Make one from a row and a column, as in `OthelloMove(2, 3)`, or from a `BoardPosition`, `"d3"`,
/// `"(2, 3)"`, `"pass"` or an index. Moves are immutable, and equal when their positions are.
#[pyclass(frozen, module = "roundel")]
pub struct OthelloMove(pub Ply);

/// The 65 moves without flips, by index. Being immutable, they are made once and shared.
#[inline]
pub fn shared_moves(py: Python<'_>) -> PyResult<&[Py<OthelloMove>]> {
    static MOVES: PyOnceLock<Vec<Py<OthelloMove>>> = PyOnceLock::new();
    let all = (0..=64).filter_map(Move::from_index);
    let make = || {
        all.map(|mv| Py::new(py, OthelloMove(Ply { mv, flips: 0 })))
            .collect()
    };
    Ok(MOVES.get_or_try_init(py, make)?)
}

/// The Python object for a move.
pub fn to_python(py: Python<'_>, mv: Move) -> PyResult<Py<OthelloMove>> {
    Ok(shared_moves(py)?[usize::from(mv.index())].clone_ref(py))
}

/// The move that any of the accepted forms stands for.
#[inline(always)]
pub fn extract_move(value: &Bound<PyAny>) -> Result<Move, InvalidMove> {
    match value.cast_exact::<OthelloMove>() {
        Ok(mv) => Ok(mv.get().0.mv),
        Err(_) => convert_move(value),
    }
}

#[inline(never)]
fn convert_move(value: &Bound<PyAny>) -> Result<Move, InvalidMove> {
    if let Ok(text) = value.cast::<PyString>() {
        return text.to_string_lossy().parse();
    }
    if let Some((row, col)) = integer_pair(value) {
        let small = i64::try_from(row).ok().zip(i64::try_from(col).ok());
        let (row, col) =
            small.ok_or_else(|| InvalidMove::OffBoard(describe(value), Size::STANDARD))?;
        return Move::at(row, col);
    }
    let index = clamped_integer(value)
        .ok_or_else(|| InvalidMove::Unknown(describe(value), Size::STANDARD))?;
    let mv = u8::try_from(index).ok().and_then(Move::from_index);
    mv.ok_or_else(|| InvalidMove::Index(describe(value), Size::STANDARD))
}

/// The two integers of a tuple, a list or an array.
fn integer_pair(value: &Bound<PyAny>) -> Option<(i128, i128)> {
    if value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
    {
        return None;
    }
    let [row, col]: [Bound<PyAny>; 2] = value.extract().ok()?;
    clamped_integer(&row).zip(clamped_integer(&col))
}

/// Tells an argument of None from one that was left out.
fn given<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    Ok(Some(value.clone()))
}

#[pymethods]
impl OthelloMove {
    #[new]
    #[pyo3(signature = (row = None, col = None, *, position = None), text_signature = "(row=..., col=..., *, position=...)")]
    fn new<'py>(
        py: Python<'py>,
        #[pyo3(from_py_with = given)] row: Option<Bound<'py, PyAny>>,
        #[pyo3(from_py_with = given)] col: Option<Bound<'py, PyAny>>,
        #[pyo3(from_py_with = given)] position: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Py<Self>> {
        let value = match (row, col, position) {
            (Some(row), Some(col), None) => PyTuple::new(py, [row, col])?.into_any(),
            (Some(position), None, None) | (None, None, Some(position)) => position,
            _ => {
                return Err(PyTypeError::new_err(
                    "OthelloMove takes a row and a column, or a position",
                ));
            }
        };
        to_python(py, extract_move(&value)?)
    }

    #[classattr]
    #[pyo3(name = "PASS")]
    fn pass(py: Python<'_>) -> PyResult<Py<Self>> {
        to_python(py, Move::PASS)
    }

    /// The square as a `BoardPosition`, or None for a pass.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let to_python = |square| imports::position(py, square);
        self.0.mv.square().map(to_python).transpose()
    }

    /// The row, from 0 at the top, or None for a pass.
    #[getter]
    fn row(&self) -> Option<u8> {
        self.0.mv.square().map(Square::row)
    }

    /// The column, from 0 at the left, or None for a pass.
    #[getter]
    fn col(&self) -> Option<u8> {
        self.0.mv.square().map(Square::col)
    }

    /// Whether this is the pass.
    #[getter]
    fn is_pass(&self) -> bool {
        self.0.mv == Move::PASS
    }

    /// `8 * row + col`, or 64 for a pass.
    #[getter]
    fn index(&self) -> u8 {
        self.0.mv.index()
    }

    /// The name that players use, such as "d3" or "pass".
    #[getter]
    fn notation(&self) -> String {
        self.0.mv.to_string()
    }

    /// What the move flipped, if it comes from a board's history; otherwise empty.
    #[getter]
    fn flip_sets<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let sets = AnyPly::from(self.0)
            .flip_sets(Size::STANDARD)
            .map(|set| imports::flip_set(py, set));
        PyTuple::new(py, sets.collect::<PyResult<Vec<_>>>()?)
    }

    /// Return the same move on a turned or mirrored board.
    fn transformed(&self, symmetry: &Bound<PyAny>) -> PyResult<Py<Self>> {
        let image = extract_symmetry(symmetry)?.of_move(self.0.mv);
        to_python(symmetry.py(), image)
    }

    fn __str__(&self) -> String {
        let coordinates = |square: Square| format!("({}, {})", square.row(), square.col());
        self.0.mv.square().map_or("pass".into(), coordinates)
    }

    fn __format__<'py>(&self, format_spec: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        PyString::new(format_spec.py(), &self.__str__()).call_method1("__format__", (format_spec,))
    }

    fn __repr__(&self) -> String {
        if self.is_pass() {
            "OthelloMove.PASS".into()
        } else {
            format!("OthelloMove{}", self.__str__())
        }
    }

    fn __richcmp__(&self, other: &Self, operator: CompareOp) -> bool {
        operator.matches(self.0.mv.cmp(&other.0.mv))
    }

    fn __hash__(&self) -> u64 {
        self.index().into()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (u32, u8, u64))> {
        let restore = py.get_type::<Self>().getattr("_restore")?;
        Ok((restore, (PICKLE_VERSION, self.index(), self.0.flips)))
    }

    /// Pickles call this by name, so it must stay.
    #[classmethod]
    fn _restore(
        class: &Bound<PyType>,
        version: &Bound<PyAny>,
        index: &Bound<PyAny>,
        flips: u64,
    ) -> PyResult<Py<Self>> {
        check_pickle_version("OthelloMove", version, PICKLE_VERSION)?;
        let mv = extract_move(index)?;
        if flips == 0 {
            to_python(class.py(), mv)
        } else {
            Py::new(class.py(), Self(Ply { mv, flips }))
        }
    }
}
