//! Turns counted work into polls.

use std::cell::Cell;

use crate::interrupt::{Interrupted, Poll};

/// Polls after about a millisecond of work, which is counted in cells looked up.
pub(super) struct Pacer<'a> {
    poll: Poll<'a>,
    spent: Cell<u64>,
}

impl<'a> Pacer<'a> {
    const BETWEEN_POLLS: u64 = 100_000;

    pub(super) fn new(poll: Poll<'a>) -> Self {
        Self {
            poll,
            spent: Cell::new(0),
        }
    }

    #[inline]
    pub(super) fn spend(&self, work: u64) -> Result<(), Interrupted> {
        self.spent.set(self.spent.get() + work);
        if self.spent.get() < Self::BETWEEN_POLLS {
            return Ok(());
        }
        self.spent.set(0);
        (self.poll)()
    }
}
