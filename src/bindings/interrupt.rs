//! Long work that releases the GIL and stops on Ctrl-C, or when another thread cancels it.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyKeyboardInterrupt};
use pyo3::prelude::*;

use crate::interrupt::{Interrupted, Poll};

/// Looking for signals takes the GIL, which a busy thread may keep for 5 ms: don't look often.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(40);

/// Runs `work` without the GIL. Its poll fails once a signal handler has raised an exception.
pub fn interruptibly<T: Send>(
    py: Python,
    work: impl FnOnce(Poll) -> Result<T, Interrupted> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let last_look = Cell::new(Instant::now());
        let raised = OnceCell::new();
        let poll = || {
            if last_look.get().elapsed() >= SIGNAL_INTERVAL {
                if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                    raised.get_or_init(|| error);
                }
                last_look.set(Instant::now());
            }
            raised.get().map_or(Ok(()), |_| Err(Interrupted))
        };
        let result = work(&poll);
        match raised.into_inner() {
            Some(error) => Err(error),
            None => result.map_err(|Interrupted| PyKeyboardInterrupt::new_err(())),
        }
    })
}

create_exception!(
    roundel._native,
    Cancelled,
    PyException,
    "The call's `CancelFlag` was set."
);

/// Cancels the calls that watch it, once any thread sets it. It stays set. Ctrl-C reaches only
/// the main thread.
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
