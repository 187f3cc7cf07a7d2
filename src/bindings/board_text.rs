//! Transcripts of other boards than the standard one, in the form that we write them.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::pickles::{read_position, write_position};
use crate::othello::{AnyBoard, AnyMove, Rules};
use crate::text::quote;

/// The squares played, after the start and a semicolon if that is a set-up position.
pub fn write(board: &AnyBoard) -> String {
    let root = board.root();
    let set_up = (root != AnyBoard::new(board.rules())).then(|| write_position(&root) + ";");
    let placed = board.history().filter(|ply| ply.mv != AnyMove::PASS);
    set_up
        .into_iter()
        .chain(placed.map(|ply| ply.mv.to_string()))
        .collect()
}

/// Replays what [`write`] wrote. The moves may be spaced out, and in either case.
pub fn parse(text: &str, rules: Rules) -> PyResult<AnyBoard> {
    let (mut board, moves) = match text.split_once(';') {
        Some((start, moves)) => {
            let wrong = || format!("{} is not a position on {}", quote(start), rules.size);
            let board = read_position(start.trim(), rules);
            (board.ok_or_else(|| PyValueError::new_err(wrong()))?, moves)
        }
        None => (AnyBoard::new(rules), text),
    };
    let moves: Vec<char> = moves.chars().collect();
    for word in moves.chunk_by(|_, next| next.is_ascii_digit()) {
        if !word.iter().all(|c| c.is_whitespace()) {
            board.pass_while_forced();
            board.apply(AnyMove::parse(&String::from_iter(word), rules.size)?)?;
        }
    }
    if board.outcome().is_some() {
        board.pass_while_forced();
    }
    Ok(board)
}
