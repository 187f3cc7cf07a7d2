//! Counting cores. Python's own count ignores a container's quota, and Rust's does not.

use std::thread;

use pyo3::prelude::*;

/// Return how many cores this process may use, by its affinity and its CPU quota.
#[pyfunction]
fn available_cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(available_cores, module)?)
}
