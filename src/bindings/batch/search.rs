//! The trees behind `tree_search`. Python calls the model, between the calls of these.

use std::collections::TryReserveError;

use numpy::{PyArray1, PyReadonlyArrayDyn};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use super::positions::{Flat, Packed, as_positions, flatten};
use crate::batch::{Area, search::Forest};
use crate::bindings::interrupt::CancelFlag;

fn out_of_memory(_: TryReserveError) -> PyErr {
    PyMemoryError::new_err("there is too little memory for so many positions and simulations")
}

/// The trees of one call of `tree_search`.
#[pyclass(module = "roundel._native")]
pub struct ForestCore(Forest);

#[pymethods]
impl ForestCore {
    #[new]
    fn new(
        py: Python,
        roots: Packed,
        area: Area,
        noise: PyReadonlyArrayDyn<f32>,
        simulations: u32,
    ) -> PyResult<Self> {
        let (roots, noise) = (as_positions(&roots)?, noise.as_slice()?);
        let forest = py.detach(|| Forest::new(area, roots, noise, simulations));
        forest.map(Self).map_err(out_of_memory)
    }

    /// Return the packed positions that wait for the model.
    fn leaves<'py>(&self, py: Python<'py>) -> Flat<'py, u64> {
        flatten(py, self.0.leaves().collect())
    }

    /// Take the model's answer, and go on to the next leaves.
    fn answer(
        &mut self,
        py: Python,
        logits: PyReadonlyArrayDyn<f32>,
        values: PyReadonlyArrayDyn<f32>,
        flag: &CancelFlag,
    ) -> PyResult<()> {
        let (logits, values) = (logits.as_slice()?, values.as_slice()?);
        flag.watch(py, |poll| match self.0.expand(logits, values) {
            Ok(()) => self.0.descend(poll).map(Ok),
            Err(error) => Ok(Err(out_of_memory(error))),
        })?
    }

    /// Return the actions, the policies in one long row, and the values.
    fn verdicts<'py>(&self, py: Python<'py>) -> (Flat<'py, i64>, Flat<'py, f32>, Flat<'py, f32>) {
        let (mut actions, mut policies, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for verdict in self.0.verdicts() {
            actions.push(i64::from(verdict.action));
            policies.extend_from_slice(&verdict.policy[..=self.0.area().squares()]);
            values.push(verdict.value);
        }
        (
            PyArray1::from_vec(py, actions),
            PyArray1::from_vec(py, policies),
            PyArray1::from_vec(py, values),
        )
    }
}
