//! The searches behind `Engine` and `MctsBot`.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyValueError};
use pyo3::prelude::*;

use super::board::{OthelloBoard, standard};
use super::call::call;
use super::interrupt::{CancelFlag, interruptibly};
use super::moves::{self, OthelloMove};
use crate::engine::evaluation::weights::Weights;
use crate::engine::{self, Analysis, Question, Request};
use crate::interrupt::Interrupted;
use crate::mcts;
use crate::othello::{Bitboard, Discs, Size};

/// Depth, seconds, nodes and floor.
type RawLimits = (Option<u32>, Option<f64>, Option<u64>, Option<i16>);

/// Score, exact, the line as indices, depth, nodes and seconds.
type RawAnalysis = (f32, bool, Vec<usize>, u32, u64, f64);

impl FromPyObject<'_, '_> for Question {
    type Error = PyErr;

    fn extract(name: Borrowed<PyAny>) -> PyResult<Self> {
        match name.extract()? {
            "best move" => Ok(Self::BestMove),
            "every move" => Ok(Self::EveryMove),
            "outcome" => Ok(Self::Outcome),
            "move to play" => Ok(Self::MoveToPlay),
            other => Err(PyValueError::new_err(format!("{other} is no question"))),
        }
    }
}

fn raw(found: &Analysis, size: Size) -> RawAnalysis {
    let line = found.line.iter().filter_map(|&mv| size.index_of(mv));
    (
        found.score,
        found.exact,
        line.collect(),
        found.depth,
        found.nodes,
        found.elapsed.as_secs_f64(),
    )
}

/// The search itself. `roundel.Engine` checks the arguments and builds each `Analysis`.
#[pyclass(frozen, module = "roundel._native")]
pub struct EngineCore {
    pub engine: Arc<engine::Engine<'static>>,
    /// Every long call watches this.
    pub cancel: CancelFlag,
}

#[pymethods]
impl EngineCore {
    #[new]
    fn new(py: Python, threads: usize, hash_bytes: usize) -> PyResult<Self> {
        let engine = py.detach(|| engine::Engine::new(Weights::shipped(), threads, hash_bytes));
        let engine = engine.map_err(|error| PyMemoryError::new_err(error.to_string()))?;
        Ok(Self {
            engine: Arc::new(engine),
            cancel: CancelFlag::default(),
        })
    }

    /// Return a core that shares this one's tables, and whose calls `flag` cancels.
    fn cancelled_by(&self, flag: &CancelFlag) -> Self {
        Self {
            engine: Arc::clone(&self.engine),
            cancel: flag.clone(),
        }
    }

    fn evaluate(&self, board: PyRef<OthelloBoard>) -> f32 {
        self.engine.evaluate(board.0.position())
    }

    /// Return the answers to a `Request`, best first. `progress` is called after each iteration,
    /// and what it raises is raised here.
    #[pyo3(signature = (board, question, limits, progress = None, without = Vec::new(), seed = None))]
    fn analyse(
        &self,
        board: &Bound<OthelloBoard>,
        question: Question,
        limits: RawLimits,
        progress: Option<Py<PyAny>>,
        without: Vec<usize>,
        seed: Option<u64>,
    ) -> PyResult<Vec<RawAnalysis>> {
        let (depth, seconds, nodes, floor) = limits;
        let (time, floor) = (time_limit(seconds)?, floor.map(i32::from));
        let request = Request {
            question,
            depth,
            time,
            nodes,
            floor,
            without: Bitboard::from_iter(without),
            seed,
        };
        let position = board.try_borrow()?.0.position();
        let (raised, size) = (OnceLock::new(), position.size());
        let report = |found: &Analysis| {
            let Some(progress) = &progress else {
                return Ok(());
            };
            let found = raw(found, size);
            let called = Python::try_attach(|py| call(progress.bind(py), (found,)).map(drop));
            called.ok_or(Interrupted)?.map_err(|error| {
                raised.get_or_init(|| error);
                Interrupted
            })
        };
        let found = self.cancel.watch(board.py(), |poll| {
            let found = self.engine.analyse(position, request, poll, &report)?;
            Ok(found.iter().map(|found| raw(found, size)).collect())
        });
        raised.into_inner().map_or(found, Err)
    }
}

/// Return a bit for each move that does not lose every disc by force, or for all if each does.
#[pyfunction]
pub fn moves_avoiding_wipe_out(board: PyRef<OthelloBoard>) -> PyResult<u64> {
    let board = standard(&board.0, "the check for wipe-outs")?;
    Ok(engine::moves_avoiding_wipe_out(board.position()))
}

impl From<mcts::Error> for PyErr {
    fn from(error: mcts::Error) -> Self {
        match error {
            mcts::Error::OutOfMemory(_) => PyMemoryError::new_err(error.to_string()),
            mcts::Error::Interrupted(_) => PyKeyboardInterrupt::new_err(()),
        }
    }
}

/// Return the move that Monte Carlo tree search prefers.
#[pyfunction]
pub fn mcts_move(
    board: &Bound<OthelloBoard>,
    playouts: u32,
    time: Option<f64>,
    seed: u64,
) -> PyResult<Py<OthelloMove>> {
    let game = board.try_borrow()?.0.clone();
    let time = time_limit(time)?;
    let mv = interruptibly(board.py(), |poll| {
        Ok(mcts::best_move(&game, playouts, time, seed, poll))
    })??;
    moves::to_python(board.py(), mv, game.size())
}

/// A limit in seconds, if there is one.
fn time_limit(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    let time = seconds.map(Duration::try_from_secs_f64).transpose();
    time.map_err(|error| PyValueError::new_err(format!("time: {error}")))
}
