//! The last plies before the evaluation, where a table or sorting would cost more than it saves.

use super::effort::Effort;
use super::node::{Evaluate, Node};
use super::regions::prefer;
use super::score::{DISC, INFINITY, Window};
use super::search::Searcher;
use crate::othello::kernel::Kernel;
use crate::othello::{Bits, Discs};

/// Null windows up to this depth are searched here. No limit is looked at meanwhile, and on a
/// large board two plies can have thousands of nodes.
#[inline(always)]
pub fn max_depth(position: impl Discs) -> u32 {
    if position.size().is_small() { 2 } else { 1 }
}

impl<K: Kernel, P: Evaluate> Searcher<'_, K, P> {
    /// Alpha-beta, without a line.
    #[inline(always)]
    pub fn shallow_alpha_beta(&mut self, node: &Node<P>, window: Window, effort: Effort) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let moves = node.position.moves_with(self.kernel);
                if effort.depth == 0 {
                    return self.evaluate(node, moves);
                }
                if moves.is_empty() {
                    if node.position.passed().moves_with(self.kernel).is_empty() {
                        return DISC * node.position.final_score();
                    }
                    return -self.shallow_alpha_beta(&node.passed(), -window, effort);
                }
                if window.is_null()
                    && let Some(bound) = self.static_probcut(node, moves, window.alpha, effort)
                {
                    return bound;
                }
                self.search_killers_first(node, moves, window, effort)
            },
        )
    }

    /// Tries the killer moves first: what refuted a neighbouring position often refutes this one.
    #[inline(always)]
    fn search_killers_first(
        &mut self,
        node: &Node<P>,
        mut moves: P::Bits,
        mut window: Window,
        effort: Effort,
    ) -> i32 {
        let stage = node.position.empties() as usize % 64;
        let [latest, earlier] = self.killers[stage];
        let mut best = -INFINITY;
        while !moves.is_empty() {
            let likeliest = [latest, earlier, self.shared.regions.away_from_corners]
                .into_iter()
                .fold(moves, prefer);
            let square = likeliest.lowest();
            moves = moves ^ Bits::single(square);
            let flips = node.position.flips_with(self.kernel, square);
            best = best.max(-if effort.depth == 1 {
                self.evaluate_after(node, square, flips)
            } else {
                self.shallow_alpha_beta(&node.after(square, flips), -window, effort.next())
            });
            if best >= window.beta {
                if latest != Bits::single(square) {
                    self.killers[stage] = [Bits::single(square), latest];
                }
                break;
            }
            window.alpha = window.alpha.max(best);
        }
        best
    }
}
