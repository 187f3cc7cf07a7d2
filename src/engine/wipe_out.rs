//! Short tactics that take all of a side's discs.
//!
//! Good play keeps few discs, and the evaluation likes it so. A selective search would skip the
//! moves that lead to a forced wipe-out, so those of the root are tried here first, without guessing.

use crate::othello::{AnyMove, Bits, Direction, Discs, Position, Size, Square, Squares};

/// How many moves of the attacker are looked ahead.
const ATTACKS: u32 = 5;

/// A defender who keeps more discs than this after an attack is only checked against the next one.
const FEW_DISCS: u32 = 4;

/// Play that ends with one side having every disc, whatever the other does.
#[derive(Clone)]
pub struct WipeOut {
    /// Whether the side that played the first move wins.
    pub is_won: bool,
    /// The moves after that one: the quickest attack, against the longest defence.
    pub line: Vec<AnyMove>,
}

impl WipeOut {
    /// The wipe-out that follows a move by force, if one is found.
    pub fn after(position: Position, square: Square) -> Option<Self> {
        let next = after(position, square);
        let is_won = is_helpless(next, ATTACKS - 1);
        (is_won || wipes_out(next, ATTACKS)).then(|| Self {
            is_won,
            line: line(next, !is_won),
        })
    }
}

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
    Squares(position.moves()).any(|square| is_helpless(after(position, square), attacks - 1))
}

/// Whether the mover has no disc, or will have none after so many more attacks.
fn is_helpless(position: Position, attacks: u32) -> bool {
    let has_few = position.mover.count_ones() <= FEW_DISCS;
    match if has_few { attacks } else { attacks.min(1) } {
        _ if position.mover == 0 => true,
        0 => false,
        1 if !is_in_line_with_an_empty_square(position) => false,
        attacks => match position.moves() {
            0 => wipes_out(position.passed(), attacks),
            moves => Squares(moves).all(|square| wipes_out(after(position, square), attacks)),
        },
    }
}

/// Whether some empty square is in line with all the mover's discs, as it must be to flip them all.
fn is_in_line_with_an_empty_square(position: Position) -> bool {
    static LINES: [u64; 64] = {
        let mut lines = [0; 64];
        let mut ray = 0;
        while ray < 64 * 8 {
            lines[ray / 8] |= Square((ray / 8) as u8).ray(Direction::ALL[ray % 8]);
            ray += 1;
        }
        lines
    };
    let narrow =
        |left: u64, disc: Square| Some(left & LINES[disc.index()]).filter(|&left| left != 0);
    Squares(position.mover)
        .try_fold(position.empty(), narrow)
        .is_some()
}

/// The moves to the end of a wipe-out that has been found.
fn line(mut position: Position, mut is_attacking: bool) -> Vec<AnyMove> {
    let mut line = Vec::new();
    while !position.is_over() {
        let needed =
            |is_enough: &dyn Fn(u32) -> bool| (0..=ATTACKS).take_while(|&n| !is_enough(n)).count();
        let moves = Squares(position.moves());
        let best = if is_attacking {
            moves.min_by_key(|&square| needed(&|n| is_helpless(after(position, square), n)))
        } else {
            moves.max_by_key(|&square| needed(&|n| wipes_out(after(position, square), n + 1)))
        };
        line.push(best.map_or(AnyMove::PASS, |square| u64::move_to(square, Size::STANDARD)));
        position = best.map_or(position.passed(), |square| after(position, square));
        is_attacking = !is_attacking;
    }
    line
}

fn after(position: Position, square: Square) -> Position {
    position.after(square, position.flips(square))
}
