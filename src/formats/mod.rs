//! Othello games and positions as text and files, one file a format.

pub mod obf;
pub mod transcript;
