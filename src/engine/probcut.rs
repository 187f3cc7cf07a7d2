//! Multi-ProbCut: a shallow search predicts a deep one, to within an error that can be measured.
//! When the prediction is far enough outside the window, the deep search is skipped.

use bytemuck::{Pod, Zeroable};

use super::effort::{Confidence, Effort};
use super::evaluation::weights::STAGES;
use super::node::{Evaluate, Node};
use super::request::Stopped;
use super::score::{self, DISC, Window};
use super::search::Searcher;
use crate::othello::Bits;
use crate::othello::kernel::Kernel;

/// How far a deep search's score is likely to be from a shallow one's. The trainer fits it.
///
/// A score's variance from the true one depends on the stage of the game, and shrinks with depth.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ErrorModel {
    /// The standard deviation of the evaluation in discs, by the number of empty squares.
    pub deviation_at_depth_0: [f32; STAGES],
    /// The depth of a search that has half the variance of the evaluation.
    pub halving_depth: f32,
}

impl ErrorModel {
    /// A guess, which serves until there are games to fit it to.
    pub const UNFITTED: Self = Self {
        deviation_at_depth_0: [6.0; STAGES],
        halving_depth: 6.0,
    };

    /// The standard deviation, in discs, of the score at depth `deep` from that at `shallow`.
    #[inline(always)]
    pub fn deviation(&self, empties: u32, shallow: u32, deep: u32) -> f32 {
        let variance_left = |depth: u32| {
            if depth == empties {
                0.0
            } else {
                self.halving_depth / (self.halving_depth + depth as f32)
            }
        };
        let share = variance_left(shallow) - variance_left(deep);
        self.deviation_at_depth_0[empties as usize] * share.sqrt()
    }

    /// So many of those deviations, as a score.
    #[inline(always)]
    fn margin(&self, deviations: f32, empties: u32, shallow: u32, deep: u32) -> i32 {
        (deviations * self.deviation(empties, shallow, deep) * DISC as f32) as i32
    }
}

/// The evaluation alone must be so many more standard deviations outside the window than a search.
const STATIC_CAUTION: f32 = 0.3;

/// A shallow search is tried only if the evaluation is within so many of its own standard
/// deviations of a cut-off.
const WORTH_A_TRY: f32 = 0.5;

/// How many standard deviations outside the window a prediction must be, if any can be trusted.
#[inline(always)]
fn deviations<P: Evaluate>(position: P, confidence: Confidence) -> Option<f32> {
    // A side with so few discs may lose them all to a short tactic, which no estimate foresees.
    let is_near_wipe_out = || position.sides().iter().any(|side| side.count() <= 3);
    match confidence {
        _ if !P::IS_LEARNED || is_near_wipe_out() => None,
        Confidence::Low => Some(1.05),
        Confidence::Medium => Some(1.6),
        Confidence::High => Some(2.2),
        Confidence::Certain => None,
    }
}

impl<K: Kernel, P: Evaluate> Searcher<'_, K, P> {
    /// ProbCut for the last plies, where the prediction is the evaluation itself.
    #[inline(always)]
    pub fn static_probcut(
        &mut self,
        node: &Node<P>,
        moves: P::Bits,
        alpha: i32,
        effort: Effort,
    ) -> Option<i32> {
        let deviations = deviations(node.position, effort.confidence)? + STATIC_CAUTION;
        let (weights, empties) = (self.shared.weights, node.position.empties());
        if effort.depth == empties {
            return None;
        }
        let estimate = self.evaluate(node, moves);
        let margin = weights.errors.margin(deviations, empties, 0, effort.depth);
        let lower = score::short_of_wipe_out(estimate - margin, node.position.size());
        let upper = score::short_of_wipe_out(estimate + margin, node.position.size());
        if lower > alpha {
            Some(lower)
        } else {
            (upper <= alpha).then_some(upper)
        }
    }

    /// A bound on one side of `alpha`, if a shallow search makes that side likely enough.
    #[inline(always)]
    pub fn probcut(
        &mut self,
        node: &Node<P>,
        alpha: i32,
        effort: Effort,
    ) -> Result<Option<i32>, Stopped> {
        let Some(deviations) = deviations(node.position, effort.confidence) else {
            return Ok(None);
        };
        let empties = node.position.empties();
        // Searches in which the same side moves last agree best, so the shallow one keeps the parity.
        let depth = effort.depth / 4 * 2 + effort.depth % 2;
        let errors = &self.shared.weights.errors;
        let margin = errors.margin(deviations, empties, depth, effort.depth);
        // The nearest scores on each side of the question.
        let (below, above) = if effort.depth == empties {
            (
                score::floor_to_final(alpha),
                score::floor_to_final(alpha) + 2 * DISC,
            )
        } else {
            (alpha, alpha + 1)
        };
        let middle = (below + above) >> 1;
        // Only the side that the evaluation leans to is worth a try.
        let lead = self.evaluate(node, node.position.moves_with(self.kernel)) - middle;
        if lead.abs() < margin - errors.margin(WORTH_A_TRY, empties, 0, depth) {
            return Ok(None);
        }
        let leans_high = lead > 0;
        let (threshold, bound) = if leans_high {
            (middle + margin, above)
        } else {
            (middle - margin, below)
        };
        if threshold.abs() >= score::max(node.position.size()) {
            return Ok(None);
        }
        let scores_high =
            self.search(node, Window::above(threshold), Effort::selective(depth))? > threshold;
        Ok((scores_high == leans_high).then_some(bound))
    }
}
