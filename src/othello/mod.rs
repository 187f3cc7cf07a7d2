//! The rules of Othello.
//!
//! A [`Position`] is two bitboards and nothing else, for code that searches. A [`Board`] adds whose
//! turn it is, the history and the running value, and checks every move. Both are for the standard
//! game. An [`AnyBoard`] has any [`Size`] and [`Rules`], and holds a `Board` where it can.

mod any;
mod board;
mod illegal;
pub mod kernel;
mod moves;
mod outcome;
mod perft;
mod player;
mod position;
pub mod regions;
mod square;
mod stability;
mod symmetry;

pub use any::{
    AnyBoard, AnyMove, AnyMoves, AnyPly, AnyPosition, Bitboard, FlipSet, InvalidMove, InvalidSize,
    Rules, Size,
};
pub use board::{Board, Ply};
pub use illegal::IllegalMove;
pub use moves::{Move, Moves};
pub use outcome::Outcome;
pub use perft::perft;
pub use player::Player;
pub use position::Position;
pub use square::{Direction, Square, Squares};
pub use stability::stable_discs;
pub use symmetry::Symmetry;
