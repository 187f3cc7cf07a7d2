//! Iterative deepening: each search fills the table with hints for the next, and guesses its score.

use std::cell::Cell;
use std::thread;

use super::effort::{Care, Effort};
use super::limits::{Budget, Limits, Stopped};
use super::patterns::Node;
use super::score::{self, DISC, Window};
use super::search::{Searcher, Shared};
use super::threads::{Team, is_worth_sharing};
use super::{Analysis, Engine, Progress};
use crate::interrupt::{Interrupted, Poll, never};
use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{Move, Position, Square, Squares};

/// Which moves get a score.
#[derive(Clone, Copy)]
pub enum Scope {
    BestMove,
    EveryMove,
}

impl Engine {
    /// The results of the last iteration that was completed, best first. There is at least one.
    pub(super) fn analyse(
        &self,
        position: Position,
        scope: Scope,
        limits: Limits,
        poll: Poll,
        progress: Progress,
    ) -> Result<Vec<Analysis>, Interrupted> {
        let depth = limits
            .depth
            .unwrap_or(u32::MAX)
            .max(1)
            .min(position.empties());
        let utmost = Effort {
            depth,
            care: Care::Total,
        };
        let helpers = if is_worth_sharing(position, utmost) {
            self.threads - 1
        } else {
            0
        };
        let (budget, team) = (&Budget::new(limits), &Team::new(helpers > 0));
        let shared = Shared {
            weights: &self.weights,
            table: self.table.fresh(),
            budget,
            team,
        };
        let status = Cell::new(Ok(()));
        let poll = || poll().inspect_err(|&error| status.set(Err(error)));
        let efforts = schedule(position, depth, limits);
        let mut results = with_kernel!(|kernel| thread::scope(|threads| {
            let _dismiss_helpers = StopOnDrop(budget);
            for _ in 0..helpers {
                let help = move || {
                    let mut helper = Searcher::new(kernel, shared, self.cache_bytes, &never);
                    helper.help(None);
                    helper.report();
                };
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(threads, help);
            }
            Searcher::new(kernel, shared, self.cache_bytes, &poll)
                .deepen(position, scope, &efforts, progress)
        }))?;
        status.get()?;
        for result in &mut results {
            (result.nodes, result.elapsed) = (budget.nodes(), budget.elapsed());
        }
        Ok(results)
    }
}

struct StopOnDrop<'a>(&'a Budget);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// The iterations that lead up to `depth`. The first is too small for any limit to cut short.
fn schedule(position: Position, depth: u32, limits: Limits) -> Vec<Effort> {
    let empties = position.empties();
    if empties <= 1 || position.is_over() {
        return vec![Effort::proof(empties)];
    }
    let solving = depth == empties;
    // Near the end, a selective search of the whole game is cheaper than a deeper midgame one.
    let last = if solving {
        empties.saturating_sub(10).max(1)
    } else {
        depth
    };
    // Against a limit, small steps lose less when the last one is cut short.
    let step = if limits.time.is_some() || limits.nodes.is_some() {
        1
    } else {
        2
    };
    let depths = (1..=last).filter(|depth| *depth == 1 || (last - depth) % step == 0);
    let mut efforts: Vec<_> = depths.map(Effort::selective).collect();
    if solving {
        // A selective pass pays for itself only before a large enough proof.
        let passes = [
            (17, Care::Low),
            (20, Care::Medium),
            (24, Care::High),
            (0, Care::Total),
        ];
        let passes = passes.into_iter().filter(|&(from, _)| empties >= from);
        efforts.extend(passes.map(|(_, care)| Effort { depth, care }));
    }
    efforts
}

/// A score that is being refined: of the position, or of one of its moves.
#[derive(Clone)]
struct Variation {
    forced: Option<Square>,
    score: i32,
    line: Vec<Move>,
}

impl<K: Kernel> Searcher<'_, K> {
    fn deepen(
        &mut self,
        position: Position,
        scope: Scope,
        efforts: &[Effort],
        progress: Progress,
    ) -> Result<Vec<Analysis>, Interrupted> {
        let root = Node::new(position);
        let start = |forced| Variation {
            forced,
            score: 0,
            line: Vec::new(),
        };
        let mut variations = match scope {
            Scope::BestMove => vec![start(None)],
            Scope::EveryMove => Squares(position.moves()).map(Some).map(start).collect(),
        };
        let mut results = Vec::new();
        for &effort in efforts {
            let refined = variations
                .iter_mut()
                .try_for_each(|variation| self.refine(&root, variation, effort));
            self.report();
            if refined.is_err() {
                break;
            }
            variations.sort_by_key(|variation| -variation.score);
            let describe = |variation: &Variation| Analysis {
                score: score::to_discs(variation.score),
                exact: effort == Effort::proof(position.empties()),
                line: variation.line.clone(),
                depth: effort.depth,
                nodes: self.shared.budget.nodes(),
                elapsed: self.shared.budget.elapsed(),
            };
            results = variations.iter().map(describe).collect();
            progress(&results[0])?;
        }
        Ok(results)
    }

    fn refine(
        &mut self,
        root: &Node,
        variation: &mut Variation,
        effort: Effort,
    ) -> Result<(), Stopped> {
        variation.score = match variation.forced {
            None => self.aspire(root, variation.score, effort)?,
            Some(square) => {
                let child = root.after(square, root.position.flips(square));
                -self.aspire(&child, -variation.score, effort.next())?
            }
        };
        variation.line = variation
            .forced
            .map(Move::from)
            .into_iter()
            .chain(self.line.drain(..))
            .collect();
        Ok(())
    }

    /// Searches narrow windows, which are quick, moving from `guess` until one holds the score.
    fn aspire(&mut self, node: &Node, guess: i32, effort: Effort) -> Result<i32, Stopped> {
        let mut window = match effort.depth {
            0..=3 => Window::FULL,
            _ if effort.reaches_end(node.position) => {
                Window::around(score::floor_to_final(guess + DISC), DISC)
            }
            _ => Window::around(guess, 2 * DISC),
        };
        for failures in 0.. {
            let score = self.search(node, window, effort)?;
            if window.contains(score) {
                return Ok(score);
            }
            // Selective searches can contradict each other, so the window has to grow.
            let width = if effort.reaches_end(node.position) {
                1 + failures / 2 * 2
            } else {
                2 + 2 * failures
            };
            window = Window::around(score, width * DISC);
        }
        unreachable!("a window grows until it holds every score")
    }
}
