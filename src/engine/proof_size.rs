//! Guesses how much work it is to prove that a move is good enough.
//!
//! A proof has to meet every reply, but needs only one answer to each. So its size is the sum, over
//! the replies, of the size of the cheapest answer. Sizes are logarithms, in the units of scores:
//! an answer is as dear as the opponent's estimate and freedom after it.

use smallvec::SmallVec;

use super::effort::Effort;
use super::node::{Evaluate, Node};
use super::ordering::COST_OF_FREEDOM;
use super::request::Stopped;
use super::score::{DISC, Window};
use super::search::Searcher;
use crate::othello::kernel::Kernel;
use crate::othello::{Bits, Squares};

/// A proof is e times as large as one whose size is less by this.
const E_FOLD: i32 = 10 * DISC;

/// The size of having no answer, besides the estimate.
const SIZE_OF_A_PASS: i32 = 100;

/// For each round that is left, an answer may leave so much more freedom than another, and still
/// be worth an estimate.
const FREEDOM_MARGIN: i32 = 50;

/// The answers that look within this of the cheapest are followed for another round.
const SIZE_MARGIN: i32 = 20;

/// How many rounds of a reply and an answer are worth looking at, before a node's moves are tried.
#[inline(always)]
pub fn rounds<P: Evaluate>(position: P, window: Window, effort: Effort) -> u32 {
    if P::IS_LEARNED && window.is_null() && effort.reaches_end(position) {
        // A round costs about what three more empty squares do, so its share of the work is steady.
        (effort.depth.saturating_sub(13) / 3).min(4)
    } else {
        0
    }
}

impl<K: Kernel, P: Evaluate> Searcher<'_, K, P> {
    /// The size of the proof that meets every move of `node`.
    pub fn proof_size(&mut self, node: &Node<P>, rounds: u32) -> Result<i32, Stopped> {
        self.check_for_stop()?;
        self.kernel.enter(
            #[inline(always)]
            move || {
                let replies = node.position.moves_with(self.kernel);
                if replies.is_empty() {
                    return self.cheapest_answer(&node.passed(), rounds);
                }
                let mut total = i32::MIN / 2;
                for square in Squares(replies) {
                    let reply = node.after(square, node.position.flips_with(self.kernel, square));
                    total = add_sizes(total, self.cheapest_answer(&reply, rounds)?);
                }
                Ok(total)
            },
        )
    }

    #[inline(always)]
    fn cheapest_answer(&mut self, node: &Node<P>, rounds: u32) -> Result<i32, Stopped> {
        let moves = node.position.moves_with(self.kernel);
        if moves.is_empty() {
            return Ok(SIZE_OF_A_PASS - self.evaluate(node, moves));
        }
        let mut answers = SmallVec::<[_; 32]>::new();
        let mut least = i32::MAX;
        for square in Squares(moves) {
            let flips = node.position.flips_with(self.kernel, square);
            let child = node.position.after(square, flips);
            let size = COST_OF_FREEDOM * self.freedom(child, child.moves_with(self.kernel));
            least = least.min(size);
            answers.push((size, square, flips));
        }
        let (limit, mut cheapest) = (least + FREEDOM_MARGIN * rounds as i32, i32::MAX);
        answers.retain(|(size, ..)| *size <= limit);
        for (size, square, flips) in &mut answers {
            *size += self.evaluate_after(node, *square, *flips);
            cheapest = cheapest.min(*size);
        }
        if rounds == 1 {
            return Ok(cheapest);
        }
        let mut refined = i32::MAX;
        for (size, square, flips) in answers {
            if size <= cheapest + SIZE_MARGIN {
                refined = refined.min(self.proof_size(&node.after(square, flips), rounds - 1)?);
            }
        }
        Ok(refined)
    }
}

/// The size of two proofs together. A parabola stands in for the logarithm of a sum of powers.
#[inline(always)]
fn add_sizes(a: i32, b: i32) -> i32 {
    let nearness = (E_FOLD * 11 / 4 - (a - b).abs()).max(0);
    a.max(b) + nearness * nearness / (11 * E_FOLD)
}
