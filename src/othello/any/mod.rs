//! Othello on every size of board, and under either rule for who wins.
//!
//! An [`AnyBoard`] holds the standard [`Board`](super::Board) when the rules are the standard ones,
//! and else one general board. An [`AnyPosition`] is the discs alone, for code that searches.

mod bitboard;
mod board;
mod moves;
mod position;
mod size;

pub use bitboard::Bitboard;
pub use board::{AnyBoard, AnyPly, FlipSet};
pub use moves::{AnyMove, AnyMoves, InvalidMove};
pub use position::AnyPosition;
pub use size::{InvalidSize, Rules, Size};
