//! Between observations and packed positions, which are two `uint64` a row.

use bytemuck::{cast_slice, cast_slice_mut};
use numpy::{PyArray1, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::batch::{self, Area, BadObservation, Game, Planes};
use crate::bindings::board::OthelloBoard;
use crate::bindings::interrupt::interruptibly;
use crate::bindings::memory::check_room;
use crate::othello::{AnyBoard, Player, Position};

/// So many rows are done between two looks at Ctrl-C.
const ROWS_AT_ONCE: usize = 4096;

pub type Flat<'py, T> = Bound<'py, PyArray1<T>>;
pub type Packed<'py> = PyReadonlyArrayDyn<'py, u64>;
/// Packed positions that games begin from, and the sign of the side to move in each.
pub type Starts<'py> = (Packed<'py>, PyReadonlyArrayDyn<'py, i8>);
/// An array to fill. NumPy makes it, so that a lack of memory is an error like any.
type Output<'py, T> = PyReadwriteArrayDyn<'py, T>;

impl From<BadObservation> for PyErr {
    fn from(BadObservation(row): BadObservation) -> Self {
        PyValueError::new_err(format!(
            "observation must hold only 0 and 1, with at most one disc on a square: see row {row}"
        ))
    }
}

pub fn as_positions<'a>(packed: &'a Packed) -> PyResult<&'a [Position]> {
    Ok(cast_slice(packed.as_slice()?))
}

/// A game at each of the starts. With none, one at the usual start.
pub fn games_at(area: Area, starts: Option<Starts>) -> PyResult<Vec<Game>> {
    let Some((packed, signs)) = starts else {
        return Ok(vec![Game::usual(area)]);
    };
    check_room(signs.as_slice()?.len() * size_of::<Game>(), "starts")?;
    let game = |(&position, &sign): (_, &i8)| {
        let turn = if sign < 0 {
            Player::White
        } else {
            Player::Black
        };
        Game::new(area, position, turn)
    };
    Ok(as_positions(&packed)?
        .iter()
        .zip(signs.as_slice()?)
        .map(game)
        .collect())
}

/// The area of a board, which must be that of the boards before it. `row` names it in errors.
pub fn area_of(row: usize, board: &AnyBoard, before: Option<Area>) -> PyResult<Area> {
    if board.rules().fewest_wins {
        return Err(PyValueError::new_err(
            "batches and environments do not take games where the fewest discs win",
        ));
    }
    match before {
        None => Ok(Area::new(board.size())?),
        Some(area) if area.size() == board.size() => Ok(area),
        Some(area) => Err(PyValueError::new_err(format!(
            "game {row} is on {}, but those before it are on {}",
            board.size(),
            area.size()
        ))),
    }
}

/// Calls `work` with the first row of each piece and its number of rows, without the GIL.
fn in_pieces(
    py: Python,
    rows: usize,
    mut work: impl FnMut(usize, usize) -> PyResult<()> + Send,
) -> PyResult<()> {
    interruptibly(py, |poll| {
        for first in (0..rows).step_by(ROWS_AT_ONCE) {
            poll()?;
            if let Err(error) = work(first, ROWS_AT_ONCE.min(rows - first)) {
                return Ok(Err(error));
            }
        }
        Ok(Ok(()))
    })?
}

/// The rows from `first` on.
fn planes_from<'a>(
    area: Area,
    first: usize,
    observations: &'a mut [u8],
    legal_mask: &'a mut [u8],
) -> Planes<'a> {
    Planes {
        observations: &mut observations[first * 2 * area.squares()..],
        legal_mask: &mut legal_mask[first * (area.squares() + 1)..],
    }
}

/// Read the bytes of observations into packed positions.
#[pyfunction]
pub fn read_observations(
    py: Python,
    observations: PyReadonlyArrayDyn<u8>,
    area: Area,
    mut packed: Output<u64>,
) -> PyResult<()> {
    let observations = observations.as_slice()?;
    let positions: &mut [Position] = cast_slice_mut(packed.as_slice_mut()?);
    in_pieces(py, positions.len(), |first, rows| {
        let bytes = &observations[first * 2 * area.squares()..];
        let read = batch::read_observations(area, bytes, &mut positions[first..][..rows]);
        Ok(read.map_err(|BadObservation(row)| BadObservation(first + row))?)
    })
}

/// Write packed positions as the bytes of observations and of masks.
#[pyfunction]
pub fn write_planes(
    py: Python,
    packed: Packed,
    area: Area,
    mut observations: Output<u8>,
    mut legal_mask: Output<u8>,
) -> PyResult<()> {
    let positions = as_positions(&packed)?;
    let (observations, legal_mask) = (observations.as_slice_mut()?, legal_mask.as_slice_mut()?);
    in_pieces(py, positions.len(), |first, rows| {
        let planes = planes_from(area, first, observations, legal_mask);
        planes.fill(area, &positions[first..][..rows]);
        Ok(())
    })
}

/// Play an action in each packed position and write what follows. Return `rewards` and `done`.
#[pyfunction]
pub fn advance_positions<'py>(
    py: Python<'py>,
    packed: Packed,
    area: Area,
    actions: &[u8],
    mut observations: Output<u8>,
    mut legal_mask: Output<u8>,
) -> PyResult<Bound<'py, PyTuple>> {
    let positions = as_positions(&packed)?;
    batch::check_count(positions.len(), actions)?;
    let (observations, legal_mask) = (observations.as_slice_mut()?, legal_mask.as_slice_mut()?);
    let (mut rewards, mut done) = (vec![0.0_f32; actions.len()], vec![false; actions.len()]);
    in_pieces(py, positions.len(), |first, rows| {
        let planes = planes_from(area, first, observations, legal_mask);
        let (parents, played) = (&positions[first..][..rows], &actions[first..][..rows]);
        for ending in batch::advance(area, first, parents, played, planes)? {
            done[ending.game] = true;
            // No pass ends a game: it was over before, and its reward has been given.
            if actions[ending.game] != area.pass() {
                rewards[ending.game] = ending.reward() as f32;
            }
        }
        Ok(())
    })?;
    (
        PyArray1::from_vec(py, rewards),
        PyArray1::from_vec(py, done),
    )
        .into_pyobject(py)
}

/// Return the first of the packed positions in which neither side can place a disc, or None.
#[pyfunction]
pub fn first_finished(py: Python, packed: Packed, area: Area) -> PyResult<Option<usize>> {
    let positions = as_positions(&packed)?;
    Ok(py.detach(|| positions.iter().position(|&each| area.is_over(each))))
}

/// Return the positions of boards of one size, packed.
#[pyfunction]
pub fn pack_boards<'py>(
    py: Python<'py>,
    boards: Vec<PyRef<OthelloBoard>>,
) -> PyResult<Flat<'py, u64>> {
    let (mut area, mut positions) = (None, Vec::with_capacity(boards.len()));
    for (row, board) in boards.iter().enumerate() {
        let area = area.insert(area_of(row, &board.0, area)?);
        positions.push(area.place(board.0.position()));
    }
    Ok(flatten(py, positions))
}

/// Packed positions, in one long row.
pub fn flatten(py: Python, positions: Vec<Position>) -> Flat<u64> {
    PyArray1::from_vec(py, bytemuck::cast_vec(positions))
}
