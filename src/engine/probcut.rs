//! Multi-ProbCut: a shallow search predicts a deep one, to within an error that can be measured.
//! When the prediction is far enough outside the window, the deep search is skipped.

use super::effort::{Care, Effort};
use super::limits::Stopped;
use super::patterns::Node;
use super::score::{self, DISC, Window};
use super::search::Searcher;
use super::tune;
use crate::othello::kernel::Kernel;

/// How many standard deviations outside the window a prediction must be.
fn deviations(care: Care) -> Option<f32> {
    match care {
        Care::Low => Some(tune::get(4) as f32 / 100.0),
        Care::Medium => Some(tune::get(5) as f32 / 100.0),
        Care::High => Some(tune::get(6) as f32 / 100.0),
        Care::Total => None,
    }
}

/// The standard deviation, in discs, of a deep search's score from a shallow one's.
fn deviation(empties: u32, shallow: u32, deep: u32) -> f32 {
    let (e, s, d) = (empties as f32, shallow as f32, deep as f32);
    if deep == empties {
        (6.5 - 0.3 * s).max(2.0)
    } else {
        (5.5 - 0.06 * e - 0.25 * s + 0.12 * d).max(1.5)
    }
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
        let depth = (effort.depth + tune::get(28) as u32) / 5 * 2 + effort.depth % 2;
        let depth = if effort.depth == empties {
            ((empties as i32 + tune::get(29)) as u32 / 6 * 2 + empties % 2).saturating_sub(2)
        } else {
            depth
        };
        let margin = (deviations * deviation(empties, depth, effort.depth) * DISC as f32) as i32;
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
        let guess = self.shared.weights.evaluate(self.kernel, node);
        let (high, low) = (middle + margin, middle - margin);
        let lean = margin * tune::get(30) / 8;
        if guess > middle + lean && high < score::MAX {
            let score = self.search(node, Window::above(high), Effort::scout(depth))?;
            Ok((score > high).then_some(above))
        } else if guess <= middle - lean && low > -score::MAX {
            let score = self.search(node, Window::above(low), Effort::scout(depth))?;
            Ok((score <= low).then_some(below))
        } else {
            Ok(None)
        }
    }
}
