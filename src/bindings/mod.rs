//! The `roundel._native` module: the only code that knows about Python.

mod arguments;
mod batch;
mod board;
mod call;
mod cancel;
mod circle;
mod cores;
mod engine;
mod errors;
mod fork;
mod imports;
mod interrupt;
mod mcts;
mod moves;
mod records;

use pyo3::prelude::*;

/// The Rust core of Roundel. Import what you need from `roundel` instead.
#[pymodule(gil_used = true)]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    arguments::register(module)?;
    cancel::register(module)?;
    cores::register(module)?;
    errors::register(module)?;
    fork::register(module)?;
    moves::register(module)?;
    board::register(module)?;
    circle::register(module)?;
    records::register(module)?;
    engine::register(module)?;
    mcts::register(module)?;
    batch::register(module)?;
    // PyO3 lists every name as exported, but only `roundel` says what is public.
    module.delattr("__all__")
}
