use proptest::prelude::*;
use roundel::othello::kernel::{Kernel, Portable};
use roundel::othello::{Position, Square};

use crate::naive;

/// The moves, and the flips for each empty square.
fn answers(kernel: impl Kernel, position: Position) -> (u64, Vec<u64>) {
    let flips = |index| kernel.flips(position, Square::from_index(index).unwrap());
    (
        kernel.moves(position),
        naive::empty_squares(position).map(flips).collect(),
    )
}

fn check_all_kernels(position: Position) {
    let moves = naive::children(position)
        .iter()
        .map(|(index, _)| 1_u64 << index)
        .sum();
    let flips = naive::empty_squares(position).map(|index| naive::flips(position, index));
    assert_eq!(
        answers(Portable, position),
        (moves, flips.collect()),
        "{position:x?}"
    );
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = roundel::othello::kernel::Avx2::detect() {
        assert_eq!(
            answers(avx2, position),
            answers(Portable, position),
            "{position:x?}"
        );
    }
}

proptest! {
    #![proptest_config(naive::seeded(20_000))]

    #[test]
    fn kernels_agree_with_each_other_and_the_rules(position in naive::positions(120)) {
        check_all_kernels(position);
    }
}

#[test]
fn the_longest_runs_are_flipped_and_none_wraps_round_an_edge() {
    for (anchor, gap) in (0..64 * 64).map(|i| (1 << (i / 64), 1 << (i % 64))) {
        check_all_kernels(Position {
            mover: anchor,
            opponent: !(anchor | gap),
        });
    }
}
