use proptest::prelude::*;
use roundel::othello::kernel::{Kernel, Portable, with_kernel};
use roundel::othello::{Discs, Position, Size, Square};

use crate::naive;

/// The moves, and the flips for each empty square.
fn answers(kernel: impl Kernel, position: Position) -> (u64, Vec<u64>) {
    let flips = |index| kernel.flips(position, Square::from_index(index).unwrap());
    (
        kernel.moves(position),
        naive::empty_squares(position).map(flips).collect(),
    )
}

/// Each move is played in some lane, beside a pass in another position.
fn check_four_at_once(kernel: impl Kernel, position: Position) {
    let with_moves = |child: Position| (child.sides(), Portable.moves(child));
    let other = Position::START;
    for (index, child) in naive::children(position) {
        let lane = usize::from(index % 4);
        let (mut plays, mut expected) = ([(other.sides(), 0); 4], [with_moves(other.passed()); 4]);
        (plays[lane], expected[lane]) = ((position.sides(), 1 << index), with_moves(child));
        kernel.play_four(&mut plays, Size::STANDARD);
        assert_eq!(plays, expected, "{position:x?}");
    }
}

fn check_kernel(kernel: impl Kernel, position: Position) {
    let moves = naive::children(position)
        .iter()
        .map(|(index, _)| 1_u64 << index)
        .sum();
    let flips = naive::empty_squares(position).map(|index| naive::flips(position, index));
    assert_eq!(
        answers(kernel, position),
        (moves, flips.collect()),
        "{position:x?}"
    );
    check_four_at_once(kernel, position);
    let squares = std::array::from_fn(|index| (position.mover >> index & 1) as u8);
    assert_eq!(kernel.gather(&squares), position.mover);
    assert_eq!(kernel.spread(position.mover), squares);
}

/// Those that this processor has.
fn check_all_kernels(position: Position) {
    check_kernel(Portable, position);
    with_kernel!(|kernel| check_kernel(kernel, position));
    with_kernel!([Avx512], |kernel| check_kernel(kernel, position));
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
