//! Sets of squares that matter to strategy.

use std::hint::select_unpredictable;

use crate::othello::regions::{CORNERS, EDGES};
use crate::othello::{Bits, Discs, Rules, Squares};

/// The regions of one size of board, and what they are worth under its rule.
pub struct Regions<B> {
    pub corners: B,
    pub edges: B,
    /// The squares that both sides would rather play on: the corners or, if the fewest discs win,
    /// all but the edges.
    pub prized: B,
    /// The squares that cannot give a corner away. The others are seldom the best move.
    pub away_from_corners: B,
    pub quadrants: [B; 4],
    /// The quadrant of each square.
    pub quadrant_of: [B; 256],
    /// How much less promising than usual a move to each square is, near the end of the game.
    pub square_costs: [i8; 256],
}

impl<B: Bits> Regions<B> {
    pub fn new(Rules { size, fewest_wins }: Rules) -> Self {
        let fit = |pattern| B::from_indices(size.fit(pattern), size);
        let (corners, edges) = (fit(CORNERS), fit(EDGES));
        let quadrants = [0, 4, 32, 36].map(|upper_left| fit(0x0f0f_0f0f << upper_left));
        let by_corners = corners.spread(size) ^ corners;
        let (prized, costs) = if fewest_wins {
            (!edges, [12, 0])
        } else {
            (corners, [-3, 6])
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

/// The empty squares beside the opponent's discs: where the mover may get moves later.
#[inline(always)]
pub fn potential_moves<P: Discs>(position: P) -> P::Bits {
    position.sides()[1].spread(position.size()) & position.empty()
}

/// The `squares` that are also `wanted`, or all of them if none is.
#[inline(always)]
pub fn prefer<B: Bits>(squares: B, wanted: B) -> B {
    select_unpredictable(squares & wanted != B::EMPTY, squares & wanted, squares)
}
