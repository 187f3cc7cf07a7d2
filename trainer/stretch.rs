//! Shallow play squanders part of a lead, so its labels are too close to even. This makes up for it.

use std::collections::HashMap;

use roundel::engine::Engine;
use roundel::othello::Discs;

use crate::games::{EXACT_FROM, Sample};
use crate::people::SOLVED_AT;

/// How much wider exact scores are than labels, in the positions that have both.
///
/// The evaluation tells which side leads. A label would tell it too, but with its own noise.
pub fn measure(engine: &Engine, samples: &[Sample], solved: &[Sample]) -> f32 {
    let solved: HashMap<_, _> = solved.iter().copied().collect();
    let (mut exact_leads, mut labelled_leads) = (0.0, 0.0);
    for &(position, label) in samples {
        if let Some(score) = solved.get(&position) {
            let estimate = engine.evaluate(position);
            exact_leads += f64::from(estimate * score);
            labelled_leads += f64::from(estimate * label);
        }
    }
    (exact_leads / labelled_leads) as f32
}

/// Multiplies the labels by `factor`, and by less as they near those that are exact.
pub fn apply(samples: &mut [Sample], factor: f32) {
    for (position, label) in samples {
        let inexact = position.empties().clamp(EXACT_FROM, SOLVED_AT) - EXACT_FROM;
        let share = inexact as f32 / (SOLVED_AT - EXACT_FROM) as f32;
        *label = (*label * (1.0 + share * (factor - 1.0))).clamp(-64.0, 64.0);
    }
}
