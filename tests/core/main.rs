//! The Othello core and the engine, against rules that are written to be plainly right.

mod engine;
mod formats;
mod kernels;
mod naive;
