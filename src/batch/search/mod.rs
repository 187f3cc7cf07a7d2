//! Tree search for a model, in many positions at once.
//!
//! It is Gumbel AlphaZero (Danihelka and others, "Policy improvement by planning with Gumbel",
//! 2022), with the constants that mctx has. The caller holds the model: it asks a [`Forest`] for
//! leaves, and hands back what the model makes of them, until there are none.

mod halving;
mod policy;

use std::collections::TryReserveError;
use std::ops::Range;

use self::halving::Halving;
use self::policy::{Edge, Improvement, best_candidate, most_neglected};
use super::Area;
use crate::interrupt::{Interrupted, Poll};
use crate::othello::{Discs, Position};

/// The most simulations of one tree. Far more would be lost in the rounding of its means.
pub const MAX_SIMULATIONS: u32 = 1_000_000;

/// The most simulations of all trees together, which take about 8 GB.
pub const MAX_LEAVES: usize = 1 << 25;

/// Memory for so many moves a node is set aside at first.
const USUAL_MOVES: usize = 10;

/// A lower logit counts as this, so that a move that the model rules out still has a rank.
const LOWEST_LOGIT: f32 = -1e9;

const SIMULATIONS_PER_POLL: u32 = 1024;

/// Searches that move in step: each waits for the model at one leaf.
///
/// ```
/// use roundel::batch::{Area, search::Forest};
/// use roundel::{interrupt::never, othello::Position};
///
/// let mut forest = Forest::new(Area::STANDARD, &[Position::START], &[0.0; 65], 8)?;
/// while forest.leaves().len() > 0 {
///     let leaves = forest.leaves().len();
///     forest.expand(&vec![0.0; 65 * leaves], &vec![0.0; leaves])?;
///     forest.descend(&never)?;
/// }
/// // With nothing known, the four first moves are equal.
/// assert_eq!(forest.verdicts().next().unwrap().policy[19], 0.25);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Forest {
    area: Area,
    trees: Vec<Tree>,
    /// The nodes of all the trees. The first are their roots.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The trees whose leaves wait for the model.
    waiting: Vec<u32>,
}

/// What a search makes of its position.
pub struct Verdict {
    /// The move to play.
    pub action: u8,
    /// The improved policy, for the model to learn. A small board uses the first entries.
    pub policy: [f32; 65],
    /// The mean of all the values that were found, for the mover.
    pub value: f32,
}

struct Tree {
    /// The Gumbel noise of each action at the root.
    noise: [f32; 65],
    halving: Halving,
    simulations_left: u32,
    /// The edges from the root to the leaf.
    path: Vec<u32>,
    leaf: u32,
}

struct Node {
    position: Position,
    /// The model's value, or the result if the game is over.
    estimate: f32,
    /// Empty if the game is over, or the model has not answered yet.
    edges: Range<u32>,
}

impl Node {
    fn new(position: Position) -> Self {
        Self {
            position,
            estimate: position.disc_difference().signum() as f32,
            edges: 0..0,
        }
    }

    fn edges<'a>(&self, all: &'a [Edge]) -> &'a [Edge] {
        &all[self.edges.start as usize..self.edges.end as usize]
    }
}

