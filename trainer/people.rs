//! Games between people, from WTHOR's files. They lead self-play to the positions that people meet.

use std::ops::RangeInclusive;
use std::path::Path;
use std::{fs, io};

use roundel::formats::wthor;
use roundel::othello::{Board, Discs, Position, Square};

use crate::games::{self, Sample};

/// The files have each game's exact score with this many empty squares.
pub const SOLVED_AT: u32 = 24;

const HEADER_BYTES: usize = 16;

/// The games of some years.
#[derive(Default)]
pub struct People {
    /// The moves of each game, without its passes.
    pub games: Vec<Vec<Square>>,
    /// The position at [`SOLVED_AT`] of each game that gets so far.
    pub solved: Vec<Sample>,
}

impl People {
    pub fn read(folder: &Path, years: RangeInclusive<u32>) -> io::Result<Self> {
        let mut people = Self::default();
        for year in years {
            let path = folder.join(format!("WTH_{year}.wtb"));
            let named = |error| io::Error::other(format!("{}: {error}", path.display()));
            people.add_file(&path).map_err(named)?;
        }
        Ok(people)
    }

    /// The positions with so many empty squares of about `count` games, from all the years.
    pub fn positions(&self, empties: u32, count: usize) -> impl Iterator<Item = Position> {
        let played = (Position::START.empties() - empties) as usize;
        let games = self.games.iter().step_by(self.games.len().div_ceil(count));
        games
            .filter(move |game| game.len() > played)
            .map(move |game| {
                let play = |position, &square| games::after(position, square).0;
                game[..played].iter().fold(Position::START, play)
            })
    }

    fn add_file(&mut self, path: &Path) -> io::Result<()> {
        let bytes = fs::read(path)?;
        let Some((games, [])) = bytes.get(HEADER_BYTES..).map(<[u8]>::as_chunks) else {
            return Err(io::Error::other("it is cut short"));
        };
        for game in games {
            let game = wthor::parse(game).map_err(io::Error::other)?;
            let squares = (game.board.history().iter()).filter_map(|step| step.square);
            self.games.push(squares.collect());
            self.solved
                .extend(solved(game.board, game.theoretical_score));
        }
        Ok(())
    }
}

fn solved(mut board: Board, black_discs: u8) -> Option<Sample> {
    while board.position().empties() < SOLVED_AT {
        board.undo();
    }
    let score = (2 * i32::from(black_discs) - 64) * board.turn().sign();
    let position = board.position();
    (position.empties() == SOLVED_AT && position.moves() != 0).then_some((position, score as f32))
}
