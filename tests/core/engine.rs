use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use roundel::engine::evaluation::features;
use roundel::engine::evaluation::weights::{HALF, OUTPUT_UNIT, ROW_UNIT, Weights};
use roundel::engine::{Analysis, Engine, Node, Question, Request, moves_avoiding_wipe_out};
use roundel::interrupt::never;
use roundel::mcts;
use roundel::othello::{
    AnyBoard, AnyMove, AnyPosition, Bitboard, Bits, Discs, Player, Position, Rules, Size, Squares,
    Symmetry,
};

use crate::naive;

const TINY: usize = 512;
const ROOMY: usize = 1 << 22;

fn engine(threads: usize, hash_bytes: usize) -> Engine<'static> {
    Engine::new(Weights::shipped(), threads, hash_bytes).unwrap()
}

fn solve(engine: &Engine, position: Position) -> Analysis {
    ask(engine, position, Question::BestMove).swap_remove(0)
}

fn ask(engine: &Engine, position: impl Discs, question: Question) -> Vec<Analysis> {
    let request = Request {
        question,
        ..Request::default()
    };
    engine
        .analyse(position, request, &never, &|_| Ok(()))
        .unwrap()
}

fn play(engine: &Engine, position: Position, time: Option<Duration>, seed: u64) -> AnyMove {
    let request = Request {
        question: Question::MoveToPlay,
        time,
        seed: Some(seed),
        ..Request::default()
    };
    let found = engine
        .analyse(position, request, &never, &|_| Ok(()))
        .unwrap();
    found[0].line.first().copied().unwrap_or(AnyMove::PASS)
}

fn index_of(mv: AnyMove) -> u8 {
    Size::STANDARD.index_of(mv).unwrap() as u8
}

