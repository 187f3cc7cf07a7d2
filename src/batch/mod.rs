//! Many games over plain slices, for learning agents.
//!
//! Here a game ends as soon as neither side can move: it has no closing passes.

mod advance;
mod area;
mod engine_play;
mod game;
mod planes;
mod random;
mod rows;
pub mod search;

pub use advance::advance;
pub use area::{Area, TooLarge};
pub use engine_play::EnginePlay;
pub use game::Game;
pub use planes::{BadObservation, Planes, read_observations};
pub use random::{random_game, random_start};
pub use rows::Rows;

use self::area::with_area;
use crate::othello::kernel::Kernel;
use crate::othello::{AnyBoard, AnyMove, AnyMoves, Discs, IllegalMove, InvalidMove, Position};

/// Games that move together, each starting again when it ends.
///
/// ```
/// use roundel::batch::{Area, Batch, Frame, Game, Planes};
///
/// let mut batch = Batch::new(2, Area::STANDARD, vec![Game::usual(Area::STANDARD)], 0);
/// let mut players = [0; 2];
/// let frame = Frame {
///     planes: Planes {
///         observations: &mut [0; 2 * 128],
///         legal_mask: &mut [0; 2 * 65],
///     },
///     players: &mut players,
/// };
/// let endings = batch.step(&[19, 37], frame)?; // d3 in one game, and f5 in the other
/// assert_eq!((endings.len(), players), (0, [-1, -1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    area: Area,
    games: Vec<Game>,
    starts: Starts,
    /// The start and the length of the game that each slot last finished. With none, the length is 0.
    finished: Vec<(u32, u8)>,
    /// A ring of the last 256 steps' actions, a row for each step. No game has over 124 plies, so
    /// it holds each slot's game and the one before. A step writes one run of bytes, where a
    /// history for each game would cost a cache line a game.
    log: Vec<u8>,
    /// The row of the log that the next step writes.
    clock: u8,
}

/// The games that a batch begins from.
#[derive(Clone, Debug)]
struct Starts {
    games: Vec<Game>,
    seed: u64,
    /// How many have been drawn.
    draws: u64,
}

impl Starts {
    fn draw(&mut self) -> Game {
        if let [only] = self.games[..] {
            return only;
        }
        let index = random_start(self.seed, self.draws, self.games.len() as u32);
        self.draws = self.draws.wrapping_add(1);
        self.games[index as usize]
    }
}

