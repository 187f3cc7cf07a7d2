//! The Othello engine: a learned evaluation, a selective search and an exact solver.
//!
//! ```text
//! deepening   searches again and again with more effort, until a limit is reached
//!   search      principal-variation search over the shared `table`, split between `threads`
//!     ordering    the likeliest cut-off first
//!     probcut     skips what a shallow search says is hopeless
//!     midgame     the last plies before the evaluation (`patterns`, `weights`)
//!     endgame     the last empty squares, exactly
//! ```

mod deepening;
mod effort;
mod endgame;
mod limits;
mod midgame;
mod ordering;
pub mod patterns;
mod probcut;
mod regions;
mod score;
mod search;
mod table;
mod threads;
pub mod weights;

use std::sync::Arc;
use std::time::Duration;

pub use limits::Limits;
pub use table::OutOfMemory;

use crate::interrupt::{Interrupted, Poll};
use crate::othello::kernel::with_kernel;
use crate::othello::{Move, Position};
use deepening::Scope;
use patterns::Node;
use table::Table;
use weights::Weights;

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// In discs, for the side to move.
    pub score: f32,
    /// Whether the score is proven.
    pub exact: bool,
    /// The best play for both sides. It is empty when neither can place a disc.
    pub line: Vec<Move>,
    /// How many discs ahead the search looked.
    pub depth: u32,
    /// How many positions it visited.
    pub nodes: u64,
    /// How long it took.
    pub elapsed: Duration,
}

/// Hears the result of each iteration, and may stop the search.
pub type Progress<'a> = &'a dyn Fn(&Analysis) -> Result<(), Interrupted>;

/// Searches positions. No search depends on an earlier one, and several may run at once.
pub struct Engine {
    weights: Arc<Weights>,
    table: Table,
    threads: usize,
    /// The size of each thread's private table of small endgames.
    cache_bytes: usize,
}

impl Engine {
    /// An engine whose tables take `hash_bytes` in all.
    pub fn new(
        weights: Arc<Weights>,
        threads: usize,
        hash_bytes: usize,
    ) -> Result<Self, OutOfMemory> {
        let threads = threads.max(1);
        let cache_bytes = (hash_bytes / 4 / threads).min(endgame::CACHE_BYTES);
        let table = Table::new(hash_bytes - threads * cache_bytes)?;
        Ok(Self {
            weights,
            table,
            threads,
            cache_bytes,
        })
    }

    /// The score of a position in discs, without search.
    pub fn evaluate(&self, position: Position) -> f32 {
        let node = Node::new(position);
        score::to_discs(with_kernel!(|kernel| self.weights.evaluate(kernel, &node)))
    }

    /// The best move and its score. With no limit, the score is exact.
    pub fn search(
        &self,
        position: Position,
        limits: Limits,
        poll: Poll,
        progress: Progress,
    ) -> Result<Analysis, Interrupted> {
        Ok(self
            .analyse(position, Scope::BestMove, limits, poll, progress)?
            .swap_remove(0))
    }

    /// A score for each move, or for the forced pass, best first and all at the same depth.
    pub fn score_moves(
        &self,
        position: Position,
        limits: Limits,
        poll: Poll,
    ) -> Result<Vec<Analysis>, Interrupted> {
        let scope = if position.moves() == 0 {
            Scope::BestMove
        } else {
            Scope::EveryMove
        };
        self.analyse(position, scope, limits, poll, &|_| Ok(()))
    }
}
