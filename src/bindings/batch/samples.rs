//! The rows behind `Samples`, and the engine's scores for them.

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::positions::{Flat, Packed, Starts, area_of, as_positions, flatten, games_at};
use crate::batch::{self, Area, EnginePlay, Game, Rows};
use crate::bindings::engine::EngineCore;
use crate::bindings::records::GameRecord;
use crate::engine::Request;
use crate::interrupt::{Interrupted, Poll};
use crate::othello::{AnyMove, Position};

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

/// The score and the best action, as `roundel.Engine` finds them.
fn search(
    core: &EngineCore,
    area: Area,
    position: Position,
    depth: u32,
    poll: Poll,
) -> Result<(f32, u8), Interrupted> {
    let request = Request {
        depth: Some(depth),
        ..Request::default()
    };
    let found = &(core.engine).analyse(area.holding(position), request, poll, &|_| Ok(()))?[0];
    let best = found.line.first().copied().unwrap_or(AnyMove::PASS);
    Ok((found.score, area.action(best)))
}

/// Return the rows of a seed's random games that have these numbers, and a start each or none.
#[pyfunction]
pub fn random_rows<'py>(
    py: Python<'py>,
    area: Area,
    starts: Option<Starts>,
    seed: u64,
    numbers: Vec<u64>,
) -> PyResult<Bound<'py, PyTuple>> {
    let (mut rows, starts) = (Rows::default(), games_at(area, starts)?);
    py.detach(|| {
        for (number, &start) in numbers.into_iter().zip(starts.iter().cycle()) {
            rows.add_actions(area, start, &batch::random_game(area, start, seed, number));
        }
    });
    arrays(py, rows)
}

/// Return the squares of `count` random games from `first` on, each padded with -1, in one row.
#[pyfunction]
pub fn random_squares(py: Python, area: Area, seed: u64, first: u64, count: usize) -> Flat<i8> {
    let (start, width) = (Game::usual(area), area.squares() - 4);
    let mut games = vec![-1; count * width];
    py.detach(|| {
        for (row, number) in games.chunks_exact_mut(width).zip(first..) {
            let actions = batch::random_game(area, start, seed, number);
            let squares = actions.into_iter().filter(|&action| action != area.pass());
            for (entry, square) in row.iter_mut().zip(squares) {
                *entry = square as i8;
            }
        }
    });
    PyArray1::from_vec(py, games)
}

/// Return the rows of games that the engine plays or scores, and its scores.
#[pyfunction]
pub fn engine_rows<'py>(
    py: Python<'py>,
    engine: &EngineCore,
    area: Area,
    starts: Option<Starts>,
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
    let starts = games_at(area, starts)?;
    engine.cancel.watch(py, |poll| {
        for (number, &start) in numbers.into_iter().zip(starts.iter().cycle()) {
            let score = |position, depth| search(engine, area, position, depth, poll);
            let (actions, scores) = play.game(score, area, start, seed, number, poll)?;
            rows.add_actions(area, start, &actions);
            all_scores.extend(scores);
        }
        Ok(())
    })?;
    Ok((arrays(py, rows)?, all_scores))
}

/// Return the rows of records of this size. Errors call the first of them game `first`.
#[pyfunction]
pub fn record_rows(
    py: Python,
    area: Area,
    first: usize,
    records: Vec<Py<GameRecord>>,
) -> PyResult<Bound<PyTuple>> {
    let mut rows = Rows::default();
    py.detach(|| {
        for (record, row) in records.iter().map(Py::get).zip(first..) {
            let board = &record.board;
            area_of(row, board, Some(area))?;
            rows.add_board(area, board, record.result.map(|margin| margin as f32));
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
    area: Area,
    depth: u32,
) -> PyResult<(Vec<f32>, Vec<u8>)> {
    let positions = as_positions(&packed)?;
    engine.cancel.watch(py, |poll| {
        let score = |&position| {
            poll()?;
            search(engine, area, position, depth, poll)
        };
        positions.iter().map(score).collect()
    })
}
