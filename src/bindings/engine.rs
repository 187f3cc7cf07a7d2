//! The engines, as `roundel._engine` uses them: one for the standard game, and one for the others.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use super::board::OthelloBoard;
use super::call::call;
use super::cancel::CancelFlag;
use crate::alpha_beta;
use crate::engine::evaluation::weights::Weights;
use crate::engine::{self, Analysis, Limits, Question};
use crate::interrupt::Interrupted;
use crate::othello::{AnyMove, Bitboard, Bits, Position, Size};

/// Depth, seconds and nodes.
type RawLimits = (Option<u32>, Option<f64>, Option<u64>);

/// Score, exact, the line as indices, depth, nodes and seconds.
type RawAnalysis = (f32, bool, Vec<usize>, u32, u64, f64);

fn limits((depth, seconds, nodes): RawLimits) -> PyResult<Limits> {
    let time = seconds.map(Duration::try_from_secs_f64).transpose();
    let time = time.map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(Limits {
        depth,
        time,
        nodes,
        floor: None,
    })
}

fn raw<M: Copy + Into<AnyMove>>(found: &Analysis<M>, size: Size) -> RawAnalysis {
    let line = found
        .line
        .iter()
        .filter_map(|&mv| size.index_of(mv.into()))
        .collect();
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
    pub hash_bytes: usize,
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
            hash_bytes,
        })
    }

    /// Return a core that shares this one's tables, and whose calls `flag` cancels.
    fn cancelled_by(&self, flag: &CancelFlag) -> Self {
        Self {
            engine: Arc::clone(&self.engine),
            cancel: flag.clone(),
            hash_bytes: self.hash_bytes,
        }
    }

    fn evaluate(&self, board: PyRef<OthelloBoard>) -> f32 {
        match board.0.standard() {
            Some(standard) => self.engine.evaluate(standard.position()),
            None => alpha_beta::evaluate(board.0.position(), board.0.rules()),
        }
    }

    /// `without` has the indices of moves to leave out. `floor` is that of `Limits`.
    #[pyo3(signature = (board, raw_limits, progress, without = Vec::new(), floor = None))]
    fn search(
        &self,
        board: &Bound<OthelloBoard>,
        raw_limits: RawLimits,
        progress: Option<Py<PyAny>>,
        without: Vec<usize>,
        floor: Option<i16>,
    ) -> PyResult<RawAnalysis> {
        let (standard, mut task) = self.task(board, Question::BestMove, raw_limits)?;
        task.without = Bitboard::from_iter(without);
        task.limits.floor = floor.map(i32::from);
        Ok(self
            .analyse(board.py(), standard, task, progress)?
            .swap_remove(0))
    }

    fn solve_outcome(
        &self,
        board: &Bound<OthelloBoard>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<RawAnalysis> {
        let (standard, task) = self.task(board, Question::Outcome, (None, None, None))?;
        Ok(self
            .analyse(board.py(), standard, task, progress)?
            .swap_remove(0))
    }

    /// Return the index of the move to play in a game.
    fn play(
        &self,
        board: &Bound<OthelloBoard>,
        raw_limits: RawLimits,
        seed: Option<u64>,
    ) -> PyResult<usize> {
        let (standard, mut task) = self.task(board, Question::BestMove, raw_limits)?;
        task.seed = seed;
        let chosen = self.cancel.watch(board.py(), |poll| match standard {
            Some(position) => self.engine.play(position, task.limits, seed, poll),
            None => {
                let found = task.analyse(poll, &|_| Ok(()))?;
                Ok(found[0].line.first().copied().unwrap_or(AnyMove::PASS))
            }
        })?;
        let size = task.rules.size;
        Ok(size.index_of(chosen).unwrap_or(size.squares()))
    }

    fn score_moves(
        &self,
        board: &Bound<OthelloBoard>,
        raw_limits: RawLimits,
    ) -> PyResult<Vec<RawAnalysis>> {
        let (standard, task) = self.task(board, Question::EveryMove, raw_limits)?;
        self.analyse(board.py(), standard, task, None)
    }
}

/// Return a bit for each move that does not lose every disc by force, or for all if each does.
#[pyfunction]
pub fn moves_avoiding_wipe_out(board: PyRef<OthelloBoard>) -> PyResult<u64> {
    Ok(engine::moves_avoiding_wipe_out(
        board.standard("the check for wipe-outs")?.position(),
    ))
}

impl EngineCore {
    /// The position if the game is the standard one, and what is asked about the board.
    fn task(
        &self,
        board: &Bound<OthelloBoard>,
        question: Question,
        raw_limits: RawLimits,
    ) -> PyResult<(Option<Position>, alpha_beta::Task)> {
        let board = &board.try_borrow()?.0;
        let task = alpha_beta::Task {
            position: board.position(),
            rules: board.rules(),
            question,
            without: Bitboard::EMPTY,
            limits: limits(raw_limits)?,
            seed: None,
            hash_bytes: self.hash_bytes,
        };
        Ok((board.standard().map(|board| board.position()), task))
    }

    /// Runs a search that calls `progress` after each iteration, and raises what that call raises.
    fn analyse(
        &self,
        py: Python,
        standard: Option<Position>,
        task: alpha_beta::Task,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Vec<RawAnalysis>> {
        let (raised, size) = (OnceLock::new(), task.rules.size);
        let report = |found: &dyn Fn() -> RawAnalysis| {
            let Some(progress) = &progress else {
                return Ok(());
            };
            let called = Python::try_attach(|py| call(progress.bind(py), (found(),)).map(drop));
            called.ok_or(Interrupted)?.map_err(|error| {
                raised.get_or_init(|| error);
                Interrupted
            })
        };
        let found = self.cancel.watch(py, |poll| {
            let Some(position) = standard else {
                let found = task.analyse(poll, &|found| report(&|| raw(found, size)))?;
                return Ok(found.iter().map(|found| raw(found, size)).collect());
            };
            let (engine, limits, among) = (&self.engine, task.limits, !task.without.0[0]);
            let report = |found: &Analysis| report(&|| raw(found, size));
            let found = match task.question {
                Question::BestMove => {
                    vec![engine.search_among(position, among, limits, poll, &report)?]
                }
                Question::Outcome => vec![engine.solve_outcome(position, poll, &report)?],
                Question::EveryMove => engine.score_moves(position, limits, poll)?,
            };
            Ok(found.iter().map(|found| raw(found, size)).collect())
        });
        raised.into_inner().map_or(found, Err)
    }
}
