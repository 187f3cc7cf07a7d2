//! `OthelloMove`, and everything else that can stand for a move.

use pyo3::basic::CompareOp;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple, PyType};

use super::arguments::{
    bits_to_python, check_pickle_version, clamped_integer, describe, extract_bits, extract_size,
    extract_symmetry, given, integer_pair,
};
use super::errors::InvalidMoveError;
use super::imports;
use super::pickles::PICKLE_VERSION;
use crate::othello::{AnyMove, Bitboard, Bits, InvalidMove, Ply, Size};

/// A disc placed on a square, or a pass.
///
/// Make one from a row and a column, as in `OthelloMove(2, 3)`, or from any `MoveLike`, as in
/// `OthelloMove("d3")`. The pass is `PASS`.
///
/// Moves are immutable, can be sorted and hashed, and do not know who played them. A move equals
/// only an `OthelloMove` of the same square, so ask `board.is_legal("d3")`, and not
/// `"d3" in board.get_possible_moves()`.
///
/// A move that a board gave you remembers that board's size. Any other counts its index on 8x8.
#[pyclass(frozen, module = "roundel")]
pub struct OthelloMove {
    ply: Ply,
    /// The size that its index counts on. With 8x8 it is a plain move, which any board takes.
    size: Size,
    /// The same, unless the move is beyond that size.
    fits: Option<Size>,
}

/// A board's moves without flips, by index. Being immutable, they are made once and shared.
#[inline]
pub fn shared_moves(py: Python<'_>, size: Size) -> PyResult<&[Py<OthelloMove>]> {
    static MOVES: [PyOnceLock<Vec<Py<OthelloMove>>>; Size::COUNT] =
        [const { PyOnceLock::new() }; _];
    let make = || {
        let all = (0..=size.squares()).map(|index| size.move_at(index));
        all.map(|mv| Py::new(py, OthelloMove::unplayed(mv, size)))
            .collect()
    };
    Ok(MOVES[size.ordinal()].get_or_try_init(py, make)?)
}

/// The Python object for a move on a board of this size.
pub fn to_python(py: Python<'_>, mv: AnyMove, size: Size) -> PyResult<Py<OthelloMove>> {
    match size.index_of(mv) {
        Some(index) => Ok(shared_moves(py, size)?[index].clone_ref(py)),
        None => Py::new(py, OthelloMove::unplayed(mv, size)),
    }
}

/// The size that a move or a `BoardPosition` remembers. A plain one has none.
#[inline]
pub fn remembered_size(value: &Bound<PyAny>) -> Option<Size> {
    if let Ok(mv) = value.cast_exact::<OthelloMove>() {
        return other_than_8x8(mv.get().size);
    }
    if value.is_exact_instance_of::<PyTuple>()
        || !value.is_instance_of::<PyTuple>()
        || imports::is_plain_position(value)
    {
        return None;
    }
    let size = value.getattr(intern!(value.py(), "_size")).ok()?;
    if size.is_none() {
        None
    } else {
        extract_size(&size).ok()
    }
}

/// What the squares of a board of this size remember.
#[inline]
pub fn other_than_8x8(size: Size) -> Option<Size> {
    (!size.is_standard()).then_some(size)
}

/// The common case, which runs no Python code: an `OthelloMove` of a board of this size.
#[inline(always)]
pub fn own_move(value: &Bound<PyAny>, size: Size) -> Option<AnyMove> {
    let own = value.cast_exact::<OthelloMove>().ok()?.get();
    (own.fits == Some(size)).then_some(own.ply.mv)
}

/// The move on a board of this size that any of the accepted forms stands for.
#[inline(always)]
pub fn extract_move(value: &Bound<PyAny>, size: Size) -> Result<AnyMove, InvalidMove> {
    own_move(value, size).map_or_else(|| convert_move(value, size), Ok)
}

#[inline(never)]
fn convert_move(value: &Bound<PyAny>, size: Size) -> Result<AnyMove, InvalidMove> {
    if let Ok(text) = value.cast::<PyString>() {
        return AnyMove::parse(&text.to_string_lossy(), size);
    }
    if let Some(own) = remembered_size(value).filter(|&own| own != size) {
        return Err(InvalidMove::OtherSize(describe(value), own, size));
    }
    let off_board = || InvalidMove::OffBoard(describe(value), size);
    if let Ok(mv) = value.cast_exact::<OthelloMove>() {
        let mv = mv.get().ply.mv;
        return size.index_of(mv).map(|_| mv).ok_or_else(off_board);
    }
    if let Some((row, col)) = integer_pair(value) {
        let small = i64::try_from(row).ok().zip(i64::try_from(col).ok());
        let (row, col) = small.ok_or_else(off_board)?;
        let off_board = || InvalidMove::OffBoard(format!("({row}, {col})"), size);
        return AnyMove::at(row, col, size).ok_or_else(off_board);
    }
    match clamped_integer(value).map(usize::try_from) {
        Some(Ok(index)) if index <= size.squares() => Ok(size.move_at(index)),
        Some(_) => Err(InvalidMove::Index(describe(value), size)),
        None => Err(InvalidMove::Unknown(describe(value), size)),
    }
}

