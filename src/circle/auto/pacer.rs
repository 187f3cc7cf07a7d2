//! Turns counted work into reports of progress.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::circle::Watch;
use crate::interrupt::Interrupted;

/// Reports after about a millisecond of work, which is counted in cells looked up.
pub(super) struct Pacer<'a> {
    watch: Watch<'a>,
    expected: u64,
    /// The work of all threads.
    done: &'a AtomicU64,
    unreported: Cell<u64>,
}

impl<'a> Pacer<'a> {
    const BETWEEN_REPORTS: u64 = 100_000;

    pub(super) fn new(watch: Watch<'a>, expected: u64, done: &'a AtomicU64) -> Self {
        Self {
            watch,
            expected,
            done,
            unreported: Cell::new(0),
        }
    }

    #[inline]
    pub(super) fn spend(&self, work: u64) -> Result<(), Interrupted> {
        self.unreported.set(self.unreported.get() + work);
        if self.unreported.get() < Self::BETWEEN_REPORTS {
            return Ok(());
        }
        let work = self.unreported.take();
        let done = self.done.fetch_add(work, Relaxed) + work;
        (self.watch)((done as f64 / self.expected as f64).min(1.0))
    }
}
