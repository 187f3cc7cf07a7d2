//! Why a text is not a game.

use crate::othello::{AnyMove, IllegalMove, InvalidSize, Player, Size};

/// The most characters in the text of one game.
pub const MAX_LENGTH: usize = 1_000_000;

/// Text that is not a game. Moves are numbered from 1, as they are written.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The text has more than [`MAX_LENGTH`] characters.
    #[error("it is longer than the limit of 1,000,000 characters for a game")]
    TooLong,
    /// There is text, but there are no moves.
    #[error("found no moves in {0}: a transcript looks like f5d6c3")]
    NoMoves(String),
    /// What stands in the place of the numbered move is no move on a board of this size.
    #[error("move {}: {} is not a square from a1 to {} or a pass", .0, .1, .2.move_at(.2.squares() - 1))]
    Invalid(usize, String, Size),
    /// Something other than a move stands between the moves and another square.
    #[error("move {0}: {1} is not a move, but {2} follows it; give the moves of one game alone")]
    Interrupted(usize, String, String),
    /// The numbered move is said to be by the side that is not to move.
    #[error("move {0}: {1} plays {2}, but {other} is to move", other = .1.opponent())]
    OutOfTurn(usize, Player, AnyMove),
    /// The numbered move is not possible.
    #[error("move {0}: {1}")]
    Illegal(usize, Box<IllegalMove>),
    /// The game is on a board that there cannot be.
    #[error(transparent)]
    Size(#[from] InvalidSize),
    /// The text breaks the rules of its format in this way.
    #[error("{0}")]
    Malformed(String),
}

/// Returns a [`ReadError::Malformed`] with a formatted cause.
macro_rules! malformed {
    ($($cause:tt)*) => {
        return Err($crate::formats::ReadError::Malformed(format!($($cause)*)))
    };
}
pub(super) use malformed;

/// Refuses the text of a game if it is too long.
pub fn check_length(text: &str) -> Result<(), ReadError> {
    if text.len() > MAX_LENGTH && text.chars().nth(MAX_LENGTH).is_some() {
        return Err(ReadError::TooLong);
    }
    Ok(())
}
