//! Games as pickles hold them: the start as text, and the index of each move.
//!
//! Version 1 is the standard game, with a byte for each move. Version 2 is any other: it adds the
//! size and the rule, and has two bytes for each move, the low one first.

use std::error::Error;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::othello::{AnyBoard, InvalidMove, Player, Rules};

/// The version in which a board, a move or a set of another size than 8x8 is stored.
pub const OTHER_BOARDS: u32 = 2;

fn sign(disc: Option<Player>) -> char {
    match disc {
        Some(Player::Black) => 'X',
        Some(Player::White) => 'O',
        None => '-',
    }
}

/// A sign for each square, a space, and the sign of the side to move.
pub fn write_position(board: &AnyBoard) -> String {
    board
        .cells()
        .map(sign)
        .chain([' ', sign(Some(board.turn()))])
        .collect()
}

/// The board that [`write_position`] wrote.
pub fn read_position(text: &str, rules: Rules) -> Option<AnyBoard> {
    let discs = [Some(Player::Black), Some(Player::White), None];
    let disc = |wanted| discs.into_iter().find(|&disc| sign(disc) == wanted);
    let (squares, turn) = text.split_once(' ')?;
    let cells: Vec<_> = squares.chars().map(disc).collect::<Option<_>>()?;
    let turn = disc(turn.parse().ok()?)??;
    (cells.len() == rules.size.squares()).then(|| AnyBoard::from_cells(rules, cells, turn))
}

fn bytes_per_move(rules: Rules) -> usize {
    if rules == Rules::STANDARD { 1 } else { 2 }
}

/// The moves of a game, as a pickle holds them.
pub fn pickle_moves(board: &AnyBoard) -> Vec<u8> {
    let (size, width) = (board.size(), bytes_per_move(board.rules()));
    let mut bytes = Vec::with_capacity(width * board.history().len());
    for index in board.history().filter_map(|ply| size.index_of(ply.mv)) {
        bytes.extend(index.to_le_bytes().into_iter().take(width));
    }
    bytes
}

/// The game in a pickle of this kind: its start, unless that is the usual one, and its moves.
pub fn unpickle_game(
    kind: &str,
    rules: Rules,
    start: Option<&str>,
    moves: &[u8],
) -> PyResult<AnyBoard> {
    let replay = || -> Result<AnyBoard, Box<dyn Error>> {
        let mut board = match start {
            Some(text) => read_position(text, rules).ok_or("its start is not a position")?,
            None => AnyBoard::new(rules),
        };
        for bytes in moves.chunks(bytes_per_move(rules)) {
            let index = bytes
                .iter()
                .rfold(0, |high, &low| high << 8 | usize::from(low));
            if index > rules.size.squares() {
                return Err(InvalidMove::Index(index.to_string(), rules.size).into());
            }
            board.apply(rules.size.move_at(index))?;
        }
        Ok(board)
    };
    let damaged = |cause| PyValueError::new_err(format!("this {kind} pickle is damaged: {cause}"));
    replay().map_err(damaged)
}
