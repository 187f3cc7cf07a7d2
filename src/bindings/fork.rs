//! A mutex that is never locked while Python forks.
//!
//! A forked child has only the thread that forked, so nothing would ever unlock a mutex that another
//! thread held. Python forks only while no other thread is attached to it, with or without a GIL. So
//! a fork first waits for the detached work that holds a mutex, and until the fork is over, new work
//! stays attached.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::imports;

static PENDING_FORKS: AtomicUsize = AtomicUsize::new(0);
/// Each detached call holds this for reading. It is only locked and unlocked while attached.
static DETACHED_CALLS: RwLock<()> = RwLock::new(());

#[derive(Default)]
pub struct ForkSafeMutex<T>(Mutex<T>);

impl<T: Send> ForkSafeMutex<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// For brief work while attached. No Python code may run until the guard is dropped.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work` on the value without the GIL. A fork waits for it, so it must not take long.
    pub fn detached<R: Send>(&self, py: Python, work: impl FnOnce(&mut T) -> R + Send) -> R {
        // In this order, a fork that this call does not see is one that will wait for it.
        let under_way = DETACHED_CALLS.read();
        if PENDING_FORKS.load(SeqCst) > 0 {
            drop(under_way);
            return work(&mut self.lock());
        }
        py.detach(|| work(&mut self.lock()))
    }
}

#[pyfunction]
fn before_fork(py: Python) {
    PENDING_FORKS.fetch_add(1, SeqCst);
    while DETACHED_CALLS.try_write().is_err() {
        py.detach(|| thread::sleep(Duration::from_micros(100)));
    }
}

#[pyfunction]
fn in_parent() {
    // A fork that began before this module was loaded was never counted.
    let _ = PENDING_FORKS.fetch_update(SeqCst, SeqCst, |forks| forks.checked_sub(1));
}

#[pyfunction]
fn in_child() {
    PENDING_FORKS.store(0, SeqCst);
}

pub fn register_hooks(module: &Bound<PyModule>) -> PyResult<()> {
    if let Some(register) = imports::register_at_fork(module.py())? {
        let hooks = PyDict::new(module.py());
        hooks.set_item("before", wrap_pyfunction!(before_fork, module)?)?;
        hooks.set_item("after_in_parent", wrap_pyfunction!(in_parent, module)?)?;
        hooks.set_item("after_in_child", wrap_pyfunction!(in_child, module)?)?;
        register.call((), Some(&hooks))?;
    }
    Ok(())
}
