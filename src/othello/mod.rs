//! The rules of Othello, on every [`Size`] of board and under either of the [`Rules`] for who wins.
//!
//! A position is the discs and nothing else, for code that searches. [`Discs`] is what all
//! positions have in common, and each game has the kind that is fastest for it:
//!
//! | Game                    | Position               | A side's discs |
//! |-------------------------|------------------------|----------------|
//! | The standard one        | [`Position`]           | `u64`          |
//! | Any other up to 8 by 8  | [`AnyPosition`]`<u64>` | `u64`          |
//! | Larger                  | [`AnyPosition`]        | [`Bitboard`]   |
//!
//! A [`Board`] adds whose turn it is and the history to any of them, and checks every move. An
//! [`AnyBoard`] holds the `Board` that suits rules which are only known at run time.

mod any_board;
mod bitboard;
mod bits;
mod board;
pub mod kernel;
mod moves;
mod outcome;
mod perft;
mod player;
mod position;
pub mod regions;
mod size;
mod square;
mod stability;
mod symmetry;

pub use any_board::AnyBoard;
pub use bitboard::Bitboard;
pub use bits::{Bits, Four, Squares};
pub use board::{Board, IllegalMove, Step};
pub use moves::{AnyMove, AnyMoves, FlipSet, InvalidMove, Ply};
pub use outcome::Outcome;
pub use perft::perft;
pub use player::Player;
pub use position::{AnyPosition, Discs, Fastest, Position};
pub use size::{InvalidSize, Rules, Size};
pub use square::{Direction, Square};
pub use symmetry::Symmetry;
