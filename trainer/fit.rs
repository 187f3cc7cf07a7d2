//! Fits the network to labelled positions, by stochastic gradient descent in floating point.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use roundel::engine::Node;
use roundel::engine::evaluation::features::{self, FEATURES, ROWS};
use roundel::engine::evaluation::patterns::{SHAPES, largest_number};
use roundel::engine::evaluation::weights::{
    HALF, OUTPUT_UNIT, ROW_LIMIT, ROW_UNIT, STAGE_LIMIT, STAGES, Stage, WIDTH, Weights, pack_row,
    unpack_row,
};
use roundel::othello::kernel::{Kernel, with_kernel};
use roundel::othello::{Discs, Square, Symmetry};

use crate::games::Sample;

/// The first step sizes. They fall to nothing over the fit.
const ROW_RATE: f32 = 4e-4;
const BIAS_RATE: f32 = 2e-5;
const OUTPUT_RATE: f32 = 2e-5;

/// After this many steps a row slows down, so that rare patterns learn faster than common ones.
const SETTLED_AFTER: f32 = 1000.0;

/// Settling slows a row down to no less than this share of its step size.
const SLOWEST: f32 = 0.04;

/// A row whose step size falls below this is rounded and left alone. Common rows get there first,
/// so the others can make up for their rounding.
const FINISHED_AT: f32 = 0.008 * ROW_RATE;

/// Pulls the rows towards zero, which keeps a rare pattern from learning its few games by heart.
const WEIGHT_DECAY: f32 = 0.06;

/// Larger errors count as this many discs (Huber's loss), as they are mostly bad labels.
const LARGEST_ERROR: f32 = 6.0;

/// So many stages in a row share their output weights.
const STAGES_TOGETHER: usize = 4;

type Vector = [f32; WIDTH];

/// Weights that know nothing yet, but can learn.
pub fn untrained() -> Box<Weights> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut weights = Weights::zero();
    // A random bias is enough to make the lanes learn different things.
    weights.stages.fill(Stage {
        bias: std::array::from_fn(|_| rng.random_range(-ROW_LIMIT..=ROW_LIMIT)),
        output: std::array::from_fn(|lane| [1, -1][lane % 2] * OUTPUT_UNIT as i16),
    });
    weights
}

/// What becomes of the weights `start`, after so many passes over the samples.
pub fn fit(start: &Weights, samples: &mut [Sample], passes: usize, seed: u64) -> Box<Weights> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut network = Network::new(start);
    for pass in 0..passes {
        eprintln!(
            "fitting {} positions: pass {} of {passes}",
            samples.len(),
            pass + 1
        );
        samples.shuffle(&mut rng);
        with_kernel!(|kernel| for (done, &sample) in samples.iter().enumerate() {
            let progress = (pass as f32 + done as f32 / samples.len() as f32) / passes as f32;
            network.learn(kernel, sample, 1.0 - progress);
        });
    }
    network.quantised()
}