impl Forest {
    /// A tree for each root and its row of noise, whose first leaves are the roots.
    ///
    /// The caller keeps within [`MAX_SIMULATIONS`] and [`MAX_LEAVES`].
    pub fn new(
        area: Area,
        roots: &[Position],
        noise: &[f32],
        simulations: u32,
    ) -> Result<Self, TryReserveError> {
        let (mut trees, mut nodes, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        let most_nodes = roots.len() * (simulations as usize + 1);
        edges.try_reserve_exact(most_nodes * USUAL_MOVES)?;
        nodes.try_reserve_exact(most_nodes)?;
        trees.try_reserve_exact(roots.len())?;
        let mut waiting = Vec::new();
        let rows = noise.chunks_exact(area.squares() + 1);
        for ((number, &root), row) in (0..).zip(roots).zip(rows) {
            let mut noise = [0.0; 65];
            noise[..row.len()].copy_from_slice(row);
            nodes.push(Node::new(root));
            trees.push(Tree {
                noise,
                halving: Halving::new(area.actions(root).len() as u32, simulations),
                simulations_left: simulations,
                path: Vec::new(),
                leaf: number,
            });
            waiting.extend((!area.is_over(root)).then_some(number));
        }
        Ok(Self {
            area,
            trees,
            nodes,
            edges,
            waiting,
        })
    }

    /// The board that all the trees are on.
    pub fn area(&self) -> Area {
        self.area
    }

    /// The positions that wait for the model. None of them is a finished game.
    pub fn leaves(&self) -> impl ExactSizeIterator<Item = Position> {
        let leaf = |&tree: &u32| self.trees[tree as usize].leaf as usize;
        self.waiting
            .iter()
            .map(move |tree| self.nodes[leaf(tree)].position)
    }

    /// Takes the model's answer for each leaf. None of it may be NaN or plus infinity.
    pub fn expand(&mut self, logits: &[f32], values: &[f32]) -> Result<(), TryReserveError> {
        let logits = logits.chunks_exact(self.area.squares() + 1);
        for ((&tree, logits), &value) in self.waiting.iter().zip(logits).zip(values) {
            let tree = &self.trees[tree as usize];
            let node = &mut self.nodes[tree.leaf as usize];
            let actions = self.area.actions(node.position);
            let logit = |action: u8| logits[usize::from(action)].max(LOWEST_LOGIT);
            let highest = actions.clone().map(logit).fold(LOWEST_LOGIT, f32::max);
            let first = self.edges.len() as u32;
            self.edges.try_reserve(actions.len())?;
            self.edges.extend(actions.map(|action| {
                let logit = (logit(action) - highest).max(LOWEST_LOGIT);
                let prior = logit.exp().max(f32::MIN_POSITIVE);
                Edge {
                    action,
                    logit,
                    prior,
                    visits: 0,
                    value: 0.0,
                    child: 0,
                }
            }));
            self.edges[first as usize..].sort_by(|a, b| b.logit.total_cmp(&a.logit));
            (node.estimate, node.edges) = (value, first..self.edges.len() as u32);
            back_up(&mut self.edges, &tree.path, value);
        }
        Ok(())
    }

    /// Takes each tree on to its next leaf that needs the model, or to its last simulation.
    pub fn descend(&mut self, poll: Poll) -> Result<(), Interrupted> {
        let mut simulations = 0;
        for number in std::mem::take(&mut self.waiting) {
            while self.trees[number as usize].simulations_left > 0 {
                simulations += 1;
                if simulations % SIMULATIONS_PER_POLL == 0 {
                    poll()?;
                }
                if self.simulate(number) {
                    self.waiting.push(number);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Walks from a root to a leaf, and returns whether that needs the model.
    fn simulate(&mut self, number: u32) -> bool {
        let tree = &mut self.trees[number as usize];
        tree.simulations_left -= 1;
        tree.path.clear();
        tree.leaf = number;
        loop {
            let node = &self.nodes[tree.leaf as usize];
            let choice = match node.edges(&self.edges) {
                [] => break,
                [_] => 0,
                edges if tree.path.is_empty() => best_candidate(
                    edges,
                    node.estimate,
                    &tree.noise,
                    tree.halving.next_visits(),
                ),
                edges => most_neglected(edges, node.estimate),
            };
            let index = node.edges.start + choice as u32;
            tree.path.push(index);
            let edge = &mut self.edges[index as usize];
            if edge.visits == 0 {
                edge.child = self.nodes.len() as u32;
                self.nodes
                    .push(Node::new(after(self.area, node.position, edge.action)));
            }
            tree.leaf = edge.child;
        }
        let leaf = &self.nodes[tree.leaf as usize];
        let is_over = self.area.is_over(leaf.position);
        if is_over {
            back_up(&mut self.edges, &tree.path, leaf.estimate);
        }
        !is_over
    }

    /// The result of each search, once there are no more leaves.
    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        let roots = self.trees.iter().zip(&self.nodes);
        roots.map(|(tree, root)| {
            verdict(
                self.area,
                root.edges(&self.edges),
                root.estimate,
                &tree.noise,
            )
        })
    }
}

fn after(area: Area, position: Position, action: u8) -> Position {
    match area.square(action) {
        Some(square) => position.after(square, position.flips(square)),
        None => position.passed(),
    }
}

/// Counts a leaf's value, which is for its mover, into the edges that lead to it.
fn back_up(edges: &mut [Edge], path: &[u32], mut value: f32) {
    for &index in path.iter().rev() {
        let edge = &mut edges[index as usize];
        value = -value;
        edge.visits += 1;
        edge.value += (value - edge.value) / edge.visits as f32;
    }
}

fn verdict(area: Area, edges: &[Edge], estimate: f32, noise: &[f32; 65]) -> Verdict {
    let mut policy = [0.0; 65];
    let Some(most_visits) = edges.iter().map(|edge| edge.visits).max() else {
        let action = area.pass();
        policy[usize::from(action)] = 1.0;
        return Verdict {
            action,
            policy,
            value: estimate,
        };
    };
    let improvement = Improvement::new(edges, estimate);
    let (mut sum, mut count) = (estimate, 1);
    for (edge, share) in edges.iter().zip(improvement.policy(edges)) {
        policy[usize::from(edge.action)] = share;
        (sum, count) = (sum + edge.visits as f32 * edge.value, count + edge.visits);
    }
    Verdict {
        action: edges[best_candidate(edges, estimate, noise, most_visits)].action,
        policy,
        value: sum / count as f32,
    }
}
