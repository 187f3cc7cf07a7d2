//! Monte Carlo tree search.
//!
//! Each playout walks down the tree by the UCB1 rule, finishes the game with random moves, and
//! credits the result to the nodes that it passed. The most visited move is the answer. The search
//! knows nothing about Othello but the rules.

use std::collections::TryReserveError;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::interrupt::{Interrupted, Poll};
use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{AnyBoard, AnyMove, Bits, Discs, Fastest, Squares};

/// The most playouts of one search, so that a node's points fit in 32 bits.
pub const MAX_PLAYOUTS: u32 = 1_000_000_000;

/// The tree stops growing at 128 MB, and playouts go on from its leaves.
const MAX_BYTES: usize = 128 << 20;

/// How much a rarely tried move is favoured, for results from 0 to 1.
const EXPLORATION: f32 = 0.7;

/// A win is 2 points, a draw 1 and a loss 0.
const WIN: u32 = 2;

/// Why a search gave no move.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The system refused the memory for the tree.
    #[error("there is too little memory for so many playouts")]
    OutOfMemory(#[from] TryReserveError),
    /// The poll asked to stop.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

/// The best move after `playouts`, or after `time` if that runs out first.
///
/// Without a time limit, the answer depends only on the position, the playouts and the seed.
pub fn best_move(
    board: &AnyBoard,
    playouts: u32,
    time: Option<Duration>,
    seed: u64,
    poll: Poll,
) -> Result<AnyMove, Error> {
    let mut moves = board.possible_moves().iter();
    let number = match board.position().fastest() {
        _ if moves.len() < 2 => 0,
        Fastest::Standard(root) => Tree::new(root, seed).search(playouts, time, poll)?,
        Fastest::Small(root) => Tree::new(root, seed).search(playouts, time, poll)?,
        Fastest::Large(root) => Tree::new(root, seed).search(playouts, time, poll)?,
    };
    Ok(moves.nth(number).unwrap_or(AnyMove::PASS))
}

struct Node<P> {
    position: P,
    visits: u32,
    /// For the side that moved here.
    points: u32,
    first_child: u32,
    child_count: u8,
}

impl<P> Node<P> {
    fn leaf(position: P) -> Self {
        Self {
            position,
            visits: 0,
            points: 0,
            first_child: 0,
            child_count: 0,
        }
    }

    fn children(&self) -> std::ops::Range<usize> {
        let first = self.first_child as usize;
        first..first + usize::from(self.child_count)
    }

    /// The mean result, plus a bonus that shrinks with each visit.
    #[inline(always)]
    fn upper_bound(&self, log_parent_visits: f32) -> f32 {
        if self.visits == 0 {
            return f32::INFINITY;
        }
        let visits = self.visits as f32;
        self.points as f32 / (WIN as f32 * visits)
            + EXPLORATION * (log_parent_visits / visits).sqrt()
    }
}

struct Tree<P> {
    /// The root comes first, and a node's children are side by side, in the order of its moves.
    nodes: Vec<Node<P>>,
    max_nodes: usize,
    /// The nodes that the current playout has passed.
    path: Vec<usize>,
    rng: Xoshiro256PlusPlus,
}

impl<P: Discs> Tree<P> {
    fn new(position: P, seed: u64) -> Self {
        let mut tree = Self {
            nodes: vec![Node::leaf(position)],
            max_nodes: MAX_BYTES / size_of::<Node<P>>(),
            path: Vec::new(),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        };
        with_kernel!(|kernel| tree.expand(kernel, 0));
        tree
    }

    /// The number of the root's best move.
    fn search(mut self, playouts: u32, time: Option<Duration>, poll: Poll) -> Result<usize, Error> {
        let start = Instant::now();
        let mut left = playouts.clamp(1, MAX_PLAYOUTS);
        let is_small = self.nodes[0].position.size().is_small();
        let between_polls = if is_small { 256 } else { 8 };
        loop {
            let batch = left.min(between_polls);
            self.grow(batch)?;
            left -= batch;
            if left == 0 || time.is_some_and(|time| start.elapsed() >= time) {
                return Ok(self.most_visited());
            }
            poll()?;
        }
    }

    fn grow(&mut self, playouts: u32) -> Result<(), TryReserveError> {
        // A playout expands at most one node.
        let most_added = playouts as usize * self.nodes[0].position.size().squares();
        let room = self.max_nodes - self.nodes.len();
        self.nodes.try_reserve(most_added.min(room))?;
        with_kernel!(|kernel| for _ in 0..playouts {
            let leaf = self.descend(kernel);
            let points = random_game(kernel, self.nodes[leaf].position, &mut self.rng);
            self.credit(WIN - points);
        });
        Ok(())
    }

    /// Walks from the root to a leaf. A leaf gets its children on its second visit.
    #[inline(always)]
    fn descend(&mut self, kernel: impl Kernel) -> usize {
        self.path.clear();
        let mut index = 0;
        loop {
            self.path.push(index);
            if self.nodes[index].child_count == 0 && self.nodes[index].visits > 0 {
                self.expand(kernel, index);
            }
            match self.most_promising_child(index) {
                Some(child) => index = child,
                None => return index,
            }
        }
    }

    #[inline(always)]
    fn most_promising_child(&self, parent: usize) -> Option<usize> {
        let parent = &self.nodes[parent];
        let log_visits = (parent.visits.max(1) as f32).ln();
        let bounds = parent
            .children()
            .map(|child| (child, self.nodes[child].upper_bound(log_visits)));
        Some(bounds.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    #[inline(always)]
    fn expand(&mut self, kernel: impl Kernel, index: usize) {
        let (position, first) = (self.nodes[index].position, self.nodes.len());
        let moves = position.moves_with(kernel);
        if first + moves.count() as usize >= self.max_nodes {
            return;
        }
        for square in Squares(moves) {
            self.nodes.push(Node::leaf(position.play(kernel, square)));
        }
        if moves.is_empty() && !position.passed().moves_with(kernel).is_empty() {
            self.nodes.push(Node::leaf(position.passed()));
        }
        self.nodes[index].first_child = first as u32;
        self.nodes[index].child_count = (self.nodes.len() - first) as u8;
    }

    /// Adds a playout to the path, given the points of the side that moved into the leaf.
    fn credit(&mut self, mut points: u32) {
        for &index in self.path.iter().rev() {
            self.nodes[index].visits += 1;
            self.nodes[index].points += points;
            points = WIN - points;
        }
    }

    fn most_visited(&self) -> usize {
        let children = self.nodes[self.nodes[0].children()].iter().enumerate();
        let best = children.max_by_key(|(_, child)| (child.visits, child.points));
        best.map_or(0, |(number, _)| number)
    }
}

/// The points that the side to move gets from one game of random moves.
#[inline(always)]
fn random_game(kernel: impl Kernel, mut position: impl Discs, rng: &mut Xoshiro256PlusPlus) -> u32 {
    let mut sign = 1;
    loop {
        let moves = position.moves_with(kernel);
        if !moves.is_empty() {
            let skipped = 0..rng.random_range(0..moves.count());
            let rest = skipped.fold(moves, |moves, _| moves.without_lowest());
            position = position.play(kernel, rest.lowest());
        } else if !position.passed().moves_with(kernel).is_empty() {
            position = position.passed();
        } else {
            return (1 + sign * position.final_score().signum()) as u32;
        }
        sign = -sign;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::othello::{Position, Rules};

    #[test]
    fn a_full_tree_stops_growing_and_goes_on_counting() {
        let mut tree = Tree::new(Position::START, 0);
        tree.max_nodes = 200;
        tree.grow(2_000).unwrap();
        assert!(tree.nodes.len() <= 200);
        assert_eq!(tree.nodes[0].visits, 2_000);
    }

    #[test]
    fn it_can_be_interrupted() {
        let stopped = best_move(
            &AnyBoard::new(Rules::STANDARD),
            MAX_PLAYOUTS,
            None,
            0,
            &|| Err(Interrupted),
        );
        assert_eq!(stopped, Err(Interrupted.into()));
    }
}