/// The mean of fits that had the same start, in which part of their noise cancels.
pub fn mean(fits: Vec<Box<Weights>>) -> Box<Weights> {
    let (mut mean, share) = (Network::new(&Weights::zero()), 1.0 / fits.len() as f32);
    for fit in fits {
        for (sum, vector) in mean.vectors().zip(Network::new(&fit).vectors()) {
            add_scaled(sum, share, vector);
        }
    }
    mean.quantised()
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row(Vector);

/// The network of `roundel::engine::evaluation`, in discs.
struct Network {
    rows: Vec<Row>,
    /// How often each row has been moved.
    steps: Vec<f32>,
    /// For each row, the one that stands for it and its mirror image.
    shared: Vec<u32>,
    biases: [Vector; STAGES],
    outputs: [Vector; STAGES.div_ceil(STAGES_TOGETHER)],
}

impl Network {
    fn new(weights: &Weights) -> Self {
        let real = |units: [i16; WIDTH], unit: i32| units.map(|x| f32::from(x) / unit as f32);
        let row = |&packed| Row(real(unpack_row(packed), ROW_UNIT));
        let output =
            |number: usize| real(weights.stages[number * STAGES_TOGETHER].output, OUTPUT_UNIT);
        Self {
            rows: weights.rows.iter().map(row).collect(),
            steps: vec![0.0; ROWS],
            shared: shared_rows(),
            biases: weights.stages.map(|stage| real(stage.bias, ROW_UNIT)),
            outputs: std::array::from_fn(output),
        }
    }

    fn vectors(&mut self) -> impl Iterator<Item = &mut Vector> {
        let rows = self.rows.iter_mut().map(|row| &mut row.0);
        rows.chain(&mut self.biases).chain(&mut self.outputs)
    }

    /// One step towards a sample's label. `pace` scales all the step sizes.
    #[inline(always)]
    fn learn(&mut self, kernel: impl Kernel, (position, label): Sample, pace: f32) {
        let moves = [kernel.moves(position), kernel.moves(position.passed())];
        let mut rows = features::rows(&Node::new(position), moves);
        for row in &mut rows {
            *row = self.shared[*row as usize];
        }
        let stage = position.empties() as usize;
        let bias = &mut self.biases[stage];
        let output = &mut self.outputs[stage / STAGES_TOGETHER];

        let mut sum = *bias;
        for row in rows {
            add_scaled(&mut sum, 1.0, &self.rows[row as usize].0);
        }
        let (mut hidden, mut slope) = ([0.0; WIDTH], [0.0; WIDTH]);
        for first in 0..HALF {
            let second = first + HALF;
            let is_positive = f32::from(sum[second] > 0.0);
            hidden[first] = sum[first] * sum[second];
            hidden[second] = sum[second] * is_positive;
            slope[first] = output[first] * sum[second];
            slope[second] = output[first] * sum[first] + output[second] * is_positive;
        }
        let estimate: f32 = hidden.iter().zip(*output).map(|(x, w)| x * w).sum();
        let error = (label - estimate).clamp(-LARGEST_ERROR, LARGEST_ERROR);

        add_scaled(output, pace * OUTPUT_RATE * error, &hidden);
        add_scaled(bias, pace * BIAS_RATE * error, &slope);
        self.move_rows(rows, &slope, error, pace);
    }

    #[inline(always)]
    fn move_rows(&mut self, rows: [u32; FEATURES], slope: &Vector, error: f32, pace: f32) {
        let unit = ROW_UNIT as f32;
        let limit = f32::from(ROW_LIMIT) / unit;
        for row in rows {
            let steps = &mut self.steps[row as usize];
            *steps += 1.0;
            let eagerness = (SETTLED_AFTER / (SETTLED_AFTER + *steps)).sqrt();
            let rate = pace * ROW_RATE * eagerness.max(SLOWEST);
            let weights = &mut self.rows[row as usize].0;
            if rate < FINISHED_AT {
                *weights = weights.map(|x| (x * unit).round_ties_even() / unit);
                continue;
            }
            let (keep, step) = (1.0 - rate * WEIGHT_DECAY, rate * error);
            for (weight, slope) in weights.iter_mut().zip(slope) {
                *weight = (*weight * keep + step * slope).clamp(-limit, limit);
            }
        }
    }

    fn quantised(&self) -> Box<Weights> {
        let in_units = |vector: Vector, unit: i32| {
            vector.map(|x| ((x * unit as f32).round() as i16).clamp(-STAGE_LIMIT, STAGE_LIMIT))
        };
        let mut weights = Weights::zero();
        for (row, &shared) in weights.rows.iter_mut().zip(&self.shared) {
            *row = pack_row(in_units(self.rows[shared as usize].0, ROW_UNIT));
        }
        for (number, stage) in weights.stages.iter_mut().enumerate() {
            stage.bias = in_units(self.biases[number], ROW_UNIT);
            stage.output = in_units(self.outputs[number / STAGES_TOGETHER], OUTPUT_UNIT);
        }
        weights
    }
}

#[inline(always)]
fn add_scaled(sum: &mut Vector, scale: f32, addend: &Vector) {
    for lane in 0..WIDTH {
        sum[lane] += scale * addend[lane];
    }
}

/// For each row, the lesser of itself and its mirror image's.
fn shared_rows() -> Vec<u32> {
    let mut shared: Vec<u32> = (0..ROWS as u32).collect();
    for (shape, squares) in SHAPES.iter().enumerate() {
        let Some(mirror) = mirror_of(squares) else {
            continue;
        };
        let first = features::first_row(shape);
        for number in 0..=2 * largest_number(shape) {
            let digit = |place: usize| number / 3_usize.pow(place as u32) % 3;
            let image = mirror
                .iter()
                .rev()
                .fold(0, |image, &place| 3 * image + digit(place));
            shared[first + number] = (first + number.min(image)) as u32;
        }
    }
    shared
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
