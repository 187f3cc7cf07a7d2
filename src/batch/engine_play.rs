//! Games that the engine plays or scores.

use super::{Game, random_game};
use crate::engine::{Analysis, Engine, Limits};
use crate::interrupt::{Interrupted, Poll};
use crate::othello::Position;
use crate::othello::kernel::Portable;

/// The engine's part in a game of self-play.
#[derive(Clone, Copy, Debug)]
pub struct EnginePlay {
    /// How deep it searches for its moves, if it plays.
    pub depth: Option<u32>,
    /// How many moves are left to chance before it does.
    pub random_plies: u8,
    /// How deep it searches for scores, if they are wanted.
    pub score_depth: Option<u32>,
}

impl EnginePlay {
    /// The actions and scores of a game that opens as [`random_game`]`(seed, number)` does.
    pub fn game(
        self,
        engine: &Engine,
        seed: u64,
        number: u64,
        poll: Poll,
    ) -> Result<(Vec<u8>, Vec<f32>), Interrupted> {
        let search = |position: Position, depth| {
            let limits = Limits {
                depth,
                ..Limits::default()
            };
            engine.search(position, limits, poll, &|_| Ok(()))
        };
        let best = |found: Analysis| found.line[0].index();
        let random = random_game(seed, number);
        let (mut game, mut actions, mut scores) = (Game::START, Vec::new(), Vec::new());
        while !game.is_over(Portable) {
            poll()?;
            let scored = self
                .score_depth
                .map(|_| search(game.position, self.score_depth));
            let scored = scored.transpose()?;
            scores.extend(scored.as_ref().map(|found| found.score));
            let action = match scored {
                _ if self.depth.is_none() || game.plies < self.random_plies => {
                    random[actions.len()]
                }
                // There is one move: the only placement, or else the pass.
                _ if game.placements.count_ones() <= 1 => game.placements.trailing_zeros() as u8,
                Some(found) if self.depth == self.score_depth => best(found),
                _ => best(search(game.position, self.depth)?),
            };
            game.play(Portable, action);
            actions.push(action);
        }
        Ok((actions, scores))
    }
}
