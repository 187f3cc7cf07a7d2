//! `SquareSet`.

use pyo3::IntoPyObjectExt;
use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyIterator, PyList, PyString, PyTuple, PyType};

use super::arguments::{
    bits_to_python, check_pickle_version, clamped_integer, describe, extract_bits, extract_size,
    given, integer_pair, size_repr, wrong_type,
};
use super::grid::visit_cells;
use super::imports;
use super::moves::{OthelloMove, extract_move, other_than_8x8, own_move, remembered_size};
use super::pickles::PICKLE_VERSION;
use crate::othello::{AnyMove, Bitboard, Bits, InvalidMove, Size, regions};

/// An immutable set of squares.
///
/// Make one from a collection of squares, as in `SquareSet(["a1", (2, 3)])`, or from an int whose
/// bit `i` stands for the square with index `i`. It yields `BoardPosition`s by row and then column.
///
/// It has the operators of a `frozenset`. `~squares` is the rest of the board, and `int(squares)`
/// gives the bits.
///
/// - `CORNERS`: the four corners.
/// - `EDGES`: the whole rim, corners included.
/// - `X_SQUARES`: the squares diagonally beside a corner.
/// - `C_SQUARES`: the squares beside a corner along an edge.
///
/// A set belongs to one size of board: `size`, or else that of the board which its first square
/// came from, or else 8x8. The constants, and sets made of them alone, take the size of the set or
/// move that they meet. A loop over one assumes 8x8, so for another board give it a size, as in
/// `SquareSet(SquareSet.CORNERS, size=6)`.
#[pyclass(frozen, module = "roundel")]
#[derive(Clone, Copy)]
pub struct SquareSet {
    bits: Bitboard,
    size: Size,
    /// Whether it is an 8x8 pattern that fits any size.
    is_pattern: bool,
}

impl SquareSet {
    /// These squares of a board of this size.
    #[inline]
    pub fn on(size: Size, bits: Bitboard) -> Self {
        Self {
            bits,
            size,
            is_pattern: false,
        }
    }

    const fn pattern(bits: u64) -> Self {
        let (bits, size) = (Bitboard([bits, 0, 0, 0]), Size::STANDARD);
        Self {
            bits,
            size,
            is_pattern: true,
        }
    }

    /// The squares on a board of this size, unless the set belongs to another.
    #[inline]
    fn bits_on(&self, size: Size) -> PyResult<Bitboard> {
        if self.size == size {
            Ok(self.bits)
        } else {
            self.fit(size)
        }
    }

    #[cold]
    fn fit(&self, size: Size) -> PyResult<Bitboard> {
        if self.is_pattern {
            return Ok(size.fit(self.bits.0[0]));
        }
        Err(PyValueError::new_err(format!(
            "a set of {} squares cannot be mixed with squares of {size}: \
             SquareSet(squares, size=...) makes a set for any board",
            self.size
        )))
    }

    /// The size that two sets have together, and the squares of each on it.
    #[inline(always)]
    fn meet(&self, other: &Self) -> PyResult<(Size, Bitboard, Bitboard)> {
        let size = if self.is_pattern {
            other.size
        } else {
            self.size
        };
        Ok((size, self.bits_on(size)?, other.bits_on(size)?))
    }

    #[inline(always)]
    fn combine(
        &self,
        other: &Self,
        operation: fn(Bitboard, Bitboard) -> Bitboard,
    ) -> PyResult<Self> {
        let (size, own, others) = self.meet(other)?;
        let is_pattern = self.is_pattern && other.is_pattern;
        Ok(Self {
            bits: operation(own, others),
            size,
            is_pattern,
        })
    }
}

#[pymethods]
impl SquareSet {
    #[new]
    #[pyo3(signature = (squares = None, *, size = None), text_signature = "(squares=(), *, size=None)")]
    fn new(
        #[pyo3(from_py_with = given)] squares: Option<Bound<PyAny>>,
        size: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let size = size.map(extract_size).transpose()?;
        let set = squares.map_or(Ok(Self::pattern(0)), |squares| extract_set(&squares, size))?;
        size.map_or(Ok(set), |size| Ok(Self::on(size, set.bits_on(size)?)))
    }

