//! Sharing a search between threads, by the Young Brothers Wait method.
//!
//! Once the first move of a node has failed to cut off, the others probably all need searching. The
//! node is then opened as a [`Split`], and idle threads take moves from the deepest open one. An
//! owner that runs out of moves helps its own helpers until they are done.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::effort::Effort;
use super::node::{Evaluate, Node};
use super::ordering::{Candidate, Candidates};
use super::request::Stopped;
use super::score::Window;
use super::search::{Best, Searcher};
use crate::othello::Discs;
use crate::othello::kernel::Kernel;

/// In smaller midgame searches and endgames, handing a move over costs more than it saves.
const MIN_DEPTH: u32 = 6;
const MIN_EMPTIES: u32 = 14;

/// An idle thread yields this often before it starts to sleep between looks.
const YIELDS_BEFORE_SLEEP: u32 = 2000;

/// Whether a search is large enough to share.
pub fn is_worth_sharing(position: impl Discs, effort: Effort) -> bool {
    let least = if effort.reaches_end(position) {
        MIN_EMPTIES
    } else {
        MIN_DEPTH
    };
    effort.depth >= least
}

/// A node whose remaining moves any thread may take.
pub struct Split<P: Evaluate> {
    node: Node<P>,
    window: Window,
    effort: Effort,
    parent: Option<Arc<Split<P>>>,
    cut_off: AtomicBool,
    state: Mutex<State<P>>,
}

struct State<P: Evaluate> {
    waiting: Candidates<P::Bits>,
    running: u32,
    finished: u32,
    best: Best,
}

impl<P: Evaluate> Split<P> {
    fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether a cut-off here or above has made the work below pointless.
    pub fn is_cut_off(&self) -> bool {
        self.ancestry()
            .any(|split| split.cut_off.load(Ordering::Relaxed))
    }

    /// Takes the next move, with the window to search it in.
    fn take(&self) -> Option<(Candidate<P::Bits>, Window)> {
        let mut state = lock(&self.state);
        let candidate = state.waiting.pop()?;
        state.running += 1;
        Some((candidate, state.best.narrow(self.window)))
    }

    fn record_result(&self, result: Result<Best, Stopped>) {
        let mut state = lock(&self.state);
        state.running -= 1;
        state.finished += 1;
        let cut_off = result.map(|result| state.best.update(result, self.window));
        if !matches!(cut_off, Ok(false)) {
            state.waiting.clear();
            self.cut_off.fetch_or(cut_off.is_ok(), Ordering::Relaxed);
        }
    }
}

/// The threads of one search.
pub struct Team<P: Evaluate> {
    has_helpers: bool,
    open: Mutex<Vec<Arc<Split<P>>>>,
    /// Counts the splits ever opened, so that idle threads can watch without taking the lock.
    opened: AtomicU32,
}

impl<P: Evaluate> Team<P> {
    pub fn new(has_helpers: bool) -> Self {
        Self {
            has_helpers,
            open: Mutex::default(),
            opened: 0.into(),
        }
    }

    /// Whether these moves should be offered to other threads.
    #[inline(always)]
    pub fn should_split(
        &self,
        position: P,
        candidates: &Candidates<P::Bits>,
        effort: Effort,
    ) -> bool {
        self.has_helpers && candidates.len() > 1 && is_worth_sharing(position, effort)
    }

    /// The most useful split with moves left, below `within` if that is given.
    fn find_work(&self, within: Option<&Split<P>>) -> Option<Arc<Split<P>>> {
        let is_below =
            |split: &Split<P>, top| split.ancestry().any(|above| std::ptr::eq(above, top));
        let usefulness = |split: &Split<P>| {
            let state = lock(&split.state);
            // Each move that failed makes it likelier that none will cut off.
            (!state.waiting.is_empty()).then(|| split.effort.depth + 2 * state.finished.min(2))
        };
        lock(&self.open)
            .iter()
            .filter(|split| within.is_none_or(|top| is_below(split, top)))
            .filter_map(|split| Some((usefulness(split)?, split)))
            .max_by_key(|&(usefulness, _)| usefulness)
            .map(|(_, split)| Arc::clone(split))
    }
}

impl<K: Kernel, P: Evaluate> Searcher<'_, K, P> {
    /// Searches the remaining moves of a node, with any thread that is idle.
    pub fn search_in_parallel(
        &mut self,
        node: &Node<P>,
        waiting: Candidates<P::Bits>,
        best: Best,
        window: Window,
        effort: Effort,
    ) -> Result<Best, Stopped> {
        let state = Mutex::new(State {
            waiting,
            running: 0,
            finished: 0,
            best,
        });
        let (node, parent) = (node.clone(), self.split.clone());
        let split = Arc::new(Split {
            node,
            window,
            effort,
            parent,
            cut_off: false.into(),
            state,
        });
        let team = self.shared.team;
        lock(&team.open).push(Arc::clone(&split));
        team.opened.fetch_add(1, Ordering::Release);
        while self.search_one_move_of(&split) {}
        lock(&team.open).retain(|open| !Arc::ptr_eq(open, &split));
        self.help(Some(&split));
        // A move may have been abandoned, for a reason that holds for this node too.
        self.check_for_stop()?;
        Ok(std::mem::take(&mut lock(&split.state).best))
    }

    /// Works for other threads: until the helpers of `own` are done, or else until the search ends.
    pub fn help(&mut self, own: Option<&Split<P>>) {
        let Self { shared, .. } = *self;
        let is_done = || {
            own.map_or(shared.budget.is_stopped(), |split| {
                lock(&split.state).running == 0
            })
        };
        let (mut seen, mut idle) = (None, 0);
        while !is_done() {
            let opened = Some(shared.team.opened.load(Ordering::Acquire));
            if opened != seen
                && let Some(split) = shared.team.find_work(own)
            {
                self.search_one_move_of(&split);
                idle = 0;
                continue;
            }
            (seen, idle) = (opened, idle + 1);
            if idle < YIELDS_BEFORE_SLEEP {
                std::thread::yield_now();
                continue;
            }
            if own.is_some() {
                // This may be the calling thread, the only one that hears an interrupt.
                self.report_nodes();
            }
            std::thread::sleep(Duration::from_micros(100));
        }
    }

    /// Returns false if the split had no move left.
    fn search_one_move_of(&mut self, split: &Arc<Split<P>>) -> bool {
        let Some((candidate, window)) = split.take() else {
            return false;
        };
        let outer = self.split.replace(Arc::clone(split));
        let result = self.kernel.enter(
            #[inline(always)]
            || self.search_null_window_first(&split.node, candidate, window, split.effort),
        );
        self.split = outer;
        split.record_result(result);
        true
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
