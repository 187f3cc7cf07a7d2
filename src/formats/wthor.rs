//! The games of a WTHOR file.

use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{AnyMove, Board, Discs, IllegalMove, Square};

/// The size of a game.
pub const GAME_BYTES: usize = 68;

/// A game, with its names as numbers in the two tables.
#[derive(Clone, Debug)]
pub struct Game {
    /// The number of the tournament.
    pub event: u16,
    /// The number of Black's player.
    pub black: u16,
    /// The number of White's player.
    pub white: u16,
    /// The stored margin from Black's side.
    pub margin: i32,
    /// Black's discs with perfect play from the depth in the file's header.
    pub theoretical_score: u8,
    /// The board after the last move, with the passes put in.
    pub board: Board,
}

/// Bytes that are not a game. Moves are numbered from 1, without passes.
#[derive(Debug, thiserror::Error)]
pub enum WthorError {
    /// Black has more discs than there are squares.
    #[error("its score of {0} discs is above 64")]
    Score(u8),
    /// The numbered move is this byte, which is no square.
    #[error("move {0}: byte {1} is not a square")]
    Invalid(usize, u8),
    /// The numbered move is not possible.
    #[error("move {0}: {1}")]
    Illegal(usize, Box<IllegalMove>),
}

/// A move is `10 * row + column`, both from 1.
static SQUARES: [Option<Square>; 256] = {
    let mut squares = [None; 256];
    let mut code = 0;
    while code < 256 {
        squares[code] = Square::at(code as i64 / 10 - 1, code as i64 % 10 - 1);
        code += 1;
    }
    squares
};

/// Reads a game, and checks it by playing it.
pub fn parse(bytes: &[u8; GAME_BYTES]) -> Result<Game, WthorError> {
    let number = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
    let (discs, padded) = (bytes[6], &bytes[8..]);
    if discs > 64 {
        return Err(WthorError::Score(discs));
    }
    let padding = padded.iter().rev().take_while(|&&code| code == 0).count();
    let codes = &padded[..padded.len() - padding];
    Ok(Game {
        event: number(0),
        black: number(2),
        white: number(4),
        margin: 2 * i32::from(discs) - 64,
        theoretical_score: bytes[7],
        board: with_kernel!(|kernel| replay(kernel, codes))?,
    })
}

#[inline(always)]
fn replay(kernel: impl Kernel, codes: &[u8]) -> Result<Board, WthorError> {
    let mut board = Board::new();
    for (number, &code) in (1..).zip(codes) {
        let Some(square) = SQUARES[usize::from(code)] else {
            return Err(WthorError::Invalid(number, code));
        };
        let illegal = |error| WthorError::Illegal(number, error);
        // Looking at the flips first costs nothing, as the move needs them anyway.
        if board.check(kernel, Some(square)).is_none() && kernel.moves(board.position()) == 0 {
            board.apply(AnyMove::PASS).map_err(illegal)?;
            board.apply(square.into()).map_err(illegal)?;
        } else {
            board.apply_with(kernel, Some(square)).map_err(illegal)?;
        }
    }
    let position = board.position();
    if kernel.moves(position) | kernel.moves(position.passed()) == 0 {
        board.pass_while_forced();
    }
    Ok(board)
}