    #[classattr]
    const CORNERS: Self = Self::pattern(regions::CORNERS);

    #[classattr]
    const EDGES: Self = Self::pattern(regions::EDGES);

    #[classattr]
    const X_SQUARES: Self = Self::pattern(regions::X_SQUARES);

    #[classattr]
    const C_SQUARES: Self = Self::pattern(regions::C_SQUARES);

    /// Return the squares that touch one of this set's, and are not in it.
    fn neighbours(&self) -> Self {
        let around = if self.size.is_standard() {
            regions::spread(self.bits.0[0]).into()
        } else {
            self.bits.spread(self.size)
        };
        let bits = around - self.bits;
        Self { bits, ..*self }
    }

    /// Return the sum of a table's numbers for these squares. A flat table is the quickest.
    fn weigh<'py>(&self, table: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        // Whole numbers are added apart, so that their sum is an exact int.
        let (mut whole, mut fractional) = (0_i128, None);
        visit_cells(
            "table",
            table,
            self.size,
            self.bits,
            #[inline(always)]
            |index, weight| {
                if !weight.is_exact_instance_of::<PyFloat>()
                    && let Ok(number) = weight.extract::<i64>()
                {
                    whole += i128::from(number);
                } else {
                    let name = || format!("the table's value for {}", self.size.move_at(index));
                    let number = weight.extract::<f64>();
                    *fractional.get_or_insert(0.0) +=
                        number.map_err(|_| wrong_type(&name(), "a number", &weight))?;
                }
                Ok(())
            },
        )?;
        match (fractional, i64::try_from(whole)) {
            (Some(sum), _) => (sum + whole as f64).into_bound_py_any(table.py()),
            // The stable ABI is slow to build an int from 128 bits.
            (None, Ok(small)) => small.into_bound_py_any(table.py()),
            (None, Err(_)) => whole.into_bound_py_any(table.py()),
        }
    }

    fn __len__(&self) -> usize {
        self.bits.count() as usize
    }

    fn __contains__(&self, square: &Bound<PyAny>) -> PyResult<bool> {
        if let Some(mv) = own_move(square, self.size) {
            return Ok(self
                .size
                .index_of(mv)
                .is_some_and(|index| self.bits.contains(index)));
        }
        let own = self.is_pattern.then(|| remembered_size(square)).flatten();
        let size = own.unwrap_or(self.size);
        match extract_move(square, size) {
            Ok(mv) => {
                let bits = self.bits_on(size)?;
                Ok(size.index_of(mv).is_some_and(|index| bits.contains(index)))
            }
            Err(InvalidMove::Unknown(..)) if square.is_none() => Ok(false),
            Err(InvalidMove::OffBoard(..) | InvalidMove::Index(..)) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        // The squares of a pattern are those of 8x8, and another board must not take them for its own.
        let size = if self.is_pattern {
            Some(self.size)
        } else {
            other_than_8x8(self.size)
        };
        let positions = self
            .bits
            .indices()
            .map(|index| imports::position(py, index, size));
        PyList::new(py, positions.collect::<PyResult<Vec<_>>>()?)?.try_iter()
    }

    /// There is no `__index__`, with which a set would pass for the index of a move.
    fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        bits_to_python(py, self.bits)
    }

    fn __and__(&self, other: &Self) -> PyResult<Self> {
        self.combine(other, |own, others| own & others)
    }

    fn __or__(&self, other: &Self) -> PyResult<Self> {
        self.combine(other, |own, others| own | others)
    }

    fn __xor__(&self, other: &Self) -> PyResult<Self> {
        self.combine(other, |own, others| own ^ others)
    }

    fn __sub__(&self, other: &Self) -> PyResult<Self> {
        self.combine(other, |own, others| own - others)
    }

    fn __invert__(&self) -> Self {
        let bits = self.size.all() - self.bits;
        Self { bits, ..*self }
    }

    fn __richcmp__(&self, other: &Self, operator: CompareOp) -> PyResult<bool> {
        let (_, own, others) = match (self.meet(other), operator) {
            (Err(_), CompareOp::Eq | CompareOp::Ne) => {
                return Ok(matches!(operator, CompareOp::Ne));
            }
            (met, _) => met?,
        };
        // Sets that each have a square of their own are unequal, and in no order.
        Ok(if (own - others).is_empty() || (others - own).is_empty() {
            operator.matches(own.cmp(&others))
        } else {
            matches!(operator, CompareOp::Ne)
        })
    }

    /// A pattern hashes as the 8x8 set does.
    fn __hash__(&self) -> u64 {
        self.bits
            .0
            .iter()
            .rfold(0, |hash: u64, word| hash.wrapping_mul(31) ^ word)
    }

    fn __repr__(&self) -> String {
        let name = |index| format!("'{}'", self.size.move_at(index));
        let names: Vec<_> = self.bits.indices().map(name).collect();
        let size = other_than_8x8(self.size).map(|size| format!(", size={}", size_repr(size)));
        format!(
            "SquareSet([{}]{})",
            names.join(", "),
            size.unwrap_or_default()
        )
    }

    /// The rows and columns of its board.
    #[getter]
    fn _size(&self) -> (u8, u8) {
        (self.size.rows(), self.size.cols())
    }

    /// Draw the set in a notebook.
    fn _repr_svg_(this: &Bound<Self>) -> PyResult<String> {
        imports::square_set_svg(this)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let restore = py.get_type::<Self>().getattr("_restore")?;
        let bits = bits_to_python(py, self.bits)?;
        (
            restore,
            (PICKLE_VERSION, bits, self._size(), self.is_pattern),
        )
            .into_pyobject(py)
    }

    /// Pickles call this by name, so it must stay.
    #[classmethod]
    #[pyo3(signature = (version, bits, size = Size::STANDARD, is_pattern = false))]
    fn _restore(
        _class: &Bound<PyType>,
        version: &Bound<PyAny>,
        bits: &Bound<PyAny>,
        #[pyo3(from_py_with = extract_size)] size: Size,
        is_pattern: bool,
    ) -> PyResult<Self> {
        check_pickle_version("SquareSet", version, PICKLE_VERSION)?;
        let bits = extract_bits("bits", bits, size)?;
        Ok(if is_pattern {
            Self::pattern(bits.0[0])
        } else {
            Self::on(size, bits)
        })
    }
}

