//! Principal-variation search: the part of the tree that is worth a table and careful ordering.
//!
//! Scores are fail-soft: one outside the window is a bound on the true score.

use std::sync::Arc;

use super::effort::{Confidence, Effort};
use super::endgame::{self, Endgame};
use super::evaluation::cache::Estimates;
use super::evaluation::weights::Weights;
use super::midgame;
use super::node::{Evaluate, Node};
use super::ordering::{Candidate, Candidates};
use super::proof_size;
use super::regions::Regions;
use super::request::{Budget, Stopped};
use super::score::{self, DISC, Window};
use super::table::{Entry, Transpositions};
use super::threads::{Split, Team};
use crate::interrupt::Poll;
use crate::othello::kernel::Kernel;
use crate::othello::{AnyMove, Bits, Square};

/// What the threads of one search share.
#[derive(Clone, Copy)]
pub struct Shared<'a, P: Evaluate> {
    pub weights: &'a Weights,
    pub regions: &'a Regions<P::Bits>,
    pub table: Transpositions<'a>,
    pub budget: &'a Budget,
    pub team: &'a Team<P>,
}

/// One thread of a search.
pub struct Searcher<'a, K, P: Evaluate> {
    pub kernel: K,
    pub shared: Shared<'a, P>,
    /// The nearest node above that this thread shares with others.
    pub split: Option<Arc<Split<P>>>,
    /// Nodes that are not charged to the budget yet.
    pub nodes: u64,
    /// The best line of the last node that was searched with an open window.
    pub line: Vec<AnyMove>,
    /// By the number of empty squares, modulo 64: the last two moves that cut off near the leaves.
    pub killers: [[P::Bits; 2]; 64],
    estimates: Estimates<P>,
    endgame: Endgame<'a, K, P>,
    poll: Poll<'a>,
}

/// The best move of a node so far.
#[derive(Default)]
pub struct Best {
    pub score: i32,
    /// A move that beat alpha, and the play after it if its score is inside the window.
    pub square: Option<Square>,
    pub continuation: Vec<AnyMove>,
}

impl Best {
    /// The window for the next move.
    #[inline(always)]
    pub fn narrow(&self, window: Window) -> Window {
        Window {
            alpha: window.alpha.max(self.score),
            ..window
        }
    }

    /// Takes in a move's result, and tells whether it is a cut-off.
    #[inline(always)]
    pub fn update(&mut self, result: Self, window: Window) -> bool {
        if result.score > self.score {
            *self = result;
        }
        self.score >= window.beta
    }
}

impl<'a, K: Kernel, P: Evaluate> Searcher<'a, K, P> {
    pub fn new(kernel: K, shared: Shared<'a, P>, cache_bytes: usize, poll: Poll<'a>) -> Self {
        let endgame = Endgame::new(kernel, shared.regions, cache_bytes);
        Self {
            kernel,
            shared,
            split: None,
            nodes: 0,
            line: Vec::new(),
            killers: [[Bits::EMPTY; 2]; _],
            estimates: Estimates::new(),
            endgame,
            poll,
        }
    }

