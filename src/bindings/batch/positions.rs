//! Between observations and packed positions, which are two `uint64` a row.

use bytemuck::{cast_slice, cast_slice_mut};
use numpy::{Element, PyArray1, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::batch::{self, BadObservation, Planes};
use crate::bindings::board::OthelloBoard;
use crate::bindings::interrupt::interruptibly;
use crate::othello::{Move, Position};

/// So many rows are done between two looks at Ctrl-C.
const ROWS_AT_ONCE: usize = 4096;

pub type Flat<'py, T> = Bound<'py, PyArray1<T>>;
pub type Packed<'py> = PyReadonlyArrayDyn<'py, u64>;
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

fn rows_of<'a, T: Element, const WIDTH: usize>(
    array: &'a mut Output<T>,
) -> PyResult<&'a mut [[T; WIDTH]]> {
    Ok(array.as_slice_mut()?.as_chunks_mut().0)
}

/// Read the bytes of observations into packed positions.
#[pyfunction]
pub fn read_observations(
    py: Python,
    observations: PyReadonlyArrayDyn<u8>,
    mut packed: Output<u64>,
) -> PyResult<()> {
    let observations = observations.as_slice()?.as_chunks().0;
    let positions: &mut [Position] = cast_slice_mut(packed.as_slice_mut()?);
    in_pieces(py, positions.len(), |first, rows| {
        let read =
            batch::read_observations(&observations[first..][..rows], &mut positions[first..]);
        Ok(read.map_err(|BadObservation(row)| BadObservation(first + row))?)
    })
}

/// Write packed positions as the bytes of observations and of masks.
#[pyfunction]
pub fn write_planes(
    py: Python,
    packed: Packed,
    mut observations: Output<u8>,
    mut legal_mask: Output<u8>,
) -> PyResult<()> {
    let positions = as_positions(&packed)?;
    let (observations, legal_mask) = (rows_of(&mut observations)?, rows_of(&mut legal_mask)?);
    in_pieces(py, positions.len(), |first, rows| {
        let planes = Planes {
            observations: &mut observations[first..],
            legal_mask: &mut legal_mask[first..],
        };
        planes.fill(&positions[first..][..rows]);
        Ok(())
    })
}

/// Play an action in each packed position and write what follows. Return `rewards` and `done`.
#[pyfunction]
pub fn advance_positions<'py>(
    py: Python<'py>,
    packed: Packed,
    actions: &[u8],
    mut observations: Output<u8>,
    mut legal_mask: Output<u8>,
) -> PyResult<Bound<'py, PyTuple>> {
    let positions = as_positions(&packed)?;
    batch::check_count(positions.len(), actions)?;
    let (observations, legal_mask) = (rows_of(&mut observations)?, rows_of(&mut legal_mask)?);
    let (mut rewards, mut done) = (vec![0.0_f32; actions.len()], vec![false; actions.len()]);
    in_pieces(py, positions.len(), |first, rows| {
        let planes = Planes {
            observations: &mut observations[first..],
            legal_mask: &mut legal_mask[first..],
        };
        let piece = first..first + rows;
        for ending in batch::advance(first, &positions[piece.clone()], &actions[piece], planes)? {
            done[ending.game] = true;
            // No pass ends a game: it was over before, and its reward has been given.
            if actions[ending.game] != Move::PASS.index() {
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

/// Return the positions of boards, packed.
#[pyfunction]
pub fn pack_boards<'py>(
    py: Python<'py>,
    boards: Vec<PyRef<OthelloBoard>>,
) -> PyResult<Flat<'py, u64>> {
    let positions = boards
        .iter()
        .map(|board| Ok(board.standard("roundel.batch")?.position()));
    Ok(flatten(py, positions.collect::<PyResult<_>>()?))
}

/// Packed positions, in one long row.
pub fn flatten(py: Python, positions: Vec<Position>) -> Flat<u64> {
    PyArray1::from_vec(py, bytemuck::cast_vec(positions))
}
