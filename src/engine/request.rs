//! What a search is asked, and when it has to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::score;
use crate::othello::Bitboard;

/// What to find out about a position of any game. The search stops at the first limit that it
/// reaches, or when its score is exact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// What is asked.
    pub question: Question,
    /// How many discs to look ahead.
    pub depth: Option<u32>,
    /// How long to search.
    pub time: Option<Duration>,
    /// About how many positions to visit.
    pub nodes: Option<u64>,
    /// A final margin that need only be beaten: a solved score that is lower may come out as this.
    pub floor: Option<i32>,
    /// The indices of moves to leave out, unless that leaves none.
    pub without: Bitboard,
    /// Chooses between moves that have the same score.
    pub seed: Option<u64>,
}

/// What a search is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Question {
    /// The best move and its score.
    #[default]
    BestMove,
    /// A score for each move, or for the forced pass, all at the same depth.
    EveryMove,
    /// Who wins with perfect play. The score is 1, 0 or -1, and only a draw has a line beyond its
    /// first move.
    Outcome,
    /// The move to play in a game, for which a forced move needs no search. When time alone limits
    /// a search of the standard game, so that it cannot be repeated anyway, it builds on what
    /// earlier ones left in the table.
    MoveToPlay,
}

impl Question {
    /// A score as the answer gives it.
    pub(super) fn answer(self, score: i32) -> f32 {
        match self {
            Self::Outcome => score.signum() as f32,
            _ => score::to_discs(score),
        }
    }
}

/// The search in hand is no longer wanted, and its result is void.
#[derive(Clone, Copy, Debug)]
pub struct Stopped;

/// What all the threads of a search have spent.
pub struct Budget {
    request: Request,
    start: Instant,
    nodes: AtomicU64,
    stopped: AtomicBool,
}

impl Budget {
    pub fn new(request: Request) -> Self {
        Self {
            request,
            start: Instant::now(),
            nodes: 0.into(),
            stopped: false.into(),
        }
    }

    /// Counts a thread's latest nodes, and stops the search if a limit is reached.
    pub fn spend(&self, nodes: u64) {
        let total = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        if self.request.nodes.is_some_and(|limit| total >= limit)
            || self
                .request
                .time
                .is_some_and(|limit| self.elapsed() >= limit)
        {
            self.stop();
        }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn floor(&self) -> Option<i32> {
        self.request.floor
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }
}
