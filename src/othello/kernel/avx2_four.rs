//! Four moves at once with AVX2: each lane of a register holds another position's bitboard.

use std::arch::x86_64::{
    __m256i, _mm256_and_si256 as and, _mm256_andnot_si256 as not_and, _mm256_cmpeq_epi64 as equal,
    _mm256_or_si256 as or, _mm256_setzero_si256 as zero, _mm256_slli_epi64 as up,
    _mm256_srli_epi64 as down, _mm256_xor_si256 as xor,
};

use bytemuck::cast;

use super::INNER_COLUMNS;
use crate::othello::Four;

/// The union of what a function finds along the rows, the columns and both kinds of diagonal.
macro_rules! along_all_lines {
    ($function:ident($discs:expr $(, $argument:expr)*)) => {{
        let inner = and($discs, cast([INNER_COLUMNS; 4]));
        or(
            or($function::<1, 2>(inner $(, $argument)*), $function::<8, 16>($discs $(, $argument)*)),
            or($function::<7, 14>(inner $(, $argument)*), $function::<9, 18>(inner $(, $argument)*)),
        )
    }};
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn play(plays: &mut Four<u64>, board: u64) {
    let movers: __m256i = cast(plays.map(|([mover, _], _)| mover));
    let opponents: __m256i = cast(plays.map(|([_, opponent], _)| opponent));
    let placed = cast(plays.map(|(_, bit)| bit));
    let flips = along_all_lines!(flips(opponents, placed, movers));
    let (movers, opponents) = (xor(opponents, flips), or(or(movers, placed), flips));
    let ends = along_all_lines!(beyond_runs(opponents, movers));
    let replies = not_and(or(movers, opponents), and(ends, cast([board; 4])));
    let [movers, opponents, replies]: [[u64; 4]; 3] = cast([movers, opponents, replies]);
    *plays = [0, 1, 2, 3].map(|lane| ([movers[lane], opponents[lane]], replies[lane]));
}

/// The runs of `discs` between the `placed` disc and one of the `anchors`.
#[inline]
#[target_feature(enable = "avx2")]
fn flips<const STEP: i32, const DOUBLE: i32>(
    discs: __m256i,
    placed: __m256i,
    anchors: __m256i,
) -> __m256i {
    let (rising, falling) = runs::<STEP, DOUBLE>(discs, placed);
    let rising_is_open = equal(and(up::<STEP>(rising), anchors), zero());
    let falling_is_open = equal(and(down::<STEP>(falling), anchors), zero());
    or(
        not_and(rising_is_open, rising),
        not_and(falling_is_open, falling),
    )
}

/// The squares just past each run of `discs` that starts beside one of `from`.
#[inline]
#[target_feature(enable = "avx2")]
fn beyond_runs<const STEP: i32, const DOUBLE: i32>(discs: __m256i, from: __m256i) -> __m256i {
    let (rising, falling) = runs::<STEP, DOUBLE>(discs, from);
    or(up::<STEP>(rising), down::<STEP>(falling))
}

/// The runs of `discs` that start beside one of `from`, towards higher squares and towards lower.
/// A run has at most six discs: two single steps and two double ones cover it.
#[inline]
#[target_feature(enable = "avx2")]
fn runs<const STEP: i32, const DOUBLE: i32>(discs: __m256i, from: __m256i) -> (__m256i, __m256i) {
    let upper_of_pairs = and(discs, up::<STEP>(discs));
    let lower_of_pairs = down::<STEP>(upper_of_pairs);
    let mut rising = and(discs, up::<STEP>(from));
    let mut falling = and(discs, down::<STEP>(from));
    rising = or(rising, and(discs, up::<STEP>(rising)));
    falling = or(falling, and(discs, down::<STEP>(falling)));
    for _ in 0..2 {
        rising = or(rising, and(upper_of_pairs, up::<DOUBLE>(rising)));
        falling = or(falling, and(lower_of_pairs, down::<DOUBLE>(falling)));
    }
    (rising, falling)
}
