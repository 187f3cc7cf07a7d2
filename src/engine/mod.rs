//! The Othello engine: a learned evaluation, a selective search and an exact solver.
//!
//! One search serves every game. The others than the standard one have a plain evaluation, skip no
//! move, and run on one thread.
//!
//! ```text
//! deepening     searches again and again with more effort, until a limit is reached
//!   root          one iteration over the position's own moves, with aspiration windows
//!     wipe_out      the short tactics that a selective search would miss
//!     search        principal-variation search over the shared `table`, split between `threads`
//!       ordering      the likeliest cut-off first
//!         proof_size    of several good moves, the one that is quickest to prove
//!       probcut       skips what a shallow search says is hopeless
//!       midgame       the last plies before the `evaluation`
//!       endgame       the last empty squares, exactly
//! ```

mod deepening;
mod effort;
mod endgame;
pub mod evaluation;
mod memory;
mod midgame;
mod node;
mod ordering;
mod probcut;
mod proof_size;
mod regions;
mod request;
mod root;
mod score;
mod search;
mod table;
mod threads;
mod wipe_out;

use std::time::Duration;

pub use node::{Evaluate, Node};
pub use probcut::ErrorModel;
pub use regions::Regions;
pub use request::{Question, Request};
pub use score::DISC;
pub use table::OutOfMemory;
pub use wipe_out::moves_avoiding_wipe_out;

use crate::interrupt::{Interrupted, Poll};
use crate::othello::kernel::with_kernel;
use crate::othello::{AnyMove, Discs, Fastest, Rules};
use evaluation::weights::Weights;
use table::Table;

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// In discs, for the side to move.
    pub score: f32,
    /// Whether the score is proven.
    pub exact: bool,
    /// The best play for both sides. It is empty when neither can place a disc.
    pub line: Vec<AnyMove>,
    /// How many discs ahead the search looked.
    pub depth: u32,
    /// How many positions it visited.
    pub nodes: u64,
    /// How long it took.
    pub elapsed: Duration,
}

/// Hears the result of each iteration, and may stop the search.
pub type Progress<'a> = &'a dyn Fn(&Analysis) -> Result<(), Interrupted>;

/// Searches positions. Several searches may run at once, and only a [`Question::MoveToPlay`] can depend
/// on an earlier one.
///
/// ```
/// use roundel::engine::{Engine, Request, evaluation::weights::Weights};
/// use roundel::interrupt::never;
///
/// let engine = Engine::new(Weights::shipped(), 1, 1 << 20)?;
/// let board = roundel::formats::transcript::parse("e6f4e3f6g5d6e7f5", Default::default())?;
/// let request = Request { depth: Some(4), ..Request::default() };
/// let found = &engine.analyse(board.position(), request, &never, &|_| Ok(()))?[0];
/// // Black can flip every white disc.
/// assert_eq!((found.line[0].to_string(), found.score), ("c5".into(), 64.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine<'w> {
    weights: &'w Weights,
    /// Those of the standard game.
    regions: Regions<u64>,
    table: Table,
    threads: usize,
    /// The size of each thread's private tables of small endgames.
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
            regions: Regions::new(Rules::STANDARD),
            table,
            threads,
            cache_bytes,
        })
    }

    /// The score of a position in discs, without search.
    pub fn evaluate(&self, position: impl Discs) -> f32 {
        let rules = position.rules();
        match position.to_any().fastest() {
            Fastest::Standard(position) => self.estimate(position, &self.regions),
            Fastest::Small(position) => self.estimate(position, &Regions::new(rules)),
            Fastest::Large(position) => self.estimate(position, &Regions::new(rules)),
        }
    }

    fn estimate<P: Evaluate>(&self, position: P, regions: &Regions<P::Bits>) -> f32 {
        let (node, moves) = (Node::new(position), position.moves());
        let score = with_kernel!(|kernel| P::evaluate(kernel, self.weights, regions, &node, moves));
        score::to_discs(score)
    }

    /// The results of the last iteration that was completed, best first. There is at least one.
    ///
    /// If an iteration that was cut short has found a better move, the result is that move's.
    pub fn analyse(
        &self,
        position: impl Discs,
        mut request: Request,
        poll: Poll,
        progress: Progress,
    ) -> Result<Vec<Analysis>, Interrupted> {
        if position.is_over() {
            let result = Analysis {
                score: request
                    .question
                    .answer(score::DISC * position.final_score()),
                exact: true,
                line: Vec::new(),
                depth: position.empties(),
                nodes: 1,
                elapsed: Duration::ZERO,
            };
            return progress(&result).map(|()| vec![result]);
        }
        let rules = position.rules();
        match position.to_any().fastest() {
            Fastest::Standard(root) => {
                if request.question == Question::MoveToPlay {
                    request.without = request.without | (!moves_avoiding_wipe_out(root)).into();
                }
                self.deepen(root, &self.regions, request, poll, progress)
            }
            Fastest::Small(root) => {
                self.deepen(root, &Regions::new(rules), request, poll, progress)
            }
            Fastest::Large(root) => {
                self.deepen(root, &Regions::new(rules), request, poll, progress)
            }
        }
    }
}
