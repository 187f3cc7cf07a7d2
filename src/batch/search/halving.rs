//! Sequential halving: how a root shares its simulations among its moves.
//!
//! There are rounds, each of which visits every candidate once. After an equal share of the budget,
//! the worse half of the candidates drops out, until two are left.

/// No more moves than this are candidates.
const MAX_CANDIDATES: u32 = 16;

/// Gives, for each simulation, how many visits the move that it tries must have had so far.
#[derive(Clone, Debug)]
pub struct Halving {
    /// How many simulations there are from one halving to the next.
    share: u32,
    candidates: u32,
    round: u32,
    visits_in_round: u32,
    rounds_since_halving: u32,
}

impl Halving {
    pub fn new(moves: u32, simulations: u32) -> Self {
        let candidates = moves.min(MAX_CANDIDATES);
        let halvings = candidates.next_power_of_two().ilog2();
        Self {
            share: simulations / halvings.max(1),
            candidates,
            round: 0,
            visits_in_round: 0,
            rounds_since_halving: 0,
        }
    }

    pub fn next_visits(&mut self) -> u32 {
        if self.visits_in_round == self.candidates {
            (self.round, self.visits_in_round) = (self.round + 1, 0);
            self.rounds_since_halving += 1;
            if self.candidates > 2 && self.rounds_since_halving >= self.share / self.candidates {
                (self.candidates, self.rounds_since_halving) = ((self.candidates / 2).max(2), 0);
            }
        }
        self.visits_in_round += 1;
        self.round
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_moves_share_half_of_the_budget_and_two_the_rest() {
        let mut halving = Halving::new(4, 16);
        let visits: Vec<_> = (0..16).map(|_| halving.next_visits()).collect();
        assert_eq!(visits, [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]);
    }
}
