//! One-line positions: 64 squares and the side to move.

use crate::othello::{Board, Player, Squares};
use crate::text::quote;

/// Text that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a position: expected 64 of X, O and -, a space, and X or O to move")]
pub struct ObfError(String);

/// Reads a position.
pub fn parse(text: &str) -> Result<Board, ObfError> {
    let error = || ObfError(quote(text));
    let (squares, side) = text.trim().split_once(' ').ok_or_else(error)?;
    if squares.len() != 64 || squares.contains(|c| !"XO-".contains(c)) {
        return Err(error());
    }
    let discs = |sign| {
        squares
            .bytes()
            .rev()
            .fold(0, |bits, c| bits << 1 | u64::from(c == sign))
    };
    let turn = match side {
        "X" => Player::Black,
        "O" => Player::White,
        _ => return Err(error()),
    };
    Board::from_discs(discs(b'X'), discs(b'O'), turn).ok_or_else(error)
}

/// Writes a position.
pub fn write(board: &Board) -> String {
    let sign = |disc| match disc {
        Some(Player::Black) => 'X',
        Some(Player::White) => 'O',
        None => '-',
    };
    let squares = Squares(u64::MAX).map(|square| sign(board.disc_at(square)));
    squares.chain([' ', sign(Some(board.turn()))]).collect()
}
