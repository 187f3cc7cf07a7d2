//! Cancelling work from another thread. Ctrl-C reaches only the main one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::create_exception;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use super::interrupt::interruptibly;
use crate::interrupt::{Interrupted, Poll};

create_exception!(
    roundel._native,
    Cancelled,
    PyException,
    "The call's `CancelFlag` was set."
);

/// Cancels the calls that watch it, once any thread sets it. It stays set.
#[pyclass(frozen, module = "roundel._native")]
#[derive(Clone, Default)]
pub struct CancelFlag(Arc<AtomicBool>);

#[pymethods]
impl CancelFlag {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl CancelFlag {
    /// Runs `work` as [`interruptibly`] does, and raises `Cancelled` if the flag stops it.
    pub fn watch<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Poll) -> Result<T, Interrupted> + Send,
    ) -> PyResult<T> {
        let is_set = || self.0.load(Ordering::Relaxed);
        let finished = interruptibly(py, |poll| {
            let poll = || if is_set() { Err(Interrupted) } else { poll() };
            match poll().and_then(|()| work(&poll)) {
                Err(Interrupted) if is_set() => Ok(None),
                result => result.map(Some),
            }
        })?;
        finished.ok_or_else(|| Cancelled::new_err(()))
    }
}
