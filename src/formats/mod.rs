//! Othello games and positions as text and bytes.
//!
//! Here is what has to be fast, or is part of the board itself. Headers, encodings and archives
//! are the work of `roundel.records`, in Python.

pub mod layouts;
pub mod main_line;
pub mod obf;
pub mod pgn;
pub mod position;
pub mod properties;
pub mod transcript;
mod words;
pub mod wthor;
