//! Boards in one word, against the same boards in 256 bits. The Python tests check both against the
//! naive rules.

use proptest::prelude::*;
use roundel::interrupt::never;
use roundel::othello::kernel::Portable;
use roundel::othello::{AnyPosition, Bitboard, Bits, Discs, Rules, Size, Squares, perft};

use crate::naive::{positions, seeded};

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn one_word_agrees_with_four(discs in positions(60), rows in 2..=4_i64, cols in 2..=4_i64) {
        let size = Size::new(2 * rows, 2 * cols).unwrap();
        let sides = discs.sides().map(|side| side & u64::all(size));
        let small = AnyPosition { sides, rules: Rules::on(size) };
        let large = small.to_any();
        prop_assert_eq!(large.sides.map(|side| u64::from_indices(side, size)), sides);
        prop_assert_eq!(large.moves(), small.moves().to_indices(size));
        for (square, same) in Squares(small.empty()).zip(Squares(large.empty())) {
            prop_assert_eq!(large.flips(same), small.flips(square).to_indices(size));
        }
        let stable = sides[0].stable(small.empty(), size).to_indices(size);
        prop_assert_eq!(large.sides[0].stable(large.empty(), size), stable);
        prop_assert_eq!(large.sides[0].spread(size), sides[0].spread(size).to_indices(size));
        prop_assert_eq!(large.final_score(), small.final_score());
        prop_assert_eq!(large.canonical_symmetry(), small.canonical_symmetry());
        for &symmetry in size.symmetries() {
            prop_assert_eq!(large.transformed(symmetry), small.transformed(symmetry).to_any());
        }
    }

    #[test]
    fn the_kernels_agree_on_every_size(
        words: [[u64; 4]; 4], rows in 2..=8_i64, cols in 2..=8_i64, has_long_runs: bool,
    ) {
        let size = Size::new(2 * rows, 2 * cols).unwrap();
        let [a, b, c, d] = words.map(Bitboard);
        let taken = (a | b) & size.all();
        let mover = if has_long_runs { taken & a & b & c & d } else { taken & c };
        let position = AnyPosition { sides: [mover, taken - mover], rules: Rules::on(size) };
        prop_assert_eq!(position.moves_with(Portable), position.moves());
        for square in Squares(position.empty()) {
            prop_assert_eq!(position.flips_with(Portable, square), position.flips(square));
        }
    }
}

#[test]
fn perft_gives_the_known_counts() {
    for (rows, cols, leaves) in [
        (4, 4, 9_116),
        (4, 6, 68_770),
        (6, 6, 308_716),
        (8, 8, 390_216),
    ] {
        let start = AnyPosition::start(Rules::on(Size::new(rows, cols).unwrap()));
        assert_eq!(perft(start, 8, &never), Ok(leaves));
    }
}
