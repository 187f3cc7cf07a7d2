//! Counts the game tree, to check and to time move generation.
//!
//! It takes a few dozen positions at a time, so that the kernel always has four moves to play and
//! the processor has few branches to guess.

use super::Position;
use super::kernel::{Kernel, with_kernel};
use crate::interrupt::{Interrupted, Poll};

/// How many positions are taken a ply deeper together. Their children fit the first-level cache.
const GROUP: usize = 64;

/// A group with this many plies left takes a millisecond or two, and is counted without polling.
const QUIET_DEPTH: u32 = 4;

/// A position, and squares in it: those where its mover may place a disc, or the one chosen.
type WithSquares = (Position, u64);

/// The number of leaves `depth` plies below a position.
///
/// A pass is a ply, and a position where neither side can move is one leaf.
///
/// ```
/// use roundel::interrupt::never;
/// use roundel::othello::{Position, perft};
///
/// assert_eq!(perft(Position::START, 3, &never), Ok(56));
/// ```
pub fn perft(position: Position, depth: u32, poll: Poll) -> Result<u64, Interrupted> {
    let root = [(position, position.moves())];
    match depth {
        0 => Ok(1),
        1 => Ok(leaves_below(position.moves())),
        _ => with_kernel!(|kernel| count(kernel, &root, depth, poll)),
    }
}

/// The leaves one ply below a position with these moves. With none, it has a pass or is a leaf.
#[inline(always)]
fn leaves_below(moves: u64) -> u64 {
    moves.count_ones().max(1).into()
}

/// The leaves `depth` plies below a group of positions. The depth is at least 2.
#[inline(always)]
fn count<K: Kernel>(
    kernel: K,
    group: &[WithSquares],
    depth: u32,
    poll: Poll,
) -> Result<u64, Interrupted> {
    kernel.enter(
        #[inline(always)]
        move || {
            if depth >= QUIET_DEPTH {
                poll()?;
            }
            let mut leaves = 0;
            let mut plays = Vec::with_capacity(16 * group.len());
            for &(position, moves) in group {
                if moves != 0 {
                    // A range has a length that `extend` trusts, so it checks the capacity once.
                    let mut left = moves;
                    plays.extend((0..moves.count_ones()).map(|_| {
                        let bit = left & left.wrapping_neg();
                        left ^= bit;
                        (position, bit)
                    }));
                } else if kernel.moves(position.passed()) != 0 {
                    plays.push((position, 0));
                } else {
                    leaves += 1;
                }
            }
            let real_plays = plays.len();
            plays.resize(real_plays.next_multiple_of(4), Default::default());
            for four in plays.as_chunks_mut().0 {
                *four = kernel.play_four(*four);
            }
            let children = &plays[..real_plays];
            if depth == 2 {
                for &(_, replies) in children {
                    leaves += leaves_below(replies);
                }
            } else {
                for group in children.chunks(GROUP) {
                    leaves += count(kernel, group, depth - 1, poll)?;
                }
            }
            Ok(leaves)
        },
    )
}
