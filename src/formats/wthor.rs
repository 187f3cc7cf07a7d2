//! The moves of a WTHOR game: a byte each, `10 * row + column` from 1, padded with zeros.

use arrayvec::ArrayVec;

use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{Board, IllegalMove, Move, Position, Square};

/// The bytes that a game has for its moves.
pub const MOVE_BYTES: usize = 60;

/// The indices of a game's moves: 60 squares, a pass before each, and two to close.
pub type Plies = ArrayVec<u8, { 2 * MOVE_BYTES + 2 }>;

/// Bytes that are not a game. Moves are numbered from 1, without passes.
#[derive(Debug, thiserror::Error)]
pub enum WthorError {
    /// The numbered move is this byte, which is no square.
    #[error("move {0}: byte {1} is not a square")]
    Invalid(usize, u8),
    /// The numbered move is not possible.
    #[error("move {0}: {1}")]
    Illegal(usize, Box<IllegalMove>),
}

static SQUARES: [Option<Square>; 256] = {
    let mut squares = [None; 256];
    let mut code = 0;
    while code < 256 {
        squares[code] = Square::at(code as i64 / 10 - 1, code as i64 % 10 - 1);
        code += 1;
    }
    squares
};

/// Checks a game, and returns its moves with the passes put in.
pub fn parse(codes: &[u8; MOVE_BYTES]) -> Result<Plies, WthorError> {
    with_kernel!(|kernel| parse_with(kernel, codes))
}

#[inline(always)]
fn parse_with(kernel: impl Kernel, codes: &[u8; MOVE_BYTES]) -> Result<Plies, WthorError> {
    let length = codes.iter().rposition(|&code| code != 0);
    let mut plies = Plies::new();
    let mut position = Position::START;
    for (number, &code) in (1..).zip(&codes[..length.map_or(0, |last| last + 1)]) {
        let Some(square) = SQUARES[usize::from(code)] else {
            return Err(WthorError::Invalid(number, code));
        };
        let is_empty = position.empty() & square.bit() != 0;
        let mut flips = kernel.flips(position, square);
        if flips == 0 && kernel.moves(position) == 0 {
            plies.push(Move::PASS.index());
            position = position.passed();
            flips = kernel.flips(position, square);
        }
        if flips == 0 || !is_empty {
            return Err(WthorError::Illegal(number, explain(&plies, square)));
        }
        plies.push(Move::from(square).index());
        position = position.after(square, flips);
    }
    if kernel.moves(position) == 0 && kernel.moves(position.passed()) == 0 {
        plies.extend([Move::PASS.index(); 2]);
    }
    Ok(plies)
}

/// Replays the game on a board, which can say what is wrong with the next square.
#[cold]
fn explain(plies: &[u8], square: Square) -> Box<IllegalMove> {
    let mut board = Board::new();
    let moves = plies.iter().filter_map(|&index| Move::from_index(index));
    let mut errors = moves
        .chain([square.into()])
        .filter_map(|mv| board.apply(mv).err());
    errors
        .next()
        .expect("the board refuses what the kernel did")
}
