//! Who has scored what.

use std::collections::TryReserveError;

use super::{Error, MAX_PLAYERS, ROUND, try_filled};

/// The players' scores.
///
/// Only the last turn of a round scores, and those turns come back to the same player after a
/// fixed number of rounds. Scores are kept by round within that cycle, in *slots*, so players
/// who have not scored cost nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scoreboard {
    players: u64,
    cycle: u64,
    slots: Vec<u128>,
}

impl Scoreboard {
    pub(super) fn new(players: u64) -> Result<Self, Error> {
        if !(1..=MAX_PLAYERS).contains(&players) {
            return Err(Error::Players(players));
        }
        // 23 is prime: either every player scores in turn, or every 23rd does.
        let cycle = if players.is_multiple_of(ROUND) {
            players / ROUND
        } else {
            players
        };
        Ok(Self {
            players,
            cycle,
            slots: Vec::new(),
        })
    }

    /// The number of players.
    pub fn players(&self) -> u64 {
        self.players
    }

    /// Each player who has scored, counted from 1, with their score. The order is not by player.
    pub fn scorers(&self) -> impl Iterator<Item = (u64, u128)> {
        let rounds = self.slots.iter().enumerate();
        rounds.map(|(round, &score)| (self.scorer(round), score))
    }

    /// The high score and its player. A tie goes to the lowest number.
    pub fn best(&self) -> (u128, u64) {
        let high_score = self.slots.iter().copied().max().unwrap_or(0);
        let leading = (0..self.slots.len()).filter(|&slot| self.slots[slot] == high_score);
        (
            high_score,
            leading.map(|slot| self.scorer(slot)).min().unwrap_or(1),
        )
    }

    /// Makes room for the scores of a game of so many rounds in all.
    pub(super) fn reserve(&mut self, rounds: u64) -> Result<(), TryReserveError> {
        let slots = rounds.min(self.cycle) as usize;
        self.slots.try_reserve(slots - self.slots.len())
    }

    /// Adds the points of a round, counted from 0. Rounds must come in order.
    pub(super) fn record(&mut self, round: u64, points: u64) {
        match self.slots.get_mut((round % self.cycle) as usize) {
            Some(score) => *score += u128::from(points),
            None => self.slots.push(points.into()),
        }
    }

    /// Empty slots for a game of so many rounds: round `k` belongs in slot `k % len`.
    pub(super) fn slots_for(&mut self, rounds: u64) -> Result<&mut [u128], TryReserveError> {
        self.slots = try_filled(0, rounds.min(self.cycle) as usize)?;
        Ok(&mut self.slots)
    }

    fn scorer(&self, round: usize) -> u64 {
        (ROUND * (round as u64 + 1) - 1) % self.players + 1
    }
}
