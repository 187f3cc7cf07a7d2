//! The rows behind `Samples`, and the engine's scores for them.

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::positions::{Packed, as_positions, flatten};
use crate::batch::{self, EnginePlay, Rows};
use crate::bindings::engine::EngineCore;
use crate::bindings::records::GameRecord;
use crate::engine::Limits;
use crate::othello::Move;

/// The fields of `Rows`, as arrays.
fn arrays(py: Python, rows: Rows) -> PyResult<Bound<PyTuple>> {
    (
        flatten(py, rows.positions),
        PyArray1::from_vec(py, rows.actions),
        PyArray1::from_vec(py, rows.players),
        PyArray1::from_vec(py, rows.lengths),
        PyArray1::from_vec(py, rows.margins),
    )
        .into_pyobject(py)
}

/// Return the rows of the random games of a seed that have these numbers.
#[pyfunction]
pub fn random_rows(py: Python, seed: u64, numbers: Vec<u64>) -> PyResult<Bound<PyTuple>> {
    let mut rows = Rows::default();
    py.detach(|| {
        for number in numbers {
            rows.add_actions(&batch::random_game(seed, number));
        }
    });
    arrays(py, rows)
}

/// Return the rows of games that the engine plays or scores, and its scores.
#[pyfunction]
pub fn engine_rows<'py>(
    py: Python<'py>,
    engine: &EngineCore,
    seed: u64,
    numbers: Vec<u64>,
    settings: (Option<u32>, u8, Option<u32>),
) -> PyResult<(Bound<'py, PyTuple>, Vec<f32>)> {
    let (depth, random_plies, score_depth) = settings;
    let play = EnginePlay {
        depth,
        random_plies,
        score_depth,
    };
    let (mut rows, mut all_scores) = (Rows::default(), Vec::new());
    engine.cancel.watch(py, |poll| {
        for number in numbers {
            let (actions, scores) = play.game(&engine.engine, seed, number, poll)?;
            rows.add_actions(&actions);
            all_scores.extend(scores);
        }
        Ok(())
    })?;
    Ok((arrays(py, rows)?, all_scores))
}

/// Return the rows of records.
#[pyfunction]
pub fn record_rows(py: Python, records: Vec<Py<GameRecord>>) -> PyResult<Bound<PyTuple>> {
    let mut rows = Rows::default();
    py.detach(|| {
        for record in records.iter().map(Py::get) {
            let board = crate::bindings::board::standard(&record.board, "a sample")?;
            rows.add_board(board, record.result.map(|margin| margin as f32));
        }
        PyResult::Ok(())
    })?;
    arrays(py, rows)
}

/// Return the engine's score and its action for each packed position.
#[pyfunction]
pub fn score_packed(
    py: Python,
    engine: &EngineCore,
    packed: Packed,
    depth: u32,
) -> PyResult<(Vec<f32>, Vec<u8>)> {
    let positions = as_positions(&packed)?;
    let limits = Limits {
        depth: Some(depth),
        ..Limits::default()
    };
    engine.cancel.watch(py, |poll| {
        let score = |&position| {
            poll()?;
            let found = engine.engine.search(position, limits, poll, &|_| Ok(()))?;
            Ok((
                found.score,
                found.line.first().unwrap_or(&Move::PASS).index(),
            ))
        };
        positions.iter().map(score).collect()
    })
}
