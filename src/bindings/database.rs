//! The part of `roundel.study.Database` that holds the games.

use std::cell::Cell;
use std::collections::TryReserveError;

use pyo3::exceptions::{PyIndexError, PyMemoryError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};

use super::arguments::extract_symmetry;
use super::board::{OthelloBoard, standard};
use super::memory::check_room;
use super::records::{GameRecord, Place};
use crate::database::Database;
use crate::othello::{Player, Size};

/// The index of a move, its games, wins, draws and losses, and its mean margin.
type Row = (Option<usize>, usize, usize, usize, usize, Option<f64>);

/// A record without its board, which would take ten times the memory of all the rest.
struct Details {
    /// Black, White, the event and the date.
    texts: [Option<Py<PyString>>; 4],
    result: Option<f64>,
    headers: Py<PyTuple>,
    place: Place,
}

/// Games, numbered from 0. Players have numbers too, and a list of them chooses their games.
#[pyclass(module = "roundel._native")]
pub struct DatabaseCore {
    index: Database,
    details: Vec<Details>,
    /// Black and White in each game.
    sides: Vec<[Option<u32>; 2]>,
    /// The number of each name.
    #[pyo3(get)]
    players: Py<PyDict>,
}

#[pymethods]
impl DatabaseCore {
    #[new]
    fn new(py: Python) -> Self {
        Self {
            index: Database::default(),
            details: Vec::new(),
            sides: Vec::new(),
            players: PyDict::new(py).unbind(),
        }
    }

    fn __len__(&self) -> usize {
        self.details.len()
    }

    /// Add a game.
    fn add(&mut self, py: Python, record: &GameRecord) -> PyResult<()> {
        check_spare_memory()?;
        let number = |name: &Option<Py<PyString>>| {
            let numbered = name.as_ref().map(|name| self.number_of(name.bind(py)));
            numbered.transpose()
        };
        let sides = [number(&record.black)?, number(&record.white)?];
        let texts = [&record.black, &record.white, &record.event, &record.date];
        self.sides.try_reserve(1).map_err(out_of_memory)?;
        self.details.try_reserve(1).map_err(out_of_memory)?;
        self.index
            .add(standard(&record.board, "the database")?, record.result)
            .map_err(out_of_memory)?;
        self.sides.push(sides);
        self.details.push(Details {
            texts: texts.map(|text| share(py, text)),
            result: record.result,
            headers: record.headers.clone_ref(py),
            place: share_place(py, &record.place),
        });
        Ok(())
    }

    /// Return what was played from a position, by one of these players if any are given.
    fn moves(&self, board: PyRef<OthelloBoard>, players: Option<Vec<u32>>) -> PyResult<Vec<Row>> {
        let board = standard(&board.0, "the database")?;
        let side = usize::from(board.turn() == Player::White);
        let wanted = |game: usize| includes(players.as_deref(), &self.sides[game][side..=side]);
        let tallies = self.index.moves(board, wanted).into_iter();
        let index = |mv| Size::STANDARD.index_of(mv);
        let rows = tallies.map(|t| (index(t.mv), t.games, t.wins, t.draws, t.losses, t.margin()));
        Ok(rows.collect())
    }

    /// Return the number of each game with this position and one of these players, and the
    /// symmetry that turns it as the board is turned.
    fn find<'py>(
        &self,
        py: Python<'py>,
        board: Option<PyRef<OthelloBoard>>,
        players: Option<Vec<u32>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let wanted = |game: usize| includes(players.as_deref(), &self.sides[game]);
        let found = PyList::empty(py);
        let append = |game: usize, symmetry: u8| {
            check_spare_memory()?;
            found.append((game, symmetry))
        };
        match board {
            Some(board) => (self.index.find(standard(&board.0, "the database")?, wanted))
                .try_for_each(|each| append(each.game, each.symmetry as u8))?,
            None => (0..self.sides.len())
                .filter(|&game| wanted(game))
                .try_for_each(|game| append(game, 0))?,
        }
        Ok(found)
    }

    /// Return how many games `find` would give, and the last `count` of them.
    fn find_last(
        &self,
        board: PyRef<OthelloBoard>,
        players: Option<Vec<u32>>,
        count: usize,
    ) -> PyResult<(usize, Vec<(usize, u8)>)> {
        let wanted = |game: usize| includes(players.as_deref(), &self.sides[game]);
        let found = self.index.find(standard(&board.0, "the database")?, wanted);
        let mut found: Vec<_> = found.map(|each| (each.game, each.symmetry as u8)).collect();
        let total = found.len();
        Ok((total, found.split_off(total.saturating_sub(count))))
    }

    /// Return a game, turned by a symmetry.
    fn record(&self, game: usize, symmetry: &Bound<PyAny>) -> PyResult<GameRecord> {
        check_spare_memory()?;
        let py = symmetry.py();
        let missing = || PyIndexError::new_err(format!("there is no game {game}"));
        let board = self.index.board(game).ok_or_else(missing)?;
        let details = &self.details[game];
        let [black, white, event, date] = details.texts.each_ref().map(|text| share(py, text));
        Ok(GameRecord {
            board: board
                .transformed(extract_symmetry(symmetry, Size::STANDARD)?)
                .into(),
            black,
            white,
            event,
            date,
            result: details.result,
            headers: details.headers.clone_ref(py),
            place: share_place(py, &details.place),
        })
    }
}

impl DatabaseCore {
    fn number_of(&self, name: &Bound<PyString>) -> PyResult<u32> {
        let players = self.players.bind(name.py());
        if let Some(number) = players.get_item(name)? {
            return number.extract();
        }
        let number = u32::try_from(players.len())?;
        players.set_item(name, number)?;
        Ok(number)
    }
}

/// Raises while there is still some memory left. Reading or copying a game makes many small
/// allocations, and if one of those failed, Rust would abort the process.
fn check_spare_memory() -> PyResult<()> {
    const SPARE_BYTES: usize = 64 << 20;
    const GAMES_BETWEEN_CHECKS: usize = 256;
    thread_local!(static GAMES: Cell<usize> = const { Cell::new(0) });
    GAMES.set((GAMES.get() + 1) % GAMES_BETWEEN_CHECKS);
    if GAMES.get() == 0 {
        check_room(SPARE_BYTES, "games")?;
    }
    Ok(())
}

fn out_of_memory(_: TryReserveError) -> PyErr {
    PyMemoryError::new_err("there is too little memory for so many games")
}

fn includes(players: Option<&[u32]>, sides: &[Option<u32>]) -> bool {
    players.is_none_or(|players| sides.iter().flatten().any(|side| players.contains(side)))
}

fn share(py: Python, text: &Option<Py<PyString>>) -> Option<Py<PyString>> {
    text.as_ref().map(|text| text.clone_ref(py))
}

fn share_place(py: Python, place: &Place) -> Place {
    (place.get()).map_or_else(Place::new, |(file, number)| {
        (file.clone_ref(py), *number).into()
    })
}
