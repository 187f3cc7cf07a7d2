//! The native half of `roundel.batch`, which checks arguments before they come here.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use numpy::ndarray::{ArrayViewD, IxDyn};
use numpy::{Element, PyArray, PyArray1, PyArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyList, PySequence, PyTuple};

use super::arguments::integer;
use super::board::OthelloBoard;
use super::engine::EngineCore;
use super::errors::{IllegalMoveError, InvalidMoveError};
use super::interrupt::interruptibly;
use super::moves::extract_move;
use crate::batch::{self, ActionError, Batch, Ending, EnginePlay, Frame};
use crate::interrupt::Interrupted;
use crate::othello::InvalidMove;

/// A step of this many games is over soon enough for Ctrl-C.
const MAX_GAMES: usize = 1 << 20;

/// How many dropped buffers of each kind a batch keeps. `step = batch.step(...)` needs one.
const MAX_SPARES: usize = 2;

impl From<ActionError> for PyErr {
    fn from(error: ActionError) -> Self {
        let message = error.to_string();
        match error {
            ActionError::Invalid(..) => InvalidMoveError::new_err(message),
            ActionError::Illegal(..) => IllegalMoveError::new_err(message),
            ActionError::Count { .. } | ActionError::Length(_) => PyValueError::new_err(message),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type Spares = Mutex<Vec<Vec<u8>>>;

/// The memory behind an array. It goes back to its batch when the array and all its views are gone.
///
/// The page faults of fresh memory would cost a large batch more than its moves do.
#[pyclass(frozen, module = "roundel._native")]
struct Lease {
    bytes: Vec<u8>,
    home: Weak<Spares>,
}

impl Lease {
    /// `size` must be the same for every lease from these spares.
    fn new(spares: &Arc<Spares>, size: usize) -> Self {
        let spare = lock(spares).pop();
        Self {
            bytes: spare.unwrap_or_else(|| vec![0; size]),
            home: Arc::downgrade(spares),
        }
    }

    /// # Safety
    ///
    /// The bytes must be valid as `T`s, which must need no alignment.
    unsafe fn into_array<'py, T: Element>(
        mut self,
        py: Python<'py>,
        shape: &[usize],
    ) -> PyResult<Bound<'py, PyAny>> {
        assert_eq!(
            shape.iter().product::<usize>() * size_of::<T>(),
            self.bytes.len()
        );
        let data = self.bytes.as_mut_ptr().cast::<T>();
        let owner = Bound::new(py, self)?.into_any();
        // SAFETY: the shape covers exactly the bytes, which the owner does not move, read or write
        // until it is dropped. The array keeps the owner alive.
        let array = unsafe {
            PyArray::borrow_from_array(&ArrayViewD::from_shape_ptr(IxDyn(shape), data), owner)
        };
        Ok(array.into_any())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(home) = self.home.upgrade()
            && let mut spares = lock(&home)
            && spares.len() < MAX_SPARES
        {
            spares.push(std::mem::take(&mut self.bytes));
        }
    }
}

/// The games of an `OthelloBatch`. Calls from several threads take turns, without the GIL.
#[pyclass(frozen, module = "roundel._native")]
struct BatchCore {
    batch: Mutex<Batch>,
    #[pyo3(get)]
    count: usize,
    #[pyo3(get)]
    seed: u64,
    draws: AtomicU64,
    spare_observations: Arc<Spares>,
    spare_masks: Arc<Spares>,
}

impl BatchCore {
    fn with_batch<T: Send>(&self, py: Python, work: impl FnOnce(&mut Batch) -> T + Send) -> T {
        py.detach(|| work(&mut lock(&self.batch)))
    }

    fn index(&self, game: &Bound<PyAny>) -> PyResult<usize> {
        integer("game", game, 0..=self.count - 1)
    }

    /// Has `work` fill a frame, and returns the fields of a `Step`.
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&mut Batch, Frame) -> Result<Vec<Ending>, ActionError> + Send,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let count = self.count;
        let mut observations = Lease::new(&self.spare_observations, 128 * count);
        let mut legal_mask = Lease::new(&self.spare_masks, 65 * count);
        let mut players = vec![0; count];
        let frame = Frame {
            observations: observations.bytes.as_chunks_mut().0,
            legal_mask: legal_mask.bytes.as_chunks_mut().0,
            players: &mut players,
        };
        let endings = self.with_batch(py, |batch| work(batch, frame))?;

