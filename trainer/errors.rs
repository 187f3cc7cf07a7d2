//! Fits ProbCut's error model: how far deep searches turn out to be from shallow ones.

use std::cell::RefCell;
use std::collections::BTreeMap;

use roundel::engine::evaluation::weights::STAGES;
use roundel::engine::{Analysis, Engine, ErrorModel, Request};
use roundel::interrupt::never;
use roundel::othello::{Discs, Position};

const DEEPEST: u32 = 11;

/// Later positions are solved, not estimated.
const FEWEST_EMPTIES: u32 = 8;

/// With this many empty squares or fewer, the exact score is compared too.
const EXACT_FROM: u32 = 19;

/// A stage is fitted together with those that are this near.
const NEAR: u32 = 2;

/// How much a deep search's score differed from a shallow one's.
struct Surprise {
    empties: u32,
    shallow: u32,
    deep: u32,
    discs: f32,
}

/// The model under which the engine's searches of these positions are likeliest.
pub fn fit(engine: &Engine, positions: impl Iterator<Item = Position>) -> ErrorModel {
    let surprises: Vec<_> = positions
        .filter(|position| position.empties() >= FEWEST_EMPTIES)
        .zip(1..)
        .flat_map(|(position, number)| {
            if number % 500 == 0 {
                eprintln!("error model: searching position {number}");
            }
            surprises(engine, position)
        })
        .collect();
    (2..40)
        .map(|halves| with_halving_depth(halves as f32 / 2.0, &surprises))
        .min_by(|a, b| misfit(a, &surprises).total_cmp(&misfit(b, &surprises)))
        .expect("the range is not empty")
}

fn surprises(engine: &Engine, position: Position) -> Vec<Surprise> {
    let empties = position.empties();
    let scores = RefCell::new(BTreeMap::from([(0, engine.evaluate(position))]));
    let search = |depth| {
        let request = Request {
            depth: Some(depth),
            ..Request::default()
        };
        let note = |found: &Analysis| {
            if found.exact || depth < empties {
                scores.borrow_mut().insert(found.depth, found.score);
            }
            Ok(())
        };
        let found = engine.analyse(position, request, &never, &note);
        found.expect("nothing interrupts");
    };
    // The iterations of a search keep its parity, so these two visit every depth.
    let deepest = DEEPEST.min(empties / 2);
    search(deepest);
    search(deepest - 1);
    if empties <= EXACT_FROM {
        search(empties);
    }
    let scores = scores.into_inner();
    let mut surprises = Vec::new();
    for (&shallow, predicted) in &scores {
        // Much as in ProbCut, the deep search is at least twice as deep and has the same parity.
        for (&deep, found) in &scores {
            if deep >= (2 * shallow).max(2) && deep % 2 == shallow % 2 {
                surprises.push(Surprise {
                    empties,
                    shallow,
                    deep,
                    discs: found - predicted,
                });
            }
        }
    }
    surprises
}

/// The best model that has this halving depth.
fn with_halving_depth(halving_depth: f32, surprises: &[Surprise]) -> ErrorModel {
    let unit = ErrorModel {
        deviation_at_depth_0: [1.0; STAGES],
        halving_depth,
    };
    let stages = || surprises.iter().map(|surprise| surprise.empties);
    let (first, last) = (stages().min().unwrap_or(0), stages().max().unwrap_or(0));
    let deviation = |stage: usize| {
        let stage = (stage as u32).clamp(first, last);
        let squares: Vec<_> = (surprises.iter())
            .filter(|surprise| surprise.empties.abs_diff(stage) <= NEAR)
            .map(|surprise| (surprise.discs / surprise.deviation(&unit)).powi(2))
            .collect();
        (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()
    };
    ErrorModel {
        deviation_at_depth_0: std::array::from_fn(deviation),
        halving_depth,
    }
}

/// The negative log-likelihood of the surprises, if they are normally distributed.
fn misfit(model: &ErrorModel, surprises: &[Surprise]) -> f64 {
    let misfit = |surprise: &Surprise| {
        let deviation = surprise.deviation(model);
        f64::from(deviation.ln() + (surprise.discs / deviation).powi(2) / 2.0)
    };
    surprises.iter().map(misfit).sum()
}

impl Surprise {
    fn deviation(&self, model: &ErrorModel) -> f32 {
        model.deviation(self.empties, self.shallow, self.deep)
    }
}
