//! Raising `MemoryError` in time. If an allocation failed, Rust would abort and PyO3 would panic.

use std::hint::black_box;

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// Raises unless so many bytes are free for `what`, which is a plural such as "games".
pub fn check_room(bytes: usize, what: &str) -> PyResult<()> {
    let mut room = Vec::<u8>::new();
    room.try_reserve_exact(bytes).map_err(|_| {
        PyMemoryError::new_err(format!("there is too little memory for so many {what}"))
    })?;
    black_box(room);
    Ok(())
}
