//! The evaluation: a sum of learned weights, chosen by the stage of the game.
//!
//! A stage has a weight for each number of each shape, for each side's counts of moves and of
//! risky ones, and for each count of empty squares. A weight is one signed byte, in eighths of a disc,
//! which keeps a stage within the processor's second-level cache. The file is all stages, in gzip.

use std::io::{self, Read, Write};
use std::sync::{Arc, LazyLock};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};

use super::patterns::{GROUP_SHAPES, GROUPS, Node, SHAPES, largest_number};
use super::regions::BESIDE_CORNERS;
use super::score::{self, DISC};
use crate::othello::kernel::Kernel;

/// Weights to a disc.
pub const PER_DISC: f32 = DISC as f32;

/// How many sets of weights there are.
pub const STAGES: usize = 14;

/// How many weights an evaluation adds up.
pub const TERMS: usize = GROUPS + 3;

/// Where a shape's weight for the number 0 is, within a stage.
pub const fn centre(shape: usize) -> usize {
    let start = if shape == 0 {
        0
    } else {
        centre(shape - 1) + largest_number(shape - 1) + 1
    };
    start + largest_number(shape)
}

/// Where the weights for the mover's moves begin. Those for the opponent's follow.
const MOBILITY: usize = centre(SHAPES.len() - 1) + largest_number(SHAPES.len() - 1) + 1;
const MOBILITY_LEN: usize = 65 * 16;

/// Where the weights for the count of empty squares begin.
const EMPTIES: usize = MOBILITY + 2 * MOBILITY_LEN;

/// How many weights a stage has.
pub const STAGE_LEN: usize = EMPTIES + 65;

/// Spare weights around the stages. With them no `i16` can index outside the vector, which lets
/// the compiler drop the bounds checks.
const MARGIN: usize = 1 << 15;

const GROUP_CENTRES: [usize; GROUPS] = {
    let (mut centres, mut group) = ([0; GROUPS], 0);
    while group < GROUPS {
        centres[group] = centre(GROUP_SHAPES[group]);
        group += 1;
    }
    centres
};

/// The stage of a position with so many empty squares.
#[inline(always)]
pub fn stage(empties: u32) -> usize {
    (empties.saturating_sub(3) as usize / 4).min(STAGES - 1)
}

/// Which weight of its stage a term of the evaluation is. `moves` are the mover's and the opponent's.
#[inline(always)]
pub fn term_index(node: &Node, moves: [u64; 2], term: usize) -> isize {
    let count = |squares: u64| squares.count_ones() as usize;
    match term.checked_sub(GROUPS) {
        None => GROUP_CENTRES[term] as isize + isize::from(node.numbers[term]),
        Some(side @ (0 | 1)) => {
            let counts = 16 * count(moves[side]) + count(moves[side] & BESIDE_CORNERS);
            (MOBILITY + side * MOBILITY_LEN + counts) as isize
        }
        Some(_) => (EMPTIES + count(node.position.empty())) as isize,
    }
}

/// The weights of all stages.
pub struct Weights(Vec<i8>);

impl Weights {
    /// The weights that ship with the package, unpacked on first use.
    pub fn shipped() -> Arc<Self> {
        static SHIPPED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            let file = include_bytes!("weights.gz");
            Arc::new(Weights::read(&file[..]).expect("the shipped weights fit the patterns"))
        });
        Arc::clone(&SHIPPED)
    }

    /// Weights that know nothing.
    pub fn zero() -> Self {
        Self(vec![0; STAGES * STAGE_LEN + 2 * MARGIN])
    }

    /// One stage's weights, for the trainer to fill in.
    pub fn stage_mut(&mut self, stage: usize) -> &mut [i8] {
        &mut self.0[MARGIN + stage * STAGE_LEN..][..STAGE_LEN]
    }

    /// Reads a weights file.
    pub fn read(file: impl Read) -> io::Result<Self> {
        let mut weights = Self::zero();
        let stages = &mut weights.0[MARGIN..][..STAGES * STAGE_LEN];
        GzDecoder::new(file).read_exact(bytemuck::cast_slice_mut(stages))?;
        Ok(weights)
    }

    /// Writes a weights file.
    pub fn write(&self, file: impl Write) -> io::Result<()> {
        let mut encoder = GzEncoder::new(file, Compression::best());
        encoder.write_all(bytemuck::cast_slice(
            &self.0[MARGIN..][..STAGES * STAGE_LEN],
        ))?;
        encoder.finish().map(drop)
    }

    /// The expected final margin of the side to move.
    #[inline(always)]
    pub(super) fn evaluate(&self, kernel: impl Kernel, node: &Node) -> i32 {
        self.evaluate_with_moves(kernel, node, kernel.moves(node.position))
    }

    /// [`evaluate`](Self::evaluate), for a caller that has the mover's moves.
    #[inline(always)]
    pub(super) fn evaluate_with_moves(&self, kernel: impl Kernel, node: &Node, moves: u64) -> i32 {
        match [moves, kernel.moves(node.position.passed())] {
            [0, 0] => DISC * node.position.final_score(),
            [0, replies] => -self.sum_after_pass(node, replies),
            both => self.sum(node, both),
        }
    }

    #[cold]
    fn sum_after_pass(&self, node: &Node, moves: u64) -> i32 {
        self.sum(&node.passed(), [moves, 0])
    }

    #[inline(always)]
    fn sum(&self, node: &Node, moves: [u64; 2]) -> i32 {
        let start = stage(node.position.empties()) * STAGE_LEN;
        let weights = &self.0[start..][..STAGE_LEN + 2 * MARGIN];
        let weight =
            |term| i32::from(weights[MARGIN.wrapping_add_signed(term_index(node, moves, term))]);
        // Spelled out, because the compiler will not unroll a loop this long.
        macro_rules! sum_of_sevens {
            ($($first:literal)*) => { 0 $(+ weight($first) + weight($first + 1) + weight($first + 2)
                + weight($first + 3) + weight($first + 4) + weight($first + 5) + weight($first + 6))* };
        }
        const { assert!(TERMS == 49) };
        // A real wipe-out must beat any guess.
        sum_of_sevens!(0 7 14 21 28 35 42).clamp(1 - score::MAX, score::MAX - 1)
    }
}
