//! Self-play games, in which a search scores every position after a quick opening.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use roundel::engine::{Analysis, DISC, Engine, Request};
use roundel::interrupt::never;
use roundel::othello::{AnyMove, Bits, Discs, Position, Size, Square, Squares};

/// How long an opening is. The searches of a game that starts late are near its end, where their
/// scores are exact or nearly so.
const OPENING_MOVES: Range<usize> = 0..36;

/// How many of the openings follow a game between people.
const PEOPLES_SHARE: f64 = 0.6;

/// Such an opening ends with this many moves of its own, so that a game can be used many times.
const OWN_MOVES: Range<usize> = 0..6;

/// The searches of the first moves are not followed, or the games would all be alike.
const RANDOM_MOVES: usize = 6;

/// In an opening, a move that looks this many discs worse than another is played e times less
/// often. The low values lead to close games like people's, and the high ones to routs.
const TEMPERATURES: [f32; 6] = [1.0, 1.5, 2.0, 3.0, 5.0, 12.0];

/// How often a random move replaces the search's. A search tree is full of such moves.
const BLUNDER_RATES: [f64; 4] = [0.0, 0.03, 0.06, 0.2];

/// A saved score counts parts of a disc, as the engine does.
pub const PER_DISC: f32 = DISC as f32;

/// Many cheap labels teach more than a few deep ones.
const DEPTH: u32 = 4;

/// With this many empty squares or fewer, scores are exact.
pub const EXACT_FROM: u32 = 12;

/// How much of a label comes from the next position's, and not from its own search. More of it
/// carries the end of the game further back, with more noise.
const HINDSIGHT: f32 = 0.88;

/// One game, without its passes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Game {
    turns: [Turn; 60],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Turn {
    /// What the search made of the position before the move.
    score: i16,
    square: u8,
    /// [`OPENING`], [`BLUNDER`] or [`BEST`].
    kind: u8,
}

/// There was no search, so the turn has no score.
const OPENING: u8 = 0;
const BLUNDER: u8 = 1;
/// The move is the search's, so what follows tells more about this position.
const BEST: u8 = 2;

/// A position and the score to learn for it, in discs.
pub type Sample = (Position, f32);

/// The position after a move and any forced pass, and 1 if the same side is to move or else -1.
pub fn after(position: Position, square: Square) -> (Position, f32) {
    let next = position.after(square, position.flips(square));
    if next.moves() == 0 {
        (next.passed(), 1.0)
    } else {
        (next, -1.0)
    }
}

impl Game {
    /// The positions that were searched, from the last to the first.
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        let mut steps = Vec::with_capacity(60);
        let mut position = Position::START;
        while position.moves() != 0 {
            let turn = self.turns[steps.len()];
            let (next, sign) = after(position, Square::lowest(1 << turn.square));
            steps.push((position, turn, sign));
            position = next;
        }
        steps.retain(|(_, turn, _)| turn.kind != OPENING);
        let mut label = position.final_score() as f32;
        steps.into_iter().rev().map(move |(position, turn, sign)| {
            let searched = f32::from(turn.score) / PER_DISC;
            let share = if turn.kind == BEST { HINDSIGHT } else { 0.0 };
            label = searched + share * (sign * label - searched);
            (position, label)
        })
    }
}

/// Plays `count` games, some of which begin as one of the `people`'s did.
pub fn play(engine: &Engine, people: &[Vec<Square>], count: usize, seed: u64) -> Vec<Game> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count)
        .map(|_| play_one(engine, people, &mut rng))
        .collect()
}

fn play_one(engine: &Engine, people: &[Vec<Square>], rng: &mut Xoshiro256PlusPlus) -> Game {
    let opening = rng.random_range(OPENING_MOVES);
    let model = people
        .choose(rng)
        .filter(|_| rng.random_bool(PEOPLES_SHARE));
    let copied = opening.saturating_sub(rng.random_range(OWN_MOVES));
    let mut copied = model.into_iter().flatten().take(copied);
    let temperature = TEMPERATURES[rng.random_range(..TEMPERATURES.len())];
    let blunder_rate = BLUNDER_RATES[rng.random_range(..BLUNDER_RATES.len())];
    let (mut game, mut position) = (Game::zeroed(), Position::START);
    // The last proof, for as long as the game follows its line.
    let mut proof: Option<Analysis> = None;
    for (number, turn) in game.turns.iter_mut().enumerate() {
        let Some(mut square) = Squares(position.moves()).choose(rng) else {
            break;
        };
        if let Some(&theirs) = copied.next() {
            square = theirs;
        } else if number < opening {
            square = opening_move(engine, position, temperature, rng);
        } else {
            let found = proof.get_or_insert_with(|| search(engine, position));
            let best = next_placement(&mut found.line);
            if number >= RANDOM_MOVES && !rng.random_bool(blunder_rate) {
                square = best;
            }
            turn.score = (found.score * PER_DISC) as i16;
            turn.kind = if square == best { BEST } else { BLUNDER };
        }
        turn.square = square.index() as u8;
        let sign;
        (position, sign) = after(position, square);
        proof = proof.filter(|found| found.exact && turn.kind == BEST);
        if let Some(found) = &mut proof {
            found.score *= sign;
        }
    }
    game
}

fn opening_move(
    engine: &Engine,
    position: Position,
    temperature: f32,
    rng: &mut Xoshiro256PlusPlus,
) -> Square {
    let with_weight = |square| {
        let score = -engine.evaluate(position.after(square, position.flips(square)));
        (square, (score / temperature).exp())
    };
    let moves: Vec<_> = Squares(position.moves()).map(with_weight).collect();
    let chosen = moves.choose_weighted(rng, |&(_, weight)| weight);
    chosen.expect("there is a move, and its weight is finite").0
}

fn search(engine: &Engine, position: Position) -> Analysis {
    let request = Request {
        depth: (position.empties() > EXACT_FROM).then_some(DEPTH),
        ..Request::default()
    };
    let found = engine.analyse(position, request, &never, &|_| Ok(()));
    found.expect("nothing interrupts").swap_remove(0)
}

/// Takes the first placement off a line, with any pass before it.
fn next_placement(line: &mut Vec<AnyMove>) -> Square {
    loop {
        if let Some(square) = u64::square_of(line.remove(0), Size::STANDARD) {
            return square;
        }
    }
}