/// A move with no board to read it on. An index counts on 8x8, and a square may go up to p16.
fn without_board(value: &Bound<PyAny>) -> PyResult<Py<OthelloMove>> {
    let own = remembered_size(value);
    let mv = match extract_move(value, own.unwrap_or(Size::STANDARD)) {
        Err(InvalidMove::OffBoard(..) | InvalidMove::Unknown(..)) if own.is_none() => {
            extract_move(value, Size::LARGEST)
        }
        other => other,
    };
    to_python(value.py(), mv?, own.unwrap_or(Size::STANDARD))
}

impl OthelloMove {
    /// A move as it was played on a board of this size.
    #[inline]
    pub fn played(ply: Ply, size: Size) -> Self {
        let fits = size.index_of(ply.mv).map(|_| size);
        Self { ply, size, fits }
    }

    fn unplayed(mv: AnyMove, size: Size) -> Self {
        let flips = Bitboard::EMPTY;
        Self::played(Ply { mv, flips }, size)
    }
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
        without_board(&value)
    }

    #[classattr]
    #[pyo3(name = "PASS")]
    fn pass(py: Python<'_>) -> PyResult<Py<Self>> {
        to_python(py, AnyMove::PASS, Size::STANDARD)
    }

    /// The square as a `BoardPosition`, or None for a pass.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let position = match (self.ply.mv.square(), self.size.index_of(self.ply.mv)) {
            (None, _) => return Ok(None),
            (_, Some(index)) => imports::position(py, index, other_than_8x8(self.size)),
            (Some(square), None) => imports::plain_position(py, square),
        };
        position.map(Some)
    }

    /// The row, from 0 at the top, or None for a pass.
    #[getter]
    fn row(&self) -> Option<u8> {
        self.ply.mv.square().map(|(row, _)| row)
    }

    /// The column, from 0 at the left, or None for a pass.
    #[getter]
    fn col(&self) -> Option<u8> {
        self.ply.mv.square().map(|(_, col)| col)
    }

    /// Whether this is the pass.
    #[getter]
    fn is_pass(&self) -> bool {
        self.ply.mv == AnyMove::PASS
    }

    /// The move as one number: `cols * row + col`, or `rows * cols` for a pass.
    #[getter]
    fn index(&self) -> PyResult<usize> {
        self.size.index_of(self.ply.mv).ok_or_else(|| {
            InvalidMoveError::new_err(format!(
                "{} is beyond 8x8, and this move does not know its board: take it from \
                 board.get_possible_moves()",
                self.ply.mv
            ))
        })
    }

    /// The name that players use, such as "d3" or "pass".
    #[getter]
    fn notation(&self) -> String {
        self.ply.mv.to_string()
    }

    /// What the move flipped, if it comes from a board's history; otherwise empty.
    #[getter]
    fn flip_sets<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let sets = self
            .ply
            .flip_sets(self.size)
            .map(|set| imports::flip_set(py, set));
        PyTuple::new(py, sets.collect::<PyResult<Vec<_>>>()?)
    }

    /// Return the same move on a turned or mirrored board.
    fn transformed(&self, symmetry: &Bound<PyAny>) -> PyResult<Py<Self>> {
        let mv = self.size.move_at(self.index()?);
        let image = self.size.image(extract_symmetry(symmetry, self.size)?, mv);
        to_python(symmetry.py(), image, self.size)
    }

    fn __str__(&self) -> String {
        let coordinates = |(row, col)| format!("({row}, {col})");
        self.ply.mv.square().map_or("pass".into(), coordinates)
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
        operator.matches(self.ply.mv.cmp(&other.ply.mv))
    }

    fn __hash__(&self) -> usize {
        let beyond_8x8 = || Some(65 + Size::LARGEST.index_of(self.ply.mv)?);
        Size::STANDARD
            .index_of(self.ply.mv)
            .or_else(beyond_8x8)
            .unwrap_or(0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let restore = py.get_type::<Self>().getattr("_restore")?;
        let flips = bits_to_python(py, self.ply.flips)?;
        let size = (self.size.rows(), self.size.cols());
        (restore, (PICKLE_VERSION, self.notation(), flips, size)).into_pyobject(py)
    }

    /// Pickles call this by name, so it must stay.
    #[classmethod]
    #[pyo3(signature = (version, r#move, flips, size = Size::STANDARD))]
    fn _restore(
        class: &Bound<PyType>,
        version: &Bound<PyAny>,
        r#move: &Bound<PyAny>,
        flips: &Bound<PyAny>,
        #[pyo3(from_py_with = extract_size)] size: Size,
    ) -> PyResult<Py<Self>> {
        check_pickle_version("OthelloMove", version, PICKLE_VERSION)?;
        let mv = without_board(r#move)?.get().ply.mv;
        let flips = extract_bits("flips", flips, size)?;
        if flips.is_empty() {
            to_python(class.py(), mv, size)
        } else {
            Py::new(class.py(), Self::played(Ply { mv, flips }, size))
        }
    }
}
