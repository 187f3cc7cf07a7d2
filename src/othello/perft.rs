//! Counts the game tree, to check and to time move generation.
//!
//! It takes a few dozen positions at a time, so that the kernel always has four moves to play and
//! the processor has few branches to guess.

use super::kernel::{Kernel, with_kernel};
use super::{AnyPosition, Bits, Discs, Fastest};
use crate::interrupt::{Interrupted, Poll};

/// How many positions are taken a ply deeper together. Their children fit the first-level cache.
const GROUP: usize = 64;

/// A group with this many plies left takes a millisecond or two, and is counted without polling.
const QUIET_DEPTH: u32 = 4;

/// The sides of a position, and squares in it: where its mover may place a disc, or the one chosen.
type WithSquares<B> = ([B; 2], B);

/// The number of leaves `depth` plies below a position.
///
/// A pass is a ply, and a position where neither side can move is one leaf.
///
/// ```
/// use roundel::interrupt::never;
/// use roundel::othello::{Discs, Position, perft};
///
/// assert_eq!(perft(Position::START.to_any(), 3, &never), Ok(56));
/// ```
pub fn perft(position: AnyPosition, depth: u32, poll: Poll) -> Result<u64, Interrupted> {
    match position.fastest() {
        Fastest::Standard(root) => count_from(root, depth, poll),
        Fastest::Small(root) => count_from(root, depth, poll),
        Fastest::Large(root) => count_from(root, depth, poll),
    }
}

fn count_from(root: impl Discs, depth: u32, poll: Poll) -> Result<u64, Interrupted> {
    let group = [(root.sides(), root.moves())];
    match depth {
        0 => Ok(1),
        1 => Ok(leaves_below(root.moves())),
        _ => with_kernel!(|kernel| count(kernel, root, &group, depth, poll)),
    }
}

/// The leaves one ply below a position with these moves. With none, it has a pass or is a leaf.
#[inline(always)]
fn leaves_below(moves: impl Bits) -> u64 {
    moves.count().max(1).into()
}

/// The leaves `depth` plies below a group of positions, which have the rules of `root`.
/// The depth is at least 2.
#[inline(always)]
fn count<P: Discs>(
    kernel: impl Kernel,
    root: P,
    group: &[WithSquares<P::Bits>],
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
            for &(sides, moves) in group {
                if !moves.is_empty() {
                    // A range has a length that `extend` trusts, so it checks the capacity once.
                    let mut left = moves;
                    plays.extend((0..moves.count()).map(|_| {
                        let bit = left ^ left.without_lowest();
                        left = left.without_lowest();
                        (sides, bit)
                    }));
                } else if !root
                    .with_sides(sides)
                    .passed()
                    .moves_with(kernel)
                    .is_empty()
                {
                    plays.push((sides, Bits::EMPTY));
                } else {
                    leaves += 1;
                }
            }
            let real_plays = plays.len();
            plays.resize(
                real_plays.next_multiple_of(4),
                ([Bits::EMPTY; 2], Bits::EMPTY),
            );
            for four in plays.as_chunks_mut().0 {
                Bits::play_four(kernel, four, root.size());
            }
            let children = &plays[..real_plays];
            if depth == 2 {
                for &(_, replies) in children {
                    leaves += leaves_below(replies);
                }
            } else {
                for group in children.chunks(GROUP) {
                    leaves += count(kernel, root, group, depth - 1, poll)?;
                }
            }
            Ok(leaves)
        },
    )
}
