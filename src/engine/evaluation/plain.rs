//! A plain evaluation for any board: a few counts, each with a weight.

use super::weights::Weights;
use crate::engine::node::{Evaluate, Node};
use crate::engine::regions::Regions;
use crate::engine::score::{self, DISC};
use crate::othello::kernel::Kernel;
use crate::othello::{AnyPosition, Bits, Discs, Square};

/// How many things are counted.
pub const COUNTS: usize = 6;

/// What each of the [`leads`] is worth, if the most discs win and if the fewest do. The trainer
/// writes the file.
const WORTH: [[i32; COUNTS]; 2] = include!("plain_weights.in");

/// How many more the mover has than the opponent of: moves, discs beside an empty square, corners,
/// discs diagonally beside an empty corner, edge discs beside one, and edge discs off the corners.
#[inline(always)]
pub fn leads<B: Bits>(
    position: AnyPosition<B>,
    &Regions { corners, edges, .. }: &Regions<B>,
    [moves, replies]: [B; 2],
) -> [i32; COUNTS] {
    let (size, [mover, opponent]) = (position.size(), position.sides);
    let count = |squares: B| squares.count() as i32;
    let lead = |squares: B| count(mover & squares) - count(opponent & squares);
    let by_empty_corner = (corners & position.empty()).touching(size);
    [
        count(moves) - count(replies),
        lead(position.empty().touching(size)),
        lead(corners),
        lead(by_empty_corner & !edges),
        lead(by_empty_corner & edges),
        lead(edges ^ corners),
    ]
}

impl<B: Bits> Evaluate for AnyPosition<B> {
    const IS_LEARNED: bool = false;
    const ENDGAME_EMPTIES: u32 = 9;
    const NODES_BETWEEN_CHECKS: u64 = 256;
    type Numbers = ();

    fn numbers(self) {}

    fn numbers_after((): (), _: Square, _: B) {}

    fn numbers_passed((): ()) {}

    #[inline(always)]
    fn evaluate(
        kernel: impl Kernel,
        _: &Weights,
        regions: &Regions<B>,
        node: &Node<Self>,
        moves: B,
    ) -> i32 {
        let position = node.position;
        let replies = position.passed().moves_with(kernel);
        if moves | replies == B::EMPTY {
            return DISC * position.final_score();
        }
        let worth = WORTH[usize::from(position.rules.fewest_wins)];
        let terms = leads(position, regions, [moves, replies])
            .into_iter()
            .zip(worth);
        score::short_of_wipe_out(
            terms.map(|(lead, worth)| lead * worth).sum(),
            position.size(),
        )
    }
}
