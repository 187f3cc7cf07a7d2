//! Why a move cannot be played.

use super::{AnyBoard, AnyMove, AnyMoves};

/// A move that is not possible on the board that it was tried on.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}; {possible}")]
pub struct IllegalMove {
    reason: String,
    possible: AnyMoves,
}

impl IllegalMove {
    #[cold]
    pub(super) fn new(board: &AnyBoard, mv: AnyMove) -> Box<Self> {
        let (player, size) = (board.turn(), board.size());
        let reason = match mv.square() {
            _ if board.is_finished() => format!("{mv} comes after the end of the game"),
            None => format!("{player} cannot pass while there is a disc to place"),
            _ if size.index_of(mv).is_none() => format!("{mv} is off the {size} board"),
            _ if board.disc_at(mv).is_some() => format!("{mv} is taken"),
            _ => format!("{mv} flips nothing for {player}"),
        };
        Box::new(Self {
            reason,
            possible: board.possible_moves(),
        })
    }
}
