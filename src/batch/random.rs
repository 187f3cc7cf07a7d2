//! Seeded random play. What a seed gives is pinned by tests, as people publish their seeds.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::Game;
use super::area::{Area, with_area};

/// One of a seed's independent generators.
pub(super) fn stream(seed: u64, number: u64) -> Xoshiro256PlusPlus {
    // Scrambled first, or stream 1 of seed 0 would be stream 0 of seed 1.
    let base = SplitMix64::seed_from_u64(seed).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(base.wrapping_add(number))
}

/// A number below `count`, or 0 if there is none.
#[inline(always)]
fn below(rng: &mut impl Rng, count: u32) -> u32 {
    // Not `random_range`, whose results may change between releases of rand.
    ((u128::from(rng.next_u64()) * u128::from(count)) >> 64) as u32
}

/// One of the placements, or a pass if there is none.
#[inline(always)]
pub(super) fn action(area: Area, rng: &mut impl Rng, mut placements: u64) -> u8 {
    for _ in 0..below(rng, placements.count_ones()) {
        placements &= placements - 1;
    }
    area.lowest_action(placements)
}

/// Which of `count` starts the game with this number begins from.
pub fn random_start(seed: u64, number: u64, count: u32) -> u32 {
    // Moves take their streams from the lowest number up, and starts from the highest down.
    below(&mut stream(seed, !number), count)
}

/// The actions of a whole random game, which depend only on its start, the seed and its number.
pub fn random_game(area: Area, mut game: Game, seed: u64, number: u64) -> Vec<u8> {
    let (mut rng, mut actions) = (stream(seed, number), Vec::with_capacity(64));
    with_area!(area, |area, kernel| while !game.is_over(area, kernel) {
        let chosen = action(area, &mut rng, game.placements);
        game.play(area, kernel, chosen);
        actions.push(chosen);
    });
    actions
}
