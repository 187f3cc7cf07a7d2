//! The scores without the game: about `(last / 23)^0.75` steps, and no circle in memory.
//!
//! # The circle is a tape
//!
//! Unroll the circle clockwise, and let a marker that the play passes over be appended at the far
//! end instead of staying in place. The tape is then only ever read at one end and written at the
//! other, and all rounds of 23 turns look alike. Round `k`, counted from 0, reads the 16 cells
//! from `16k` on. The first holds the marker that it removes. The other 15, `a` to `o`, are
//! copied into a block of 37 cells at `20 + 37k`, among 22 new markers:
//!
//! ```text
//!             16k                               20 + 37k
//!              v                                   v
//! tape   . . . x a b c d e f g h i j k l m n o . . [ block k ] . . .
//!              | '-------------.-------------'          ^
//!           removed            '-------- copied --------'
//!
//! block  a 24 20 25 b 26 21 27 c 28 22 29 d 30 e 31 f 32 ... n 40 o 41 42    (numbers + 23k)
//! ```
//!
//! So a cell's index, divided by 37, tells what it holds: a marker known in closed form, or a
//! copy of a cell at about 16/37 of that index. Only 15 cells in 37 are copies, so a removed
//! marker is traced in 1.7 steps on average.
//!
//! # Rounds are traced in classes
//!
//! The cells that score, `16k`, are evenly spaced. Every 37th of them has the same place in its
//! block, so splitting the rounds by `k mod 37` gives 37 classes, each of one kind:
//!
//! ```text
//! depth 0                  all rounds                     1 round and 16 cells apart
//!                         /          \
//! depth 1         22 series          15 classes           37 rounds and 16^2 cells apart
//!                                   /          \
//! depth 2                15 * 22 series    15^2 classes   37^2 rounds and 16^3 cells apart
//! ```
//!
//! In 22 classes the cells hold new markers, which form an arithmetic series. In the other 15
//! they are copies of cells that are again evenly spaced, and the class is split in turn. Of `n`
//! rounds, depth `d` has `15^d` classes with `n / 37^d` rounds each. Splitting ends when they
//! are down to a few rounds, which are traced one by one: `15^log37(n) = n^0.75` steps in all.
//!
//! # Series are shared out together
//!
//! A series gives its terms to the players in turn, but all series of one depth have the same
//! slope, the same stride through the players and, to within one term, the same length. It is
//! enough to add up those that start at each player. One sweep in the order of the stride then
//! keeps a running sum of the terms that land on each player, as with a difference array.
//!
//! A sweep costs as much as there are players, so splitting also ends when tracing what is left
//! would be cheaper. The depths are summed one after another, so that memory is 48 bytes a
//! player at any size; walking down to each depth anew adds only a fourteenth.
//!
//! # Classes are divided among threads
//!
//! All of this only adds to the scores, and no class depends on another. So each thread keeps
//! scores and series of its own, and takes the next batch of classes that no other has taken.

mod class;
mod pacer;
mod series;
mod tape;
mod team;
mod tracer;

use super::{Error, MAX_PLAYERS, ROUND, Scoreboard, Watch};
use crate::interrupt::Interrupted;
use class::{Class, Shape, Splitter};
use pacer::Pacer;
use series::{SLOT_COST, Series};
use tape::{BLOCK, COPIES};
use team::Jobs;
use tracer::Tracer;

/// The classes that are split at once. Their parts fit the first-level cache.
const BATCH: usize = 16;

/// A thread's job is a batch of classes at this depth, of which there are about two hundred.
const JOB_DEPTH: usize = 3;

/// More would find no job.
const MAX_THREADS: usize = 200;

/// Fills in the scores of the game that ends with marker `last`.
pub(super) fn sum(
    scoreboard: &mut Scoreboard,
    last: u64,
    threads: usize,
    watch: Watch,
) -> Result<(), Error> {
    let rounds = last / ROUND;
    let scores = scoreboard.slots_for(rounds)?;
    if rounds == 0 {
        return Ok(());
    }
    let slots = scores.len() as u64;
    let depth = cheapest_depth(rounds, slots);
    // Together the threads take no more memory than one does with the most players.
    let threads = threads
        .min((MAX_PLAYERS / slots) as usize)
        .clamp(1, MAX_THREADS);
    sum_to_depth(scores, rounds, depth, threads, watch)
}

/// Splits for as long as that saves work.
fn cheapest_depth(rounds: u64, slots: u64) -> u32 {
    let mut depth = 0;
    while work(rounds, slots, depth + 1) < work(rounds, slots, depth) {
        depth += 1;
    }
    depth
}

/// The work of splitting to `depth` and tracing what is left, counted in cells looked up.
fn work(rounds: u64, slots: u64, depth: u32) -> u64 {
    let (mut splitting, mut classes, mut traced) = (0, 1, rounds);
    for _ in 0..depth {
        splitting += Splitter::SET_UP_COST + classes * Splitter::CLASS_COST + slots * SLOT_COST;
        (classes, traced) = (classes * COPIES, traced * COPIES / BLOCK);
    }
    slots + splitting + traced * BLOCK / (BLOCK - COPIES)
}

