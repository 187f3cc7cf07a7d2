//! Long work that releases the GIL and stops on Ctrl-C.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyKeyboardInterrupt;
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
