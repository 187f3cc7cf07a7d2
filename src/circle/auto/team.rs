//! Divides the work among threads. Each sums scores of its own, which are added up at the end.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::pacer::Pacer;
use crate::circle::{Error, Watch, try_filled};
use crate::interrupt::Interrupted;

/// What the threads share.
#[derive(Default)]
struct Team {
    jobs_taken: AtomicU64,
    work_done: AtomicU64,
    stopped: AtomicBool,
}

/// One thread's way through the jobs, which all threads meet in the same order.
pub(super) struct Jobs<'a> {
    taken: &'a AtomicU64,
    met: u64,
}

impl Jobs<'_> {
    /// Whether the next job is this thread's, as it is the first to get there.
    pub(super) fn takes_next(&mut self) -> bool {
        self.met += 1;
        self.taken.fetch_max(self.met, Relaxed) < self.met
    }
}

/// Runs `sum` on so many threads, and adds what they find to `scores`.
///
/// Only the caller's thread calls `watch`, with the share of the `expected` work that all have done.
pub(super) fn share(
    threads: usize,
    scores: &mut [u128],
    expected: u64,
    watch: Watch,
    sum: impl Fn(&mut [u128], Jobs, &Pacer) -> Result<(), Error> + Copy + Send,
) -> Result<(), Error> {
    // The helpers use nothing on this stack, which an exiting Python may free on Windows.
    let on_heap = Box::<Team>::default();
    let (team, slots) = (&*on_heap, scores.len());
    let run = move |scores: &mut [u128], watch: Watch| {
        let taken = &team.jobs_taken;
        let pacer = Pacer::new(watch, expected, &team.work_done);
        sum(scores, Jobs { taken, met: 0 }, &pacer)
    };
    thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads - 1) {
            let help = move || {
                let Ok(mut own) = try_filled(0, slots) else {
                    return;
                };
                let go_on = |_| {
                    (!team.stopped.load(Relaxed))
                        .then_some(())
                        .ok_or(Interrupted)
                };
                let _ = sender.send(run(&mut own, &go_on).map(|()| own));
            };
            // If the system refuses a thread or its scores, the others take its jobs.
            let _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        let result = run(scores, watch).and_then(|()| {
            loop {
                match finished.recv_timeout(Duration::from_millis(1)) {
                    Ok(own) => scores.iter_mut().zip(own?).for_each(|(a, b)| *a += b),
                    Err(RecvTimeoutError::Timeout) => watch(1.0)?,
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
            }
        });
        team.stopped.store(true, Relaxed);
        result
    })
}
