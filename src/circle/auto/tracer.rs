//! Traces single rounds back to their markers.

use super::class::{Class, Shape};
use super::pacer::Pacer;
use super::tape;
use crate::interrupt::Interrupted;

/// The rounds that are traced abreast.
const BATCH: usize = 256;

/// A round on its way back through the tape.
#[derive(Clone, Copy)]
struct Trace {
    index: u64,
    slot: usize,
}

/// Takes many rounds one step at a time, which needs no branch on how long each trace is.
pub(super) struct Tracer<'a> {
    pending: Vec<Trace>,
    pacer: &'a Pacer<'a>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(pacer: &'a Pacer<'a>) -> Self {
        Self {
            pending: Vec::new(),
            pacer,
        }
    }

    /// Takes on the rounds before `end`.
    pub(super) fn trace_first_rounds(
        &mut self,
        end: u64,
        scores: &mut [u128],
    ) -> Result<(), Interrupted> {
        for (round, slot) in (0..end).zip((0..scores.len()).cycle()) {
            self.pending.push(Trace {
                index: tape::READ * round,
                slot,
            });
            self.drain_below(BATCH, scores)?;
        }
        Ok(())
    }

    /// Takes on every member of `classes`.
    pub(super) fn trace(
        &mut self,
        classes: &[Class],
        shape: Shape,
        scores: &mut [u128],
    ) -> Result<(), Interrupted> {
        let member = |position| {
            let step = shape.to_member(position);
            move |class: &Class| Trace {
                index: class.number + step.number,
                slot: shape.add_slots(class.slot, step.slot),
            }
        };
        for position in 0..shape.length {
            self.pending.extend(classes.iter().map(member(position)));
            self.drain_below(BATCH, scores)?;
        }
        let long = classes.iter().filter(|&&class| shape.is_long(class));
        self.pending.extend(long.map(member(shape.length)));
        self.drain_below(BATCH, scores)
    }

    /// Scores every round that has been taken on.
    pub(super) fn finish(mut self, scores: &mut [u128]) -> Result<(), Interrupted> {
        self.drain_below(1, scores)
    }

    #[inline]
    fn drain_below(&mut self, limit: usize, scores: &mut [u128]) -> Result<(), Interrupted> {
        while self.pending.len() >= limit {
            self.pacer.spend(self.pending.len() as u64)?;
            let copies = step(&mut self.pending, scores);
            self.pending.truncate(copies);
        }
        Ok(())
    }
}

/// Scores the traces that have reached a marker. Moves the others one step back and to the
/// front, and returns their number.
#[inline(never)] // On its own it keeps everything in registers.
fn step(traces: &mut [Trace], scores: &mut [u128]) -> usize {
    let mut copies = 0;
    for position in 0..traces.len() {
        let Trace { index, slot } = traces[position];
        let cell = tape::cell(index);
        scores[slot] += u128::from(cell.points());
        traces[copies] = Trace {
            index: cell.number,
            slot,
        };
        copies += usize::from(cell.is_copy);
    }
    copies
}
