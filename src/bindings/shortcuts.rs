//! Shortcuts through the three methods that a bot calls millions of times.
//!
//! PyO3's wrapper around a method costs more than an Othello move. So each of these is replaced by a
//! bare C function, which handles the usual, successful call and hands any other to the method in
//! `board`. Removing this file would change nothing but the speed.
//!
//! CPython calls a method with the GIL held, and with `this` an instance of its class. All the
//! `unsafe` here rests on that, and nothing here may panic.

use std::ffi::{CStr, CString, c_int};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use pyo3::ffi::{self, PyMethodDefPointer, PyObject};
use pyo3::prelude::*;

use super::board::OthelloBoard;
use super::moves::{OthelloMove, shared_moves};
use crate::othello::{Board, Moves};

type Object = *mut PyObject;

/// The methods that were replaced.
static POSSIBLE_MOVES: OnceLock<ffi::PyCFunction> = OnceLock::new();
static APPLY: OnceLock<ffi::PyCFunction> = OnceLock::new();
static UNDO: OnceLock<ffi::PyCFunction> = OnceLock::new();

unsafe extern "C" fn get_possible_moves(this: Object, nothing: Object) -> Object {
    // SAFETY: see the top of the file.
    unsafe {
        let moves = with_board(this, |board| Some(board.possible_moves()));
        match moves.zip(shared_moves(Python::assume_attached()).ok()) {
            Some((moves, objects)) => move_list(moves, objects),
            None => POSSIBLE_MOVES.wait()(this, nothing),
        }
    }
}

unsafe extern "C" fn apply_move(
    this: Object,
    arguments: *const Object,
    count: isize,
    names: Object,
) -> Object {
    // SAFETY: see the top of the file. `replace` checked that the old method has this signature.
    unsafe {
        if count == 1
            && names.is_null()
            && let argument = Borrowed::from_ptr(Python::assume_attached(), *arguments)
            && let Ok(mv) = argument.cast_exact::<OthelloMove>()
            && with_board(this, |board| board.apply(mv.get().0.mv).ok()).is_some()
        {
            return Python::assume_attached().None().into_ptr();
        }
        let general = PyMethodDefPointer {
            PyCFunction: *APPLY.wait(),
        };
        (general.PyCFunctionFastWithKeywords)(this, arguments, count, names)
    }
}

unsafe extern "C" fn undo_last_move(this: Object, nothing: Object) -> Object {
    // SAFETY: see the top of the file.
    unsafe {
        match with_board(this, Board::undo) {
            Some(_) => Python::assume_attached().None().into_ptr(),
            None => UNDO.wait()(this, nothing),
        }
    }
}

#[inline(always)]
unsafe fn with_board<T>(this: Object, work: impl FnOnce(&mut Board) -> Option<T>) -> Option<T> {
    // SAFETY: see the top of the file.
    let this = unsafe {
        Borrowed::from_ptr(Python::assume_attached(), this).cast_unchecked::<OthelloBoard>()
    };
    work(&mut PyClassGuardMut::try_from(&*this).ok()?.0)
}

/// A list that only the caller can reach, or null with an exception set.
///
/// Making and freeing a list costs more than finding the moves. So, as `zip` does with its tuple,
/// this fills an earlier list again once nobody else refers to it.
#[inline(always)]
unsafe fn move_list(moves: Moves, objects: &[Py<OthelloMove>]) -> Object {
    // Two of each length, as a loop still holds the last list when it asks for the next.
    static KEPT: [[AtomicPtr<PyObject>; 2]; 65] =
        [const { [const { AtomicPtr::new(std::ptr::null_mut()) }; 2] }; 65];
    let ([newer, older], len) = (&KEPT[moves.len()], moves.len() as isize);
    // SAFETY: the GIL is held, `KEPT` owns a reference to each list, and every place is in range.
    unsafe {
        let is_free = |list: &Object| {
            !list.is_null() && ffi::Py_REFCNT(*list) == 1 && ffi::PyList_Size(*list) == len
        };
        let free = [newer.load(Relaxed), older.load(Relaxed)]
            .into_iter()
            .find(is_free);
        let list = free.unwrap_or_else(|| ffi::PyList_New(len));
        if list.is_null() {
            return list;
        }
        ffi::Py_INCREF(list);
        for (place, mv) in (0..).zip(moves) {
            ffi::PyList_SetItem(
                list,
                place,
                ffi::Py_NewRef(objects[usize::from(mv.index())].as_ptr()),
            );
        }
        if free.is_none() {
            let dropped = older.load(Relaxed);
            older.store(newer.load(Relaxed), Relaxed);
            newer.store(list, Relaxed);
            ffi::Py_XDECREF(dropped);
        }
        list
    }
}

/// Puts `shortcut` in the place of a method, with the same signature and docstring.
fn replace(
    board: &Bound<OthelloBoard>,
    name: &'static CStr,
    general: &OnceLock<ffi::PyCFunction>,
    shortcut: PyMethodDefPointer,
    flags: c_int,
) -> PyResult<()> {
    let (class, text) = (board.get_type(), name.to_string_lossy());
    let method = board.getattr(&text)?;
    let (signature, doc) = (
        method.getattr("__text_signature__")?,
        method.getattr("__doc__")?,
    );
    let doc = CString::new(format!("{text}{signature}\n--\n\n{doc}"))?.into_raw();
    let definition = ffi::PyMethodDef {
        ml_name: name.as_ptr(),
        ml_meth: shortcut,
        ml_flags: flags,
        ml_doc: doc,
    };
    // SAFETY: `method` is a built-in method, and the definition lives for ever.
    unsafe {
        // If PyO3 ever calls its methods in another way, do without the shortcut.
        let old = ffi::PyCFunction_GetFunction(method.as_ptr());
        if ffi::PyCFunction_GetFlags(method.as_ptr()) != flags
            || old.is_none_or(|old| general.set(old).is_err())
        {
            return Ok(());
        }
        let descriptor =
            ffi::PyDescr_NewMethod(class.as_type_ptr(), Box::leak(Box::new(definition)));
        class.setattr(text, Bound::from_owned_ptr_or_err(board.py(), descriptor)?)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    let board = &Bound::new(module.py(), OthelloBoard(Board::new()))?;
    let plain = |function| PyMethodDefPointer {
        PyCFunction: function,
    };
    let apply = PyMethodDefPointer {
        PyCFunctionFastWithKeywords: apply_move,
    };
    replace(
        board,
        c"get_possible_moves",
        &POSSIBLE_MOVES,
        plain(get_possible_moves),
        ffi::METH_NOARGS,
    )?;
    replace(
        board,
        c"apply_move",
        &APPLY,
        apply,
        ffi::METH_FASTCALL | ffi::METH_KEYWORDS,
    )?;
    replace(
        board,
        c"undo_last_move",
        &UNDO,
        plain(undo_last_move),
        ffi::METH_NOARGS,
    )
}
