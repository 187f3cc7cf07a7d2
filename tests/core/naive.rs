//! Othello one square at a time, and positions to try it on.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use roundel::othello::Position;

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Scattered discs, as no game would leave them, with up to so many empty squares.
pub fn positions(most_empties: usize) -> impl Strategy<Value = Position> {
    let empties = prop::collection::vec(0..64_u32, 0..=most_empties);
    (any::<[u64; 3]>(), 0..5_usize, empties).prop_map(|([a, b, c], share, empties)| {
        // Lopsided boards have long runs, passes and stable discs.
        let colours = [a & b & c, a & b, a, a | b, a | b | c][share];
        let discs = empties
            .iter()
            .fold(u64::MAX, |discs, index| discs & !(1 << index));
        Position {
            mover: discs & colours,
            opponent: discs & !colours,
        }
    })
}

pub fn flips(position: Position, index: u8) -> u64 {
    let bit = |row: i32, col: i32| match (row, col) {
        (0..8, 0..8) => 1 << (8 * row + col),
        _ => 0_u64,
    };
    let mut flips = 0;
    for (down, right) in (0..9).map(|i| (i / 3 - 1, i % 3 - 1)) {
        let (mut row, mut col) = (i32::from(index / 8) + down, i32::from(index % 8) + right);
        let mut run = 0;
        while (down, right) != (0, 0) && position.opponent & bit(row, col) != 0 {
            run |= bit(row, col);
            (row, col) = (row + down, col + right);
        }
        if position.mover & bit(row, col) != 0 {
            flips |= run;
        }
    }
    flips
}

pub fn empty_squares(position: Position) -> impl Iterator<Item = u8> {
    (0..64).filter(move |index| (position.mover | position.opponent) >> index & 1 == 0)
}

/// Each move's square, and the position after it.
pub fn children(position: Position) -> Vec<(u8, Position)> {
    let play = |index| {
        let flips = flips(position, index);
        let opponent = position.mover | flips | 1 << index;
        (flips != 0).then_some((
            index,
            Position {
                mover: position.opponent & !flips,
                opponent,
            },
        ))
    };
    empty_squares(position).filter_map(play).collect()
}

pub fn minimax(position: Position) -> i32 {
    let best = |position| {
        children(position)
            .into_iter()
            .map(|(_, child)| -minimax(child))
            .max()
    };
    let passed = Position {
        mover: position.opponent,
        opponent: position.mover,
    };
    best(position)
        .or_else(|| best(passed).map(|score| -score))
        .unwrap_or_else(|| {
            let [own, other] =
                [position.mover, position.opponent].map(|discs| discs.count_ones() as i32);
            (own - other).signum() * (64 - 2 * own.min(other))
        })
}
