//! The engine for every size of board and either rule: alpha-beta search on one thread.
//!
//! It searches deeper and deeper over a plain `evaluation`, and skips nothing, so a search that
//! reaches the end of the game is exact. The standard game has the far stronger [`crate::engine`].

mod evaluation;
mod search;

use std::cmp::Reverse;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::engine::{Analysis, Budget, Limits, Progress, Question};
use crate::interrupt::{Interrupted, Poll};
use crate::othello::{AnyMove, AnyPosition, Bitboard, Bits, Discs, Rules, Square};
use evaluation::{DISC, Evaluation};
use search::{INFINITY, Searcher, Stop};

/// Solving is cheaper than a search that stops within this many discs of the end.
const LAST_STEP: u32 = 6;

/// The score of a position in discs, without search.
pub fn evaluate(position: AnyPosition, rules: Rules) -> f32 {
    Evaluation::new(rules).estimate(position) as f32 / DISC as f32
}

/// What to search, and for how long.
#[derive(Clone, Copy)]
pub struct Task {
    /// The discs.
    pub position: AnyPosition,
    /// Their board's size, and who wins.
    pub rules: Rules,
    /// What is asked.
    pub question: Question,
    /// The squares of moves to leave out. If the mover has moves, one must remain.
    pub without: Bitboard,
    /// When to stop.
    pub limits: Limits,
    /// Chooses between moves that have the same score.
    pub seed: Option<u64>,
    /// The most memory for the table.
    pub hash_bytes: usize,
}

/// A move at the root, with what the last iteration found.
struct RootMove {
    mv: AnyMove,
    child: AnyPosition,
    /// For a move that was only shown to be worse than another, this is an upper bound.
    score: i32,
    /// Of two moves with the same score, the one with the higher number is chosen.
    tie_break: u64,
    /// The best play after it, last move first.
    replies: Vec<AnyMove>,
}

impl Task {
    /// The results of the last iteration that was completed, best first. There is at least one.
    pub fn analyse(
        self,
        poll: Poll,
        progress: Progress<AnyMove>,
    ) -> Result<Vec<Analysis<AnyMove>>, Interrupted> {
        let (budget, evaluation) = (Budget::new(self.limits), Evaluation::new(self.rules));
        let mut searcher = Searcher::new(evaluation, self.hash_bytes, &budget, poll);
        let (mut moves, mut results) = (self.root_moves(), Vec::new());
        let wanted = match self.question {
            Question::EveryMove => moves.len(),
            Question::BestMove | Question::Outcome => 1,
        };
        let (empties, is_over) = (self.position.empty().count(), self.position.is_over());
        let last = match self.limits.depth {
            Some(depth) if !is_over => depth.max(1).min(empties),
            _ => empties,
        };
        let is_useful = |&depth: &u32| !is_over && (depth == 1 || depth + LAST_STEP <= empties);
        for depth in (1..last).filter(is_useful).chain([last]) {
            match self.iterate(&mut searcher, &mut moves, depth) {
                Err(Stop::Interrupted) => return Err(Interrupted),
                Err(Stop::Limit) => break,
                Ok(()) => {}
            }
            let describe = |root: &RootMove| Analysis {
                score: match self.question {
                    Question::Outcome => root.score.signum() as f32,
                    _ => root.score as f32 / DISC as f32,
                },
                exact: depth == empties,
                line: (!is_over)
                    .then_some(root.mv)
                    .into_iter()
                    .chain(root.replies.iter().rev().copied())
                    .collect(),
                depth,
                nodes: searcher.nodes,
                elapsed: budget.elapsed(),
            };
            results = moves[..wanted].iter().map(describe).collect();
            progress(&results[0])?;
        }
        for result in &mut results {
            (result.nodes, result.elapsed) = (searcher.nodes, budget.elapsed());
        }
        Ok(results)
    }

    /// The moves to search, or the pass if there are none.
    fn root_moves(self) -> Vec<RootMove> {
        let (position, mut rng) = (self.position, self.seed.map(SplitMix64::seed_from_u64));
        let mut unsearched = |mv, child| RootMove {
            mv,
            child,
            score: 0,
            tie_break: rng.as_mut().map_or(0, Rng::next_u64),
            replies: Vec::new(),
        };
        let squares = position.moves() - self.without;
        if squares.is_empty() {
            return vec![unsearched(AnyMove::PASS, position.passed())];
        }
        let after =
            |square| position.after(Square(square as u8), position.flips(Square(square as u8)));
        let root_move = |square| unsearched(position.size().move_at(square), after(square));
        squares.indices().map(root_move).collect()
    }

    /// Searches the moves to this depth, and puts the best first.
    fn iterate(
        self,
        searcher: &mut Searcher,
        moves: &mut [RootMove],
        depth: u32,
    ) -> Result<(), Stop> {
        let asks_who_wins =
            self.question == Question::Outcome && depth == self.position.empty().count();
        let beta = if asks_who_wins { 1 } else { INFINITY };
        let mut best: Option<(i32, u64)> = None;
        for root in moves.iter_mut() {
            let rival = best.filter(|_| self.question != Question::EveryMove);
            let to_beat = |(score, tie_break)| score - i32::from(root.tie_break > tie_break);
            let alpha = rival.map_or(-beta, to_beat).max(-beta);
            root.replies.clear();
            if alpha >= beta {
                root.score = -INFINITY;
                continue;
            }
            // A pass is free.
            let depth = depth - u32::from(root.mv != AnyMove::PASS);
            let (window, replies) = ((alpha, beta), &mut root.replies);
            root.score =
                searcher.score_move(root.child, depth, window, rival.is_some(), replies)?;
            if !(alpha < root.score && root.score < beta) {
                root.replies.clear();
            }
            best = best.max(Some((root.score, root.tie_break)));
        }
        moves.sort_by_key(|root| Reverse((root.score, root.tie_break)));
        Ok(())
    }
}
