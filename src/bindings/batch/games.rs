//! The games behind an `OthelloBatch`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use super::buffers::{Pool, PooledBuffer};
use super::positions::{Starts, games_at};
use crate::batch::{ActionError, Area, Batch, Ending, Frame, History, Planes};
use crate::bindings::arguments::integer;
use crate::bindings::board::OthelloBoard;
use crate::bindings::fork::ForkSafeMutex;
use crate::bindings::interrupt::interruptibly;
use crate::bindings::memory::check_room;

/// A step of this many games is over soon enough for Ctrl-C.
const MAX_GAMES: usize = 1 << 20;

/// The most bytes for each game: in a batch, in a step besides its pooled arrays, and in a pickle.
const GAME_BYTES: usize = 304;
const STEP_BYTES: usize = 80;
const HISTORY_BYTES: usize = 800;

/// The games of an `OthelloBatch`. Calls from several threads take turns, without the GIL.
#[pyclass(frozen, module = "roundel._native")]
pub struct BatchCore {
    batch: ForkSafeMutex<Batch>,
    area: Area,
    #[pyo3(get)]
    count: usize,
    #[pyo3(get)]
    seed: u64,
    draws: AtomicU64,
    observation_pool: Arc<Pool>,
    mask_pool: Arc<Pool>,
}

impl BatchCore {
    fn index(&self, game: &Bound<PyAny>) -> PyResult<usize> {
        integer("game", game, 0..=self.count - 1)
    }

    /// Has `work` fill a frame, and returns the fields of a `Step`.
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&mut Batch, Frame) -> Result<Vec<Ending>, ActionError> + Send,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (count, area) = (self.count, self.area);
        let (rows, cols, squares) = (
            area.size().rows().into(),
            area.size().cols().into(),
            area.squares(),
        );
        let mut observations = PooledBuffer::new(&self.observation_pool, 2 * squares * count)?;
        let mut legal_mask = PooledBuffer::new(&self.mask_pool, (squares + 1) * count)?;
        check_room(count * STEP_BYTES, "games")?;
        let mut players = vec![0; count];
        let frame = Frame {
            planes: Planes {
                observations: &mut observations.bytes,
                legal_mask: &mut legal_mask.bytes,
            },
            players: &mut players,
        };
        let endings = self.batch.detached(py, |batch| work(batch, frame))?;

        let (mut rewards, mut done) = (vec![0.0; count], vec![false; count]);
        let mut packed = Vec::with_capacity(endings.len());
        for ending @ Ending { game, position } in endings {
            (rewards[game], done[game]) = (ending.reward() as f32, true);
            let (mover, opponent) = (
                area.compact(position.mover),
                area.compact(position.opponent),
            );
            packed.push([game as u64, mover, opponent].map(u64::to_le));
        }
        (
            // SAFETY: any byte is an i8.
            unsafe { observations.into_array::<i8>(py, &[count, 2, rows, cols]) }?,
            // SAFETY: the batch wrote a 0 or a 1 to every byte.
            unsafe { legal_mask.into_array::<bool>(py, &[count, squares + 1]) }?,
            PyArray1::from_vec(py, rewards),
            PyArray1::from_vec(py, done),
            PyArray1::from_vec(py, players),
            PyBytes::new(py, bytemuck::cast_slice(&packed)),
        )
            .into_pyobject(py)
    }
}

#[pymethods]
impl BatchCore {
    #[new]
    fn new(
        n: &Bound<PyAny>,
        area: Area,
        starts: Option<Starts>,
        seed: u64,
        draws: u64,
    ) -> PyResult<Self> {
        let count = integer("n", n, 1..=MAX_GAMES)?;
        let starts = games_at(area, starts)?;
        check_room(count * GAME_BYTES, "games")?;
        Ok(Self {
            batch: ForkSafeMutex::new(Batch::new(count, area, starts, seed)),
            area,
            count,
            seed,
            draws: draws.into(),
            observation_pool: Arc::default(),
            mask_pool: Arc::default(),
        })
    }

    /// How often `random_actions` was called.
    #[getter]
    fn draws(&self) -> u64 {
        self.draws.load(Ordering::Relaxed)
    }

    /// How many starts have been drawn.
    #[getter]
    fn starts_drawn(&self, py: Python) -> u64 {
        self.batch.detached(py, |batch| *batch.starts_drawn())
    }

    fn set_starts_drawn(&self, py: Python, draws: u64) {
        self.batch
            .detached(py, |batch| *batch.starts_drawn() = draws);
    }

    fn reset(&self, py: Python) {
        self.batch.detached(py, Batch::reset);
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.arrays(py, |batch, frame| {
            batch.observe(frame);
            Ok(Vec::new())
        })
    }

    fn step<'py>(&self, py: Python<'py>, actions: &[u8]) -> PyResult<Bound<'py, PyTuple>> {
        self.arrays(py, |batch, frame| batch.step(actions, frame))
    }

    fn random_actions(&self, py: Python) -> Vec<u8> {
        let draw = self.draws.fetch_add(1, Ordering::Relaxed);
        self.batch
            .detached(py, |batch| batch.random_actions(self.seed, draw))
    }

    fn board(&self, game: &Bound<PyAny>) -> PyResult<OthelloBoard> {
        let index = self.index(game)?;
        Ok(OthelloBoard(
            self.batch.detached(game.py(), |batch| batch.board(index)),
        ))
    }

    fn finished_board(&self, game: &Bound<PyAny>) -> PyResult<Option<OthelloBoard>> {
        let index = self.index(game)?;
        let board = self
            .batch
            .detached(game.py(), |batch| batch.finished_board(index));
        Ok(board.map(OthelloBoard))
    }

    fn histories(&self, py: Python) -> PyResult<Vec<(History, History)>> {
        check_room(self.count * (GAME_BYTES + HISTORY_BYTES), "games")?;
        // A signal handler may use this batch, so the lock is not held while polling.
        let batch = self.batch.detached(py, |batch| batch.clone());
        interruptibly(py, |poll| {
            let history = |index| poll().map(|()| batch.history(index));
            (0..self.count).map(history).collect()
        })
    }

    fn restore(&self, game: &Bound<PyAny>, finished: History, current: History) -> PyResult<()> {
        let index = self.index(game)?;
        Ok(self
            .batch
            .detached(game.py(), |batch| batch.restore(index, &finished, &current))?)
    }
}