/// Without a `size`, a set is for the board that its first square came from, or else for 8x8.
/// With no squares at all, it fits any board.
fn extract_set(squares: &Bound<PyAny>, mut size: Option<Size>) -> PyResult<SquareSet> {
    if let Ok(set) = squares.cast::<SquareSet>() {
        return Ok(*set.get());
    }
    if clamped_integer(squares).is_some() {
        let size = size.unwrap_or(Size::STANDARD);
        return Ok(SquareSet::on(size, extract_bits("squares", squares, size)?));
    }
    // Looping over "d3" or (2, 3) would give other squares than the one that was meant.
    if squares.is_instance_of::<PyString>()
        || squares.is_instance_of::<PyBytes>()
        || squares.is_instance_of::<PyTuple>() && integer_pair(squares).is_some()
    {
        let given = describe(squares);
        return Err(PyTypeError::new_err(format!(
            "squares must be a list such as ['d3', (2, 4)], not {given} alone"
        )));
    }
    let wrong_type = |_| wrong_type("squares", "a collection of squares or an int", squares);
    let mut bits = Bitboard::EMPTY;
    for item in squares.try_iter().map_err(wrong_type)? {
        squares.py().check_signals()?;
        let item = item?;
        let size = *size.get_or_insert_with(|| remembered_size(&item).unwrap_or(Size::STANDARD));
        match extract_move(&item, size)? {
            // A list of possible moves may hold the pass. A 64 is more likely a slip.
            AnyMove::PASS if item.is_instance_of::<OthelloMove>() => {}
            AnyMove::PASS => {
                let message = format!("{} is a pass, not a square", describe(&item));
                return Err(PyValueError::new_err(message));
            }
            square => bits = bits | size.index_of(square).into_iter().collect(),
        }
    }
    Ok(size.map_or(SquareSet::pattern(0), |size| SquareSet::on(size, bits)))
}
