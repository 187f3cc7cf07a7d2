//! `GameRecord`. Made in Python, a record would take longer than playing its game.

use std::sync::OnceLock;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyMapping, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, PyTypeInfo};

use crate::bindings::arguments::{check_pickle_version, describe, wrong_type};
use crate::bindings::board::OthelloBoard;
use crate::bindings::imports;
use crate::bindings::pickles::{PICKLE_VERSION, pickle_moves, unpickle_game};
use crate::formats::{obf, transcript};
use crate::othello::{AnyBoard, AnyMove, Rules};

/// Komi can take a result this far past the number of squares.
const MAX_KOMI: usize = 36;

const DETAILS: [&str; 5] = ["black", "white", "event", "date", "result"];

type Text = Option<Py<PyString>>;
/// The file that a record was read from, and its number there. Comparing and pickling leave it out.
pub type Place = OnceLock<(Py<PyAny>, u32)>;
type Argument<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// A game, and what its file says about it.
///
/// `board` gives the start and the moves; changing it later does not change the record. Records
/// are immutable, and equal when their games, details and headers are.
#[pyclass(frozen, module = "roundel.records")]
pub struct GameRecord {
    pub board: AnyBoard,
    /// Who played Black, if that is known.
    #[pyo3(get)]
    pub black: Text,
    /// Who played White, if that is known.
    #[pyo3(get)]
    pub white: Text,
    /// The tournament or match, if that is known.
    #[pyo3(get)]
    pub event: Text,
    /// The date as the file spells it, which may be just a year.
    #[pyo3(get)]
    pub date: Text,
    pub result: Option<f64>,
    /// Pairs of a name and a value.
    pub headers: Py<PyTuple>,
    pub place: Place,
}

#[pymethods]
impl GameRecord {
    #[new]
    #[pyo3(signature = (board, *, black=None, white=None, event=None, date=None, result=None, headers=None))]
    fn new(
        board: &Bound<PyAny>,
        black: Argument,
        white: Argument,
        event: Argument,
        date: Argument,
        result: Argument,
        headers: Argument,
    ) -> PyResult<Self> {
        let Ok(game) = board.cast::<OthelloBoard>() else {
            return Err(wrong_type("board", "an OthelloBoard", board));
        };
        let pairs = headers.map_or(Ok(Vec::new()), header_pairs)?;
        let game = game.try_borrow()?.0.clone();
        Ok(Self {
            black: text("black", black)?,
            white: text("white", white)?,
            event: text("event", event)?,
            date: text("date", date.map(spell_date).transpose()?.as_ref())?,
            result: result.map(|result| margin(result, &game)).transpose()?,
            headers: PyTuple::new(board.py(), pairs)?.unbind(),
            board: game,
            place: Place::new(),
        })
    }

    /// Return a new board after the last move, with its history.
    fn board(&self) -> OthelloBoard {
        OthelloBoard(self.board.clone())
    }

    /// The stored margin from Black's side, or None. It is an int unless komi makes a fraction.
    ///
    /// An unfinished game can have one. For what the moves say, use `board().outcome()`.
    #[getter]
    fn result(&self, py: Python) -> PyResult<Py<PyAny>> {
        match self.result {
            Some(margin) if margin.fract() == 0.0 => (margin as i32).into_py_any(py),
            other => other.into_py_any(py),
        }
    }

