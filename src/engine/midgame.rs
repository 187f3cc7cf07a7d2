//! The last plies before the evaluation, where a table or sorting would cost more than it saves.

use super::effort::Effort;
use super::evaluation::patterns::Node;
use super::regions::{BESIDE_CORNERS, prefer};
use super::score::{DISC, INFINITY, Window};
use super::search::Searcher;
use crate::othello::kernel::Kernel;
use crate::othello::{Discs, Square};

/// Null windows up to this depth are searched here.
pub const MAX_DEPTH: u32 = 2;

impl<K: Kernel> Searcher<'_, K> {
    /// Alpha-beta, without a line.
    #[inline(always)]
    pub fn shallow_alpha_beta(&mut self, node: &Node, window: Window, effort: Effort) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let (weights, moves) = (self.shared.weights, self.kernel.moves(node.position));
                if effort.depth == 0 {
                    return weights.evaluate_with_moves(self.kernel, node, moves);
                }
                if moves == 0 {
                    return match self.kernel.moves(node.position.passed()) {
                        0 => DISC * node.position.final_score(),
                        _ => -self.shallow_alpha_beta(&node.passed(), -window, effort),
                    };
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
        node: &Node,
        mut moves: u64,
        mut window: Window,
        effort: Effort,
    ) -> i32 {
        let stage = node.position.empties() as usize;
        let [latest, earlier] = self.killers[stage];
        let mut best = -INFINITY;
        while moves != 0 {
            let likeliest = [latest, earlier, !BESIDE_CORNERS]
                .into_iter()
                .fold(moves, prefer);
            let square = Square::lowest(likeliest);
            moves ^= square.bit();
            let child = node.after(square, self.kernel.flips(node.position, square));
            best = best.max(-if effort.depth == 1 {
                self.nodes += 1;
                self.shared.weights.evaluate(self.kernel, &child)
            } else {
                self.shallow_alpha_beta(&child, -window, effort.next())
            });
            if best >= window.beta {
                if square.bit() != latest {
                    self.killers[stage] = [square.bit(), latest];
                }
                break;
            }
            window.alpha = window.alpha.max(best);
        }
        best
    }
}