/// Plays a line by the naive rules, and gives the first mover's margin at its end.
fn margin_after(mut position: Position, analysis: &Analysis) -> i32 {
    for mv in &analysis.line {
        let children = naive::children(position);
        position = match children.iter().find(|(index, _)| *index == index_of(*mv)) {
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
fn alpha_beta(position: impl Discs, mut alpha: i32, beta: i32) -> i32 {
    let after = |square| position.after(square, position.flips(square));
    let mut children: Vec<_> = Squares(position.moves()).map(after).collect();
    if position.is_over() {
        return position.final_score();
    } else if children.is_empty() {
        return -alpha_beta(position.passed(), -beta, -alpha);
    }
    children.sort_by_cached_key(|child| child.moves().count());
    for child in children {
        if alpha < beta {
            alpha = alpha.max(-alpha_beta(child, -beta, -alpha));
        }
    }
    alpha
}

/// The network of the shipped weights, one number at a time and in floating point.
fn plain_estimate(position: Position) -> f32 {
    let weights = Weights::shipped();
    let stage = weights.stages[position.empties() as usize];
    let rows = features::rows(
        &Node::new(position),
        [position.moves(), position.passed().moves()],
    );
    let mut total = 0.0;
    for lane in 0..HALF {
        let (mut first, mut second) = (stage.bias[lane], stage.bias[HALF + lane]);
        for row in rows {
            let word = weights.rows[row as usize][lane];
            first += i16::from(word as i8);
            second += (word - i16::from(word as i8)) / 256;
        }
        let [first, second] = [first, second].map(|sum| f32::from(sum) / ROW_UNIT as f32);
        total += first * second * f32::from(stage.output[lane])
            + second.max(0.0) * f32::from(stage.output[HALF + lane]);
    }
    let offset = weights.offsets[position.empties() as usize] as f32 / 8.0;
    (total / OUTPUT_UNIT as f32 + offset).clamp(-64.0, 64.0)
}

#[test]
fn weights_of_another_version_or_size_are_refused() {
    let mut weights = Weights::zero();
    let bytes = bytemuck::bytes_of_mut(&mut *weights);
    assert!(bytes.starts_with(b"Roundel evaluation\n\0\x02\0\0\0"));
    assert!(Weights::from_bytes(bytes).is_ok());
    assert!(Weights::from_bytes(&bytes[..bytes.len() - 4]).is_err());
    bytes[20] = 1;
    assert!(Weights::from_bytes(bytes).is_err());
}

#[test]
fn a_timed_move_never_builds_on_the_search_of_another_game() {
    let time = Some(Duration::from_secs(600));
    let mut position = Position::START;
    while position.empties() > 15 || position.moves().count_ones() < 3 {
        position = naive::children(position)
            .last()
            .map_or(position.passed(), |&(_, child)| child);
    }
    let rules = Rules {
        fewest_wins: true,
        ..Rules::STANDARD
    };
    let request = Request {
        question: Question::MoveToPlay,
        time,
        ..Request::default()
    };
    let nodes = |engine: &Engine| {
        engine
            .analyse(position, request, &never, &|_| Ok(()))
            .unwrap()[0]
            .nodes
    };
    let used = engine(1, ROOMY);
    ask(
        &used,
        AnyPosition {
            sides: position.sides(),
            rules,
        },
        Question::EveryMove,
    );
    assert!(nodes(&engine(1, ROOMY)) > 1_000);
    assert_eq!(nodes(&used), nodes(&engine(1, ROOMY)));
}

proptest! {
    #![proptest_config(naive::seeded(400))]

    #[test]
    fn every_move_gets_its_minimax_score(position in naive::positions(9), tiny: bool) {
        let engine = engine(1, if tiny { TINY } else { ROOMY });
        let scored = ask(&engine, position, Question::EveryMove);
        prop_assert_eq!(scored[0].score as i32, naive::minimax(position));
        prop_assert_eq!(solve(&engine, position).score, scored[0].score);
        for (index, child) in naive::children(position) {
            let found = scored.iter().find(|found| index_of(found.line[0]) == index).unwrap();
            prop_assert!(found.exact);
            prop_assert_eq!(found.score as i32, -naive::minimax(child));
            prop_assert_eq!(margin_after(position, found), found.score as i32);
        }
    }

    #[test]
    fn the_outcome_is_the_sign_of_minimax(position in naive::positions(9)) {
        let found = &ask(&engine(1, ROOMY), position, Question::Outcome)[0];
        let outcome = naive::minimax(position).signum();
        prop_assert_eq!((found.score, found.exact), (outcome as f32, true));
        for (index, child) in naive::children(position) {
            if index_of(found.line[0]) == index {
                prop_assert_eq!(-naive::minimax(child).signum(), outcome);
            }
        }
    }

    #[test]
    fn seeds_choose_among_all_the_best_moves_and_no_others(position in naive::positions(7)) {
        let best = naive::minimax(position);
        let children = naive::children(position).into_iter();
        let expected: BTreeSet<_> = children
            .filter_map(|(index, child)| (-naive::minimax(child) == best).then_some(index))
            .collect();
        let engine = engine(1, TINY);
        let play = |seed| play(&engine, position, None, seed);
        let chosen: BTreeSet<_> = (0..80).map(|seed| index_of(play(seed))).collect();
        // When all is lost, a player puts the wipe-out off.
        prop_assert!(expected.is_empty() || best == -64 || chosen == expected);
    }

    #[test]
    fn only_a_lost_move_is_avoided_as_a_wipe_out(position in naive::positions(9), keep: [u64; 3]) {
        let mover = position.mover & keep[0] & keep[1] & keep[2];
        let position = Position { mover, opponent: position.opponent | position.mover ^ mover };
        let kept = moves_avoiding_wipe_out(position);
        for (index, child) in naive::children(position) {
            prop_assert!(kept >> index & 1 == 1 || naive::minimax(child) == 64);
        }
    }

    #[test]
    fn the_packed_sums_agree_with_plain_arithmetic(position in naive::positions(120)) {
        if position.moves() != 0 {
            let difference = engine(1, TINY).evaluate(position) - plain_estimate(position);
            // Rounding the products and the result is all that may differ.
            prop_assert!(difference.abs() < 0.4, "{difference}");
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
            prop_assert_eq!(engine.evaluate(position.transformed(symmetry)), engine.evaluate(position));
        }
    }
}

proptest! {
    #![proptest_config(naive::seeded(24))]

    #[test]
    fn a_table_kept_through_a_game_never_spoils_perfect_play(
        mut position in naive::positions(20).prop_filter("to share", |p| (13..=15).contains(&p.empties()))
    ) {
        let engine = engine(1, ROOMY);
        let time = Some(Duration::from_secs(600));
        let mut expected = alpha_beta(position, -65, 65);
        while !position.is_over() {
            position = match u64::square_of(play(&engine, position, time, 1), Size::STANDARD) {
                Some(square) => position.after(square, position.flips(square)),
                None => position.passed(),
            };
            expected = -expected;
        }
        prop_assert_eq!(position.final_score(), expected);
    }

    #[test]
    fn threads_and_table_size_never_change_an_exact_score(
        position in naive::positions(20).prop_filter("to share", |p| (14..=15).contains(&p.empties()))
    ) {
        let expected = alpha_beta(position, -65, 65);
        for (threads, hash_bytes) in [(1, TINY), (1, ROOMY), (2, ROOMY), (5, TINY)] {
            let found = solve(&engine(threads, hash_bytes), position);
            prop_assert_eq!((found.score as i32, found.exact), (expected, true));
            prop_assert_eq!(margin_after(position, &found), expected);
            let outcome = ask(&engine(threads, hash_bytes), position, Question::Outcome);
            prop_assert_eq!(outcome[0].score, expected.signum() as f32);
        }
    }
}

proptest! {
    #![proptest_config(naive::seeded(100))]

    #[test]
    fn monte_carlo_search_agrees_with_minimax(position in naive::positions(6), seed: u64) {
        let board = AnyBoard::from_position(position.to_any(), Player::Black);
        let chosen = index_of(mcts::best_move(&board, 10_000, None, seed, &never).unwrap());
        let children = naive::children(position);
        let child = children.iter().find(|&&(index, _)| index == chosen);
        prop_assert_eq!(child.is_none(), children.is_empty());
        let child = child.map_or(position.passed(), |&(_, child)| child);
        prop_assert_eq!(-naive::minimax(child).signum(), naive::minimax(position).signum());
    }

    #[test]
    fn other_games_get_their_minimax_scores(
        discs in naive::positions(30), rows in 2..=5_i64, cols in 2..=8_i64, fewest_wins: bool, tiny: bool,
    ) {
        let rules = Rules { size: Size::new(2 * rows, 2 * cols).unwrap(), fewest_wins };
        // The discs are repeated over the board, and all but some of the empty squares are filled.
        let [mover, empty] = [discs.mover, discs.empty()].map(|word| Bitboard([word; 4]));
        let empty: Bitboard = (empty & rules.size.all()).indices().step_by(2).take(11).collect();
        let taken = rules.size.all() - empty;
        let position = AnyPosition { sides: [taken & mover, taken - mover], rules };
        let found = ask(&engine(1, if tiny { TINY } else { ROOMY }), position, Question::BestMove);
        prop_assert_eq!((found[0].score as i32, found[0].exact), (alpha_beta(position, -257, 257), true));
    }
}
