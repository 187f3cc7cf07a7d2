//! Score sheets: a board with the number of each move on its square.

use super::LayoutError;
use super::grid::Grid;
use crate::othello::{Board, Move, Position, Squares};
use crate::text::quote;

pub fn is_sheet(grid: &Grid) -> bool {
    grid.cells.iter().any(|cell| number(cell).is_some())
}

fn number(cell: &str) -> Option<usize> {
    cell.parse().ok().filter(|&number| number > 0)
}

/// The squares in the order of their numbers. Some sheets count the passes too.
pub fn transcript(grid: &Grid) -> Result<String, LayoutError> {
    let mut numbered = Vec::new();
    for (square, cell) in Squares(u64::MAX).zip(&grid.cells) {
        let is_free = Position::START.empty() & square.bit() != 0;
        match number(cell) {
            Some(number) => numbered.push((number, square)),
            None if !is_free || cell.chars().all(|c| "-.·_0".contains(c)) => {}
            None => return Err(LayoutError::Cell(quote(cell), square)),
        }
    }
    numbered.sort_by_key(|&(number, _)| number);
    if let Some(pair) = numbered.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(LayoutError::Repeated(pair[0].0));
    }
    let (mut board, mut next) = (Board::new(), 1);
    for &(number, square) in &numbered {
        let has_passed = board.apply(Move::PASS).is_ok();
        if number > next + usize::from(has_passed) {
            return Err(LayoutError::Missing(next));
        }
        // The reader of the transcript says what is wrong with a move.
        if board.apply(square.into()).is_err() {
            break;
        }
        next = number + 1;
    }
    Ok(numbered
        .iter()
        .map(|(_, square)| square.to_string())
        .collect())
}
