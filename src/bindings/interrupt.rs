//! Calls that may be cut short: by Ctrl-C, or by the end of the interpreter.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};
use std::{hint, mem, thread};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::ffi::{PyObject, PyObject_CallObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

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

/// Calls a function that is written in Python.
///
/// Before 3.14, an exiting interpreter ends a daemon thread by unwinding its stack, which aborts
/// the process if it reaches PyO3. Such a thread is parked here instead, as later Pythons do.
pub fn call<'py, A>(function: &Bound<'py, PyAny>, arguments: A) -> PyResult<Bound<'py, PyAny>>
where
    A: IntoPyObject<'py, Output = Bound<'py, PyTuple>>,
{
    type Plain = unsafe extern "C" fn(*mut PyObject, *mut PyObject) -> *mut PyObject;
    type Unwinding = unsafe extern "C-unwind" fn(*mut PyObject, *mut PyObject) -> *mut PyObject;

    let py = function.py();
    let arguments = arguments.into_pyobject(py).map_err(Into::into)?;
    let guard = ParkOnDrop;
    // SAFETY: a "C" function may be called as "C-unwind". We hold the GIL, the function and a
    // tuple, and the result is a new reference or null.
    unsafe {
        // An optimizer that knew the callee would conclude that the guard is never dropped.
        let call = hint::black_box(mem::transmute::<Plain, Unwinding>(PyObject_CallObject));
        let result = call(function.as_ptr(), arguments.as_ptr());
        mem::forget(guard);
        Bound::from_owned_ptr_or_err(py, result)
    }
}

/// As `call`, for a function or class of a module.
pub fn call_in<'py, A>(
    py: Python<'py>,
    module: &str,
    name: &str,
    arguments: A,
) -> PyResult<Bound<'py, PyAny>>
where
    A: IntoPyObject<'py, Output = Bound<'py, PyTuple>>,
{
    call(&import(py, module, name)?, arguments)
}

/// A name from a module. The first import runs Python code, so it goes through `call` too.
pub fn import<'py>(py: Python<'py>, module: &str, name: &str) -> PyResult<Bound<'py, PyAny>> {
    call(&py.import("builtins")?.getattr("__import__")?, (module,))?;
    py.import(module)?.getattr(name)
}

struct ParkOnDrop;

impl Drop for ParkOnDrop {
    fn drop(&mut self) {
        loop {
            thread::park();
        }
    }
}
