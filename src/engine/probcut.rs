//! Multi-ProbCut: a shallow search predicts a deep one, to within an error that can be measured.
//! When the prediction is far enough outside the window, the deep search is skipped.

use super::effort::{Care, Effort};
use super::limits::Stopped;
use super::patterns::Node;
use super::score::{self, DISC, Window};
use super::search::Searcher;
use crate::othello::kernel::Kernel;

/// How many standard deviations outside the window a prediction must be.
fn deviations(care: Care) -> Option<f32> {
    match care {
        Care::Low => Some(0.9),
        Care::Medium => Some(1.4),
        Care::High => Some(2.0),
        Care::Total => None,
    }
}

/// The standard deviation, in discs, of a deep search's score from a shallow one's.
///
/// Fitted to searches of depths 0 to 10, and exact scores, at 15 to 50 empty squares of tournament
/// games. The doubt in a score grows as the board fills, and shrinks with depth.
fn deviation(empties: u32, shallow: u32, deep: u32) -> f32 {
    let doubt_without_search = (0.24 * (60.0 - empties as f32)).clamp(2.0, 8.6);
    let variance_left = |depth: u32| {
        if depth == empties {
            0.0
        } else {
            6.0 / (6.0 + depth as f32)
        }
    };
    doubt_without_search * (variance_left(shallow) - variance_left(deep)).sqrt()
}

impl<K: Kernel> Searcher<'_, K> {
    /// A bound on one side of `alpha`, if a shallow search makes that side likely enough.
    #[inline(always)]
    pub fn probable_cut(
        &mut self,
        node: &Node,
        alpha: i32,
        effort: Effort,
    ) -> Result<Option<i32>, Stopped> {
        let Some(deviations) = deviations(effort.care) else {
            return Ok(None);
        };
        let empties = node.position.empties();
        // Scores swing between odd and even depths, so the scout keeps the parity.
        let depth = effort.depth / 6 * 2 + effort.depth % 2;
        let margin = (deviations * deviation(empties, depth, effort.depth) * DISC as f32) as i32;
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
        let leans_high = self.shared.weights.evaluate(self.kernel, node) > middle;
        let (bar, bound) = if leans_high {
            (middle + margin, above)
        } else {
            (middle - margin, below)
        };
        if bar.abs() >= score::MAX {
            return Ok(None);
        }
        let scores_high = self.search(node, Window::above(bar), Effort::selective(depth))? > bar;
        Ok((scores_high == leans_high).then_some(bound))
    }
}
