//! Whole games for `self_play`.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::batch::{self, EnginePlay};
use crate::bindings::engine::EngineCore;

/// Return the actions of the random games of a seed that have these numbers.
#[pyfunction]
pub fn random_games(py: Python, seed: u64, numbers: Vec<u64>) -> Vec<Vec<u8>> {
    let play = |&number| batch::random_game(seed, number);
    py.detach(|| numbers.iter().map(play).collect())
}

/// Return the actions of games that the engine plays or scores, and all their scores in a row.
#[pyfunction]
pub fn engine_games(
    py: Python,
    engine: &EngineCore,
    seed: u64,
    numbers: Vec<u64>,
    settings: (Option<u32>, u8, Option<u32>),
) -> PyResult<(Vec<Vec<u8>>, Vec<f32>)> {
    let (depth, random_plies, score_depth) = settings;
    let play = EnginePlay {
        depth,
        random_plies,
        score_depth,
    };
    engine.cancel.watch(py, |poll| {
        let (mut games, mut all_scores) = (Vec::new(), Vec::new());
        for number in numbers {
            let (actions, scores) = play.game(&engine.engine, seed, number, poll)?;
            games.push(actions);
            all_scores.extend(scores);
        }
        Ok((games, all_scores))
    })
}

/// Return a packed row for each action of these whole games.
#[pyfunction]
pub fn replay_games(py: Python, games: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    py.detach(|| {
        let mut rows = Vec::new();
        for (index, actions) in games.iter().enumerate() {
            rows.extend_from_slice(bytemuck::cast_slice(&batch::replay(index, actions)?));
        }
        Ok(rows)
    })
}
