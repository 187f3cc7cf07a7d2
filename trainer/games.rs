//! Self-play games, in which every position is scored by a search.

use std::io;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use roundel::engine::weights::{PER_DISC, Weights};
use roundel::engine::{Engine, Limits};
use roundel::interrupt::never;
use roundel::othello::{Position, Square, Squares};

/// How well the games are played.
#[derive(Clone, Copy)]
pub struct Strength {
    pub depth: u32,
    /// With this many empty squares or fewer, scores are exact.
    pub exact_from: u32,
}

/// One game, without its passes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Game {
    turns: [Turn; 60],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Turn {
    /// What the search made of the position before the move, in weight units.
    score: i16,
    square: u8,
    /// Whether the move is the search's, so that what follows tells more about this position.
    is_best: u8,
}

/// The position, or the one after a forced pass, with 1 or -1 for whose side it is seen from.
fn playable(position: Position) -> (Position, f32) {
    if position.moves() == 0 {
        (position.passed(), -1.0)
    } else {
        (position, 1.0)
    }
}

fn after(position: Position, turn: Turn) -> Position {
    let square = Square::lowest(1 << turn.square);
    position.after(square, position.flips(square))
}

impl Game {
    /// Each position with the score to learn for it, in discs, from the last to the first.
    ///
    /// `hindsight` is how much of a label comes from the next position's, and not from its own
    /// search. More of it carries the end of the game further back, with more noise.
    pub fn labelled_positions(&self, hindsight: f32) -> impl Iterator<Item = (Position, f32)> {
        let mut steps = Vec::with_capacity(60);
        let mut position = Position::START;
        while position.moves() != 0 {
            let turn = self.turns[steps.len()];
            let (next, sign) = playable(after(position, turn));
            steps.push((position, turn, -sign));
            position = next;
        }
        let mut later = position.final_score() as f32;
        steps.into_iter().rev().map(move |(position, turn, sign)| {
            let searched = f32::from(turn.score) / PER_DISC;
            later = searched + f32::from(turn.is_best) * hindsight * (sign * later - searched);
            (position, later)
        })
    }
}

/// Plays `count` games.
pub fn play(
    weights: &Arc<Weights>,
    strength: Strength,
    count: usize,
    seed: u64,
) -> io::Result<Vec<Game>> {
    let engine = Engine::new(Arc::clone(weights), 1, 1 << 18).map_err(io::Error::other)?;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    Ok((0..count)
        .map(|_| play_one(&engine, strength, &mut rng))
        .collect())
}

/// A random opening and random slips show the engine the lopsided positions that people reach, and
/// that fill its own search trees.
fn play_one(engine: &Engine, strength: Strength, rng: &mut Xoshiro256PlusPlus) -> Game {
    let opening = rng.random_range(4..16);
    let slips = [0.02, 0.05, 0.1, 0.3][rng.random_range(0..4)];
    let (mut game, mut position) = (Game::zeroed(), Position::START);
    for (number, turn) in game.turns.iter_mut().enumerate() {
        let Some(random) = Squares(position.moves()).choose(rng) else {
            break;
        };
        let depth = (position.empties() > strength.exact_from).then_some(strength.depth);
        let limits = Limits {
            depth,
            ..Limits::default()
        };
        let found = engine
            .search(position, limits, &never, &|_| Ok(()))
            .expect("nothing interrupts");
        let best = found.line[0].index();
        let square = if number < opening || rng.random_bool(slips) {
            random.index() as u8
        } else {
            best
        };
        *turn = Turn {
            score: (found.score * PER_DISC) as i16,
            square,
            is_best: (square == best).into(),
        };
        position = playable(after(position, *turn)).0;
    }
    game
}
