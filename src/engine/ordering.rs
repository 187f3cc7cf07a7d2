//! Which move to try first.
//!
//! Any cut-off will do, so the best move to try is one that is good enough and leaves the opponent
//! few replies: its proof is the smallest.

use arrayvec::ArrayVec;

use super::effort::Effort;
use super::evaluation::patterns::Node;
use super::limits::Stopped;
use super::regions::{CORNERS, potential_moves};
use super::score::{DISC, INFINITY, Window};
use super::search::Searcher;
use super::{endgame, midgame};
use crate::othello::kernel::Kernel;
use crate::othello::{Discs, Position, Square, Squares};

/// Moves that look this far below the window need no ranking among themselves.
const HOPELESS_MARGIN: i32 = 12 * DISC;

/// A move that is waiting to be searched.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub square: Square,
    pub flips: u64,
    sort_key: i32,
}

/// Once ranked, the most promising comes last. A set-up position may have very many moves.
pub type Candidates = ArrayVec<Candidate, 64>;

impl<K: Kernel> Searcher<'_, K> {
    #[inline(always)]
    pub fn candidates(&self, position: Position, moves: u64, effort: Effort) -> Candidates {
        let shallow = if effort.reaches_end(position) {
            endgame::MAX_EMPTIES
        } else {
            midgame::MAX_DEPTH
        };
        let children_use_table = effort.next().depth > shallow;
        let mut candidates = Candidates::new();
        for square in Squares(moves) {
            let flips = self.kernel.flips(position, square);
            if children_use_table {
                self.shared.table.prefetch(position.after(square, flips));
            }
            candidates.push(Candidate {
                square,
                flips,
                sort_key: 0,
            });
        }
        candidates
    }

    /// Sorts the moves of a node, the most promising last.
    #[inline(always)]
    pub fn order_moves(
        &mut self,
        node: &Node,
        candidates: &mut Candidates,
        window: Window,
        effort: Effort,
    ) -> Result<(), Stopped> {
        if candidates.len() < 2 {
            return Ok(());
        }
        let solving = effort.reaches_end(node.position);
        let depth = ordering_depth(effort.depth, solving, window);
        // To the end of the game, the size of a proof matters far more than in a short search.
        let cost_of_freedom = if solving { 6 } else { 1 };
        for candidate in candidates.iter_mut() {
            let child = node.after(candidate.square, candidate.flips);
            let replies = self.kernel.moves(child.position);
            let value = if depth == 0 {
                self.nodes += 1;
                -self
                    .shared
                    .weights
                    .evaluate_with_moves(self.kernel, &child, replies)
            } else {
                self.ordering_score(&child, window, depth)?
            };
            candidate.sort_key = value - cost_of_freedom * freedom(child.position, replies);
        }
        candidates.sort_unstable_by_key(|candidate| candidate.sort_key);
        Ok(())
    }

    /// The value of the move to `child`, roughly. Far below the window, a bound will do.
    #[inline(always)]
    fn ordering_score(&mut self, child: &Node, window: Window, depth: u32) -> Result<i32, Stopped> {
        let alpha = (window.alpha - HOPELESS_MARGIN).max(-INFINITY);
        let window = -Window {
            alpha,
            beta: INFINITY,
        };
        if depth <= midgame::MAX_DEPTH {
            return Ok(-self.shallow_alpha_beta(child, window, Effort::selective(depth)));
        }
        Ok(-self.search(child, window, Effort::selective(depth))?)
    }
}

/// How much choice these `replies` leave the opponent, now and later.
#[inline(always)]
fn freedom(child: Position, replies: u64) -> i32 {
    let count = |squares: u64| squares.count_ones() as i32;
    5 * count(replies) + 3 * count(replies & CORNERS) + count(potential_moves(child))
}

/// How deep to look at each move in order to rank it: the larger the tree, the more it pays.
/// Before the end, ProbCut's shallow searches have left good moves in the table.
fn ordering_depth(depth: u32, solving: bool, window: Window) -> u32 {
    match solving {
        true if window.is_null() => depth.saturating_sub(20).min(8),
        true => depth.saturating_sub(13).min(8),
        false => 0,
    }
}
