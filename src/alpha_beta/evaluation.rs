//! A plain evaluation for any board: a few counts, each with a weight.

use crate::othello::{AnyPosition, Bitboard, Bits, Discs, Rules, regions};

/// Scores count in eighths of a disc, for the side to move.
pub const DISC: i32 = 8;

/// What it is worth to have one more than the opponent. The values are rounded from least-squares
/// fits to the final margins of self-play on 6x6 and 8x10.
struct Weights {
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

const MOST_WINS: Weights = Weights {
    mobility: 10,
    frontier: -5,
    corner: 60,
    x_square: -40,
    c_square: -28,
    edge: 8,
};

/// Having moves is still good, but discs that cannot be flipped are now a burden.
const FEWEST_WINS: Weights = Weights {
    mobility: 6,
    frontier: -3,
    corner: -32,
    x_square: -6,
    c_square: 8,
    edge: -5,
};

/// Scores the positions of one size and rule.
pub struct Evaluation {
    rules: Rules,
    corners: Bitboard,
    edges: Bitboard,
}

impl Evaluation {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            corners: rules.size.fit(regions::CORNERS),
            edges: rules.size.fit(regions::EDGES),
        }
    }

    /// The score of a game that ends here.
    pub fn final_score(&self, position: AnyPosition) -> i32 {
        DISC * position.final_score()
    }

    /// The final score to expect, which is exact if the game is over.
    pub fn estimate(&self, position: AnyPosition) -> i32 {
        let (moves, replies) = (position.moves(), position.passed().moves());
        if (moves | replies).is_empty() {
            return self.final_score(position);
        }
        let Rules { size, fewest_wins } = self.rules;
        let weights = if fewest_wins { FEWEST_WINS } else { MOST_WINS };
        let lead = |squares: Bitboard| {
            (position.sides[0] & squares).count() as i32
                - (position.sides[1] & squares).count() as i32
        };
        let by_empty_corner = (self.corners & position.empty()).spread(size);
        let score = weights.mobility * (moves.count() as i32 - replies.count() as i32)
            + weights.frontier * lead(position.empty().spread(size))
            + weights.corner * lead(self.corners)
            + weights.x_square * lead(by_empty_corner - self.edges)
            + weights.c_square * lead(by_empty_corner & self.edges)
            + weights.edge * lead(self.edges - self.corners);
        // A real wipe-out must beat any guess.
        let most = DISC * size.squares() as i32 - 1;
        score.clamp(-most, most)
    }
}
