//! Fits the weights to labelled positions, by stochastic gradient descent on the squared error.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use roundel::engine::patterns::{Node, SHAPES, largest_number};
use roundel::engine::weights::{self, PER_DISC, STAGE_LEN, STAGES, TERMS, Weights};
use roundel::othello::{Position, Square, Symmetry};

use crate::games::Game;

/// The first step size. It falls to nothing over a stage's passes.
const RATE: f32 = 0.015;

/// After this many steps a weight slows down, so that rare patterns learn faster than common ones.
const SETTLED_AFTER: f32 = 100.0;

/// One game in this many is kept out of the fit, to measure it.
const HELD_OUT: usize = 50;

type Sample = (Position, f32);

/// Fits the stages from the end of the game back. A pattern may be too rare to learn in one stage,
/// so each starts from the one before, and its first pass takes in its neighbours' positions.
pub fn fit(games: &[Game], hindsight: f32) -> Weights {
    let (mut training, mut held_out) = (vec![Vec::new(); STAGES], vec![Vec::new(); STAGES]);
    for (number, game) in games.iter().enumerate() {
        let samples = if number % HELD_OUT == 0 {
            &mut held_out
        } else {
            &mut training
        };
        for sample in game.labelled_positions(hindsight) {
            samples[weights::stage(sample.0.empties())].push(sample);
        }
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut model, mut weights) = (Model::new(), Weights::zero());
    for stage in 0..STAGES {
        let neighbourhood = &training[stage.saturating_sub(1)..STAGES.min(stage + 2)];
        model.steps.fill(0.0);
        for (mut samples, from, to) in [
            (neighbourhood.concat(), 1.0, 0.5),
            (training[stage].clone(), 0.5, 0.0),
        ] {
            samples.shuffle(&mut rng);
            for (done, &sample) in samples.iter().enumerate() {
                model.learn(
                    sample,
                    RATE * (from + (to - from) * done as f32 / samples.len() as f32),
                );
            }
        }
        let error = model.mean_error(&held_out[stage]);
        eprintln!("stage {stage}: off by {error:.2} discs on unseen games");
        model.store(weights.stage_mut(stage));
    }
    weights
}

/// One stage's weights, in discs. Mirror images of a pattern share a weight.
struct Model {
    values: Vec<f32>,
    /// How often each has been moved in this stage.
    steps: Vec<f32>,
    /// For each weight, the one that stands for it and its mirror image.
    shared: Vec<u32>,
}

impl Model {
    fn new() -> Self {
        let mut shared: Vec<u32> = (0..STAGE_LEN as u32).collect();
        for (shape, squares) in SHAPES.iter().enumerate() {
            let Some(mirror) = mirror_of(squares) else {
                continue;
            };
            let first = weights::centre(shape) - largest_number(shape);
            for number in 0..=2 * largest_number(shape) {
                let digit = |place: usize| number / 3_usize.pow(place as u32) % 3;
                let image = mirror
                    .iter()
                    .rev()
                    .fold(0, |image, &place| 3 * image + digit(place));
                shared[first + number] = (first + number.min(image)) as u32;
            }
        }
        Self {
            values: vec![0.0; STAGE_LEN],
            steps: vec![0.0; STAGE_LEN],
            shared,
        }
    }

    /// The weights that a position adds up, and how far their sum falls short of its label.
    fn shortfall(&self, (position, label): Sample) -> ([usize; TERMS], f32) {
        let (node, moves) = (
            Node::new(position),
            [position.moves(), position.passed().moves()],
        );
        let terms = std::array::from_fn(|term| {
            self.shared[weights::term_index(&node, moves, term) as usize] as usize
        });
        (
            terms,
            label - terms.iter().map(|&term| self.values[term]).sum::<f32>(),
        )
    }

    fn learn(&mut self, sample: Sample, rate: f32) {
        let limit = f32::from(i8::MAX) / PER_DISC;
        let (terms, shortfall) = self.shortfall(sample);
        for term in terms {
            self.steps[term] += 1.0;
            let eagerness = (SETTLED_AFTER / (SETTLED_AFTER + self.steps[term])).sqrt();
            self.values[term] =
                (self.values[term] + rate * eagerness * shortfall).clamp(-limit, limit);
        }
    }

    fn mean_error(&self, samples: &[Sample]) -> f32 {
        let total: f32 = samples
            .iter()
            .map(|&sample| self.shortfall(sample).1.abs())
            .sum();
        total / samples.len() as f32
    }

    fn store(&self, stage: &mut [i8]) {
        for (weight, &shared) in stage.iter_mut().zip(&self.shared) {
            *weight = (self.values[shared as usize] * PER_DISC).round() as i8;
        }
    }
}

/// Where each of a shape's squares goes under the reflection that maps it onto itself, if any does.
fn mirror_of(squares: &[u8]) -> Option<Vec<usize>> {
    Symmetry::ALL.into_iter().find_map(|symmetry| {
        let image = |&index: &u8| symmetry.of_square(Square::lowest(1 << index)).index() as u8;
        let place = |index| squares.iter().position(|&square| square == image(index));
        let places: Vec<_> = squares.iter().map(place).collect::<Option<_>>()?;
        (!places.is_sorted()).then_some(places)
    })
}
