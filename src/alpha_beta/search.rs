//! Principal-variation search with a transposition table. Its score is that of plain minimax.

use std::collections::HashMap;

use super::evaluation::Evaluation;
use crate::engine::Budget;
use crate::interrupt::{Interrupted, Poll};
use crate::othello::{AnyMove, AnyPosition, Bitboard, Bits, Discs, Square};

/// Beyond every score.
pub const INFINITY: i32 = i16::MAX as i32;

const NODES_BETWEEN_POLLS: u64 = 512;

/// Nearer to the end of the game, sorting moves and storing positions cost more than they save.
const FEW_EMPTIES: u32 = 4;

/// Growing a larger table would hold up the search for too long between polls.
const MAX_TABLE_BYTES: usize = 64 << 20;

/// Why a search did not finish.
pub enum Stop {
    Limit,
    Interrupted,
}

/// The discs of the mover and of the opponent.
type Key = (Bitboard, Bitboard);

/// What a search of a position showed.
#[derive(Clone, Copy)]
struct Entry {
    depth: u8,
    best: u8,
    lower: i16,
    upper: i16,
}

/// The state of one call.
pub struct Searcher<'a> {
    evaluation: Evaluation,
    table: HashMap<Key, Entry>,
    max_entries: usize,
    budget: &'a Budget,
    poll: Poll<'a>,
    pub nodes: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(evaluation: Evaluation, bytes: usize, budget: &'a Budget, poll: Poll<'a>) -> Self {
        Self {
            evaluation,
            table: HashMap::new(),
            // A map keeps spare room, and holds its old entries while it grows.
            max_entries: bytes.min(MAX_TABLE_BYTES) / (4 * size_of::<(Key, Entry)>()),
            budget,
            poll,
            nodes: 0,
        }
    }

    /// The score after `depth` more discs, or a bound if it is not between `alpha` and `beta`.
    ///
    /// If it is between them, `line`, which must be empty, gets the best play, last move first.
    pub fn search(
        &mut self,
        position: AnyPosition,
        depth: u32,
        (alpha, beta): (i32, i32),
        line: &mut Vec<AnyMove>,
    ) -> Result<i32, Stop> {
        self.count_node()?;
        let empties = position.empty().count();
        if empties == 0 {
            return Ok(self.evaluation.final_score(position));
        }
        if depth == 0 {
            return Ok(self.evaluation.estimate(position));
        }
        // Trying a few empty squares is quicker than finding the moves of a crowded board.
        let is_late = empties <= FEW_EMPTIES;
        let squares = if is_late {
            position.empty()
        } else {
            position.moves()
        };
        let children = squares.indices().filter_map(|square| {
            let flips = position.flips(Square(square as u8));
            (!flips.is_empty()).then(|| (square, position.after(Square(square as u8), flips)))
        });
        let mut children = children.peekable();
        if children.peek().is_none() {
            if position.passed().moves().is_empty() {
                return Ok(self.evaluation.final_score(position));
            }
            let score = -self.search(position.passed(), depth, (-beta, -alpha), line)?;
            line.extend((alpha < score && score < beta).then_some(AnyMove::PASS));
            return Ok(score);
        }
        if depth == 1 || is_late {
            return Ok(self.best_of(children, depth, (alpha, beta), line)?.0);
        }

        let key = position.sides.into();
        let known = self.table.get(&key).copied();
        if let Some(entry) = known.filter(|entry| u32::from(entry.depth) == depth) {
            if i32::from(entry.lower) >= beta {
                return Ok(entry.lower.into());
            }
            if i32::from(entry.upper) <= alpha {
                return Ok(entry.upper.into());
            }
        }
        let mut children: Vec<_> = children.collect();
        children.sort_by_cached_key(|&(square, child)| {
            let was_best = known.is_some_and(|entry| usize::from(entry.best) == square);
            (!was_best, self.rank(child, depth == empties))
        });
        let (score, best) = self.best_of(children, depth, (alpha, beta), line)?;
        let entry = Entry {
            depth: depth as u8,
            best: best as u8,
            lower: if score > alpha { score } else { -INFINITY } as i16,
            upper: if score < beta { score } else { INFINITY } as i16,
        };
        self.store(key, entry);
        Ok(score)
    }

    /// The best score among these squares and the positions that they lead to, and its square.
    fn best_of(
        &mut self,
        children: impl IntoIterator<Item = (usize, AnyPosition)>,
        depth: u32,
        (mut alpha, beta): (i32, i32),
        line: &mut Vec<AnyMove>,
    ) -> Result<(i32, usize), Stop> {
        let mut best = (-INFINITY, 0);
        for (number, (square, child)) in children.into_iter().enumerate() {
            let mut rest = Vec::new();
            let score = self.score_move(child, depth - 1, (alpha, beta), number > 0, &mut rest)?;
            if score >= beta {
                return Ok((score, square));
            }
            if score > best.0 {
                best = (score, square);
            }
            if score > alpha {
                rest.push(child.size().move_at(square));
                (alpha, *line) = (score, rest);
            }
        }
        Ok(best)
    }

    /// As [`search`](Self::search), for the side that has just moved. A move that is probably no
    /// better than `alpha` is first tried with a null window, which is quicker.
    pub fn score_move(
        &mut self,
        child: AnyPosition,
        depth: u32,
        (alpha, beta): (i32, i32),
        is_probably_worse: bool,
        line: &mut Vec<AnyMove>,
    ) -> Result<i32, Stop> {
        if is_probably_worse && depth > 0 && alpha + 1 < beta {
            let bound = -self.search(child, depth, (-alpha - 1, -alpha), line)?;
            if bound <= alpha || bound >= beta {
                return Ok(bound);
            }
        }
        Ok(-self.search(child, depth, (-beta, -alpha), line)?)
    }

    /// Lower for a move that should be tried sooner. A proof is shortest where replies are few.
    fn rank(&self, child: AnyPosition, is_proof: bool) -> i32 {
        let replies = if is_proof { child.moves().count() } else { 0 };
        self.evaluation.estimate(child) + 2 * super::DISC * replies as i32
    }

    /// A full table keeps only its deeper entries.
    fn store(&mut self, key: Key, entry: Entry) {
        if self.table.len() >= self.max_entries {
            let depths = self.table.values().map(|entry| usize::from(entry.depth));
            let mean = depths.sum::<usize>() / self.table.len().max(1);
            self.table
                .retain(|_, entry| usize::from(entry.depth) > mean);
        }
        if self.table.try_reserve(1).is_ok() {
            self.table.insert(key, entry);
        }
    }

    /// The first iteration has fewer nodes than lie between two polls, so it is always finished.
    fn count_node(&mut self) -> Result<(), Stop> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) {
            (self.poll)().map_err(|Interrupted| Stop::Interrupted)?;
            self.budget.spend(NODES_BETWEEN_POLLS);
            if self.budget.is_stopped() {
                return Err(Stop::Limit);
            }
        }
        Ok(())
    }
}
