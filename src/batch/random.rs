//! Seeded random play. What a seed gives is pinned by tests, as people publish their seeds.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::Game;
use crate::othello::kernel::with_kernel;

/// One of a seed's independent generators.
pub(super) fn stream(seed: u64, number: u64) -> Xoshiro256PlusPlus {
    // Scrambled first, or stream 1 of seed 0 would be stream 0 of seed 1.
    let base = SplitMix64::seed_from_u64(seed).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(base.wrapping_add(number))
}

/// One of the placements, or a pass if there is none.
#[inline(always)]
pub(super) fn action(rng: &mut impl Rng, mut placements: u64) -> u8 {
    // Not `random_range`, whose results may change between releases of rand.
    let skipped = (u128::from(rng.next_u64()) * u128::from(placements.count_ones())) >> 64;
    for _ in 0..skipped as u32 {
        placements &= placements - 1;
    }
    // An empty bitboard has 64 trailing zeros, which is the pass.
    placements.trailing_zeros() as u8
}

/// The actions of a whole random game, which depend only on the seed and the game's number.
pub fn random_game(seed: u64, number: u64) -> Vec<u8> {
    let mut rng = stream(seed, number);
    let (mut game, mut actions) = (Game::START, Vec::with_capacity(64));
    with_kernel!(|kernel| while !game.is_over(kernel) {
        let chosen = action(&mut rng, game.placements);
        game.play(kernel, chosen);
        actions.push(chosen);
    });
    actions
}
