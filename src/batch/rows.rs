//! Turns games into rows to learn from.

use super::Game;
use super::area::{Area, with_area};
use crate::othello::{AnyBoard, Discs, Position};

/// A row for each move of some games, up to where neither side can place a disc.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// The position before each move.
    pub positions: Vec<Position>,
    /// Each move.
    pub actions: Vec<u8>,
    /// The sign of each mover.
    pub players: Vec<i8>,
    /// How many rows each game has.
    pub lengths: Vec<i64>,
    /// Black's final margin in each game, or NaN if it is not known.
    pub margins: Vec<f32>,
}

impl Rows {
    /// Adds a whole game, whose actions are legal.
    pub fn add_actions(&mut self, area: Area, start: Game, actions: &[u8]) {
        self.add(area, start, actions.iter().copied(), None);
    }

    /// Adds the history of a board of this area. The `stated` margin serves if the game is not over.
    pub fn add_board(&mut self, area: Area, board: &AnyBoard, stated: Option<f32>) {
        let root = board.root();
        let start = Game::new(area, area.place(root.position()), root.turn());
        let actions = board.history().map(|ply| area.action(ply.mv));
        self.add(area, start, actions, stated);
    }

    fn add(
        &mut self,
        area: Area,
        start: Game,
        actions: impl Iterator<Item = u8>,
        stated: Option<f32>,
    ) {
        let (mut position, mut turn, before) = (start.position, start.turn(), self.actions.len());
        with_area!(area, |area, kernel| for action in actions {
            let next = match area.square(action) {
                Some(square) => position.play(kernel, square),
                None if area.is_over(position) => break,
                None => position.passed(),
            };
            self.positions.push(position);
            self.actions.push(action);
            self.players.push(turn.sign() as i8);
            (position, turn) = (next, turn.opponent());
        });
        self.lengths.push((self.actions.len() - before) as i64);
        let margin = || (turn.sign() * area.holding(position).final_score()) as f32;
        self.margins.push(
            area.is_over(position)
                .then(margin)
                .or(stated)
                .unwrap_or(f32::NAN),
        );
    }
}
