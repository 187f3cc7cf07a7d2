//! The last plies before the evaluation, where a table or sorting would cost more than it saves.

use super::patterns::Node;
use super::regions::BESIDE_CORNERS;
use super::score::{DISC, INFINITY, Window};
use super::search::Searcher;
use crate::othello::Squares;
use crate::othello::kernel::Kernel;

/// Null windows up to this depth are searched here.
pub const MAX_DEPTH: u32 = 2;

impl<K: Kernel> Searcher<'_, K> {
    /// Plain alpha-beta, without a line.
    #[inline(always)]
    pub fn look_ahead(&mut self, node: &Node, window: Window, depth: u32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                match self.kernel.moves(node.position) {
                    moves if depth == 0 => {
                        self.shared
                            .weights
                            .evaluate_with_moves(self.kernel, node, moves)
                    }
                    0 if self.kernel.moves(node.position.passed()) == 0 => {
                        DISC * node.position.final_score()
                    }
                    0 => -self.look_ahead(&node.passed(), -window, depth),
                    moves => self.best_of(node, moves, window, depth),
                }
            },
        )
    }

    #[inline(always)]
    fn best_of(&mut self, node: &Node, moves: u64, mut window: Window, depth: u32) -> i32 {
        let mut best = -INFINITY;
        for group in [moves & !BESIDE_CORNERS, moves & BESIDE_CORNERS] {
            for square in Squares(group) {
                let child = node.after(square, self.kernel.flips(node.position, square));
                best = best.max(-if depth == 1 {
                    self.nodes += 1;
                    self.shared.weights.evaluate(self.kernel, &child)
                } else {
                    self.look_ahead(&child, -window, depth - 1)
                });
                if best >= window.beta {
                    return best;
                }
                window.alpha = window.alpha.max(best);
            }
        }
        best
    }
}
