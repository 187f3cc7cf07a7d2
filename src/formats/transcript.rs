//! Transcripts: the squares of a game, run together.

use super::obf::{self, ObfError};
use crate::othello::{Board, IllegalMove, InvalidMove, Move};

/// Text that is not a game.
#[derive(Debug, thiserror::Error)]
pub enum TranscriptError {
    /// The set-up position before the moves is wrong.
    #[error(transparent)]
    Start(#[from] ObfError),
    /// The numbered move is not a move.
    #[error("move {0}: {1}")]
    Invalid(usize, InvalidMove),
    /// The numbered move is not possible.
    #[error("move {0}: {1}")]
    Illegal(usize, Box<IllegalMove>),
}

/// Reads a game, and puts in the passes that it leaves out.
pub fn parse(text: &str) -> Result<Board, TranscriptError> {
    let (mut board, moves) = match text.split_once(';') {
        Some((start, moves)) => (obf::parse(start)?, moves),
        None => (Board::new(), text),
    };
    for (number, name) in (1..).zip(moves.trim().as_bytes().chunks(2)) {
        let mv = String::from_utf8_lossy(name).parse();
        let mv = mv.map_err(|error| TranscriptError::Invalid(number, error))?;
        let _forced = board.apply(Move::PASS);
        board
            .apply(mv)
            .map_err(|error| TranscriptError::Illegal(number, error))?;
    }
    while board.position().is_over() && board.apply(Move::PASS).is_ok() {}
    Ok(board)
}

/// Writes a game without its passes. A set-up start comes first, and ends with a semicolon.
pub fn write(board: &Board) -> String {
    let root = board.root();
    let start = if root == Board::new() {
        String::new()
    } else {
        obf::write(&root) + ";"
    };
    let squares = board.history().iter().filter_map(|ply| ply.mv.square());
    squares.fold(start, |text, square| text + &square.to_string())
}
