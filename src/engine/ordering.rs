//! Which move to try first.
//!
//! Any cut-off will do, so the best move to try is one that is good enough and leaves the opponent
//! few replies: its proof is the smallest.

use arrayvec::ArrayVec;

use super::effort::Effort;
use super::limits::Stopped;
use super::midgame;
use super::patterns::Node;
use super::score::{DISC, INFINITY, Window};
use super::search::Searcher;
use super::tune;
use crate::othello::kernel::Kernel;
use crate::othello::{Position, Square, Squares};

pub const CORNERS: u64 = 0x8100_0000_0000_0081;

/// A move that is waiting to be searched.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub square: Square,
    pub flips: u64,
    promise: i32,
}

/// Once ranked, the most promising comes last. A set-up position may have very many moves.
pub type Candidates = ArrayVec<Candidate, 64>;

/// The empty squares beside the opponent's discs: where the mover may get moves later.
#[inline(always)]
pub fn potential_moves(position: Position) -> u64 {
    let discs = position.opponent;
    let row = discs | (discs << 1) & 0xfefe_fefe_fefe_fefe | (discs >> 1) & 0x7f7f_7f7f_7f7f_7f7f;
    (row | row << 8 | row >> 8) & position.empty()
}

impl<K: Kernel> Searcher<'_, K> {
    #[inline(always)]
    pub fn candidates(&self, position: Position, moves: u64, effort: Effort) -> Candidates {
        let mut candidates = Candidates::new();
        for square in Squares(moves) {
            let flips = self.kernel.flips(position, square);
            if effort.depth > midgame::MAX_DEPTH + 1 && effort.depth != tune::get(1) as u32 + 1 {
                self.shared.table.prefetch(position.after(square, flips));
            }
            candidates.push(Candidate {
                square,
                flips,
                promise: 0,
            });
        }
        candidates
    }

    /// Sorts the moves of a node, the most promising last.
    #[inline(always)]
    pub fn rank(
        &mut self,
        node: &Node,
        candidates: &mut Candidates,
        window: Window,
        effort: Effort,
    ) -> Result<(), Stopped> {
        if candidates.len() < 2 {
            return Ok(());
        }
        let solving = effort.depth == node.position.empties();
        let depth = scout_depth(effort.depth, solving, window);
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
                self.scout(&child, window, depth)?
            };
            let reply_count = replies.count_ones() as i32;
            let freedom = tune::get(20) * reply_count
                + tune::get(21) * (replies & CORNERS).count_ones() as i32
                + tune::get(22) * potential_moves(child.position).count_ones() as i32
                + tune::get(31) * LOG[reply_count as usize] / 16
                + tune::get(33) * LOG[reply_count as usize] * (effort.depth as i32 - 12) / 128;
            let value = if solving && window.is_null() {
                let cap = window.alpha + tune::get(32) * DISC;
                if value > cap && tune::get(32) > 0 {
                    cap + (value - cap) * tune::get(34) / 8
                } else {
                    value
                }
            } else {
                value
            };
            candidate.promise = value
                - if solving {
                    freedom
                } else {
                    freedom * tune::get(35) / 8
                };
        }
        candidates.sort_unstable_by_key(|candidate| candidate.promise);
        Ok(())
    }

    /// The value of the move to `child`, roughly. Far below the window, a bound will do.
    #[inline(always)]
    fn scout(&mut self, child: &Node, window: Window, depth: u32) -> Result<i32, Stopped> {
        let alpha = (window.alpha - tune::get(27) * DISC).max(-INFINITY);
        let window = -Window {
            alpha,
            beta: INFINITY,
        };
        if depth <= midgame::MAX_DEPTH {
            return Ok(-self.look_ahead(child, window, depth));
        }
        Ok(-self.search(child, window, Effort::scout(depth))?)
    }
}
pub static LOG: [i32; 65] = {
    let mut t = [64; 65];
    let s = [0, 16, 25, 32, 37, 41, 45, 48, 51, 53, 55, 57, 59, 61, 62];
    let mut i = 0;
    while i < 15 {
        t[i] = s[i];
        i += 1;
    }
    t
};

/// How deep to look at each move in order to rank it.
fn scout_depth(depth: u32, solving: bool, window: Window) -> u32 {
    if solving {
        let depth = depth
            + if window.is_null() {
                0
            } else {
                tune::get(25) as u32
            };
        let d = (depth + tune::get(24) as u32).saturating_sub(tune::get(23) as u32)
            / tune::get(24) as u32;
        d.min(depth.saturating_sub(12)).min(6)
    } else {
        (depth.saturating_sub(4) / 3).min(6)
    }
}
