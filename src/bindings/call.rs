//! Calling Python code safely, also while the interpreter exits.
//!
//! On Unix before Python 3.14, an exiting interpreter ends a daemon thread by unwinding its stack,
//! which aborts the process if it reaches PyO3. PyO3 parks such a thread when it waits for the GIL
//! in `attach` or `detach`, but not when it waits inside Python code that Rust has called. This
//! module parks it there, in the same way.

use std::{mem, thread};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

#[cfg(unix)]
unsafe extern "C-unwind" {
    /// Of Python's stable ABI. PyO3's own declaration says that it never unwinds.
    fn PyObject_CallObject(
        function: *mut ffi::PyObject,
        arguments: *mut ffi::PyObject,
    ) -> *mut ffi::PyObject;
}
#[cfg(not(unix))]
use ffi::PyObject_CallObject;

/// Calls a function that is written in Python.
pub fn call<'py, A>(function: &Bound<'py, PyAny>, arguments: A) -> PyResult<Bound<'py, PyAny>>
where
    A: IntoPyObject<'py, Output = Bound<'py, PyTuple>>,
{
    let py = function.py();
    let arguments = arguments.into_pyobject(py).map_err(Into::into)?;
    let guard = ParkOnDrop;
    // SAFETY: we hold the GIL, the function and a tuple, and the result is a new reference or null.
    unsafe {
        let result = PyObject_CallObject(function.as_ptr(), arguments.as_ptr());
        mem::forget(guard);
        Bound::from_owned_ptr_or_err(py, result)
    }
}

struct ParkOnDrop;

impl Drop for ParkOnDrop {
    fn drop(&mut self) {
        loop {
            thread::park();
        }
    }
}
