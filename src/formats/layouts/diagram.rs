//! Diagrams: a board of signs, with the side to move above, beside or below it.

use super::grid::{Grid, is_frame};
use super::{Layout, LayoutError};
use crate::formats::obf;
use crate::formats::words::count_squares;
use crate::othello::{Player, Squares};
use crate::text::quote;

/// How far from the rows the side to move can stand, with headings and blank lines between.
const REACH: usize = 6;

/// Reads the diagram of a grid. The lines before `free` belong to an earlier layout.
pub fn read(grid: &Grid, lines: &[&str], free: usize) -> Layout {
    let mut span = grid.lines.clone();
    let beside = grid
        .margins
        .iter()
        .find_map(|margin| announced(margin).map(|side| (side, "")));
    let mut side = beside.or_else(|| alone(grid.margins.last()?));
    if side.is_none() {
        let mut above = (free..span.start).rev().take(REACH);
        let at = above.find(|&at| !is_frame(lines[at]));
        if let Some((at, player)) = at.and_then(|at| Some((at, announced(lines[at])?))) {
            side = Some((player, ""));
            if count_squares(lines[at]) == 0 {
                span.start = at;
            }
        }
    }
    if side.is_none() {
        for (at, line) in lines.iter().enumerate().skip(span.end).take(REACH) {
            side = alone(line).or_else(|| Some((announced(line)?, "")));
            let has_squares = count_squares(line.split(';').next().unwrap_or(line)) > 0;
            if side.is_some() && !has_squares {
                span.end = at + 1;
            }
            if side.is_some() || has_squares || Grid::read(lines, at).is_some() {
                break;
            }
        }
    }
    let line = squares(grid).map(|squares| match side {
        Some((player, rest)) => format!("{squares} {}{rest}", obf::sign(Some(player))),
        None => format!("{squares} {}", grid.margins.last().unwrap_or(&"")),
    });
    Layout { lines: span, line }
}

fn squares(grid: &Grid) -> Result<String, LayoutError> {
    let sign = |(square, cell): (_, &&str)| match *cell {
        "" => Ok(obf::sign(None)),
        _ => (cell.parse().ok().and_then(obf::disc).map(obf::sign))
            .ok_or_else(|| LayoutError::Cell(quote(cell), square)),
    };
    Squares(u64::MAX).zip(&grid.cells).map(sign).collect()
}

/// The side of a line that has nothing else before its semicolon, and the rest from there on.
fn alone(line: &str) -> Option<(Player, &str)> {
    let (side, rest) = line.split_at(line.find(';').unwrap_or(line.len()));
    Some((obf::side(side.trim())?, rest))
}

/// The side of a phrase such as "Black to move", "O's turn" or "To play: White".
fn announced(line: &str) -> Option<Player> {
    let line = line.to_lowercase();
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(obf::disc(c), Some(Some(_)));
    let words = line
        .split(|c| !is_in_word(c))
        .filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    (0..words.len()).find_map(|at| match words[at..] {
        [side, "to", "move" | "play", ..] | [side, "s", "turn" | "move", ..] => obf::side(side),
        ["to", "move" | "play", side] | ["turn" | "next", side] | [side, "turn"] => obf::side(side),
        // Neither side can move, so either will do.
        ["game", "over", ..] => Some(Player::Black),
        _ => None,
    })
}
