//! The exact solver for the last empty squares, where nearly all the time of a proof goes.
//!
//! It counts in whole discs, and only asks whether the final margin is above `alpha`. The fewer
//! squares are left, the less it spends on choosing a move:
//!
//! | empty squares | order of moves                     | shortcuts              |
//! |---------------|------------------------------------|------------------------|
//! | 8 and more    | fewest replies first               | also children in cache |
//! | 6 and 7       | fewest replies first               | cache, stable discs    |
//! | 3 to 5        | odd quadrants first, then prized   | stable discs, from 4   |
//! | 2             | as they come                       |                        |
//! | 1             |                                    | flips are only counted |

mod cache;
mod last;

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::regions::Regions;
use crate::othello::kernel::Kernel;
use crate::othello::{Bits, Discs, Square, Squares};
use cache::Cache;

/// The best size for a thread's caches: about that of the processor's second-level one.
pub const CACHE_BYTES: usize = 600 << 10;

/// From so many empty squares, a result is dear enough for a cache of its own, where the many
/// cheaper ones cannot replace it.
const DEAR_FROM: u32 = 10;

/// From so many empty squares, it pays to look for a cut-off among all the children in the cache.
const CHILDREN_FIRST_FROM: u32 = 8;

/// Below every final margin.
const NO_MOVE: i32 = -257;

/// A position with its quadrants that have an odd number of empty squares. Whoever moves first in
/// such a region tends to move last there too, and keeps those discs.
#[derive(Clone, Copy)]
struct Ending<P: Discs> {
    position: P,
    odd: P::Bits,
}

impl<P: Discs> Ending<P> {
    #[inline(always)]
    fn passed(self) -> Self {
        Self {
            position: self.position.passed(),
            ..self
        }
    }
}

/// One thread's solver.
pub struct Endgame<'a, K, P: Discs> {
    kernel: K,
    regions: &'a Regions<P::Bits>,
    /// A copy from `regions`, which is quicker to reach.
    prized: P::Bits,
    /// For cheap results and for dear ones.
    caches: [Cache<P>; 2],
    /// Positions visited.
    pub nodes: u64,
}

impl<'a, K: Kernel, P: Discs> Endgame<'a, K, P> {
    pub fn new(kernel: K, regions: &'a Regions<P::Bits>, cache_bytes: usize) -> Self {
        Self {
            kernel,
            regions,
            prized: regions.prized,
            caches: [1, 5].map(|sixths| Cache::new(cache_bytes / 6 * sixths)),
            nodes: 0,
        }
    }

    /// A bound on the final margin, on the same side of `alpha` as the margin itself.
    #[inline(always)]
    pub fn solve(&mut self, position: P, alpha: i32) -> i32 {
        let mut odd = Bits::EMPTY;
        for quadrant in self.regions.quadrants {
            let is_odd = (position.empty() & quadrant).count() % 2 == 1;
            odd = odd | select_unpredictable(is_odd, quadrant, Bits::EMPTY);
        }
        self.solve_with_moves(
            Ending { position, odd },
            position.moves_with(self.kernel),
            alpha,
        )
    }

    #[inline(always)]
    fn solve_with_moves(&mut self, ending: Ending<P>, moves: P::Bits, alpha: i32) -> i32 {
        let sorted = ending.position.empties() > last::MAX_EMPTIES;
        if sorted {
            self.fastest_first(ending, moves, alpha)
        } else {
            self.last_few(ending, moves, alpha)
        }
    }

    #[inline(always)]
    fn cache(&mut self, empties: u32) -> &mut Cache<P> {
        &mut self.caches[usize::from(empties >= DEAR_FROM)]
    }

    #[inline(always)]
    fn play(&self, ending: Ending<P>, square: Square) -> Ending<P> {
        Ending {
            position: ending.position.play(self.kernel, square),
            odd: ending.odd ^ self.regions.quadrant_of[square.index()],
        }
    }

