//! Short tactics that take all of a side's discs.
//!
//! Good play keeps few discs, and the evaluation likes it so. A shallow or selective search can
//! then miss a forced wipe-out, so moves that are to be played are checked here, without guessing.

use crate::othello::{Discs, Position, Square, Squares};

/// How many moves of the attacker are looked ahead.
const ATTACKS: u32 = 5;

/// A defender who keeps more discs than this after an attack is taken to have escaped.
const FEW_DISCS: u32 = 4;

/// The mover's placements, without those that lose every disc by force, unless all do.
pub fn moves_avoiding_wipe_out(position: Position) -> u64 {
    let moves = position.moves();
    let safe = Squares(moves).filter(|&square| !wipes_out(after(position, square), ATTACKS));
    match safe.map(Square::bit).sum() {
        0 => moves,
        safe => safe,
    }
}

/// Whether the mover can force a wipe-out within so many moves.
fn wipes_out(position: Position, attacks: u32) -> bool {
    Squares(position.moves()).any(|square| {
        let next = after(position, square);
        next.mover == 0 || attacks > 1 && cannot_escape(next, attacks - 1)
    })
}

fn cannot_escape(position: Position, attacks: u32) -> bool {
    if position.mover.count_ones() > FEW_DISCS {
        return false;
    }
    match position.moves() {
        0 => wipes_out(position.passed(), attacks),
        moves => Squares(moves).all(|square| wipes_out(after(position, square), attacks)),
    }
}

fn after(position: Position, square: Square) -> Position {
    position.after(square, position.flips(square))
}
