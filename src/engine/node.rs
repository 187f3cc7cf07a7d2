//! A position as the search holds it.

use std::fmt::Debug;

use super::evaluation::weights::Weights;
use super::regions::Regions;
use crate::othello::kernel::Kernel;
use crate::othello::{Discs, Position, Square};

/// A kind of position that has an evaluation.
pub trait Evaluate: Discs {
    /// Whether the evaluation is the learned one. Only its errors are known, so only its search
    /// may skip moves that look hopeless.
    const IS_LEARNED: bool;

    /// The most empty squares that are left to the `endgame` solver, which takes up to 16. With
    /// more, the evaluation earns its cost in ordering.
    const ENDGAME_EMPTIES: u32;

    /// A thread looks at the limits after this many nodes, which take well under a millisecond.
    const NODES_BETWEEN_CHECKS: u64;

    /// What the evaluation keeps up to date from move to move.
    type Numbers: Copy + Eq + Debug + Send + Sync;

    /// The numbers of this position.
    fn numbers(self) -> Self::Numbers;

    /// The numbers after a move that flips `flips`.
    fn numbers_after(numbers: Self::Numbers, square: Square, flips: Self::Bits) -> Self::Numbers;

    /// The numbers after a pass.
    fn numbers_passed(numbers: Self::Numbers) -> Self::Numbers;

    /// The final score to expect for a mover who has these `moves`. It is exact if the game is over.
    fn evaluate(
        kernel: impl Kernel,
        weights: &Weights,
        regions: &Regions<Self::Bits>,
        node: &Node<Self>,
        moves: Self::Bits,
    ) -> i32;
}

/// A position with the numbers that its evaluation reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Node<P: Evaluate = Position> {
    /// In the standard game, the number of each group of squares.
    pub numbers: P::Numbers,
    /// The discs.
    pub position: P,
}

impl<P: Evaluate> Node<P> {
    /// The node of a position.
    #[inline(always)]
    pub fn new(position: P) -> Self {
        let numbers = position.numbers();
        Self { numbers, position }
    }

    /// The node after a move that flips `flips`.
    #[inline(always)]
    pub fn after(&self, square: Square, flips: P::Bits) -> Self {
        Self {
            numbers: P::numbers_after(self.numbers, square, flips),
            position: self.position.after(square, flips),
        }
    }

    /// The node after a pass.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self {
            numbers: P::numbers_passed(self.numbers),
            position: self.position.passed(),
        }
    }
}
