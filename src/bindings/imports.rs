//! All that the bindings fetch from Python by name: the value classes, the display hooks, and
//! `os.register_at_fork`. Everything else goes back to Python as data.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::call::call;
use crate::othello::{FlipSet, Outcome, Player, Size, Symmetry};

/// A name from a module. Both steps may run Python code, so they go through `call`.
fn import<'py>(py: Python<'py>, module: &str, name: &str) -> PyResult<Bound<'py, PyAny>> {
    let builtins = py.import("builtins")?;
    let from_module_import_name = (module, py.None(), py.None(), (name,));
    let module = call(&builtins.getattr("__import__")?, from_module_import_name)?;
    call(&builtins.getattr("getattr")?, (module, name))
}

/// The object in `cell`, made on first use. `get_or_try_init` would hold a lock while Python code
/// runs, and a child that was forked just then would wait for it for ever.
fn cached<'py>(
    py: Python<'py>,
    cell: &PyOnceLock<Py<PyAny>>,
    make: impl FnOnce() -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    if let Some(object) = cell.get(py) {
        return Ok(object.bind(py).clone());
    }
    let object = make()?;
    // If another thread was quicker, its object is an equal one.
    let _ = cell.set(py, object.clone().unbind());
    Ok(object)
}

/// A class of `roundel._othello.values`, looked up once.
macro_rules! class {
    ($py:expr, $name:literal) => {{
        static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let find = || import($py, "roundel._othello.values", $name);
        cached($py, &CLASS, find)?
    }};
}

pub fn player(py: Python<'_>, player: Player) -> PyResult<Bound<'_, PyAny>> {
    // Calling an enum is slow, and bots ask for colours all the time.
    static MEMBERS: [PyOnceLock<Py<PyAny>>; 2] = [const { PyOnceLock::new() }; 2];
    let member = &MEMBERS[usize::from(player == Player::White)];
    cached(py, member, || call(&class!(py, "Player"), (player.sign(),)))
}

pub fn optional_player(py: Python<'_>, side: Option<Player>) -> PyResult<Option<Bound<'_, PyAny>>> {
    side.map(|side| player(py, side)).transpose()
}

/// Whether a value is a `BoardPosition` that knows no board.
#[inline]
pub fn is_plain_position(value: &Bound<PyAny>) -> bool {
    let class = || PyResult::Ok(class!(value.py(), "BoardPosition"));
    class().is_ok_and(|class: Bound<PyAny>| value.is_exact_instance(&class))
}

/// A `BoardPosition` that knows no board.
pub fn plain_position(py: Python<'_>, square: (u8, u8)) -> PyResult<Bound<'_, PyAny>> {
    call(&class!(py, "BoardPosition"), square)
}

/// The `BoardPosition` of a square by its index. It knows the size, if one is given, and else is
/// a plain one on 8x8.
#[inline]
pub fn position(py: Python<'_>, index: usize, size: Option<Size>) -> PyResult<Bound<'_, PyAny>> {
    type Cache = [PyOnceLock<Py<PyAny>>; Size::LARGEST.squares()];
    static POSITIONS: [Cache; Size::COUNT + 1] = [const { [const { PyOnceLock::new() }; _] }; _];
    let make = || {
        let (class, cols) = (
            class!(py, "BoardPosition"),
            size.unwrap_or(Size::STANDARD).cols(),
        );
        let (row, col) = (index / usize::from(cols), index % usize::from(cols));
        match size {
            Some(size) => call(&class.getattr("_on")?, (row, col, size.rows(), cols)),
            None => call(&class, (row, col)),
        }
    };
    cached(
        py,
        &POSITIONS[size.map_or(Size::COUNT, Size::ordinal)][index],
        make,
    )
}

pub fn flip_set(py: Python<'_>, set: FlipSet) -> PyResult<Bound<'_, PyAny>> {
    let deltas = (set.direction.row_delta, set.direction.col_delta);
    let direction = call(&class!(py, "BoardDirection"), deltas)?;
    call(&class!(py, "FlipSet"), (direction, set.count))
}

pub fn outcome(py: Python<'_>, outcome: Outcome) -> PyResult<Bound<'_, PyAny>> {
    let winner = optional_player(py, outcome.winner())?;
    let fields = (winner, outcome.black, outcome.white, outcome.margin);
    call(&class!(py, "Outcome"), fields)
}

pub fn symmetry(py: Python<'_>, symmetry: Symmetry) -> PyResult<Bound<'_, PyAny>> {
    call(&class!(py, "Symmetry"), (symmetry as u8,))
}

/// A board as the console shows it.
pub fn board_text(board: &Bound<PyAny>) -> PyResult<String> {
    let view = call(&import(board.py(), "roundel", "OthelloView")?, (board,))?;
    call(&view.getattr("__str__")?, ())?.extract()
}

/// A board as SVG.
pub fn board_svg(board: &Bound<PyAny>) -> PyResult<String> {
    call(&import(board.py(), "roundel.svg", "board")?, (board,))?.extract()
}

/// A set of squares as SVG.
pub fn square_set_svg(squares: &Bound<PyAny>) -> PyResult<String> {
    let draw = import(squares.py(), "roundel.svg._drawing", "square_set")?;
    call(&draw, (squares,))?.extract()
}

/// A record's game as HTML to step through.
pub fn replay_html(record: &Bound<PyAny>) -> PyResult<String> {
    let replay = import(record.py(), "roundel.notebook", "replay")?;
    call(&call(&replay, (record,))?.getattr("to_html")?, ())?.extract()
}

/// `os.register_at_fork`. Windows and browsers cannot fork, and have none.
pub fn register_at_fork(py: Python<'_>) -> PyResult<Option<Bound<'_, PyAny>>> {
    py.import("os")?.getattr_opt("register_at_fork")
}
