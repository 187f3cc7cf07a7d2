//! Iterative deepening: each search fills the table with hints for the next, and guesses its score.

use std::cell::Cell;
use std::thread;

use super::effort::{Confidence, Effort};
use super::limits::{Budget, Limits};
use super::root::{Question, RootMove};
use super::score;
use super::search::{Searcher, Shared};
use super::table::Transpositions;
use super::threads::{Team, is_worth_sharing};
use super::{Analysis, Engine, Progress};
use crate::interrupt::{Interrupted, Poll, never};
use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{Discs, Position};

/// Searches up to this depth are cheap, and skip nothing: they give what plain minimax would.
const FULL_WIDTH_DEPTH: u32 = 3;

/// What to search, and for how long. The game must not be over.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub position: Position,
    pub question: Question,
    pub limits: Limits,
    pub table: Transpositions<'a>,
}

impl Engine<'_> {
    /// The results of the last iteration that was completed, best first. There is at least one.
    ///
    /// `moves` are left as the search left them, which may be partway through a later iteration.
    pub(super) fn deepen(
        &self,
        task: Task,
        moves: &mut [RootMove],
        poll: Poll,
        progress: Progress,
    ) -> Result<Vec<Analysis>, Interrupted> {
        let efforts = schedule(task.position.empties(), task.limits);
        let is_large = |&effort| is_worth_sharing(task.position, effort);
        let helpers = if efforts.iter().any(is_large) {
            self.threads - 1
        } else {
            0
        };
        // The helpers use nothing on this stack: on Windows, an exiting Python frees a daemon
        // thread's without unwinding it.
        let on_heap = Box::new((Budget::new(task.limits), Team::new(helpers > 0)));
        let (budget, team) = &*on_heap;
        let shared = Shared {
            weights: self.weights,
            table: task.table,
            budget,
            team,
        };
        let status = Cell::new(Ok(()));
        let poll = || poll().inspect_err(|&error| status.set(Err(error)));
        let mut results = with_kernel!(|kernel| thread::scope(|threads| {
            let _dismiss_helpers = StopOnDrop(budget);
            for _ in 0..helpers {
                let help = move || {
                    let mut helper = Searcher::new(kernel, shared, self.cache_bytes, &never);
                    helper.help(None);
                    helper.report_nodes();
                };
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(threads, help);
            }
            Searcher::new(kernel, shared, self.cache_bytes, &poll)
                .iterate_until_stopped(task, moves, &efforts, progress)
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

/// The iterations of a search. The first is too small for any limit to cut short.
fn schedule(empties: u32, limits: Limits) -> Vec<Effort> {
    if empties == 1 {
        return vec![Effort::proof(empties)];
    }
    let depth = limits.depth.unwrap_or(u32::MAX).clamp(1, empties);
    let solving = depth == empties;
    // Near the end, a selective search of the whole game is cheaper than a deeper midgame one.
    let last = if solving {
        empties.saturating_sub(8).max(1)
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
    let confidence = |depth| match depth {
        ..=FULL_WIDTH_DEPTH => Confidence::Certain,
        _ => Confidence::Low,
    };
    let mut efforts: Vec<_> = depths
        .map(|depth| Effort {
            depth,
            confidence: confidence(depth),
        })
        .collect();
    if solving {
        // A selective pass pays for itself only before a large enough proof.
        let passes = [
            (17, Confidence::Low),
            (20, Confidence::Medium),
            (27, Confidence::High),
            (0, Confidence::Certain),
        ];
        let passes = passes.into_iter().filter(|&(from, _)| empties >= from);
        efforts.extend(passes.map(|(_, confidence)| Effort { depth, confidence }));
    }
    efforts
}

impl<K: Kernel> Searcher<'_, K> {
    fn iterate_until_stopped(
        &mut self,
        task: Task,
        moves: &mut [RootMove],
        efforts: &[Effort],
        progress: Progress,
    ) -> Result<Vec<Analysis>, Interrupted> {
        let wanted = match task.question {
            Question::EveryMove => moves.len(),
            Question::BestMove | Question::Outcome => 1,
        };
        let mut results = Vec::new();
        for &effort in efforts {
            let finished = self.iterate(moves, task.question, effort);
            self.report_nodes();
            if finished.is_err() {
                break;
            }
            let describe = |mv: &RootMove| Analysis {
                score: score::to_discs(mv.score),
                exact: effort == Effort::proof(task.position.empties()),
                line: mv.line.clone(),
                depth: effort.depth,
                nodes: self.shared.budget.nodes(),
                elapsed: self.shared.budget.elapsed(),
            };
            results = moves[..wanted].iter().map(describe).collect();
            progress(&results[0])?;
        }
        Ok(results)
    }
}
