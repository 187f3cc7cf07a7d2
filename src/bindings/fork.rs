//! A mutex that is never locked while Python forks.
//!
//! A forked child has only the thread that forked, so nothing would ever unlock a mutex that another
//! thread held. Python forks with the GIL held. So a fork first waits for the work that holds a mutex
//! without the GIL, and until the fork is over, new work keeps the GIL.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use super::imports;

static PENDING_FORKS: AtomicUsize = AtomicUsize::new(0);
static DETACHED_CALLS: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
pub struct ForkSafeMutex<T>(Mutex<T>);

impl<T: Send> ForkSafeMutex<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// For brief work under the GIL. No Python code may run until the guard is dropped.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work` on the value without the GIL. A fork waits for it, so it must not take long.
    pub fn detached<R: Send>(&self, py: Python, work: impl FnOnce(&mut T) -> R + Send) -> R {
        if PENDING_FORKS.load(SeqCst) > 0 {
            return work(&mut self.lock());
        }
        let call = DetachedCall::begin();
        py.detach(|| {
            let _counted_until_unlocked = call;
            let mut value = self.lock();
            work(&mut value)
        })
    }
}

/// Counts in `DETACHED_CALLS` for as long as it lives.
struct DetachedCall;

impl DetachedCall {
    fn begin() -> Self {
        DETACHED_CALLS.fetch_add(1, SeqCst);
        Self
    }
}

impl Drop for DetachedCall {
    fn drop(&mut self) {
        DETACHED_CALLS.fetch_sub(1, SeqCst);
    }
}

#[pyfunction]
fn before_fork() {
    PENDING_FORKS.fetch_add(1, SeqCst);
    while DETACHED_CALLS.load(SeqCst) > 0 {
        thread::sleep(Duration::from_micros(100));
    }
}

#[pyfunction]
fn after_fork_in_parent() {
    // A fork that began before this module was loaded was never counted.
    let _ = PENDING_FORKS.fetch_update(SeqCst, SeqCst, |forks| forks.checked_sub(1));
}

#[pyfunction]
fn after_fork_in_child() {
    PENDING_FORKS.store(0, SeqCst);
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    if cfg!(unix) {
        let hooks = [
            ("before", wrap_pyfunction!(before_fork, module)?),
            (
                "after_in_parent",
                wrap_pyfunction!(after_fork_in_parent, module)?,
            ),
            (
                "after_in_child",
                wrap_pyfunction!(after_fork_in_child, module)?,
            ),
        ];
        imports::register_at_fork(&hooks.into_py_dict(module.py())?)?;
    }
    Ok(())
}
