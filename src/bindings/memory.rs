//! Raising `MemoryError` in time. If an allocation failed, Rust would abort and PyO3 would panic.

use std::hint::black_box;

use pyo3::exceptions::PyMemoryError;
use pyo3::ffi;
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

/// An `int`, or else the error. [`check_room`] cannot tell whether millions of them fit, as
/// free-threaded Python keeps its objects on a heap of its own.
pub fn new_int(py: Python<'_>, number: u128) -> PyResult<Bound<'_, PyAny>> {
    // SAFETY: the call returns a new reference, or null with an exception set.
    let half = |bits: u64| unsafe {
        Bound::from_owned_ptr_or_err(py, ffi::PyLong_FromUnsignedLongLong(bits))
    };
    match ((number >> 64) as u64, number as u64) {
        (0, low) => half(low),
        (high, low) => half(high)?.lshift(64)?.bitor(half(low)?),
    }
}
