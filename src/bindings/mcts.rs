//! The search behind `MctsBot`.

use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::board::OthelloBoard;
use super::interrupt::interruptibly;
use super::moves::{self, OthelloMove};
use crate::mcts;

/// Return the move that Monte Carlo tree search prefers.
#[pyfunction]
pub fn mcts_move(
    board: &Bound<OthelloBoard>,
    playouts: u32,
    time: Option<f64>,
    seed: u64,
) -> PyResult<Py<OthelloMove>> {
    let game = board.try_borrow()?.0.clone();
    let time = time.map(Duration::try_from_secs_f64).transpose();
    let time = time.map_err(|error| PyValueError::new_err(format!("time: {error}")))?;
    let mv = interruptibly(board.py(), |poll| {
        mcts::best_move(&game, playouts, time, seed, poll)
    })?;
    moves::to_python(board.py(), mv, game.size())
}
