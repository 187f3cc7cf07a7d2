//! Counts the game tree, to check and to time move generation.

use super::kernel::{Kernel, with_kernel};
use super::{Position, Squares};
use crate::interrupt::{Interrupted, Poll};

/// Subtrees this deep take a few milliseconds at most, and are counted without polling.
const QUIET_DEPTH: u32 = 5;

/// The number of leaves `depth` plies below a position.
///
/// A pass is a ply, and a position where neither side can move is one leaf.
pub fn perft(position: Position, depth: u32, poll: Poll) -> Result<u64, Interrupted> {
    if depth <= QUIET_DEPTH {
        return Ok(with_kernel!(|kernel| count(kernel, position, depth)));
    }
    poll()?;
    match position.moves() {
        0 if position.is_over() => Ok(1),
        0 => perft(position.passed(), depth - 1, poll),
        moves => Squares(moves)
            .map(|square| {
                perft(
                    position.after(square, position.flips(square)),
                    depth - 1,
                    poll,
                )
            })
            .sum(),
    }
}

#[inline(always)]
fn count<K: Kernel>(kernel: K, position: Position, depth: u32) -> u64 {
    kernel.enter(
        #[inline(always)]
        move || {
            let moves = kernel.moves(position);
            let mut leaves = 0;
            match depth {
                0 => return 1,
                1 => return moves.count_ones().max(1).into(),
                _ if moves == 0 && kernel.moves(position.passed()) == 0 => return 1,
                _ if moves == 0 => return count(kernel, position.passed(), depth - 1),
                _ => {}
            }
            for square in Squares(moves) {
                let child = kernel.play(position, square);
                // Nearly every node is on the last level, so it is spared the call.
                leaves += match depth {
                    2 => kernel.moves(child).count_ones().max(1).into(),
                    _ => count(kernel, child, depth - 1),
                };
            }
            leaves
        },
    )
}