    #[inline(always)]
    fn pass(&mut self, ending: Ending<P>, alpha: i32) -> i32 {
        let replies = ending.position.passed().moves_with(self.kernel);
        if replies.is_empty() {
            return ending.position.final_score();
        }
        -self.solve_with_moves(ending.passed(), replies, -alpha - 1)
    }

    #[inline(always)]
    fn fastest_first(&mut self, ending: Ending<P>, moves: P::Bits, alpha: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let (position, empties) = (ending.position, ending.position.empties());
                if moves.is_empty() {
                    return self.pass(ending, alpha);
                }
                if let Some(bound) = self.cache(empties).cutoff_bound(position, alpha) {
                    return bound;
                }
                if let Some(bound) = stability_bound(position, alpha) {
                    return bound;
                }
                let best = self.best_by_replies(ending, moves, alpha);
                self.cache(empties).put(position, best, alpha);
                best
            },
        )
    }

    #[inline(always)]
    fn best_by_replies(&mut self, ending: Ending<P>, moves: P::Bits, alpha: i32) -> i32 {
        let mut children = ArrayVec::<(Ending<P>, P::Bits), 16>::new();
        // A cost holds its child's index in its low bits, so the least cost names the child.
        let mut costs = [i16::MAX; 16];
        let (empty, empties) = (ending.position.empty(), ending.position.empties());
        let children_use_cache = empties > last::MAX_EMPTIES + 1;
        // Whoever fills an empty square that stands alone has the last word there.
        let prized = self.prized | empty & !empty.touching(ending.position.size());
        let mut least = i16::MAX;
        for square in Squares(moves) {
            let child = self.play(ending, square);
            if children_use_cache {
                self.cache(empties - 1).prefetch(child.position);
            }
            let replies = child.position.moves_with(self.kernel);
            let cost = self.cost(square, child, replies, prized);
            let cost = (cost << 4 | children.len() as i32) as i16;
            (costs[children.len()], least) = (cost, least.min(cost));
            children.push((child, replies));
        }
        if empties >= CHILDREN_FIRST_FROM {
            let cache = self.cache(empties - 1);
            for (child, _) in &children {
                if let Some(bound) = cache.cutoff_bound(child.position, -alpha - 1)
                    && -bound > alpha
                {
                    return -bound;
                }
            }
        }
        let mut best = NO_MOVE;
        for left in (0..children.len()).rev() {
            let cheapest = least as usize & 15;
            costs[cheapest] = i16::MAX;
            let (child, replies) = children[cheapest];
            best = best.max(-self.solve_with_moves(child, replies, -alpha - 1));
            if best > alpha || left == 0 {
                break;
            }
            least = costs.into_iter().fold(i16::MAX, i16::min);
        }
        best
    }

    /// How much work a move is likely to be, and how unlikely to succeed.
    #[inline(always)]
    fn cost(&self, square: Square, child: Ending<P>, replies: P::Bits, prized: P::Bits) -> i32 {
        let count = |squares: P::Bits| squares.count() as i32;
        8 * (count(replies) + count(replies & prized))
            + i32::from(self.regions.square_costs[square.index()])
            + 2 * i32::from(child.odd & Bits::single(square) != Bits::EMPTY)
    }
}

/// An upper bound on the mover's margin that is at most `alpha`, if stable discs give one.
#[inline(always)]
pub fn stability_bound<P: Discs>(position: P, alpha: i32) -> Option<i32> {
    let ([mover, opponent], squares) = (position.sides(), position.size().squares() as i32);
    // The discs that count against the mover.
    let discs = if position.rules().fewest_wins {
        mover
    } else {
        opponent
    };
    let cap = |discs: P::Bits| squares - 2 * discs.count() as i32;
    // The count is only worth its time if it can succeed with some discs to spare.
    // Against a near wipe-out, a single stable disc may do.
    let spare = if alpha < squares - 8 {
        3 * position.empties() as i32
    } else {
        0
    };
    if cap(discs) + spare > alpha {
        return None;
    }
    let bound = cap(discs.stable(position.empty(), position.size()));
    (bound <= alpha).then_some(bound)
}
