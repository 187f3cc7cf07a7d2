//! Shares out all the arithmetic series of one depth among the slots.

use std::collections::TryReserveError;

use super::class::{Class, Shape};
use super::pacer::Pacer;
use crate::circle::{ROUND, try_filled};
use crate::interrupt::Interrupted;

/// Some series that start in one slot: how many, and the sum of their first terms.
///
/// Both are packed in one number, so that adding a series is one addition. A depth has under
/// 2^33 series, and their first terms are markers, which are under 2^50: 88 bits hold the sum.
#[derive(Clone, Copy)]
struct Bundle(u128);

impl Bundle {
    const COUNT_SHIFT: u32 = 88;

    fn count(self) -> u128 {
        self.0 >> Self::COUNT_SHIFT
    }

    /// The sum of one term from each series, where that term is `rise` above the first.
    fn terms(self, rise: u128) -> u128 {
        self.0 % (1 << Self::COUNT_SHIFT) + self.count() * rise
    }
}

/// The series that come of splitting the classes of one depth.
pub(super) struct Series {
    /// For each slot, the packed [`Bundle`]s of the short and the long series that start there.
    starts: Vec<[u128; 2]>,
    shape: Shape,
    /// The difference between one term and the next.
    slope: u128,
}

impl Series {
    /// No series yet. They will come of splitting classes of shape `whole`.
    pub(super) fn new(whole: Shape) -> Result<Self, TryReserveError> {
        Ok(Self {
            starts: try_filled([0; 2], whole.slots)?,
            shape: whole.of_parts(),
            // The members of a part are as many blocks apart as those of the whole are cells.
            slope: u128::from(ROUND * whole.stride.number),
        })
    }

    /// Adds the series of a class whose `number` is a marker.
    #[inline]
    pub(super) fn add(&mut self, class: Class) {
        let bundle = 1 << Bundle::COUNT_SHIFT | u128::from(class.number);
        self.starts[class.slot][usize::from(self.shape.is_long(class))] += bundle;
    }

    /// Adds every term to the score of its slot.
    pub(super) fn share_out(&self, scores: &mut [u128], pacer: &Pacer) -> Result<(), Interrupted> {
        let orbits = gcd(self.shape.stride.slot, scores.len());
        (0..orbits).try_for_each(|slot| self.sweep(slot, scores.len() / orbits, scores, pacer))
    }

    /// Goes once round the orbit of `size` slots that the stride visits from `start`, with a
    /// window over the series that have a term in the slot at hand.
    fn sweep(
        &self,
        start: usize,
        size: usize,
        scores: &mut [u128],
        pacer: &Pacer,
    ) -> Result<(), Interrupted> {
        let full_rise = self.slope * u128::from(self.shape.length);
        let (mut count, mut sum) = self.first_window(start, size, pacer)?;
        let mut leaving = start;
        let mut entering = self
            .shape
            .add_slots(start, self.shape.to_member(self.shape.length).slot);
        for _ in 0..size {
            pacer.spend(SLOT_COST)?;
            let (new, old) = (self.bundle(entering), self.bundle(leaving));
            sum = sum + self.slope * count + new.terms(0) - old.terms(full_rise);
            count = count + new.count() - old.count();
            let last_of_long = Bundle(self.starts[leaving][1]).terms(full_rise);
            scores[entering] += sum + last_of_long;
            (entering, leaving) = (self.next_slot(entering), self.next_slot(leaving));
        }
        Ok(())
    }

    /// The window over the `length` slots from `start` on: how many series start in it, and the
    /// sum of their terms in its last slot. A long window laps the orbit, and counts each lap.
    fn first_window(
        &self,
        start: usize,
        size: usize,
        pacer: &Pacer,
    ) -> Result<(u128, u128), Interrupted> {
        let size = size as u64;
        let (whole_laps, rest) = (self.shape.length / size, self.shape.length % size);
        let (mut count, mut sum, mut slot) = (0, 0, start);
        for offset in 0..self.shape.length.min(size) {
            pacer.spend(SLOT_COST)?;
            let laps = u128::from(whole_laps + u64::from(offset < rest));
            let oldest = u128::from(self.shape.length - 1 - offset);
            let steps = laps * oldest - u128::from(size) * (laps * (laps - 1) / 2);
            let bundle = self.bundle(slot);
            count += laps * bundle.count();
            sum += laps * bundle.terms(0) + bundle.count() * steps * self.slope;
            slot = self.next_slot(slot);
        }
        Ok((count, sum))
    }

    /// All the series that start in `slot`, short and long.
    fn bundle(&self, slot: usize) -> Bundle {
        let [short, long] = self.starts[slot];
        Bundle(short + long)
    }

    fn next_slot(&self, slot: usize) -> usize {
        self.shape.add_slots(slot, self.shape.stride.slot)
    }
}

/// About how many cells can be looked up in the time that sharing out takes for one slot.
pub(super) const SLOT_COST: u64 = 8;

fn gcd(a: usize, b: usize) -> usize {
    if a == 0 { b } else { gcd(b % a, a) }
}
