//! Which move to try first.
//!
//! Any cut-off will do, so the best move to try is one that is good enough and leaves the opponent
//! few replies: its proof is the smallest.

use smallvec::SmallVec;

use super::effort::Effort;
use super::midgame;
use super::node::{Evaluate, Node};
use super::proof_size;
use super::request::Stopped;
use super::score::{DISC, INFINITY, Window};
use super::search::Searcher;
use crate::othello::kernel::Kernel;
use crate::othello::{Bits, Square, Squares};

/// Moves that look this far below the window need no ranking among themselves.
const HOPELESS_MARGIN: i32 = 12 * DISC;

/// What each unit of the opponent's freedom costs in a proof of the standard game, as a score.
pub const COST_OF_FREEDOM: i32 = 6;

/// A good move from the table is preferred to one that looks better by less than this.
const FAVOUR: i32 = 20;

/// If every move looks this far below the window, all will be searched, in whatever order.
const FAILING_MARGIN: i32 = 5 * DISC;

/// So many moves have their proofs sized, if they rank within a margin of the first.
const CONTENDERS: usize = 3;
const CONTENDING_MARGIN: i32 = 45;

/// A move that is waiting to be searched.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<B> {
    pub square: Square,
    pub flips: B,
    sort_key: i32,
}

/// Once ranked, the most promising comes last.
pub type Candidates<B> = SmallVec<[Candidate<B>; 32]>;

impl<K: Kernel, P: Evaluate> Searcher<'_, K, P> {
    #[inline(always)]
    pub fn candidates(&self, position: P, moves: P::Bits, effort: Effort) -> Candidates<P::Bits> {
        let shallow = if effort.reaches_end(position) {
            P::ENDGAME_EMPTIES
        } else {
            midgame::max_depth(position)
        };
        let children_use_table = effort.next().depth > shallow;
        let mut candidates = Candidates::new();
        for square in Squares(moves) {
            let flips = position.flips_with(self.kernel, square);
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
        node: &Node<P>,
        candidates: &mut Candidates<P::Bits>,
        table_move: Option<Square>,
        window: Window,
        effort: Effort,
    ) -> Result<(), Stopped> {
        if candidates.len() < 2 {
            return Ok(());
        }
        let solving = effort.reaches_end(node.position);
        let depth = ordering_depth::<P>(effort.depth, solving, window);
        // To the end of the game, the size of a proof matters far more than in a short search.
        let cost_of_freedom = match solving {
            true if P::IS_LEARNED => COST_OF_FREEDOM,
            true => 3,
            false => 1,
        };
        let favour = |square| FAVOUR * i32::from(Some(square) == table_move);
        let mut best_value = -INFINITY;
        for candidate in candidates.iter_mut() {
            let child = node.after(candidate.square, candidate.flips);
            let replies = child.position.moves_with(self.kernel);
            let value = if depth == 0 {
                self.nodes += 1;
                -self.evaluate(&child, replies)
            } else {
                self.ordering_score(&child, window, depth)?
            };
            best_value = best_value.max(value);
            let cost = cost_of_freedom * self.freedom(child.position, replies);
            candidate.sort_key = value + favour(candidate.square) - cost;
        }
        candidates.sort_unstable_by_key(|candidate| candidate.sort_key);
        let rounds = proof_size::rounds(node.position, window, effort);
        if rounds > 0
            && best_value > window.alpha - FAILING_MARGIN
            && let contenders @ [_, _, ..] = contenders(candidates)
        {
            for candidate in contenders.iter_mut() {
                let child = node.after(candidate.square, candidate.flips);
                candidate.sort_key = favour(candidate.square) - self.proof_size(&child, rounds)?;
            }
            contenders.sort_unstable_by_key(|candidate| candidate.sort_key);
        }
        Ok(())
    }

    /// The value of the move to `child`, roughly. Far below the window, a bound will do.
    #[inline(always)]
    fn ordering_score(
        &mut self,
        child: &Node<P>,
        window: Window,
        depth: u32,
    ) -> Result<i32, Stopped> {
        let alpha = (window.alpha - HOPELESS_MARGIN).max(-INFINITY);
        let window = -Window {
            alpha,
            beta: INFINITY,
        };
        if depth <= midgame::max_depth(child.position) {
            return Ok(-self.shallow_alpha_beta(child, window, Effort::selective(depth)));
        }
        Ok(-self.search(child, window, Effort::selective(depth))?)
    }

    /// How much choice these `replies` leave the opponent, now and later.
    #[inline(always)]
    pub fn freedom(&self, child: P, replies: P::Bits) -> i32 {
        let prized = replies & self.shared.regions.prized;
        let later = child.sides()[1].touching(child.size()) & child.empty();
        (5 * replies.count() + 3 * prized.count() + later.count()) as i32
    }
}

/// The last of the sorted candidates: those that might be the best.
#[inline(always)]
fn contenders<B>(candidates: &mut [Candidate<B>]) -> &mut [Candidate<B>] {
    let least = candidates[candidates.len() - 1].sort_key - CONTENDING_MARGIN;
    let close = candidates.partition_point(|candidate| candidate.sort_key < least);
    let from = close.max(candidates.len().saturating_sub(CONTENDERS));
    &mut candidates[from..]
}

/// How deep to look at each move in order to rank it: the larger the tree, the more it pays.
/// Before the end, shallower searches have left good moves in the table.
fn ordering_depth<P: Evaluate>(depth: u32, solving: bool, window: Window) -> u32 {
    match solving {
        true if P::IS_LEARNED && window.is_null() => depth.saturating_sub(20).min(8),
        true => depth.saturating_sub(13).min(8),
        false => 0,
    }
}
