//! Othello games and positions as text and bytes.
//!
//! Reading is one walk. [`encoding`] turns bytes into text, a [`Reader`] finds the format and the
//! games, and the format's parser drives a [`Visitor`](visitor::Visitor), which plays the moves and
//! makes a [`Game`]. What the tags and comments mean is left to `roundel.records`, which writes them.
//!
//! Imports point down: `transcript`, `reader`, the parsers, `loose`, and then what they all share.

pub mod encoding;
mod error;
mod format;
mod ggf;
mod loose;
mod movetext;
mod notation;
pub mod obf;
mod pgn;
mod properties;
mod quest;
mod reader;
mod rules;
mod sgf;
pub mod transcript;
pub mod visitor;
pub mod writing;
pub mod wthor;

pub use error::{MAX_LENGTH, ReadError};
pub use format::Format;
pub use loose::has_words;
pub use movetext::begins as begins_as_movetext;
pub use reader::Reader;
pub use rules::is_fewest_wins;
pub use visitor::{Entry, Game};
