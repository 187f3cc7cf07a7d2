//! Fits the plain evaluation of the other boards to the final margins of the engine's own games.

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use roundel::engine::evaluation::plain::{COUNTS, leads};
use roundel::engine::{Engine, Regions, Request};
use roundel::interrupt::never;
use roundel::othello::{AnyPosition, Bitboard, Bits, Discs, Rules, Size, Square, Squares};

use crate::games::PER_DISC;

/// One set of weights serves every size, so it learns from a small and a large one.
const SIZES: [(i64, i64); 2] = [(6, 6), (8, 10)];

/// So many games are played on each size, under each rule.
const GAMES: usize = 3000;

/// Shallower games undervalue mobility.
const DEPTH: u32 = 4;

type Vector = [f64; COUNTS];

/// The weights for both rules, as the text of a Rust array.
pub fn source(engine: &Engine) -> String {
    let whole = |worth: f64| (worth * f64::from(PER_DISC)).round() as i32;
    let weights = [false, true].map(|fewest_wins| fit(engine, fewest_wins).map(whole));
    format!("{weights:?}\n")
}

fn fit(engine: &Engine, fewest_wins: bool) -> Vector {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut equations = LeastSquares::default();
    for (rows, columns) in SIZES {
        let size = Size::new(rows, columns).expect("the sizes are allowed");
        let rules = Rules { size, fewest_wins };
        let regions = Regions::new(rules);
        for _ in 0..GAMES {
            play_out(engine, opening(rules, &mut rng), &regions, &mut equations);
        }
    }
    equations.solve()
}

/// The position after random moves, which fill up to two thirds of the board.
fn opening(rules: Rules, rng: &mut Xoshiro256PlusPlus) -> AnyPosition {
    let mut position = AnyPosition::start(rules);
    for _ in 0..rng.random_range(4..position.empties() * 2 / 3) {
        position = after(position, Squares(position.moves()).choose(rng));
    }
    position
}

/// Plays a game to its end and learns its positions. Returns the mover's final margin.
fn play_out(
    engine: &Engine,
    position: AnyPosition,
    regions: &Regions<Bitboard>,
    equations: &mut LeastSquares,
) -> f64 {
    if position.is_over() {
        return position.final_score().into();
    }
    let request = Request {
        depth: Some(DEPTH),
        ..Request::default()
    };
    let found = engine.analyse(position, request, &never, &|_| Ok(()));
    let square = Bitboard::square_of(
        found.expect("nothing interrupts")[0].line[0],
        position.size(),
    );
    let margin = -play_out(engine, after(position, square), regions, equations);
    let moves = [position.moves(), position.passed().moves()];
    equations.add(leads(position, regions, moves).map(f64::from), margin);
    margin
}

fn after(position: AnyPosition, square: Option<Square>) -> AnyPosition {
    square.map_or(position.passed(), |square| {
        position.after(square, position.flips(square))
    })
}

fn dot(a: Vector, b: Vector) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The normal equations of a linear fit.
#[derive(Default)]
struct LeastSquares {
    products: [Vector; COUNTS],
    targets: Vector,
}

impl LeastSquares {
    fn add(&mut self, counts: Vector, target: f64) {
        for (row, count) in counts.into_iter().enumerate() {
            self.targets[row] += count * target;
            for (product, other) in self.products[row].iter_mut().zip(counts) {
                *product += count * other;
            }
        }
    }

    /// By Gauss and Seidel's iteration, which converges on any normal equations.
    fn solve(&self) -> Vector {
        let mut weights = [0.0; COUNTS];
        for row in (0..COUNTS).cycle().take(1000 * COUNTS) {
            let miss = self.targets[row] - dot(self.products[row], weights);
            weights[row] += miss / self.products[row][row];
        }
        weights
    }
}
