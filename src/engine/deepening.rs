//! Iterative deepening: each search fills the table with hints for the next, and guesses its score.

use std::cell::Cell;
use std::thread;

use super::effort::{Confidence, Effort};
use super::node::Evaluate;
use super::regions::{Regions, prefer};
use super::request::{Budget, Question, Request};
use super::root::RootMove;
use super::search::{Searcher, Shared};
use super::threads::{Team, is_worth_sharing};
use super::{Analysis, Engine, Progress};
use crate::interrupt::{Interrupted, Poll, never};
use crate::othello::Bits;
use crate::othello::kernel::{Kernel, with_kernel};

/// Searches up to this depth are cheap, and skip nothing: they give what plain minimax would.
const FULL_WIDTH_DEPTH: u32 = 3;

/// Solving is cheaper than a search that skips nothing and stops within so many discs of the end.
const FULL_WIDTH_LAST_STEP: u32 = 10;

impl Engine<'_> {
    /// [`analyse`](Self::analyse), for one kind of position.
    pub(super) fn deepen<P: Evaluate>(
        &self,
        position: P,
        regions: &Regions<P::Bits>,
        mut request: Request,
        poll: Poll,
        progress: Progress,
    ) -> Result<Vec<Analysis>, Interrupted> {
        let question = request.question;
        let wanted = !P::Bits::from_indices(request.without, position.size());
        let mut moves = RootMove::among(position, prefer(position.moves(), wanted), request.seed);
        // Other games are solved from their start, where that saves half the time.
        if !P::IS_LEARNED && question != Question::EveryMove && request.depth.is_none() {
            RootMove::drop_mirror_images(&mut moves);
        }
        let is_playing = question == Question::MoveToPlay;
        let is_only_timed = request.time.is_some() && request.depth.is_none();
        let table = self
            .table
            .open(position.rules(), is_playing && is_only_timed);
        if is_playing && moves.len() == 1 {
            request.depth = Some(1);
        }
        let efforts = schedule(position, request);
        if efforts
            .iter()
            .any(|effort| effort.confidence != Confidence::Certain)
        {
            RootMove::find_wipe_outs(position, &mut moves);
        }
        let is_large = |&effort| is_worth_sharing(position, effort);
        let helpers = if P::IS_LEARNED && efforts.iter().any(is_large) {
            self.threads - 1
        } else {
            0
        };
        // The helpers use nothing on this stack: on Windows, an exiting Python frees a daemon
        // thread's without unwinding it.
        let on_heap = Box::new((Budget::new(request), Team::new(helpers > 0)));
        let (budget, team) = &*on_heap;
        let shared = Shared {
            weights: self.weights,
            regions,
            table,
            budget,
            team,
        };
        // A small endgame would take longer to set up whole caches than to solve.
        let cache_bytes = self.cache_bytes.min(16 << position.empties().min(20));
        let status = Cell::new(Ok(()));
        let poll = || poll().inspect_err(|&error| status.set(Err(error)));
        let mut results = with_kernel!([Avx512, Avx2], |kernel| thread::scope(|threads| {
            let _dismiss_helpers = StopOnDrop(budget);
            for _ in 0..helpers {
                let help = move || {
                    let mut helper = Searcher::new(kernel, shared, cache_bytes, &never);
                    helper.help(None);
                    helper.report_nodes();
                };
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(threads, help);
            }
            Searcher::new(kernel, shared, cache_bytes, &poll)
                .iterate_until_stopped(position, question, &mut moves, &efforts, progress)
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
fn schedule<P: Evaluate>(position: P, request: Request) -> Vec<Effort> {
    let empties = position.empties();
    if empties == 1 {
        return vec![Effort::proof(empties)];
    }
    let depth = request.depth.unwrap_or(u32::MAX).clamp(1, empties);
    let solving = depth == empties;
    if !P::IS_LEARNED {
        let is_useful = |&depth: &u32| depth == 1 || depth + FULL_WIDTH_LAST_STEP <= empties;
        let confidence = Confidence::Certain;
        let depths = (1..depth).filter(is_useful).chain([depth]);
        return depths.map(|depth| Effort { depth, confidence }).collect();
    }
    // Against a limit, small steps lose less when the last one is cut short.
    let is_limited = request.time.is_some() || request.nodes.is_some();
    let step = if is_limited { 1 } else { 2 };
    // The midgame searches stop so many discs short of the end, where a selective search of the
    // whole game takes over. That is a large step, unless the endgame is small.
    let gap = match (solving, is_limited) {
        (false, _) => 0,
        (true, false) => 8,
        (true, true) => 24_u32.saturating_sub(empties).max(2),
    };
    let last = depth.saturating_sub(gap).max(1);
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

impl<K: Kernel, P: Evaluate> Searcher<'_, K, P> {
    fn iterate_until_stopped(
        &mut self,
        position: P,
        question: Question,
        moves: &mut [RootMove<P>],
        efforts: &[Effort],
        progress: Progress,
    ) -> Result<Vec<Analysis>, Interrupted> {
        let wanted = match question {
            Question::EveryMove => moves.len(),
            _ => 1,
        };
        let mut results = Vec::<Analysis>::new();
        for &effort in efforts {
            let finished = self.iterate(moves, question, effort);
            self.report_nodes();
            let describe = |mv: &RootMove<P>| Analysis {
                score: question.answer(mv.score),
                exact: finished.is_ok() && effort == Effort::proof(position.empties()),
                line: mv.line.clone(),
                depth: effort.depth,
                nodes: self.shared.budget.nodes(),
                elapsed: self.shared.budget.elapsed(),
            };
            if finished.is_ok() || moves[0].line[0] != results[0].line[0] {
                results = moves[..wanted].iter().map(describe).collect();
                progress(&results[0])?;
            }
            if finished.is_err() {
                break;
            }
        }
        Ok(results)
    }
}
