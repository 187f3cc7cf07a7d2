//! Many games over plain slices, for learning agents.
//!
//! Here a game ends as soon as neither side can move: it has no closing passes.

mod advance;
mod engine_play;
mod game;
mod planes;
mod random;
mod rows;
pub mod search;

pub use advance::advance;
pub use engine_play::EnginePlay;
pub use planes::{BadObservation, Planes, read_observations};
pub use random::random_game;
pub use rows::Rows;

use self::game::Game;
use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{Board, IllegalMove, InvalidMove, Move, Moves, Position};

/// Games that move together, each starting again when it ends.
///
/// ```
/// use roundel::batch::{Batch, Frame, Planes};
///
/// let mut batch = Batch::new(2);
/// let mut players = [0; 2];
/// let frame = Frame {
///     planes: Planes {
///         observations: &mut [[0; 128]; 2],
///         legal_mask: &mut [[0; 65]; 2],
///     },
///     players: &mut players,
/// };
/// let endings = batch.step(&[19, 37], frame)?; // d3 in one game, and f5 in the other
/// assert_eq!((endings.len(), players), (0, [-1, -1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    games: Vec<Game>,
    /// The length of the game that each slot last finished, or 0.
    finished_plies: Vec<u8>,
    /// A ring of the last 256 steps' actions, a row for each step. No game has over 120 plies, so
    /// it holds each slot's game and the one before. A step writes one run of bytes, where a
    /// history for each game would cost a cache line a game.
    log: Vec<u8>,
    /// The row of the log that the next step writes.
    clock: u8,
}

/// Where a batch writes what its games look like. Each slice has an entry for each game.
pub struct Frame<'a> {
    /// The discs and the legal actions.
    pub planes: Planes<'a>,
    /// The sign of the side to move.
    pub players: &'a mut [i8],
}

/// A game that a step ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// Its place in the batch.
    pub game: usize,
    /// Its last position, as the side that did not make the last move sees it.
    pub position: Position,
}

impl Ending {
    /// +1, 0 or -1, for the side that made the last move.
    pub fn reward(self) -> i32 {
        -self.position.disc_difference().signum()
    }
}

/// Why actions were refused.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ActionError {
    /// There is not one action for each game.
    #[error("{games} games need {games} actions, not {actions}{}", first_without(*.games, *.actions))]
    Count {
        /// How many games there are.
        games: usize,
        /// How many actions were given.
        actions: usize,
    },
    /// The action of this game is no move.
    #[error("game {0}: {1}")]
    Invalid(usize, InvalidMove),
    /// The action of this game is not possible.
    #[error("game {0}: action {1} is illegal: {2}")]
    Illegal(usize, u8, Box<IllegalMove>),
    /// The action is none of these, in a position whose colours are not known.
    #[error("game {game}: action {} ({mv}) is illegal: {possible}", mv.index())]
    NotAmong {
        /// Which position it is.
        game: usize,
        /// What was tried.
        mv: Move,
        /// What could have been played.
        possible: Moves,
    },
    /// The moves of this game stop before its end, or go on after it.
    #[error("game {0}: the moves do not stop where they should")]
    Length(usize),
}

/// Refuses actions unless there is one for each game.
pub fn check_count(games: usize, actions: &[u8]) -> Result<(), ActionError> {
    match actions.len() {
        actions if actions == games => Ok(()),
        actions => Err(ActionError::Count { games, actions }),
    }
}

fn first_without(games: usize, actions: usize) -> String {
    if actions < games {
        format!(": game {actions} has none")
    } else {
        format!(": there is no game {games}")
    }
}

impl Batch {
    /// `count` games at their start.
    pub fn new(count: usize) -> Self {
        Self {
            games: vec![Game::START; count],
            finished_plies: vec![0; count],
            log: vec![0; 256 * count],
            clock: 0,
        }
    }

    /// Starts every game again.
    pub fn reset(&mut self) {
        self.games.fill(Game::START);
        self.finished_plies.fill(0);
    }

    /// Writes the games as they stand.
    pub fn observe(&self, mut frame: Frame) {
        for (index, &game) in self.games.iter().enumerate() {
            frame.write(index, game);
        }
    }

    /// Plays an action in every game, or changes nothing and says why not.
    pub fn step(&mut self, actions: &[u8], frame: Frame) -> Result<Vec<Ending>, ActionError> {
        with_kernel!(|kernel| self.step_with(kernel, actions, frame))
    }

