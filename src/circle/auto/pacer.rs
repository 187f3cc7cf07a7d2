//! Turns counted work into reports of progress.

use std::cell::Cell;

use crate::circle::Watch;
use crate::interrupt::Interrupted;

/// Reports after about a millisecond of work, which is counted in cells looked up.
pub(super) struct Pacer<'a> {
    watch: Watch<'a>,
    expected: u64,
    spent: Cell<u64>,
    reported: Cell<u64>,
}

impl<'a> Pacer<'a> {
    const BETWEEN_REPORTS: u64 = 100_000;

    pub(super) fn new(watch: Watch<'a>, expected: u64) -> Self {
        Self {
            watch,
            expected,
            reported: Cell::new(0),
            spent: Cell::new(0),
        }
    }

    #[inline]
    pub(super) fn spend(&self, work: u64) -> Result<(), Interrupted> {
        let spent = self.spent.get() + work;
        self.spent.set(spent);
        if spent - self.reported.get() < Self::BETWEEN_REPORTS {
            return Ok(());
        }
        self.reported.set(spent);
        (self.watch)((spent as f64 / self.expected as f64).min(1.0))
    }
}
