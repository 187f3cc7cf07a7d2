//! Conversions to and from the enums and named tuples of `roundel._othello.values`.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::arguments::{clamped_integer, describe, integer};
use super::interrupt::{call, import};
use crate::othello::{FlipSet, Outcome, Player, Square, Symmetry};

/// A class of `roundel._othello.values`, looked up once.
macro_rules! class {
    ($py:expr, $name:literal) => {{
        static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let find = || import($py, "roundel._othello.values", $name).map(Bound::unbind);
        CLASS.get_or_try_init($py, find)?.bind($py)
    }};
}

pub fn player(py: Python<'_>, player: Player) -> PyResult<Bound<'_, PyAny>> {
    // Calling an enum is slow, and bots ask for colours all the time.
    static MEMBERS: [PyOnceLock<Py<PyAny>>; 2] = [const { PyOnceLock::new() }; 2];
    let find = || call(class!(py, "Player"), (player.sign(),)).map(Bound::unbind);
    let member = MEMBERS[usize::from(player == Player::White)].get_or_try_init(py, find)?;
    Ok(member.bind(py).clone())
}

pub fn optional_player(py: Python<'_>, side: Option<Player>) -> PyResult<Option<Bound<'_, PyAny>>> {
    side.map(|side| player(py, side)).transpose()
}

pub fn position(py: Python<'_>, square: Square) -> PyResult<Bound<'_, PyAny>> {
    static POSITIONS: [PyOnceLock<Py<PyAny>>; 64] = [const { PyOnceLock::new() }; 64];
    let make =
        || call(class!(py, "BoardPosition"), (square.row(), square.col())).map(Bound::unbind);
    Ok(POSITIONS[square.index()]
        .get_or_try_init(py, make)?
        .bind(py)
        .clone())
}

pub fn flip_set(py: Python<'_>, set: FlipSet) -> PyResult<Bound<'_, PyAny>> {
    let deltas = (set.direction.row_delta, set.direction.col_delta);
    let direction = call(class!(py, "BoardDirection"), deltas)?;
    call(class!(py, "FlipSet"), (direction, set.count))
}

pub fn outcome(py: Python<'_>, outcome: Outcome) -> PyResult<Bound<'_, PyAny>> {
    let winner = optional_player(py, outcome.winner())?;
    call(
        class!(py, "Outcome"),
        (winner, outcome.black, outcome.white, outcome.margin),
    )
}

pub fn symmetry(py: Python<'_>, symmetry: Symmetry) -> PyResult<Bound<'_, PyAny>> {
    call(class!(py, "Symmetry"), (symmetry as u8,))
}

pub fn extract_player(value: &Bound<PyAny>) -> PyResult<Player> {
    let complaint = || {
        format!(
            "player must be Player.BLACK or Player.WHITE, not {}",
            describe(value)
        )
    };
    match clamped_integer(value) {
        Some(1) => Ok(Player::Black),
        Some(-1) => Ok(Player::White),
        Some(_) => Err(PyValueError::new_err(complaint())),
        None => Err(PyTypeError::new_err(complaint())),
    }
}

pub fn extract_symmetry(value: &Bound<PyAny>) -> PyResult<Symmetry> {
    Ok(Symmetry::ALL[integer("symmetry", value, 0..=7)?])
}
