//! One game of a batch.

use super::ActionError;
use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{Board, InvalidMove, Move, Player, Position, Size, Square};

/// A game from the usual start, without its history.
#[derive(Clone, Copy, Debug)]
pub(super) struct Game {
    pub position: Position,
    /// Where the mover may place a disc.
    pub placements: u64,
    /// Moves played so far, passes too.
    pub plies: u8,
}

impl Game {
    pub const START: Self = Self {
        position: Position::START,
        // d3, c4, f5 and e6.
        placements: 1 << 19 | 1 << 26 | 1 << 37 | 1 << 44,
        plies: 0,
    };

    /// The game after these actions. `index` names it in errors.
    pub fn after(index: usize, actions: &[u8]) -> Result<Self, ActionError> {
        let mut game = Self::START;
        for &action in actions {
            with_kernel!(|kernel| game.play_checked(kernel, index, action))?;
        }
        Ok(game)
    }

    #[inline(always)]
    pub fn turn(&self) -> Player {
        [Player::Black, Player::White][usize::from(self.plies % 2)]
    }

    #[inline(always)]
    pub fn allows(&self, action: u8) -> bool {
        match Square::from_index(action) {
            Some(square) => self.placements & square.bit() != 0,
            None => action == Move::PASS.index() && self.placements == 0,
        }
    }

    #[inline(always)]
    pub fn is_over(&self, kernel: impl Kernel) -> bool {
        self.placements == 0 && kernel.moves(self.position.passed()) == 0
    }

    /// Plays an action that the game [`allows`](Self::allows).
    #[inline(always)]
    pub fn play(&mut self, kernel: impl Kernel, action: u8) {
        self.position = match Square::from_index(action) {
            Some(square) => kernel.play(self.position, square),
            None => self.position.passed(),
        };
        self.placements = kernel.moves(self.position);
        self.plies += 1;
    }

    /// Plays an allowed action in each of up to four games, all at once.
    #[inline(always)]
    pub fn play_four(kernel: impl Kernel, games: &mut [Self], actions: &[u8]) {
        let mut plays = [Default::default(); 4];
        for ((play, game), &action) in plays.iter_mut().zip(&*games).zip(actions) {
            *play = (
                game.position,
                Square::from_index(action).map_or(0, Square::bit),
            );
        }
        for (game, child) in games.iter_mut().zip(kernel.play_four(plays)) {
            (game.position, game.placements) = child;
            game.plies += 1;
        }
    }

    /// Plays any action, or says why not. `index` names the game in errors.
    #[inline(always)]
    pub fn play_checked(
        &mut self,
        kernel: impl Kernel,
        index: usize,
        action: u8,
    ) -> Result<(), ActionError> {
        if self.is_over(kernel) || !self.allows(action) {
            return Err(self.refusal(index, action));
        }
        self.play(kernel, action);
        Ok(())
    }

    /// Why an action cannot be played, in a board's words.
    #[cold]
    pub fn refusal(&self, index: usize, action: u8) -> ActionError {
        let Some(mv) = Move::from_index(action) else {
            return ActionError::Invalid(
                index,
                InvalidMove::Index(action.to_string(), Size::STANDARD),
            );
        };
        match Board::from_position(self.position, self.turn()).apply(mv) {
            Err(error) => ActionError::Illegal(index, action, error),
            // A board would accept a closing pass here, but a batch's game is already over.
            Ok(()) => ActionError::Length(index),
        }
    }
}
