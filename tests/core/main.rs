//! The Othello core and the engine, against rules that are written to be plainly right.

mod boards;
mod engine;
mod formats;
mod kernels;
mod naive;