fn sum_to_depth(
    scores: &mut [u128],
    rounds: u64,
    depth: u32,
    threads: usize,
    watch: Watch,
) -> Result<(), Error> {
    let expected = work(rounds, scores.len() as u64, depth);
    team::share(
        threads,
        scores,
        expected,
        watch,
        move |scores, jobs, pacer| sum_jobs(scores, rounds, depth, jobs, pacer),
    )
}

/// One thread's part of the sum.
fn sum_jobs(
    scores: &mut [u128],
    rounds: u64,
    depth: u32,
    mut jobs: Jobs,
    pacer: &Pacer,
) -> Result<(), Error> {
    // The opening follows no pattern, so rounds that might lead to it cannot be put in classes.
    let first = if depth == 0 {
        rounds
    } else {
        tape::first_regular_round(depth).min(rounds)
    };
    let mut shape = Shape::of_rounds(first..rounds, scores.len());
    let mut tracer = Tracer::new(pacer);
    if jobs.takes_next() {
        add_kept_markers(scores, rounds, pacer)?;
        tracer.trace_first_rounds(first, scores)?;
    }

    let root = [Class::of_round(first, scores.len())];
    let mut splitters = Vec::new();
    for level in 1..=depth {
        let (splitter, mut series) = (Splitter::new(shape), Series::new(shape)?);
        shape = shape.of_parts();
        let mut visit = |classes: &[Class]| {
            pacer.spend(classes.len() as u64 * Splitter::CLASS_COST)?;
            splitter.series(classes, |class| series.add(class));
            if level == depth {
                tracer.trace(&splitter.copies(classes), shape, scores)?;
            }
            Ok(())
        };
        let (above, below) = splitters.split_at(splitters.len().min(JOB_DEPTH));
        descend(&root, above, &mut |job| {
            if jobs.takes_next() {
                descend(job, below, &mut visit)?;
            }
            Ok(())
        })?;
        series.share_out(scores, pacer)?;
        splitters.push(splitter);
    }
    Ok(tracer.finish(scores)?)
}

/// Adds the multiples of 23, which the players keep instead of placing.
fn add_kept_markers(scores: &mut [u128], rounds: u64, pacer: &Pacer) -> Result<(), Interrupted> {
    let slots = scores.len() as u64;
    let (laps, rest) = (rounds / slots, rounds % slots);
    for (slot, score) in (0..).zip(scores) {
        pacer.spend(1)?;
        let count = laps + u64::from(slot < rest);
        let first_plus_last = ROUND * (2 * (slot + 1) + (count - 1) * slots);
        *score += u128::from(count) * u128::from(first_plus_last) / 2;
    }
    Ok(())
}

/// Splits `classes` with each of `splitters` in turn, and visits the copies that are left.
fn descend(
    classes: &[Class],
    splitters: &[Splitter],
    visit: &mut impl FnMut(&[Class]) -> Result<(), Interrupted>,
) -> Result<(), Interrupted> {
    let Some((splitter, deeper)) = splitters.split_first() else {
        return visit(classes);
    };
    let copies = splitter.copies(classes);
    copies
        .chunks(BATCH)
        .try_for_each(|batch| descend(batch, deeper, visit))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::circle::tests::{config, player_counts};

    fn at_depth(slots: u64, rounds: u64, depth: u32) -> Vec<u128> {
        on_threads(slots, rounds, depth, 1)
    }

    fn on_threads(slots: u64, rounds: u64, depth: u32, threads: usize) -> Vec<u128> {
        let mut scores = vec![0; slots.min(rounds) as usize];
        sum_to_depth(&mut scores, rounds, depth, threads, &|_| Ok(())).unwrap();
        scores
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn every_depth_gives_the_same_scores(
            slots in player_counts(),
            rounds in prop_oneof![1..2_000_u64, 1..100_000_u64],
            depth in 1..=3_u32,
        ) {
            prop_assert_eq!(at_depth(slots, rounds, depth), at_depth(slots, rounds, 0));
        }

        #[test]
        fn any_number_of_threads_gives_the_same_scores(
            slots in player_counts(),
            rounds in 1..1_000_000_u64,
            depth in 0..=5_u32,
            threads in 2..=5_usize,
        ) {
            prop_assert_eq!(on_threads(slots, rounds, depth, threads), at_depth(slots, rounds, 0));
        }
    }

    #[test]
    fn depths_agree_past_64_bits() {
        let scores = at_depth(2, 2_000_000_000, 5);
        assert!(scores[0] > u128::from(u64::MAX));
        assert_eq!(scores, at_depth(2, 2_000_000_000, 6));
    }

    #[test]
    fn classes_stay_clear_of_the_opening_at_every_depth() {
        let deepest = cheapest_depth(crate::circle::Method::Auto.limit() / ROUND, 1);
        for depth in 1..=deepest {
            let mut lowest = tape::READ * tape::first_regular_round(depth);
            for _ in 0..depth {
                assert!(lowest >= tape::in_first_block(0), "depth {depth}");
                lowest = tape::READ * tape::locate(lowest).0 + 1;
            }
        }
    }
}
