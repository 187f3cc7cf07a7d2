//! The Othello engine: a learned evaluation, a selective search and an exact solver.
//!
//! ```text
//! deepening     searches again and again with more effort, until a limit is reached
//!   root          one iteration over the position's own moves, with aspiration windows
//!     search        principal-variation search over the shared `table`, split between `threads`
//!       ordering      the likeliest cut-off first
//!       probcut       skips what a shallow search says is hopeless
//!       midgame       the last plies before the `evaluation`
//!       endgame       the last empty squares, exactly
//! wipe_out      keeps a player out of short tactics that the search may miss
//! ```

mod deepening;
mod effort;
mod endgame;
pub mod evaluation;
mod limits;
mod memory;
mod midgame;
mod ordering;
mod probcut;
mod regions;
mod root;
mod score;
mod search;
mod table;
mod threads;
mod wipe_out;

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

pub(crate) use limits::Budget;
pub use limits::Limits;
pub use probcut::ErrorModel;
pub use root::Question;
pub use table::OutOfMemory;
pub use wipe_out::moves_avoiding_wipe_out;

use crate::interrupt::{Interrupted, Poll};
use crate::othello::kernel::with_kernel;
use crate::othello::{AnyMove, Discs, Position};
use deepening::Task;
use evaluation::patterns::Node;
use evaluation::weights::Weights;
use root::RootMove;
use table::Table;

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis<M = AnyMove> {
    /// In discs, for the side to move.
    pub score: f32,
    /// Whether the score is proven.
    pub exact: bool,
    /// The best play for both sides. It is empty when neither can place a disc.
    pub line: Vec<M>,
    /// How many discs ahead the search looked.
    pub depth: u32,
    /// How many positions it visited.
    pub nodes: u64,
    /// How long it took.
    pub elapsed: Duration,
}

/// Hears the result of each iteration, and may stop the search.
pub type Progress<'a, M = AnyMove> = &'a dyn Fn(&Analysis<M>) -> Result<(), Interrupted>;

/// Searches positions. Several searches may run at once, and only [`play`](Self::play) can depend
/// on an earlier one.
///
/// ```
/// use roundel::engine::{Engine, Limits, evaluation::weights::Weights};
/// use roundel::interrupt::never;
///
/// let engine = Engine::new(Weights::shipped(), 1, 1 << 20)?;
/// let board = roundel::formats::transcript::parse("e6f4e3f6g5d6e7f5", Default::default())?;
/// let limits = Limits { depth: Some(4), ..Limits::default() };
/// let found = engine.search(board.standard().unwrap().position(), limits, &never, &|_| Ok(()))?;
/// // Black can flip every white disc.
/// assert_eq!((found.line[0].to_string(), found.score), ("c5".into(), 64.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine<'w> {
    weights: &'w Weights,
    table: Table,
    threads: usize,
    /// The size of each thread's private table of small endgames.
    cache_bytes: usize,
}

impl<'w> Engine<'w> {
    /// An engine whose tables take `hash_bytes` in all.
    pub fn new(
        weights: &'w Weights,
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
        self.search_among(position, u64::MAX, limits, poll, progress)
    }

    /// The best of the moves to these `squares`, or of all moves if none goes there.
    pub fn search_among(
        &self,
        position: Position,
        squares: u64,
        limits: Limits,
        poll: Poll,
        progress: Progress,
    ) -> Result<Analysis, Interrupted> {
        let question = Question::BestMove;
        let found = self.analyse(position, squares, question, limits, poll, progress);
        Ok(found?.swap_remove(0))
    }

    /// A score for each move, or for the forced pass, best first and all at the same depth.
    pub fn score_moves(
        &self,
        position: Position,
        limits: Limits,
        poll: Poll,
    ) -> Result<Vec<Analysis>, Interrupted> {
        let question = Question::EveryMove;
        self.analyse(position, u64::MAX, question, limits, poll, &|_| Ok(()))
    }

    /// Proves who wins. The score is 1, 0 or -1, and only a draw has a line beyond its first move.
    pub fn solve_outcome(
        &self,
        position: Position,
        poll: Poll,
        progress: Progress,
    ) -> Result<Analysis, Interrupted> {
        let as_outcome = |found: &Analysis| Analysis {
            score: f32::from(i8::from(found.score > 0.0) - i8::from(found.score < 0.0)),
            ..found.clone()
        };
        let report = |found: &Analysis| progress(&as_outcome(found));
        let (question, limits) = (Question::Outcome, Limits::default());
        let found = self.analyse(position, u64::MAX, question, limits, poll, &report);
        Ok(as_outcome(&found?[0]))
    }

    /// The move to play in a game, which is the pass if no disc can be placed.
    ///
    /// Unlike [`search`](Self::search), this takes a better move from an iteration that was cut
    /// short. When time alone limits it, so that it cannot be repeated anyway, it builds on what
    /// earlier calls left in the table. A `seed` chooses between moves that have the same score.
    pub fn play(
        &self,
        position: Position,
        limits: Limits,
        seed: Option<u64>,
        poll: Poll,
    ) -> Result<AnyMove, Interrupted> {
        let mut moves = RootMove::among(position, moves_avoiding_wipe_out(position));
        if let Some(mut rng) = seed.map(SplitMix64::seed_from_u64) {
            for mv in &mut moves {
                mv.tie_break = rng.next_u64();
            }
        }
        if moves.len() > 1 {
            let task = Task {
                position,
                question: Question::BestMove,
                limits,
                table: if limits.time.is_some() && limits.depth.is_none() {
                    self.table.continued()
                } else {
                    self.table.fresh()
                },
            };
            self.deepen(task, &mut moves, poll, &|_| Ok(()))?;
        }
        Ok(moves[0].line[0])
    }

    fn analyse(
        &self,
        position: Position,
        squares: u64,
        question: Question,
        limits: Limits,
        poll: Poll,
        progress: Progress,
    ) -> Result<Vec<Analysis>, Interrupted> {
        if position.is_over() {
            let result = Analysis {
                score: position.final_score() as f32,
                exact: true,
                line: Vec::new(),
                depth: position.empties(),
                nodes: 1,
                elapsed: Duration::ZERO,
            };
            return progress(&result).map(|()| vec![result]);
        }
        let task = Task {
            position,
            question,
            limits,
            table: self.table.fresh(),
        };
        let mut moves = RootMove::among(position, regions::prefer(position.moves(), squares));
        self.deepen(task, &mut moves, poll, progress)
    }
}
