//! The moves of a record as each format has them. `roundel.records` writes the tags around them.

use super::notation::{played, push_move};
use crate::othello::{AnyBoard, AnyMove};

/// Numbered pairs, seven to a line, with passes as PlayOK writes them.
pub fn pgn(board: &AnyBoard) -> String {
    let mut text = String::with_capacity(512);
    for (at, (_, mv)) in played(board).enumerate() {
        if at % 2 == 0 {
            text.extend((at > 0).then_some(if at % 14 == 0 { '\n' } else { ' ' }));
            text += &(at / 2 + 1).to_string();
            text.push('.');
        }
        text.push(' ');
        push_move(&mut text, mv, "--");
    }
    text
}

/// A property for each move.
pub fn ggf(board: &AnyBoard) -> String {
    let mut text = String::with_capacity(512);
    for (side, mv) in played(board) {
        text.extend([side, '[']);
        push_move(&mut text, mv, "PA");
        text.push(']');
    }
    text
}

/// A node for each disc, twelve to a line. Edax and Quarry both stop reading at a pass.
///
/// With `in_letters`, a square is Quarry's `cd`, and else Edax's `c4`.
pub fn sgf(board: &AnyBoard, in_letters: bool) -> String {
    let mut text = String::with_capacity(512);
    let discs = played(board).filter(|&(_, mv)| mv != AnyMove::PASS);
    for (at, (side, mv)) in discs.enumerate() {
        text.extend((at > 0 && at % 12 == 0).then_some('\n'));
        text.extend([';', side, '[']);
        match mv.square().filter(|_| in_letters) {
            Some((row, col)) => text.extend([col, row].map(|line| char::from(b'a' + line))),
            None => push_move(&mut text, mv, ""),
        }
        text.push(']');
    }
    text
}
