//! A plain evaluation for any board: a few counts, each with a weight.

use super::weights::Weights;
use crate::engine::node::{Evaluate, Node};
use crate::engine::regions::Regions;
use crate::engine::score::{self, DISC};
use crate::othello::kernel::Kernel;
use crate::othello::{AnyPosition, Bits, Discs, Rules, Square};

/// What it is worth to have one more than the opponent. The values are rounded from least-squares
/// fits to the final margins of self-play on 6x6 and 8x10.
struct Worth {
    mobility: i32,
    /// Discs beside an empty square.
    frontier: i32,
    corner: i32,
    /// Discs diagonally beside an empty corner.
    x_square: i32,
    /// Edge discs beside an empty corner.
    c_square: i32,
    edge: i32,
}

const MOST_WINS: Worth = Worth {
    mobility: 10,
    frontier: -5,
    corner: 60,
    x_square: -40,
    c_square: -28,
    edge: 8,
};

/// Having moves is still good, but discs that cannot be flipped are now a burden.
const FEWEST_WINS: Worth = Worth {
    mobility: 6,
    frontier: -3,
    corner: -32,
    x_square: -6,
    c_square: 8,
    edge: -5,
};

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
        let (position, corners, edges) = (node.position, regions.corners, regions.edges);
        let replies = position.passed().moves_with(kernel);
        if moves | replies == B::EMPTY {
            return DISC * position.final_score();
        }
        let (Rules { size, fewest_wins }, [mover, opponent]) = (position.rules, position.sides);
        let worth = if fewest_wins { FEWEST_WINS } else { MOST_WINS };
        let count = |squares: B| squares.count() as i32;
        let lead = |squares: B| count(mover & squares) - count(opponent & squares);
        let by_empty_corner = (corners & position.empty()).spread(size);
        let score = worth.mobility * (count(moves) - count(replies))
            + worth.frontier * lead(position.empty().spread(size))
            + worth.corner * lead(corners)
            + worth.x_square * lead(by_empty_corner & !edges)
            + worth.c_square * lead(by_empty_corner & edges)
            + worth.edge * lead(edges ^ corners);
        score::short_of_wipe_out(score, size)
    }
}
