//! The exact solver for the last empty squares, where nearly all the time of a proof goes.
//!
//! It counts in whole discs, and only asks whether the final margin is above `alpha`. The fewer
//! squares are left, the less it spends on choosing a move:
//!
//! | empty squares | order of moves                     | shortcuts              |
//! |---------------|------------------------------------|------------------------|
//! | 6 and more    | fewest replies first               | cache, stable discs    |
//! | 3 to 5        | odd quadrants first, then corners  | stable discs, from 4   |
//! | 2             | as they come                       |                        |
//! | 1             |                                    | flips are only counted |

mod cache;
mod last;
mod stability;

use arrayvec::ArrayVec;

pub use stability::stability_bound;

use super::regions::{CORNERS, X_SQUARES, potential_moves};
use crate::othello::kernel::Kernel;
use crate::othello::{Discs, Position, Square, Squares};
use cache::Cache;

/// The most empty squares that are solved here. With more, the evaluation earns its cost in ordering.
pub const MAX_EMPTIES: u32 = 12;

/// The best size for a thread's cache: well within the processor's second-level one.
pub const CACHE_BYTES: usize = 192 << 10;

/// Below every final margin.
const NO_MOVE: i32 = -65;

const QUADRANTS: [u64; 4] = [
    0x0f0f_0f0f,
    0xf0f0_f0f0,
    0x0f0f_0f0f << 32,
    0xf0f0_f0f0 << 32,
];

/// The quadrant of each square.
static QUADRANT_OF: [u64; 64] = {
    let (mut quadrants, mut index) = ([0; 64], 0);
    while index < 64 {
        quadrants[index] = QUADRANTS[index / 32 * 2 + index / 4 % 2];
        index += 1;
    }
    quadrants
};

/// A position with its quadrants that have an odd number of empty squares. Whoever moves first in
/// such a region tends to move last there too, and keeps those discs.
#[derive(Clone, Copy)]
struct Ending {
    position: Position,
    odd: u64,
}

impl Ending {
    #[inline(always)]
    fn after(self, square: Square, flips: u64) -> Self {
        Self {
            position: self.position.after(square, flips),
            odd: self.odd ^ QUADRANT_OF[square.in_word()],
        }
    }

    #[inline(always)]
    fn passed(self) -> Self {
        Self {
            position: self.position.passed(),
            ..self
        }
    }
}

/// One thread's solver.
pub struct Endgame<K> {
    kernel: K,
    cache: Cache,
    /// Positions visited.
    pub nodes: u64,
}

impl<K: Kernel> Endgame<K> {
    pub fn new(kernel: K, cache_bytes: usize) -> Self {
        Self {
            kernel,
            cache: Cache::new(cache_bytes),
            nodes: 0,
        }
    }

    /// A bound on the final margin, on the same side of `alpha` as the margin itself.
    #[inline(always)]
    pub fn solve(&mut self, position: Position, alpha: i32) -> i32 {
        let mut odd = 0;
        for quadrant in QUADRANTS {
            odd |= quadrant * u64::from((position.empty() & quadrant).count_ones() % 2);
        }
        self.solve_with_moves(Ending { position, odd }, self.kernel.moves(position), alpha)
    }

    #[inline(always)]
    fn solve_with_moves(&mut self, ending: Ending, moves: u64, alpha: i32) -> i32 {
        let sorted = ending.position.empties() > last::MAX_EMPTIES;
        if sorted {
            self.fastest_first(ending, moves, alpha)
        } else {
            self.last_few(ending, moves, alpha)
        }
    }

    #[inline(always)]
    fn pass(&mut self, ending: Ending, alpha: i32) -> i32 {
        match self.kernel.moves(ending.position.passed()) {
            0 => ending.position.final_score(),
            replies => -self.solve_with_moves(ending.passed(), replies, -alpha - 1),
        }
    }

    #[inline(always)]
    fn fastest_first(&mut self, ending: Ending, moves: u64, alpha: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let position = ending.position;
                if moves == 0 {
                    return self.pass(ending, alpha);
                }
                if let Some(bound) = self.cache.cutoff_bound(position, alpha) {
                    return bound;
                }
                if let Some(bound) = stability_bound(position, alpha) {
                    return bound;
                }
                let best = self.best_by_replies(ending, moves, alpha);
                self.cache.put(position, best, alpha);
                best
            },
        )
    }

    #[inline(always)]
    fn best_by_replies(&mut self, ending: Ending, moves: u64, alpha: i32) -> i32 {
        let mut children = ArrayVec::<(Ending, u64), 16>::new();
        // A cost holds its child's index in its low bits, so the least cost names the child.
        let mut costs = [i16::MAX; 16];
        let children_use_cache = ending.position.empties() > last::MAX_EMPTIES + 1;
        let mut least = i16::MAX;
        for square in Squares(moves) {
            let child = ending.after(square, self.kernel.flips(ending.position, square));
            if children_use_cache {
                self.cache.prefetch(child.position);
            }
            let replies = self.kernel.moves(child.position);
            let cost = (cost(square, child, replies) << 4 | children.len() as i32) as i16;
            (costs[children.len()], least) = (cost, least.min(cost));
            children.push((child, replies));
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
}

/// How much work a move is likely to be, and how unlikely to succeed.
#[inline(always)]
fn cost(square: Square, child: Ending, replies: u64) -> i32 {
    let count = |squares: u64| squares.count_ones() as i32;
    8 * (count(replies) + count(replies & CORNERS))
        + count(potential_moves(child.position))
        + SQUARE_COSTS[square.in_word()] as i32
        + 3 * (child.odd >> square.index() & 1) as i32
}

static SQUARE_COSTS: [i8; 64] = {
    let (mut costs, mut index) = ([0; 64], 0);
    while index < 64 {
        costs[index] = 6 * (X_SQUARES >> index & 1) as i8 - 3 * (CORNERS >> index & 1) as i8;
        index += 1;
    }
    costs
};
