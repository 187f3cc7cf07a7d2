//! How hard a position is searched.

use crate::othello::Discs;

/// How sure a shallow search must be before ProbCut trusts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    Low,
    Medium,
    High,
    /// Nothing is skipped.
    Certain,
}

impl Confidence {
    pub const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Certain];
}

/// Ordered by depth, then by confidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort {
    /// Discs to place, at most the empty squares. A pass is free.
    pub depth: u32,
    pub confidence: Confidence,
}

impl Effort {
    /// The effort of a search that stops before the end of the game.
    pub fn selective(depth: u32) -> Self {
        Self {
            depth,
            confidence: Confidence::Low,
        }
    }

    /// The effort that proves the score of a position with so many empty squares.
    pub fn proof(empties: u32) -> Self {
        Self {
            depth: empties,
            confidence: Confidence::Certain,
        }
    }

    /// Whether the search goes on to the end of the game.
    pub fn reaches_end(self, position: impl Discs) -> bool {
        self.depth == position.empties()
    }

    /// What is left for the position after a move.
    pub fn next(self) -> Self {
        Self {
            depth: self.depth - 1,
            ..self
        }
    }

    /// Whether a result of this effort may stand in for one of `wanted`.
    pub fn covers(self, wanted: Self) -> bool {
        self.depth >= wanted.depth && self.confidence >= wanted.confidence
    }
}
