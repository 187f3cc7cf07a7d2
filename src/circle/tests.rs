use std::cell::{Cell, RefCell};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

pub(super) fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(23),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Multiples of 23 leave players out, and multiples of 37 break the strides into orbits.
pub(super) fn player_counts() -> impl Strategy<Value = u64> {
    let factors = prop::sample::select(vec![1, 23, 37, 23 * 23, 23 * 37, 37 * 37]);
    (factors, prop_oneof![1..4_u64, 1..500_u64]).prop_map(|(factor, times)| factor * times)
}

fn never(_: f64) -> Result<(), Interrupted> {
    Ok(())
}

fn result(players: u64, last: u64, method: Method) -> Scoreboard {
    scores(players, last, method, 1, &never).unwrap()
}

#[test]
fn published_examples() {
    let examples = [
        (9, 25, 32, 5),
        (10, 1618, 8317, 10),
        (13, 7999, 146_373, 12),
        (17, 1104, 2764, 16),
        (21, 6111, 54_718, 5),
        (30, 5807, 37_305, 20),
    ];
    for (players, last, high_score, winner) in examples {
        for method in Method::ALL {
            assert_eq!(
                result(players, last, method).best(),
                (high_score, winner),
                "{method}"
            );
        }
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn methods_agree(players in player_counts(), last in 0..10_000_u64) {
        let expected = result(players, last, Method::Vector);
        for method in [Method::Auto, Method::List, Method::Deque] {
            prop_assert_eq!(&result(players, last, method), &expected, "{}", method);
        }
    }

    #[test]
    fn auto_agrees_in_long_games(players in player_counts(), last in 0..3_000_000_u64) {
        prop_assert_eq!(result(players, last, Method::Auto), result(players, last, Method::Deque));
    }
}

#[test]
fn every_method_stops_at_the_first_refusal() {
    for method in Method::ALL {
        let polls = Cell::new(0);
        let refuse_third = |_| {
            if polls.replace(polls.get() + 1) < 2 {
                Ok(())
            } else {
                Err(Interrupted)
            }
        };
        let stopped = scores(459, method.limit(), method, 1, &refuse_third);
        assert_eq!(
            (stopped, polls.get()),
            (Err(Interrupted.into()), 3),
            "{method}"
        );
    }
}

#[test]
fn a_refusal_stops_every_thread() {
    let stopped = scores(459, Method::Auto.limit(), Method::Auto, 4, &|_| {
        Err(Interrupted)
    });
    assert_eq!(stopped, Err(Interrupted.into()));
}

#[test]
fn progress_rises_to_the_end() {
    for (method, last) in Method::ALL
        .into_iter()
        .zip([1_000_000_000, 900_000, 900_000, 20_000])
    {
        let reports = RefCell::new(Vec::new());
        let note = |done| {
            reports.borrow_mut().push(done);
            Ok(())
        };
        scores(459, last, method, 1, &note).unwrap();
        let reports = reports.into_inner();
        assert!(reports.is_sorted_by(|a, b| a < b), "{method}: {reports:?}");
        assert!(
            reports[0] < 0.1 && reports[reports.len() - 1] > 0.85,
            "{method}: {reports:?}"
        );
    }
}

#[test]
fn limits_are_refused() {
    for method in Method::ALL {
        let last = method.limit() + 1;
        assert_eq!(
            scores(1, last, method, 1, &never),
            Err(Error::Last { method, last })
        );
        for players in [0, MAX_PLAYERS + 1] {
            assert_eq!(
                scores(players, 1, method, 1, &never),
                Err(Error::Players(players))
            );
        }
    }
}

#[test]
fn a_game_refuses_too_many_turns_and_plays_none() {
    let mut game = Game::new(9).unwrap();
    game.play(4).unwrap();
    let (turns, left) = (u64::MAX, Game::MAX_TURNS - 4);
    assert_eq!(game.play(turns), Err(Error::Turns { turns, left }));
    assert_eq!(
        (game.turn(), game.current(), game.markers()),
        (4, 4, vec![4, 2, 1, 3, 0])
    );
}
