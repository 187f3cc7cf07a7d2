//! Why a move cannot be played.

use super::{Board, Move, Moves};

/// A move that is not possible on the board that it was tried on.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}; {possible}")]
pub struct IllegalMove {
    reason: String,
    possible: Moves,
}

impl IllegalMove {
    #[cold]
    pub(super) fn new(board: &Board, mv: Move) -> Box<Self> {
        let player = board.turn();
        let reason = match mv.square() {
            _ if board.is_finished() => format!("{mv} comes after the end of the game"),
            None => format!("{player} cannot pass while there is a disc to place"),
            Some(square) if board.disc_at(square).is_some() => format!("{square} is taken"),
            Some(square) => format!("{square} flips nothing for {player}"),
        };
        Box::new(Self {
            reason,
            possible: board.possible_moves(),
        })
    }
}
