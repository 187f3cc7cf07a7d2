//! The engine, as `roundel._engine` uses it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use super::board::OthelloBoard;
use super::call::call;
use super::cancel::CancelFlag;
use crate::engine::evaluation::weights::Weights;
use crate::engine::{self, Analysis, Limits, Progress};
use crate::interrupt::{Interrupted, Poll};

/// Depth, seconds and nodes.
type RawLimits = (Option<u32>, Option<f64>, Option<u64>);

/// Score, exact, the line as indices, depth, nodes and seconds.
type RawAnalysis = (f32, bool, Vec<u8>, u32, u64, f64);

fn limits((depth, seconds, nodes): RawLimits) -> PyResult<Limits> {
    let time = seconds.map(Duration::try_from_secs_f64).transpose();
    let time = time.map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(Limits { depth, time, nodes })
}

fn raw(found: &Analysis) -> RawAnalysis {
    let line = found.line.iter().map(|mv| mv.index()).collect();
    (
        found.score,
        found.exact,
        line,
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

    fn evaluate(&self, board: PyRef<OthelloBoard>) -> PyResult<f32> {
        Ok(self
            .engine
            .evaluate(board.standard("the engine")?.position()))
    }

    #[pyo3(signature = (board, raw_limits, progress, among = u64::MAX))]
    fn search(
        &self,
        board: &Bound<OthelloBoard>,
        raw_limits: RawLimits,
        progress: Option<Py<PyAny>>,
        among: u64,
    ) -> PyResult<RawAnalysis> {
        let (position, limits) = (
            board.try_borrow()?.standard("the engine")?.position(),
            limits(raw_limits)?,
        );
        self.with_progress(board.py(), progress, |poll, report| {
            self.engine
                .search_among(position, among, limits, poll, report)
        })
    }

    fn solve_outcome(
        &self,
        board: &Bound<OthelloBoard>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<RawAnalysis> {
        let position = board.try_borrow()?.standard("the engine")?.position();
        self.with_progress(board.py(), progress, |poll, report| {
            self.engine.solve_outcome(position, poll, report)
        })
    }

    /// Return the index of the move to play in a game.
    fn play(
        &self,
        board: &Bound<OthelloBoard>,
        raw_limits: RawLimits,
        seed: Option<u64>,
    ) -> PyResult<u8> {
        let (position, limits) = (
            board.try_borrow()?.standard("the engine")?.position(),
            limits(raw_limits)?,
        );
        let chosen = self.cancel.watch(board.py(), |poll| {
            self.engine.play(position, limits, seed, poll)
        })?;
        Ok(chosen.index())
    }

    fn score_moves(
        &self,
        board: &Bound<OthelloBoard>,
        raw_limits: RawLimits,
    ) -> PyResult<Vec<RawAnalysis>> {
        let (position, limits) = (
            board.try_borrow()?.standard("the engine")?.position(),
            limits(raw_limits)?,
        );
        let found = self.cancel.watch(board.py(), |poll| {
            self.engine.score_moves(position, limits, poll)
        })?;
        Ok(found.iter().map(raw).collect())
    }
}

/// Return a bit for each move that does not lose every disc by force, or for all if each does.
#[pyfunction]
pub fn moves_avoiding_wipe_out(board: PyRef<OthelloBoard>) -> PyResult<u64> {
    Ok(engine::moves_avoiding_wipe_out(
        board.standard("the engine")?.position(),
    ))
}

impl EngineCore {
    /// Runs a search that calls `progress` after each iteration, and raises what that call raises.
    fn with_progress(
        &self,
        py: Python,
        progress: Option<Py<PyAny>>,
        search: impl FnOnce(Poll, Progress) -> Result<Analysis, Interrupted> + Send,
    ) -> PyResult<RawAnalysis> {
        let raised = OnceLock::new();
        let report = |found: &Analysis| {
            let Some(progress) = &progress else {
                return Ok(());
            };
            let called = Python::try_attach(|py| call(progress.bind(py), (raw(found),)).map(drop));
            called.ok_or(Interrupted)?.map_err(|error| {
                raised.get_or_init(|| error);
                Interrupted
            })
        };
        let found = self.cancel.watch(py, |poll| search(poll, &report));
        Ok(raw(&raised.into_inner().map_or(found, Err)?))
    }
}
