//! Games that the engine plays or scores.

use super::{Area, Game, random_game};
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
    /// The actions and scores of a game that opens as its [`random_game`] does.
    ///
    /// `score` searches a position to a depth, and gives its score and the best action.
    pub fn game(
        self,
        score: impl Fn(Position, u32) -> Result<(f32, u8), Interrupted>,
        area: Area,
        mut game: Game,
        seed: u64,
        number: u64,
        poll: Poll,
    ) -> Result<(Vec<u8>, Vec<f32>), Interrupted> {
        let random = random_game(area, game, seed, number);
        let (mut actions, mut scores) = (Vec::new(), Vec::new());
        while !game.is_over(area, Portable) {
            poll()?;
            let search = |depth| score(game.position, depth);
            let scored = self.score_depth.map(search).transpose()?;
            scores.extend(scored.map(|(score, _)| score));
            let depth = self.depth.filter(|_| game.plies >= self.random_plies);
            let action = match (depth, scored) {
                (None, _) => random[actions.len()],
                // There is one move: the only placement, or else the pass.
                _ if game.placements.count_ones() <= 1 => area.lowest_action(game.placements),
                (_, Some((_, best))) if depth == self.score_depth => best,
                (Some(depth), _) => search(depth)?.1,
            };
            game.play(area, Portable, action);
            actions.push(action);
        }
        Ok((actions, scores))
    }
}
