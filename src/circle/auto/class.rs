//! Classes of rounds, and how they split.

use std::ops::Range;

use super::tape::{self, BLOCK, COPIES, READ};
use crate::circle::ROUND;

/// Evenly spaced rounds whose removed markers have been traced back to evenly spaced cells.
///
/// The fields describe its first member; the rest is in the [`Shape`] of its depth. The step
/// from one member to another has the same fields, and so the same type.
#[derive(Clone, Copy)]
pub(super) struct Class {
    pub(super) round: u64,
    /// The index of the cell that the round has been traced to, or in a series the marker itself.
    pub(super) number: u64,
    /// `round` modulo the number of slots, carried along to save a division.
    pub(super) slot: usize,
}

impl Class {
    /// A class that starts at `round`, and has not been traced at all.
    pub(super) fn of_round(round: u64, slots: usize) -> Self {
        Self::new(round, READ * round, slots)
    }

    fn new(round: u64, number: u64, slots: usize) -> Self {
        Self {
            round,
            number,
            slot: (round % slots as u64) as usize,
        }
    }
}

/// What all classes of one depth have in common.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The step from one member to the next.
    pub(super) stride: Class,
    /// The members of a short class. A long one has one more.
    pub(super) length: u64,
    pub(super) slots: usize,
    /// The classes that start before this round are long.
    long_before: u64,
}

impl Shape {
    /// The shape of the one class that holds all these rounds.
    pub(super) fn of_rounds(rounds: Range<u64>, slots: usize) -> Self {
        let stride = Class::of_round(1, slots);
        Self {
            stride,
            length: rounds.end - rounds.start,
            slots,
            long_before: rounds.start,
        }
    }

    /// The shape one depth down.
    pub(super) fn of_parts(self) -> Self {
        let Class { round, number, .. } = self.stride;
        Self {
            stride: Class::new(BLOCK * round, READ * number, self.slots),
            length: self.length / BLOCK,
            long_before: self.long_before + self.length % BLOCK * round,
            ..self
        }
    }

    #[inline]
    pub(super) fn is_long(self, class: Class) -> bool {
        class.round < self.long_before
    }

    /// The step from the first member of a class to the one at `position`.
    pub(super) fn to_member(self, position: u64) -> Class {
        Class::new(
            position * self.stride.round,
            position * self.stride.number,
            self.slots,
        )
    }

    /// Adds modulo the number of slots, without a branch.
    #[inline]
    pub(super) fn add_slots(self, slot: usize, step: usize) -> usize {
        let sum = slot + step;
        sum.min(sum.wrapping_sub(self.slots))
    }
}

/// Splits the classes of one depth in 37, and looks up the first cell of each part.
///
/// Classes that start at the same place in a block split alike, so this is done once for each
/// place in block 0, and the parts are then moved to the block at hand.
pub(super) struct Splitter {
    shape: Shape,
    /// For each place, the 15 parts that are copies and then the 22 series.
    parts: Vec<[Class; BLOCK as usize]>,
}

impl Splitter {
    /// About how many cells can be looked up in the time that it takes to make one.
    pub(super) const SET_UP_COST: u64 = BLOCK * BLOCK;
    /// The same for splitting one class.
    pub(super) const CLASS_COST: u64 = 28;

    pub(super) fn new(shape: Shape) -> Self {
        let steps: [_; BLOCK as usize] =
            std::array::from_fn(|position| shape.to_member(position as u64));
        let parts_at = |place| {
            let mut parts = steps;
            // The stride is a power of 16, and so visits each of the 37 places once.
            let mut free = [COPIES as usize, 0];
            for step in steps {
                let cell = tape::cell(tape::in_first_block(place) + step.number);
                let position = &mut free[usize::from(cell.is_copy)];
                parts[*position] = Class {
                    number: cell.number,
                    ..step
                };
                *position += 1;
            }
            parts
        };
        Self {
            shape,
            parts: (0..BLOCK).map(parts_at).collect(),
        }
    }

    /// The parts of `classes` that are copies, traced one step further.
    pub(super) fn copies(&self, classes: &[Class]) -> Vec<Class> {
        let mut copies = Vec::with_capacity(classes.len() * COPIES as usize);
        for &class in classes {
            copies.extend(self.moved_parts(class, 0..COPIES, READ));
        }
        copies
    }

    /// Shows `found` the parts of `classes` that are arithmetic series.
    #[inline]
    pub(super) fn series(&self, classes: &[Class], mut found: impl FnMut(Class)) {
        for &class in classes {
            self.moved_parts(class, COPIES..BLOCK, ROUND)
                .for_each(&mut found);
        }
    }

    /// Some parts of `class`, whose numbers rise by `growth` from block to block.
    #[inline]
    fn moved_parts(
        &self,
        class: Class,
        which: Range<u64>,
        growth: u64,
    ) -> impl Iterator<Item = Class> {
        let (shape, (block, place)) = (self.shape, tape::locate(class.number));
        let parts = &self.parts[place][which.start as usize..which.end as usize];
        parts.iter().map(move |part| Class {
            round: class.round + part.round,
            number: block * growth + part.number,
            slot: shape.add_slots(class.slot, part.slot),
        })
    }
}
