//! The evaluation of the standard game: a small network that estimates the final margin. Every
//! other game has the `plain` one.
//!
//! A position has 60 features: what stands on each of 58 groups of squares, and each side's
//! mobility. Each feature picks a row of [`WIDTH`](weights::WIDTH) weights, and the rows are added
//! to a bias. The first half of that sum is multiplied by the second, which lets distant patterns
//! bear on each other. The estimate is a weighted sum of those products and of the second half's
//! positive part.
//!
//! All of it is integer arithmetic, so every processor gives the same result. The loops have fixed
//! lengths, and compile to the vector instructions of the kernel that they are inlined into.

pub(super) mod cache;
pub mod features;
pub mod patterns;
pub mod plain;
pub mod weights;

use super::node::{Evaluate, Node};
use super::regions::Regions;
use super::score::{self, DISC};
use crate::othello::kernel::Kernel;
use crate::othello::{Discs, Position, Size, Square};
use features::FEATURES;
use patterns::{Numbers, combine, place_values, sum};
use weights::{HALF, OUTPUT_UNIT, ROW_UNIT, ROWS_IN_A_BYTE, Weights};

impl Evaluate for Position {
    const IS_LEARNED: bool = true;
    const ENDGAME_EMPTIES: u32 = 12;
    const NODES_BETWEEN_CHECKS: u64 = 1024;
    type Numbers = Numbers;

    #[inline(always)]
    fn numbers(self) -> Numbers {
        combine(sum(self.mover), sum(self.opponent), i16::wrapping_sub)
    }

    #[inline(always)]
    fn numbers_after(numbers: Numbers, square: Square, flips: u64) -> Numbers {
        // A flip takes a digit from -1 to 1. Doubled sums may wrap, but the total fits.
        let placed = combine(numbers, place_values(square), i16::wrapping_add);
        let hand_over = |placed: i16, flipped: i16| flipped.wrapping_mul(-2).wrapping_sub(placed);
        combine(placed, sum(flips), hand_over)
    }

    #[inline(always)]
    fn numbers_passed(numbers: Numbers) -> Numbers {
        numbers.map(|number| -number)
    }

    #[inline(always)]
    fn evaluate(
        kernel: impl Kernel,
        weights: &Weights,
        _: &Regions<u64>,
        node: &Node,
        moves: u64,
    ) -> i32 {
        match [moves, kernel.moves(node.position.passed())] {
            [0, 0] => DISC * node.position.final_score(),
            [0, replies] => -weights.estimate_after_pass(kernel, node, replies),
            both => weights.estimate(kernel, node, both),
        }
    }
}

impl Weights {
    #[cold]
    fn estimate_after_pass(&self, kernel: impl Kernel, node: &Node, moves: u64) -> i32 {
        kernel.enter(
            #[inline(always)]
            || self.estimate(kernel, &node.passed(), [moves, 0]),
        )
    }

    #[inline(always)]
    fn estimate(&self, kernel: impl Kernel, node: &Node, moves: [u64; 2]) -> i32 {
        let empties = node.position.empties() as usize;
        let stage = &self.stages[empties];
        let (first, second) = self.sum_of_rows(kernel, &features::rows(node, moves));
        let mut total = 0;
        for lane in 0..HALF {
            let first = i32::from(first[lane] + stage.bias[lane]);
            let second = i32::from(second[lane] + stage.bias[HALF + lane]);
            total += ((first * second) >> ROW_UNIT.ilog2()) * i32::from(stage.output[lane])
                + second.max(0) * i32::from(stage.output[HALF + lane]);
        }
        const UNIT: i32 = ROW_UNIT * OUTPUT_UNIT / DISC;
        let rounded = (total + UNIT / 2) >> UNIT.ilog2();
        score::short_of_wipe_out(rounded + self.offsets[empties], Size::STANDARD)
    }

    /// Both halves of the sum of some rows.
    #[inline(always)]
    fn sum_of_rows(
        &self,
        kernel: impl Kernel,
        rows: &[u32; FEATURES],
    ) -> ([i16; HALF], [i16; HALF]) {
        const { assert!(FEATURES.is_multiple_of(ROWS_IN_A_BYTE)) };
        let (mut words, mut second) = ([0_i16; HALF], [0_i16; HALF]);
        for rows in rows.as_chunks::<ROWS_IN_A_BYTE>().0 {
            let mut partial = [0; HALF];
            for &row in rows {
                partial = kernel.add_words(partial, self.rows[row as usize]);
            }
            words = kernel.add_words(words, partial);
            // The low byte is signed, so the high one is found by rounding.
            let rounded = kernel.add_words(partial, [128; HALF]);
            second = kernel.add_words(second, rounded.map(|word| word >> 8));
        }
        // The words have overflowed, but what is left without the second half fits.
        let mut first = words;
        for lane in 0..HALF {
            first[lane] = first[lane].wrapping_sub(second[lane] << 8);
        }
        (first, second)
    }
}
