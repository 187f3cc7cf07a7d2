use proptest::prelude::*;
use roundel::engine::patterns::Node;
use roundel::engine::weights::Weights;
use roundel::engine::{Analysis, Engine, Limits};
use roundel::interrupt::never;
use roundel::othello::{Position, Squares, Symmetry};

use crate::naive;

const TINY: usize = 512;
const ROOMY: usize = 1 << 22;

fn engine(threads: usize, hash_bytes: usize) -> Engine {
    Engine::new(Weights::shipped(), threads, hash_bytes).unwrap()
}

fn solve(engine: &Engine, position: Position) -> Analysis {
    engine
        .search(position, Limits::default(), &never, &|_| Ok(()))
        .unwrap()
}

/// Plays a line by the naive rules, and gives the first mover's margin at its end.
fn margin_after(mut position: Position, analysis: &Analysis) -> i32 {
    for mv in &analysis.line {
        let children = naive::children(position);
        position = match children.iter().find(|(index, _)| *index == mv.index()) {
            Some(&(_, child)) => child,
            None if mv.square().is_none() && children.is_empty() => position.passed(),
            None => panic!("{mv} is not possible"),
        };
    }
    assert!(position.is_over());
    naive::minimax(position)
        * if analysis.line.len().is_multiple_of(2) {
            1
        } else {
            -1
        }
}

/// Minimax with nothing but alpha-beta, which reaches the sizes at which threads share the work.
fn alpha_beta(position: Position, mut alpha: i32, beta: i32) -> i32 {
    let after = |square| position.after(square, position.flips(square));
    let mut children: Vec<_> = Squares(position.moves()).map(after).collect();
    if position.is_over() {
        return naive::minimax(position);
    } else if children.is_empty() {
        return -alpha_beta(position.passed(), -beta, -alpha);
    }
    children.sort_by_cached_key(|child| child.moves().count_ones());
    for child in children {
        if alpha < beta {
            alpha = alpha.max(-alpha_beta(child, -beta, -alpha));
        }
    }
    alpha
}

proptest! {
    #![proptest_config(naive::seeded(400))]

    #[test]
    fn every_move_gets_its_minimax_score(position in naive::positions(9), tiny: bool) {
        let engine = engine(1, if tiny { TINY } else { ROOMY });
        let scored = engine.score_moves(position, Limits::default(), &never).unwrap();
        prop_assert_eq!(scored[0].score as i32, naive::minimax(position));
        prop_assert_eq!(solve(&engine, position).score, scored[0].score);
        for (index, child) in naive::children(position) {
            let found = scored.iter().find(|found| found.line[0].index() == index).unwrap();
            prop_assert!(found.exact);
            prop_assert_eq!(found.score as i32, -naive::minimax(child));
            prop_assert_eq!(margin_after(position, found), found.score as i32);
        }
    }

    #[test]
    fn patterns_follow_moves_and_passes(position in naive::positions(80)) {
        let node = Node::new(position);
        prop_assert_eq!(node.passed(), Node::new(position.passed()));
        for square in Squares(position.moves()) {
            let child = node.after(square, position.flips(square));
            prop_assert_eq!(&child, &Node::new(child.position));
        }
    }

    #[test]
    fn the_evaluation_is_the_same_in_every_mirror(position in naive::positions(120)) {
        let engine = engine(1, TINY);
        for symmetry in Symmetry::ALL {
            prop_assert_eq!(engine.evaluate(symmetry.of_position(position)), engine.evaluate(position));
        }
    }
}

proptest! {
    #![proptest_config(naive::seeded(24))]

    #[test]
    fn threads_and_table_size_never_change_an_exact_score(
        position in naive::positions(20).prop_filter("to share", |p| (14..=15).contains(&p.empties()))
    ) {
        let expected = alpha_beta(position, -65, 65);
        for (threads, hash_bytes) in [(1, TINY), (1, ROOMY), (2, ROOMY), (5, TINY)] {
            let found = solve(&engine(threads, hash_bytes), position);
            prop_assert_eq!((found.score as i32, found.exact), (expected, true));
            prop_assert_eq!(margin_after(position, &found), expected);
        }
    }
}
