//! Scores and windows. The search counts in eighths of a disc, for the side to move.

use std::ops::Neg;

use crate::othello::Size;

/// One disc.
pub const DISC: i32 = 8;
/// Beyond every score.
pub const INFINITY: i32 = max(Size::LARGEST) + DISC;

/// The score for winning every square.
#[inline(always)]
pub const fn max(size: Size) -> i32 {
    size.squares() as i32 * DISC
}

/// A score as users see it.
pub fn to_discs(score: i32) -> f32 {
    score as f32 / DISC as f32
}

/// The nearest score that a guess may have, since a real wipe-out must beat any guess.
#[inline(always)]
pub fn short_of_wipe_out(score: i32, size: Size) -> i32 {
    score.clamp(1 - max(size), max(size) - 1)
}

/// The highest score, not above this one, that a game can end with: final margins are even.
pub fn floor_to_final(score: i32) -> i32 {
    score & -(2 * DISC)
}

/// The scores that matter lie strictly between `alpha` and `beta`. Outside, a bound will do.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Self = Self {
        alpha: -INFINITY,
        beta: INFINITY,
    };

    /// The null window, which only asks whether the score is above `alpha`.
    pub fn above(alpha: i32) -> Self {
        Self {
            alpha,
            beta: alpha + 1,
        }
    }

    pub fn around(score: i32, width: i32) -> Self {
        Self {
            alpha: (score - width).max(-INFINITY),
            beta: (score + width).min(INFINITY),
        }
    }

    pub fn is_null(self) -> bool {
        self.alpha + 1 == self.beta
    }

    pub fn contains(self, score: i32) -> bool {
        self.alpha < score && score < self.beta
    }
}

impl Neg for Window {
    type Output = Self;

    /// The window as the opponent sees it.
    fn neg(self) -> Self {
        Self {
            alpha: -self.beta,
            beta: -self.alpha,
        }
    }
}