    #[inline(always)]
    fn step_with(
        &mut self,
        kernel: impl Kernel,
        actions: &[u8],
        mut frame: Frame,
    ) -> Result<Vec<Ending>, ActionError> {
        self.check(actions)?;
        let mut endings = Vec::new();
        // One loop plays and writes, so that the arithmetic hides the wait for memory.
        let fours = self.games.chunks_mut(4).zip(actions.chunks(4));
        for (first, (games, actions)) in (0..).step_by(4).zip(fours) {
            Game::play_four(kernel, games, actions);
            for (index, game) in (first..).zip(games) {
                if game.is_over(kernel) {
                    endings.push(Ending {
                        game: index,
                        position: game.position,
                    });
                    self.finished_plies[index] = game.plies;
                    *game = Game::START;
                }
                frame.write(index, *game);
            }
        }
        let row = usize::from(self.clock) * actions.len();
        self.log[row..][..actions.len()].copy_from_slice(actions);
        self.clock = self.clock.wrapping_add(1);
        Ok(endings)
    }

    #[inline(always)]
    fn check(&self, actions: &[u8]) -> Result<(), ActionError> {
        check_count(self.games.len(), actions)?;
        let mut pairs = self.games.iter().zip(actions);
        match pairs.position(|(game, &action)| !game.allows(action)) {
            Some(index) => Err(self.games[index].refusal(index, actions[index])),
            None => Ok(()),
        }
    }

    /// A legal action for each game, each as likely as any other. `draw` numbers the calls.
    pub fn random_actions(&self, seed: u64, draw: u64) -> Vec<u8> {
        let mut rng = random::stream(seed, draw);
        let choose = |game: &Game| random::action(&mut rng, game.placements);
        self.games.iter().map(choose).collect()
    }

    /// The actions of the last game that a slot finished, and those of its game in progress.
    pub fn history(&self, index: usize) -> (Vec<u8>, Vec<u8>) {
        let (finished, current) = (self.finished_plies[index], self.games[index].plies);
        let steps_ago = (1..=finished + current).rev();
        let mut actions: Vec<_> = steps_ago
            .map(|ago| self.log[self.cell(index, ago)])
            .collect();
        let current = actions.split_off(finished.into());
        (actions, current)
    }

    /// Puts a [`history`](Self::history) back into a slot.
    pub fn restore(
        &mut self,
        index: usize,
        finished: &[u8],
        current: &[u8],
    ) -> Result<(), ActionError> {
        let (before, game) = (Game::after(index, finished)?, Game::after(index, current)?);
        if game.position.is_over() || !(finished.is_empty() || before.position.is_over()) {
            return Err(ActionError::Length(index));
        }
        (self.games[index], self.finished_plies[index]) = (game, before.plies);
        for (&action, ago) in finished.iter().chain(current).rev().zip(1..) {
            let cell = self.cell(index, ago);
            self.log[cell] = action;
        }
        Ok(())
    }

    /// A slot's game in progress, with its history.
    pub fn board(&self, index: usize) -> Board {
        board_after(&self.history(index).1)
    }

    /// The last game that a slot finished, with its history and the two closing passes.
    pub fn finished_board(&self, index: usize) -> Option<Board> {
        let (actions, _) = self.history(index);
        let mut board = (!actions.is_empty()).then(|| board_after(&actions))?;
        board.pass_while_forced();
        Some(board)
    }

    fn cell(&self, index: usize, steps_ago: u8) -> usize {
        usize::from(self.clock.wrapping_sub(steps_ago)) * self.games.len() + index
    }
}

fn board_after(actions: &[u8]) -> Board {
    let mut board = Board::new();
    for mv in actions.iter().copied().filter_map(Move::from_index) {
        board.apply(mv).expect("only legal actions are logged");
    }
    board
}

impl Frame<'_> {
    #[inline(always)]
    fn write(&mut self, index: usize, game: Game) {
        self.planes.write(index, game.position, game.placements);
        self.players[index] = game.turn().sign() as i8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::othello::kernel::Portable;

    #[test]
    fn the_portable_kernel_steps_as_boards_do() {
        const GAMES: usize = 20;
        let mut batch = Batch::new(GAMES);
        let mut boards = vec![Board::new(); GAMES];
        let (mut observations, mut legal_mask) = ([[9; 128]; GAMES], [[9; 65]; GAMES]);
        for draw in 0..600 {
            let actions = batch.random_actions(1, draw);
            let frame = Frame {
                planes: Planes {
                    observations: &mut observations,
                    legal_mask: &mut legal_mask,
                },
                players: &mut [0; GAMES],
            };
            let endings = batch.step_with(Portable, &actions, frame).unwrap();
            for (index, board) in boards.iter_mut().enumerate() {
                let mv = Move::from_index(actions[index]).unwrap();
                board.apply(mv).unwrap();
                let ended = endings.iter().any(|ending| ending.game == index);
                assert_eq!(ended, board.outcome().is_some());
                if ended {
                    assert_eq!(batch.finished_board(index).as_ref(), Some(&*board));
                    *board = Board::new();
                }
                assert_eq!(batch.board(index).history(), board.history());
                let allowed = (0..65).filter(|&action| legal_mask[index][usize::from(action)] == 1);
                assert!(allowed.eq(board.possible_moves().map(Move::index)));
            }
        }
    }
}
