//! The core of Roundel: Othello on bitboards, and Circle Markers.
//!
//! Only `bindings`, behind the `python` feature, knows about Python.

pub mod batch;
pub mod circle;
pub mod database;
pub mod engine;
pub mod formats;
pub mod interrupt;
pub mod mcts;
pub mod othello;
mod text;

#[cfg(feature = "python")]
mod bindings;
