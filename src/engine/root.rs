//! One iteration of a search, over the moves of the position that was asked about.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::effort::Effort;
use super::node::{Evaluate, Node};
use super::request::{Question, Stopped};
use super::score::{self, DISC, Window};
use super::search::Searcher;
use super::wipe_out::WipeOut;
use crate::othello::kernel::Kernel;
use crate::othello::{AnyMove, Bits, Fastest, Size, Squares};

/// A move at the root, with what is known of it so far.
#[derive(Clone)]
pub struct RootMove<P: Evaluate> {
    /// The move, and the best play after it as far as that is known.
    pub line: Vec<AnyMove>,
    /// A move that was only shown to be worse than another keeps the score that it had before.
    pub score: i32,
    /// Of two moves with the same score, the one with the higher number is chosen.
    pub tie_break: u64,
    child: Node<P>,
    /// What the move is known to lead to, which no estimate can overrule.
    wipe_out: Option<WipeOut>,
}

impl<P: Evaluate> RootMove<P> {
    /// The moves to these squares, or the pass if there are none.
    pub fn among(position: P, squares: P::Bits, seed: Option<u64>) -> Vec<Self> {
        let (root, mut rng) = (Node::new(position), seed.map(SplitMix64::seed_from_u64));
        let mut unsearched = |mv, child| Self {
            line: vec![mv],
            score: 0,
            tie_break: rng.as_mut().map_or(0, Rng::next_u64),
            child,
            wipe_out: None,
        };
        if squares.is_empty() {
            return vec![unsearched(AnyMove::PASS, root.passed())];
        }
        let root_move = |square| {
            let child = root.after(square, position.flips(square));
            unsearched(P::Bits::move_to(square, position.size()), child)
        };
        Squares(squares).map(root_move).collect()
    }

    /// Finds out which moves win or lose every disc by force, if this is the standard game.
    pub fn find_wipe_outs(position: P, moves: &mut [Self]) {
        let Fastest::Standard(position) = position.to_any().fastest() else {
            return;
        };
        for mv in moves {
            let square = u64::square_of(mv.line[0], Size::STANDARD);
            mv.wipe_out = square.and_then(|square| WipeOut::after(position, square));
            // Taking the quickest win makes sure that it comes.
            if let Some(WipeOut { is_won: true, line }) = &mv.wipe_out {
                mv.tie_break = u64::MAX - line.len() as u64;
            }
        }
    }

    /// The score and the line of a known wipe-out, for any effort that is no proof.
    fn known(&self, effort: Effort) -> Option<(i32, &[AnyMove])> {
        let WipeOut { is_won, line } = self.wipe_out.as_ref()?;
        let score = score::max(Size::STANDARD) * if *is_won { 1 } else { -1 };
        (effort != Effort::proof(self.child.position.empties())).then_some((score, line))
    }

    /// Of moves that mirror each other, and so have one score, keeps the one that would be chosen.
    pub fn drop_mirror_images(moves: &mut Vec<Self>) {
        let mut seen = BTreeSet::new();
        moves.sort_by_key(|mv| Reverse(mv.tie_break));
        moves.retain(|mv| {
            let child = mv.child.position;
            seen.insert(child.transformed(child.canonical_symmetry()).sides())
        });
    }

    /// The effort that is left after this move. A pass is free.
    fn effort_after(&self, effort: Effort) -> Effort {
        if self.line[0] == AnyMove::PASS {
            effort
        } else {
            effort.next()
        }
    }

    /// With any higher score, this move is chosen before `other`.
    fn score_to_beat(&self, other: &Self) -> i32 {
        other.score - i32::from(self.tie_break > other.tie_break)
    }
}

