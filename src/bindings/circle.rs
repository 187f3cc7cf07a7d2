//! Circle Markers. `roundel._circle` gives these their public form.

use std::cell::Cell;
use std::sync::OnceLock;

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use super::arguments::{integer, wrong_type};
use super::call::call;
use super::fork::ForkSafeMutex;
use super::interrupt::interruptibly;
use super::memory::{check_room, new_int};
use crate::circle::{self, Error, Game, MAX_PLAYERS, Method, Scoreboard};
use crate::interrupt::Interrupted;

/// The turns, or the items of a list, that take about ten milliseconds.
const SLICE: u64 = 300_000;

/// These take about ten milliseconds too, of which threads would save little.
const MOST_MARKERS_ON_ONE_THREAD: u64 = 1_000_000_000;

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted(_) => PyKeyboardInterrupt::new_err(()),
            Error::OutOfMemory(_) => PyMemoryError::new_err(error.to_string()),
            _ => PyValueError::new_err(error.to_string()),
        }
    }
}

/// The scores of a whole game.
#[pyclass(frozen, module = "roundel._native")]
pub struct CircleScores(Scoreboard);

#[pymethods]
impl CircleScores {
    /// `report` is called with the percentage done, each time that it rises. `count_cores` is only
    /// called for a long game, as it can take longer than a short one.
    #[new]
    fn new(
        players: &Bound<PyAny>,
        last: &Bound<PyAny>,
        method: &Bound<PyAny>,
        report: Option<Py<PyAny>>,
        count_cores: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let py = players.py();
        let players = integer("players", players, 1..=MAX_PLAYERS)?;
        let last = integer("last", last, 0..=Method::Auto.limit())?;
        let method = extract_method(method)?;
        let threads = if last > MOST_MARKERS_ON_ONE_THREAD {
            call(count_cores, ())?.extract::<usize>()?
        } else {
            1
        };
        let raised = OnceLock::new();
        let result = interruptibly(py, |poll| {
            let reported = Cell::new(0);
            let watch = |done: f64| {
                let percent = (100.0 * done) as u8;
                if let Some(report) = &report
                    && percent > reported.replace(percent)
                    && let Some(Err(error)) =
                        Python::try_attach(|py| call(report.bind(py), (percent,)).map(drop))
                {
                    raised.get_or_init(|| error);
                    return Err(Interrupted);
                }
                poll()
            };
            Ok(circle::scores(players, last, method, threads, &watch))
        })?;
        raised.into_inner().map_or_else(|| Ok(Self(result?)), Err)
    }

    /// Return the high score and the winner.
    fn best(&self) -> (u128, u64) {
        self.0.best()
    }

    fn all<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        score_list(py, &self.0)
    }
}

fn extract_method(value: &Bound<PyAny>) -> PyResult<Method> {
    let Ok(name) = value.cast::<PyString>() else {
        return Err(wrong_type("method", "a string", value));
    };
    Ok(name.to_string_lossy().parse()?)
}

fn score_list<'py>(py: Python<'py>, scoreboard: &Scoreboard) -> PyResult<Bound<'py, PyList>> {
    let scores = scoreboard
        .scorers()
        .map(|(player, score)| (player as usize - 1, score));
    long_list(py, scoreboard.players() as usize, scores)
}

fn marker_list<'py>(py: Python<'py>, markers: &[u32]) -> PyResult<Bound<'py, PyList>> {
    let items = markers.iter().map(|&marker| marker.into()).enumerate();
    long_list(py, markers.len(), items)
}

/// A list of `len` zeros, but for the `items` at their indices. Millions of items take a while.
fn long_list(
    py: Python<'_>,
    len: usize,
    items: impl Iterator<Item = (usize, u128)>,
) -> PyResult<Bound<'_, PyList>> {
    let list = PyList::new(py, [0])?.mul(len)?.cast_into::<PyList>()?;
    for (count, (index, number)) in (0_u64..).zip(items) {
        if count > 0 && count.is_multiple_of(SLICE) {
            py.detach(|| ());
            py.check_signals()?;
        }
        list.set_item(index, new_int(py, number)?)?;
    }
    Ok(list)
}

/// The state of a `CircleGame`.
#[pyclass(frozen, module = "roundel._native")]
pub struct CircleState(ForkSafeMutex<Game>);

#[pymethods]
impl CircleState {
    #[new]
    fn new(players: &Bound<PyAny>) -> PyResult<Self> {
        let game = Game::new(integer("players", players, 1..=MAX_PLAYERS)?)?;
        Ok(Self(ForkSafeMutex::new(game)))
    }

    #[classattr]
    const MAX_TURNS: u64 = Game::MAX_TURNS;

    /// Play in slices, so that the game is whole wherever Ctrl-C or another thread finds it.
    fn play(&self, py: Python, turns: &Bound<PyAny>) -> PyResult<()> {
        let turns = integer("turns", turns, 0..=Game::MAX_TURNS)?;
        self.0.lock().check_turns(turns)?;
        for played in (0..turns).step_by(SLICE as usize) {
            py.check_signals()?;
            self.0
                .detached(py, |game| game.play(SLICE.min(turns - played)))?;
        }
        Ok(())
    }

    fn players(&self) -> u64 {
        self.0.lock().scoreboard().players()
    }

    fn turn(&self) -> u64 {
        self.0.lock().turn()
    }

    fn current(&self) -> u32 {
        self.0.lock().current()
    }

    fn markers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        marker_list(py, &self.copy(Game::markers)?)
    }

    /// For each turn that scored, the marker that was played and then the one that was removed.
    fn taken<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        marker_list(py, &self.copy(|game| game.taken().concat())?)
    }

    fn scores<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        score_list(py, &self.copy(|game| game.scoreboard().clone())?)
    }
}

impl CircleState {
    /// A copy of a part of the game, of which none takes more than a `u32` for each turn.
    fn copy<T>(&self, part: impl FnOnce(&Game) -> T) -> PyResult<T> {
        let game = self.0.lock();
        check_room(game.turn() as usize * size_of::<u32>(), "markers")?;
        Ok(part(&game))
    }
}