    /// A new dict of everything else that the file says, under the file's own names.
    #[getter]
    fn headers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        PyDict::from_sequence(self.headers.bind(py))
    }

    /// Return a record with other values for some of the constructor's arguments.
    #[pyo3(signature = (**changes))]
    fn replace<'py>(
        this: &Bound<'py, Self>,
        changes: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let arguments = PyDict::new(this.py());
        arguments.set_item("board", this.get().board())?;
        for name in DETAILS.into_iter().chain(["headers"]) {
            arguments.set_item(name, this.getattr(name)?)?;
        }
        if let Some(changes) = changes {
            arguments.update(changes.as_mapping())?;
        }
        this.get_type().call((), Some(&arguments))
    }

    /// Return the game as one flat row, as for `pandas.DataFrame`.
    ///
    /// It has "black", "white", "event", "date", "result" and "transcript", and then the headers.
    /// A header that has one of those names gets "header_" before it.
    fn to_dict<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let (py, record) = (this.py(), this.get());
        let row = PyDict::new(py);
        for name in DETAILS {
            row.set_item(name, this.getattr(name)?)?;
        }
        row.set_item("transcript", transcript::write(&record.board))?;
        for (mut name, value) in record.headers(py)? {
            while row.contains(&name)? {
                name = PyString::new(py, "header_").add(name)?;
            }
            row.set_item(name, value)?;
        }
        Ok(row)
    }

    /// Return the file that it was read from and its number there, or None.
    fn _place(&self) -> Option<(&Py<PyAny>, u32)> {
        self.place.get().map(|(file, number)| (file, *number))
    }

    /// Set that, unless it is set.
    fn _set_place(&self, file: Py<PyAny>, number: u32) {
        self.place.get_or_init(|| (file, number));
    }

    fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
        let same_headers = self.headers(py)?.eq(other.headers(py)?)?;
        Ok(same_headers
            && self
                .fields_without_headers(py)?
                .eq(other.fields_without_headers(py)?)?)
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        self.fields_without_headers(py)?.hash()
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let mut known = String::new();
        for name in DETAILS {
            let value = this.getattr(name)?;
            if !value.is_none() {
                known += &format!("{name}={}, ", describe(&value));
            }
        }
        let history = this.get().board.history();
        let discs = history.filter(|ply| ply.mv != AnyMove::PASS).count();
        Ok(format!("<GameRecord {known}moves={discs}>"))
    }

    /// Show the game in a notebook.
    fn _repr_html_(this: &Bound<Self>) -> PyResult<String> {
        imports::replay_html(this)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let state = self.fields_without_headers(py)?.add((&self.headers,))?;
        let restore = Self::type_object(py).getattr("_restore")?;
        (restore, (PICKLE_VERSION, state)).into_pyobject(py)
    }

    /// Pickles call this by name, so it must stay.
    #[classmethod]
    fn _restore(
        _class: &Bound<PyType>,
        version: &Bound<PyAny>,
        state: &Bound<PyAny>,
    ) -> PyResult<Self> {
        check_pickle_version("GameRecord", version, PICKLE_VERSION)?;
        let (start, moves, black, white, event, date, result, headers) = state.extract()?;
        let pairs = header_pairs(PyDict::from_sequence(&headers)?.as_any())?;
        let board = unpickle_game("GameRecord", Rules::STANDARD, start, moves)?;
        Ok(Self {
            black,
            white,
            event,
            date,
            result: (Option::as_ref(&result).map(|result| margin(result, &board))).transpose()?,
            board,
            headers: PyTuple::new(state.py(), pairs)?.unbind(),
            place: Place::new(),
        })
    }
}

impl GameRecord {
    /// The board is given as its start and its moves, since boards compare by their discs alone.
    fn fields_without_headers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let root = self.board.root();
        let start = (root != AnyBoard::new(Rules::STANDARD)).then(|| obf::write(&root));
        let moves = pickle_moves(&self.board);
        let (black, white, result) = (&self.black, &self.white, self.result(py)?);
        (start, moves, black, white, &self.event, &self.date, result).into_pyobject(py)
    }
}

/// A plain `str`, unless it is empty.
fn text(name: &str, value: Argument) -> PyResult<Text> {
    match value {
        Some(value) if !value.is_instance_of::<PyString>() => {
            Err(wrong_type(name, "a str or None", value))
        }
        Some(value) if value.is_truthy()? => Ok(Some(value.str()?.unbind())),
        _ => Ok(None),
    }
}

fn spell_date<'py>(date: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    if !date.is_instance_of::<PyString>() && date.hasattr("isoformat")? {
        return date.call_method0("isoformat");
    }
    Ok(date.clone())
}

fn margin(result: &Bound<PyAny>, board: &AnyBoard) -> PyResult<f64> {
    let limit = board.size().squares() + MAX_KOMI;
    let margin = match result.extract::<f64>() {
        Ok(margin) if !result.is_instance_of::<PyBool>() => margin,
        Err(error) if error.is_instance_of::<PyOverflowError>(result.py()) => f64::INFINITY,
        _ => return Err(wrong_type("result", "a number or None", result)),
    };
    if margin.abs() <= limit as f64 {
        return Ok(margin);
    }
    Err(PyValueError::new_err(format!(
        "result must be a margin from -{limit} to {limit}, not {}",
        describe(result)
    )))
}

fn header_pairs(headers: &Bound<PyAny>) -> PyResult<Vec<(Py<PyString>, Py<PyString>)>> {
    let Ok(mapping) = headers.cast::<PyMapping>() else {
        return Err(wrong_type("headers", "a mapping", headers));
    };
    let pair = |item: Bound<PyAny>| {
        let (name, value) = (item.get_item(0)?, item.get_item(1)?);
        if !(name.is_instance_of::<PyString>() && value.is_instance_of::<PyString>()) {
            let (name, value) = (describe(&name), describe(&value));
            let message = format!("headers must map str to str, not {name} to {value}");
            return Err(PyTypeError::new_err(message));
        }
        Ok((name.str()?.unbind(), value.str()?.unbind()))
    };
    mapping.items()?.iter().map(pair).collect()
}