impl<K: Kernel, P: Evaluate> Searcher<'_, K, P> {
    /// Searches the moves with more effort than before, and puts the best first.
    ///
    /// If a search for one move is stopped, the first is still the best that is known.
    pub fn iterate(
        &mut self,
        moves: &mut [RootMove<P>],
        question: Question,
        effort: Effort,
    ) -> Result<(), Stopped> {
        // The first iteration is nearly free, and its scores put the moves in order for the rest.
        if question == Question::EveryMove || effort.depth == 1 {
            for mv in moves.iter_mut() {
                self.score(mv, question, effort)?;
            }
            moves.sort_by_key(|mv| Reverse((mv.score, mv.tie_break)));
            return Ok(());
        }
        self.score(&mut moves[0], question, effort)?;
        for index in 1..moves.len() {
            if self.is_better_than(&moves[index], &moves[0], question, effort)? {
                moves[index].score = moves[index].score_to_beat(&moves[0]) + 1;
                moves[index].line.truncate(1);
                moves[..=index].rotate_right(1);
                self.score(&mut moves[0], question, effort)?;
                // A selective search may take back what it has just found.
                if moves[0].score <= moves[0].score_to_beat(&moves[1]) {
                    moves.swap(0, 1);
                }
            }
        }
        Ok(())
    }

    /// Whether a move is better than the best so far, which a null window can tell.
    fn is_better_than(
        &mut self,
        mv: &RootMove<P>,
        best: &RootMove<P>,
        question: Question,
        effort: Effort,
    ) -> Result<bool, Stopped> {
        let effort = mv.effort_after(effort);
        if asks_who_wins(question, mv, effort) && best.score > 0 {
            return Ok(false);
        }
        let threshold = mv.score_to_beat(best);
        if let Some((score, _)) = mv.known(effort) {
            return Ok(score > threshold);
        }
        Ok(-self.search(&mv.child, -Window::above(threshold), effort)? > threshold)
    }

    /// Finds a move's score and line.
    fn score(
        &mut self,
        mv: &mut RootMove<P>,
        question: Question,
        effort: Effort,
    ) -> Result<(), Stopped> {
        let effort = mv.effort_after(effort);
        if let Some((score, line)) = mv.known(effort) {
            self.line = line.to_vec();
            mv.score = score;
        } else if asks_who_wins(question, mv, effort) {
            let score = -self.search(&mv.child, Window::around(0, DISC), effort)?;
            mv.score = score.signum() * DISC;
            if score != 0 {
                // Outside its window, a search leaves no line.
                self.line.clear();
            }
        } else if let Some(floor) = self.unbeaten_floor(mv, effort)? {
            mv.score = floor;
            self.line.clear();
        } else {
            mv.score = -self.aspiration_search(&mv.child, -mv.score, effort)?;
        }
        mv.line.truncate(1);
        mv.line.append(&mut self.line);
        Ok(())
    }

    /// The floor of the request, if a null window shows that a move ends at or below it.
    fn unbeaten_floor(&mut self, mv: &RootMove<P>, effort: Effort) -> Result<Option<i32>, Stopped> {
        let floor = self.shared.budget.floor().map(|floor| floor * DISC);
        match floor {
            Some(floor) if effort.reaches_end(mv.child.position) && mv.score <= floor => {
                let score = -self.search(&mv.child, -Window::above(floor), effort)?;
                Ok((score <= floor).then_some(floor))
            }
            _ => Ok(None),
        }
    }

    /// Searches narrow windows, which are quick, moving from `guess` until one holds the score.
    fn aspiration_search(
        &mut self,
        node: &Node<P>,
        guess: i32,
        effort: Effort,
    ) -> Result<i32, Stopped> {
        let mut window = match effort.depth {
            0..=2 => Window::FULL,
            _ if effort.reaches_end(node.position) => {
                Window::around(score::floor_to_final(guess + DISC), DISC)
            }
            _ => Window::around(guess, 2 * DISC),
        };
        for failures in 0.. {
            let score = self.search(node, window, effort)?;
            if window.contains(score) {
                return Ok(score);
            }
            // Selective searches can contradict each other, so the window has to grow.
            let width = if effort.reaches_end(node.position) {
                1 + failures / 2 * 2
            } else {
                2 + 2 * failures
            };
            window = Window::around(score, width * DISC);
        }
        unreachable!("a window grows until it holds every score")
    }
}

/// The iterations that stop short of the end of the game find a score, whatever the question.
fn asks_who_wins<P: Evaluate>(question: Question, mv: &RootMove<P>, effort: Effort) -> bool {
    question == Question::Outcome && effort.reaches_end(mv.child.position)
}
