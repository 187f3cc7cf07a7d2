//! Sets of squares that matter to strategy.

use std::hint::select_unpredictable;

use crate::othello::regions::{CORNERS, EDGES};
use crate::othello::{Bits, Rules, Squares};

/// The regions of one size of board, and what they are worth under its rule.
pub struct Regions<B> {
    /// The four corners.
    pub corners: B,
    /// The squares around the outside, with the corners.
    pub edges: B,
    /// The squares that both sides would rather play on: the corners or, if the fewest discs win,
    /// all but the edges.
    pub prized: B,
    /// The squares that cannot give a corner away. The others are seldom the best move.
    pub away_from_corners: B,
    /// The four quarters of the board.
    pub quadrants: [B; 4],
    /// The quadrant of each square.
    pub quadrant_of: [B; 256],
    /// How much less promising than usual a move to each square is, near the end of the game.
    pub square_costs: [i8; 256],
}

impl<B: Bits> Regions<B> {
    /// The regions of a game.
    pub fn new(Rules { size, fewest_wins }: Rules) -> Self {
        let fit = |pattern| B::from_indices(size.fit(pattern), size);
        let (corners, edges) = (fit(CORNERS), fit(EDGES));
        let quadrants = [0, 4, 32, 36].map(|upper_left| fit(0x0f0f_0f0f << upper_left));
        let by_corners = corners.touching(size);
        let (prized, costs) = if fewest_wins {
            (!edges, [12, 0])
        } else {
            (corners, [-3, 3])
        };
        let (mut quadrant_of, mut square_costs) = ([B::EMPTY; 256], [0; 256]);
        for quadrant in quadrants {
            Squares(quadrant).for_each(|square| quadrant_of[square.index()] = quadrant);
        }
        for (squares, cost) in [corners, by_corners & !edges].into_iter().zip(costs) {
            Squares(squares).for_each(|square| square_costs[square.index()] = cost);
        }
        Self {
            corners,
            edges,
            prized,
            away_from_corners: !by_corners,
            quadrants,
            quadrant_of,
            square_costs,
        }
    }
}

/// The `squares` that are also `wanted`, or all of them if none is.
#[inline(always)]
pub fn prefer<B: Bits>(squares: B, wanted: B) -> B {
    select_unpredictable(squares & wanted != B::EMPTY, squares & wanted, squares)
}
