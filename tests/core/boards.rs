//! The general position, against the standard one. The Python tests cover the other sizes.

use proptest::prelude::*;
use roundel::interrupt::never;
use roundel::othello::{AnyPosition, Size, Squares, Symmetry, stable_discs};

use crate::naive::{positions, seeded};

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_general_position_agrees_with_the_standard_one(position in positions(60)) {
        let general = AnyPosition::from(position);
        prop_assert_eq!(general.moves(), position.moves().into());
        for square in Squares(position.empty()) {
            prop_assert_eq!(general.flips(square.index()), position.flips(square).into());
        }
        let stable = stable_discs(position.mover, position.empty());
        prop_assert_eq!(general.stable_discs(), stable.into());
        prop_assert_eq!(general.final_score(), position.final_score());
        prop_assert_eq!(general.canonical_symmetry(), Symmetry::canonical(position));
        for symmetry in Symmetry::ALL {
            prop_assert_eq!(general.transformed(symmetry), symmetry.of_position(position).into());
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
        let start = AnyPosition::start(Size::new(rows, cols).unwrap());
        assert_eq!(start.perft(8, &never), Ok(leaves));
    }
}
