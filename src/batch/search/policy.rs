//! The improved policy of a node: the model's prior, moved towards the moves that did well.

use arrayvec::ArrayVec;

/// The values count for `(BASE_VISITS + the most visits of a move) * VALUE_SCALE` logits.
const BASE_VISITS: f32 = 50.0;
const VALUE_SCALE: f32 = 0.1;

/// Values that differ by less than this are not stretched apart in full.
const LEAST_RANGE: f32 = 1e-8;

/// A move, and what is known of it. A node's edges are in falling order of their logits.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub action: u8,
    /// The model's, less that of the node's likeliest move.
    pub logit: f32,
    /// `exp(logit)`, but never zero.
    pub prior: f32,
    pub visits: u32,
    /// The mean of the visits' values, for the side that makes the move.
    pub value: f32,
    /// The node that it leads to, once it has been visited.
    pub child: u32,
}

/// How the values of a node's moves shift their logits.
pub struct Improvement {
    /// The value of a move that has not been tried: what the node is thought to be worth.
    untried: f32,
    lowest: f32,
    scale: f32,
    visits: u32,
}

impl Improvement {
    /// `estimate` is the model's value of the node.
    pub fn new(edges: &[Edge], estimate: f32) -> Self {
        let (mut visits, mut most_visits, mut priors, mut weighted) = (0, 0, 0.0, 0.0);
        let (mut lowest, mut highest) = (f32::MAX, f32::MIN);
        for edge in edges.iter().filter(|edge| edge.visits > 0) {
            (visits, most_visits) = (visits + edge.visits, most_visits.max(edge.visits));
            (lowest, highest) = (lowest.min(edge.value), highest.max(edge.value));
            // A tiny prior times a value would be lost in single precision.
            priors += f64::from(edge.prior);
            weighted += f64::from(edge.prior) * f64::from(edge.value);
        }
        let tried = if visits > 0 {
            (weighted / priors) as f32
        } else {
            0.0
        };
        let untried = (estimate + visits as f32 * tried) / (visits + 1) as f32;
        let (lowest, highest) = (lowest.min(untried), highest.max(untried));
        let range = (highest - lowest).max(LEAST_RANGE);
        let scale = (BASE_VISITS + most_visits as f32) * VALUE_SCALE / range;
        Self {
            untried,
            lowest,
            scale,
            visits,
        }
    }

    /// A move's logit in the improved policy.
    pub fn logit(&self, edge: &Edge) -> f32 {
        let value = if edge.visits > 0 {
            edge.value
        } else {
            self.untried
        };
        edge.logit + self.scale * (value - self.lowest)
    }

    /// The probability of each move.
    pub fn policy(&self, edges: &[Edge]) -> impl Iterator<Item = f32> {
        let logits = edges.iter().map(|edge| self.logit(edge));
        let highest = logits.clone().fold(f32::MIN, f32::max);
        let weights = logits.map(move |logit| (logit - highest).exp());
        let sum: f32 = weights.clone().sum();
        weights.map(move |weight| weight / sum)
    }
}

/// The move to visit below the root: the one whose share of the visits lags most behind the policy.
///
/// Untried moves keep the order of their priors. So they are tried in that order, and the first of
/// them is the only one that can be chosen.
pub fn most_neglected(edges: &[Edge], estimate: f32) -> usize {
    let tried = edges.iter().take_while(|edge| edge.visits > 0).count();
    if tried == 0 {
        return 0;
    }
    let improvement = Improvement::new(&edges[..tried], estimate);
    let (rivals, others) = edges.split_at(edges.len().min(tried + 1));
    let mut weights = ArrayVec::<f32, 64>::new();
    weights.extend(rivals.iter().map(|edge| improvement.logit(edge)));
    let highest = weights.iter().copied().fold(f32::MIN, f32::max);
    for weight in &mut weights {
        *weight = (*weight - highest).exp();
    }
    let last = rivals.len() - 1;
    let others: f32 = others.iter().map(|edge| edge.prior).sum();
    let sum = weights.iter().sum::<f32>() + weights[last] * (others / rivals[last].prior);
    let visit = sum / (improvement.visits + 1) as f32;
    let lags = rivals.iter().zip(&weights);
    first_highest(lags.map(|(edge, weight)| weight - edge.visits as f32 * visit))
}

/// The root's best move, with its noise, of those that have had so many visits.
pub fn best_candidate(edges: &[Edge], estimate: f32, noise: &[f32; 65], visits: u32) -> usize {
    let improvement = Improvement::new(edges, estimate);
    first_highest(edges.iter().map(|edge| {
        if edge.visits == visits {
            improvement.logit(edge) + noise[usize::from(edge.action)]
        } else {
            f32::NEG_INFINITY
        }
    }))
}

fn first_highest(scores: impl Iterator<Item = f32>) -> usize {
    let higher = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    scores
        .enumerate()
        .reduce(higher)
        .map_or(0, |(index, _)| index)
}