        let (mut rewards, mut done) = (vec![0.0; count], vec![false; count]);
        let mut packed = Vec::with_capacity(endings.len());
        for ending @ Ending { game, position } in endings {
            (rewards[game], done[game]) = (ending.reward() as f32, true);
            packed.push([game as u64, position.mover, position.opponent].map(u64::to_le));
        }
        (
            // SAFETY: any byte is an i8.
            unsafe { observations.into_array::<i8>(py, &[count, 2, 8, 8]) }?,
            // SAFETY: the batch wrote a 0 or a 1 to every byte.
            unsafe { legal_mask.into_array::<bool>(py, &[count, 65]) }?,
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
    fn new(n: &Bound<PyAny>, seed: u64, draws: u64) -> PyResult<Self> {
        // rust-numpy panics where NumPy is missing.
        n.py().import("numpy")?;
        let count = integer("n", n, 1..=MAX_GAMES)?;
        Ok(Self {
            batch: Mutex::new(Batch::new(count)),
            count,
            seed,
            draws: draws.into(),
            spare_observations: Arc::default(),
            spare_masks: Arc::default(),
        })
    }

    /// How often `random_actions` was called.
    #[getter]
    fn draws(&self) -> u64 {
        self.draws.load(Ordering::Relaxed)
    }

    fn reset(&self, py: Python) {
        self.with_batch(py, Batch::reset);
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
        self.with_batch(py, |batch| batch.random_actions(self.seed, draw))
    }

    fn board(&self, game: &Bound<PyAny>) -> PyResult<OthelloBoard> {
        let index = self.index(game)?;
        Ok(OthelloBoard(
            self.with_batch(game.py(), |batch| batch.board(index)),
        ))
    }

    fn finished_board(&self, game: &Bound<PyAny>) -> PyResult<Option<OthelloBoard>> {
        let index = self.index(game)?;
        let board = self.with_batch(game.py(), |batch| batch.finished_board(index));
        Ok(board.map(OthelloBoard))
    }

    fn histories(&self, py: Python) -> PyResult<Vec<(Vec<u8>, Vec<u8>)>> {
        // A signal handler may use this batch, so the lock is not held while polling.
        let batch = self.with_batch(py, |batch| batch.clone());
        interruptibly(py, |poll| {
            let history = |index| poll().map(|()| batch.history(index));
            (0..self.count).map(history).collect()
        })
    }

    fn restore(&self, game: &Bound<PyAny>, finished: &[u8], current: &[u8]) -> PyResult<()> {
        let index = self.index(game)?;
        Ok(self.with_batch(game.py(), |batch| batch.restore(index, finished, current))?)
    }
}

/// Return an int64 array as bytes, or None if it is not contiguous or a number does not fit.
#[pyfunction]
fn narrow_actions(actions: &Bound<PyArray1<i64>>) -> Option<Vec<u8>> {
    let actions = actions.try_readonly().ok()?;
    let actions = actions.as_slice().ok()?;
    let all_bits = actions.iter().fold(0, |bits, action| bits | action);
    u8::try_from(all_bits).ok()?;
    Some(actions.iter().map(|&action| action as u8).collect())
}

/// Return the index of each move in a list.
#[pyfunction]
fn action_indices(actions: &Bound<PyList>) -> PyResult<Vec<u8>> {
    let index = |(game, action): (usize, Bound<PyAny>)| match extract_move(&action) {
        Ok(mv) => Ok(mv.index()),
        Err(InvalidMove::Unknown(_)) if !action.is_instance_of::<PySequence>() => {
            let kind = action.get_type().name()?;
            let message = format!("game {game}: an action must be an integer, not {kind}");
            Err(PyTypeError::new_err(message))
        }
        Err(error) => Err(ActionError::Invalid(game, error).into()),
    };
    actions.iter().enumerate().map(index).collect()
}

/// Return the actions of the random games of a seed that have these numbers.
#[pyfunction]
fn random_games(py: Python, seed: u64, numbers: Vec<u64>) -> Vec<Vec<u8>> {
    let play = |&number| batch::random_game(seed, number);
    py.detach(|| numbers.iter().map(play).collect())
}

/// Stops games in other threads, which Ctrl-C does not reach.
#[pyclass(frozen, module = "roundel._native")]
struct StopFlag(AtomicBool);

#[pymethods]
impl StopFlag {
    #[new]
    fn new() -> Self {
        Self(false.into())
    }

    fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Return the actions of games that the engine plays or scores, and all their scores in a row.
#[pyfunction]
#[pyo3(signature = (engine, seed, numbers, settings, stop))]
fn engine_games(
    engine: &Bound<EngineCore>,
    seed: u64,
    numbers: Vec<u64>,
    settings: (Option<u32>, u8, Option<u32>),
    stop: Option<&StopFlag>,
) -> PyResult<(Vec<Vec<u8>>, Vec<f32>)> {
    let (depth, random_plies, score_depth) = settings;
    let play = EnginePlay {
        depth,
        random_plies,
        score_depth,
    };
    let (py, engine) = (engine.py(), &engine.get().0);
    interruptibly(py, |poll| {
        let poll = || match stop {
            Some(stop) if stop.0.load(Ordering::Relaxed) => Err(Interrupted),
            _ => poll(),
        };
        let (mut games, mut all_scores) = (Vec::new(), Vec::new());
        for number in numbers {
            let (actions, scores) = play.game(engine, seed, number, &poll)?;
            games.push(actions);
            all_scores.extend(scores);
        }
        Ok((games, all_scores))
    })
}

/// Return a packed row for each action of these whole games.
#[pyfunction]
fn replay_games(py: Python, games: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    py.detach(|| {
        let mut rows = Vec::new();
        for (index, actions) in games.iter().enumerate() {
            rows.extend_from_slice(bytemuck::cast_slice(&batch::replay(index, actions)?));
        }
        Ok(rows)
    })
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<BatchCore>()?;
    module.add_class::<StopFlag>()?;
    module.add_function(wrap_pyfunction!(narrow_actions, module)?)?;
    module.add_function(wrap_pyfunction!(action_indices, module)?)?;
    module.add_function(wrap_pyfunction!(random_games, module)?)?;
    module.add_function(wrap_pyfunction!(engine_games, module)?)?;
    module.add_function(wrap_pyfunction!(replay_games, module)?)
}
