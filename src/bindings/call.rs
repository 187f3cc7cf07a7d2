//! Calling Python code safely, also while the interpreter exits.

use std::{hint, mem, thread};

use pyo3::ffi::{PyObject, PyObject_CallObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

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

struct ParkOnDrop;

impl Drop for ParkOnDrop {
    fn drop(&mut self) {
        loop {
            thread::park();
        }
    }
}