/// The number of a game's start, and its actions.
pub type History = (u32, Vec<u8>);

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
    #[error("game {game}: action {action} ({mv}) is illegal: {possible}")]
    NotAmong {
        /// Which position it is.
        game: usize,
        /// What was tried.
        action: u8,
        /// The move of that action.
        mv: AnyMove,
        /// What could have been played.
        possible: AnyMoves,
    },
    /// The moves of this game stop before its end, or go on after it.
    #[error("game {0}: the moves do not stop where they should")]
    Length(usize),
    /// This game names a start that the batch does not have.
    #[error("game {0}: there is no such start")]
    Start(usize),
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
    /// `count` games. The `seed` draws each new game from `starts`, of which none is over.
    pub fn new(count: usize, area: Area, mut starts: Vec<Game>, seed: u64) -> Self {
        for (game, number) in starts.iter_mut().zip(0..) {
            game.start = number;
        }
        let mut starts = Starts {
            games: starts,
            seed,
            draws: 0,
        };
        Self {
            area,
            games: (0..count).map(|_| starts.draw()).collect(),
            starts,
            finished: vec![(0, 0); count],
            log: vec![0; 256 * count],
            clock: 0,
        }
    }

    /// Starts every game again.
    pub fn reset(&mut self) {
        self.games.fill_with(|| self.starts.draw());
        self.finished.fill((0, 0));
    }

    /// How many starts have been drawn. A copy of the batch must go on from there.
    pub fn starts_drawn(&mut self) -> &mut u64 {
        &mut self.starts.draws
    }

    /// Writes the games as they stand.
    pub fn observe(&self, mut frame: Frame) {
        with_area!(self.area, |area, kernel| {
            for (index, &game) in self.games.iter().enumerate() {
                frame.write(area, kernel, index, game);
            }
        });
    }

    /// Plays an action in every game, or changes nothing and says why not.
    pub fn step(&mut self, actions: &[u8], frame: Frame) -> Result<Vec<Ending>, ActionError> {
        with_area!(self.area, |area, kernel| self
            .step_with(area, kernel, actions, frame))
    }

    #[inline(always)]
    fn step_with(
        &mut self,
        area: Area,
        kernel: impl Kernel,
        actions: &[u8],
        mut frame: Frame,
    ) -> Result<Vec<Ending>, ActionError> {
        self.check(area, actions)?;
        let mut endings = Vec::new();
        // One loop plays and writes, so that the arithmetic hides the wait for memory.
        let fours = self.games.chunks_mut(4).zip(actions.chunks(4));
        for (first, (games, actions)) in (0..).step_by(4).zip(fours) {
            Game::play_four(area, kernel, games, actions);
            for (index, game) in (first..).zip(games) {
                if game.is_over(area, kernel) {
                    endings.push(Ending {
                        game: index,
                        position: game.position,
                    });
                    self.finished[index] = (game.start, game.plies);
                    *game = self.starts.draw();
                }
                frame.write(area, kernel, index, *game);
            }
        }
        let row = usize::from(self.clock) * actions.len();
        self.log[row..][..actions.len()].copy_from_slice(actions);
        self.clock = self.clock.wrapping_add(1);
        Ok(endings)
    }

    #[inline(always)]
    fn check(&self, area: Area, actions: &[u8]) -> Result<(), ActionError> {
        check_count(self.games.len(), actions)?;
        let mut pairs = self.games.iter().zip(actions);
        match pairs.position(|(game, &action)| !game.allows(area, action)) {
            Some(index) => Err(self.games[index].refusal(area, index, actions[index])),
            None => Ok(()),
        }
    }

    /// A legal action for each game, each as likely as any other. `draw` numbers the calls.
    pub fn random_actions(&self, seed: u64, draw: u64) -> Vec<u8> {
        let mut rng = random::stream(seed, draw);
        let mut actions = vec![0; self.games.len()];
        with_area!(self.area, |area, _kernel| {
            for (action, game) in actions.iter_mut().zip(&self.games) {
                *action = random::action(area, &mut rng, game.placements);
            }
        });
        actions
    }

    /// The last game that a slot finished, and its game in progress.
    pub fn history(&self, index: usize) -> (History, History) {
        let ((start, plies), game) = (self.finished[index], self.games[index]);
        let steps_ago = (1..=plies + game.plies).rev();
        let mut actions: Vec<_> = steps_ago
            .map(|ago| self.log[self.cell(index, ago)])
            .collect();
        let current = actions.split_off(plies.into());
        ((start, actions), (game.start, current))
    }

    /// Puts a [`history`](Self::history) back into a slot.
    pub fn restore(
        &mut self,
        index: usize,
        finished: &History,
        current: &History,
    ) -> Result<(), ActionError> {
        let replay = |(start, actions): &History| {
            let start = self.starts.games.get(*start as usize);
            (start.ok_or(ActionError::Start(index))?).after(self.area, index, actions)
        };
        let (before, game) = (replay(finished)?, replay(current)?);
        let is_over = |game: Game| self.area.is_over(game.position);
        if is_over(game) || !(before.plies == 0 || is_over(before)) {
            return Err(ActionError::Length(index));
        }
        (self.games[index], self.finished[index]) = (game, (before.start, before.plies));
        for (&action, ago) in finished.1.iter().chain(&current.1).rev().zip(1..) {
            let cell = self.cell(index, ago);
            self.log[cell] = action;
        }
        Ok(())
    }

    /// A slot's game in progress, with its history.
    pub fn board(&self, index: usize) -> AnyBoard {
        self.replay(self.history(index).1)
    }

    /// The last game that a slot finished, with its history and the two closing passes.
    pub fn finished_board(&self, index: usize) -> Option<AnyBoard> {
        let (finished, _) = self.history(index);
        let mut board = (!finished.1.is_empty()).then(|| self.replay(finished))?;
        board.pass_while_forced();
        Some(board)
    }

    fn replay(&self, (start, actions): History) -> AnyBoard {
        self.starts.games[start as usize].board_after(self.area, &actions)
    }

    fn cell(&self, index: usize, steps_ago: u8) -> usize {
        usize::from(self.clock.wrapping_sub(steps_ago)) * self.games.len() + index
    }
}

impl Frame<'_> {
    #[inline(always)]
    fn write(&mut self, area: Area, kernel: impl Kernel, index: usize, game: Game) {
        self.planes
            .write(area, kernel, index, game.position, game.placements);
        self.players[index] = game.turn().sign() as i8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::othello::kernel::Portable;
    use crate::othello::{Rules, Size};

    #[test]
    fn the_portable_kernel_steps_as_boards_do() {
        steps_as_boards_do(Size::STANDARD);
        steps_as_boards_do(Size::new(4, 6).unwrap());
    }

    fn steps_as_boards_do(size: Size) {
        const GAMES: usize = 20;
        let area = Area::new(size).unwrap();
        let start = AnyBoard::new(Rules::on(size));
        let mut batch = Batch::new(GAMES, area, vec![Game::usual(area)], 0);
        let mut boards = vec![start.clone(); GAMES];
        let (mut observations, mut legal_mask) = ([9; 128 * GAMES], [9; 65 * GAMES]);
        for draw in 0..600 {
            let actions = batch.random_actions(1, draw);
            let frame = Frame {
                planes: Planes {
                    observations: &mut observations,
                    legal_mask: &mut legal_mask,
                },
                players: &mut [0; GAMES],
            };
            let endings = batch.step_with(area, Portable, &actions, frame).unwrap();
            for (index, board) in boards.iter_mut().enumerate() {
                let mv = size.move_at(actions[index].into());
                board.apply(mv).unwrap();
                let ended = endings.iter().any(|ending| ending.game == index);
                assert_eq!(ended, board.outcome().is_some());
                if ended {
                    assert_eq!(batch.finished_board(index).as_ref(), Some(&*board));
                    *board = start.clone();
                }
                assert!(batch.board(index).history().eq(board.history()));
                let row = &legal_mask[index * (size.squares() + 1)..];
                let allowed = (0..=size.squares()).filter(|&action| row[action] == 1);
                assert!(allowed.eq(board.possible_moves().indices()));
            }
        }
    }
}