    /// The final score to expect for a mover who has these `moves`.
    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node<P>, moves: P::Bits) -> i32 {
        let (
            kernel,
            Shared {
                weights, regions, ..
            },
        ) = (self.kernel, self.shared);
        self.estimates.get_or(
            node.position,
            #[inline(always)]
            || P::evaluate(kernel, weights, regions, node, moves),
        )
    }

    /// Visits the position after a move, and gives the final score to expect for its mover.
    #[inline(always)]
    pub fn evaluate_after(&mut self, node: &Node<P>, square: Square, flips: P::Bits) -> i32 {
        let (
            kernel,
            Shared {
                weights, regions, ..
            },
        ) = (self.kernel, self.shared);
        self.nodes += 1;
        self.estimates.get_or(
            node.position.after(square, flips),
            #[inline(always)]
            || {
                let child = node.after(square, flips);
                P::evaluate(
                    kernel,
                    weights,
                    regions,
                    &child,
                    child.position.moves_with(kernel),
                )
            },
        )
    }

    /// The score of a node, by whichever kind of search suits it.
    #[inline(always)]
    pub fn search(
        &mut self,
        node: &Node<P>,
        window: Window,
        effort: Effort,
    ) -> Result<i32, Stopped> {
        let empties = node.position.empties();
        if window.is_null() && effort.depth == empties && empties <= P::ENDGAME_EMPTIES {
            let discs = self
                .endgame
                .solve(node.position, window.alpha.div_euclid(DISC));
            self.nodes += std::mem::take(&mut self.endgame.nodes);
            Ok(DISC * discs)
        } else if window.is_null() && effort.depth <= midgame::max_depth(node.position)
            || effort.depth == 0
        {
            self.line.clear();
            Ok(self.shallow_alpha_beta(node, window, effort))
        } else {
            self.kernel.enter(
                #[inline(always)]
                move || self.expand(node, window, effort),
            )
        }
    }

    #[inline(always)]
    fn expand(
        &mut self,
        node: &Node<P>,
        window: Window,
        mut effort: Effort,
    ) -> Result<i32, Stopped> {
        self.nodes += 1;
        self.check_for_stop()?;
        let position = node.position;
        let moves = position.moves_with(self.kernel);
        if moves.is_empty() {
            return self.pass(node, window, effort);
        }
        if effort.reaches_end(position) && effort.depth <= P::ENDGAME_EMPTIES {
            // Solving is about as cheap as guessing here, and serves every later iteration too.
            effort.confidence = Confidence::Certain;
        }
        let entry = self.shared.table.get(position);
        // Open windows are searched in full, to get their line.
        if window.is_null()
            && let Some(score) = self.bound_without_moves(node, entry, window.alpha, effort)?
        {
            return Ok(score);
        }
        let candidates = self.candidates(position, moves, effort);
        if window.is_null()
            && let Some(score) =
                self.enhanced_transposition_cutoff(position, &candidates, window.alpha, effort)
        {
            return Ok(score);
        }
        let best = self.search_moves(node, candidates, entry, window, effort)?;
        self.shared.table.put(
            position,
            Entry::new(best.score, window, effort, best.square),
        );
        if !window.is_null() {
            self.line = best
                .square
                .map(|square| P::Bits::move_to(square, position.size()))
                .into_iter()
                .chain(best.continuation)
                .collect();
        }
        Ok(best.score)
    }

    #[cold]
    fn pass(&mut self, node: &Node<P>, window: Window, effort: Effort) -> Result<i32, Stopped> {
        if node.position.is_over() {
            self.line.clear();
            return Ok(DISC * node.position.final_score());
        }
        let score = -self.search(&node.passed(), -window, effort)?;
        if !window.is_null() {
            self.line.insert(0, AnyMove::PASS);
        }
        Ok(score)
    }

    /// A bound that answers a null window without trying the moves.
    #[inline(always)]
    fn bound_without_moves(
        &mut self,
        node: &Node<P>,
        entry: Option<Entry>,
        alpha: i32,
        effort: Effort,
    ) -> Result<Option<i32>, Stopped> {
        // Nothing beats taking every square, and proving that by search can take hours.
        let max = score::max(node.position.size());
        if !(-max..max).contains(&alpha) {
            return Ok(Some(alpha.clamp(-max, max)));
        }
        if let Some(score) = entry.and_then(|entry| entry.cutoff_bound(alpha, effort)) {
            return Ok(Some(score));
        }
        if effort.reaches_end(node.position)
            && let Some(discs) = endgame::stability_bound(node.position, alpha.div_euclid(DISC))
        {
            return Ok(Some(DISC * discs));
        }
        self.probcut(node, alpha, effort)
    }

    /// Looks the children up in the table, and returns the score of one that is known to cut off.
    #[inline(always)]
    fn enhanced_transposition_cutoff(
        &self,
        position: P,
        candidates: &Candidates<P::Bits>,
        alpha: i32,
        effort: Effort,
    ) -> Option<i32> {
        // The solver of the last squares stores nothing in the table.
        if effort.depth < P::ENDGAME_EMPTIES + 2 {
            return None;
        }
        for candidate in candidates {
            let child = position.after(candidate.square, candidate.flips);
            if let Some(entry) = self.shared.table.get(child)
                && entry.effort.covers(effort.next())
                && -entry.upper > alpha
            {
                return Some(-entry.upper);
            }
        }
        None
    }

    /// Searches the moves until one is a cut-off: the table's move first, and then the likeliest.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node<P>,
        mut candidates: Candidates<P::Bits>,
        entry: Option<Entry>,
        window: Window,
        effort: Effort,
    ) -> Result<Best, Stopped> {
        let table_move = entry.and_then(|entry| entry.best);
        // A search that stopped short of the end knows a good move, but not the size of its proof.
        let must_compete = proof_size::rounds(node.position, window, effort) > 0
            && entry.is_some_and(|entry| !entry.effort.reaches_end(node.position));
        let table_move_at = candidates
            .iter()
            .position(|candidate| Some(candidate.square) == table_move)
            .filter(|_| !must_compete);
        if table_move_at.is_none() {
            self.order_moves(node, &mut candidates, table_move, window, effort)?;
        }
        let first = candidates.swap_remove(table_move_at.unwrap_or(candidates.len() - 1));
        let mut best = self.search_move(node, first, window, effort)?;
        if best.score >= window.beta {
            return Ok(best);
        }
        if table_move_at.is_some() {
            self.order_moves(node, &mut candidates, None, best.narrow(window), effort)?;
        }
        if self
            .shared
            .team
            .should_split(node.position, &candidates, effort)
        {
            return self.search_in_parallel(node, candidates, best, window, effort);
        }
        while let Some(candidate) = candidates.pop() {
            let result =
                self.search_null_window_first(node, candidate, best.narrow(window), effort)?;
            if best.update(result, window) {
                break;
            }
        }
        Ok(best)
    }

    /// Tries to show with a null window that a move is no better than the best. If it is better,
    /// searches it again with the full window.
    #[inline(always)]
    pub fn search_null_window_first(
        &mut self,
        node: &Node<P>,
        candidate: Candidate<P::Bits>,
        window: Window,
        effort: Effort,
    ) -> Result<Best, Stopped> {
        let result = self.search_move(node, candidate, Window::above(window.alpha), effort)?;
        if window.contains(result.score) {
            return self.search_move(node, candidate, window, effort);
        }
        Ok(result)
    }

    #[inline(always)]
    fn search_move(
        &mut self,
        node: &Node<P>,
        Candidate { square, flips, .. }: Candidate<P::Bits>,
        window: Window,
        effort: Effort,
    ) -> Result<Best, Stopped> {
        let score = -self.search(&node.after(square, flips), -window, effort.next())?;
        debug_assert!(score.abs() <= score::max(node.position.size()));
        let continuation = if window.contains(score) {
            std::mem::take(&mut self.line)
        } else {
            Vec::new()
        };
        Ok(Best {
            score,
            square: (score > window.alpha).then_some(square),
            continuation,
        })
    }

    /// Fails if the work in hand is no longer wanted.
    #[inline(always)]
    pub fn check_for_stop(&mut self) -> Result<(), Stopped> {
        if self.nodes >= P::NODES_BETWEEN_CHECKS {
            self.report_nodes();
        }
        let is_cut_off = self.split.as_deref().is_some_and(Split::is_cut_off);
        if is_cut_off || self.shared.budget.is_stopped() {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    /// Charges this thread's nodes to the budget, and asks whether the caller wants to stop.
    pub fn report_nodes(&mut self) {
        self.shared.budget.spend(std::mem::take(&mut self.nodes));
        if (self.poll)().is_err() {
            self.shared.budget.stop();
        }
    }
}
