//! Turns games into rows to learn from.

use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{Board, Player, Position, Square};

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
    /// Adds a whole game from the usual start, whose actions are legal.
    pub fn add_actions(&mut self, actions: &[u8]) {
        self.add(
            Position::START,
            Player::Black,
            actions.iter().copied(),
            None,
        );
    }

    /// Adds a board's history. The `stated` margin serves if the game is not over.
    pub fn add_board(&mut self, board: &Board, stated: Option<f32>) {
        let (root, actions) = (
            board.root(),
            board.history().iter().map(|ply| ply.mv.index()),
        );
        self.add(root.position(), root.turn(), actions, stated);
    }

    fn add(
        &mut self,
        mut position: Position,
        mut turn: Player,
        actions: impl Iterator<Item = u8>,
        stated: Option<f32>,
    ) {
        let before = self.actions.len();
        with_kernel!(|kernel| for action in actions {
            let next = match Square::from_index(action) {
                Some(square) => kernel.play(position, square),
                None if position.is_over() => break,
                None => position.passed(),
            };
            self.positions.push(position);
            self.actions.push(action);
            self.players.push(turn.sign() as i8);
            (position, turn) = (next, turn.opponent());
        });
        self.lengths.push((self.actions.len() - before) as i64);
        let margin = || (turn.sign() * position.final_score()) as f32;
        self.margins.push(
            position
                .is_over()
                .then(margin)
                .or(stated)
                .unwrap_or(f32::NAN),
        );
    }
}
