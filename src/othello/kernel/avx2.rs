//! The AVX2 kernel: a row, a column and two diagonals in the four lanes of one register.

use std::arch::x86_64::{
    __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64 as add,
    _mm256_and_si256 as and, _mm256_andnot_si256 as not_and, _mm256_castsi256_si128,
    _mm256_cmpeq_epi64 as equal, _mm256_cmpgt_epi64 as greater, _mm256_extracti128_si256,
    _mm256_or_si256 as or, _mm256_set1_epi64x, _mm256_sllv_epi64 as shift_up,
    _mm256_srlv_epi64 as shift_down, _mm256_sub_epi64 as subtract,
};
use std::sync::LazyLock;

use bytemuck::cast;

use super::{INNER_COLUMNS, Kernel, RAYS};
use crate::othello::{Position, Square};

/// The kernel for processors with AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    /// The kernel, if this processor can run it.
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        static SUPPORTED: LazyLock<bool> = LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        });
        SUPPORTED.then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn moves(self, position: Position) -> u64 {
        // SAFETY: only `detect` makes an `Avx2`, after finding the features.
        unsafe { moves(position) }
    }

    #[inline(always)]
    fn flips(self, position: Position, square: Square) -> u64 {
        // SAFETY: as above.
        unsafe { flips(position, square) }
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: as above.
        unsafe { call(work) }
    }
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn call<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// The steps of `Rays::falling`.
const STEPS: [u64; 4] = [9, 8, 7, 1];

/// The portable kernel's method, on all four lines at once.
#[inline]
#[target_feature(enable = "avx2")]
fn moves(position: Position) -> u64 {
    let step: __m256i = cast(STEPS);
    let double = add(step, step);
    let flippable = cast([INNER_COLUMNS, u64::MAX, INNER_COLUMNS, INNER_COLUMNS]);
    let from = splat(position.mover);
    let discs = and(splat(position.opponent), flippable);
    let rising_pairs = and(discs, shift_up(discs, step));
    let falling_pairs = shift_down(rising_pairs, step);

    let mut rising = and(discs, shift_up(from, step));
    let mut falling = and(discs, shift_down(from, step));
    rising = or(rising, and(discs, shift_up(rising, step)));
    falling = or(falling, and(discs, shift_down(falling, step)));
    for _ in 0..2 {
        rising = or(rising, and(rising_pairs, shift_up(rising, double)));
        falling = or(falling, and(falling_pairs, shift_down(falling, double)));
    }
    union(or(shift_up(rising, step), shift_down(falling, step))) & position.empty()
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips(position: Position, square: Square) -> u64 {
    let rays = &RAYS[square.index()];
    let (mover, opponent) = (splat(position.mover), splat(position.opponent));

    // Rising: the lowest square that is not the opponent's must be the mover's.
    let ray = cast(rays.rising);
    let stops = not_and(opponent, ray);
    let below_stop = add(stops, splat(u64::MAX));
    let anchor = not_and(below_stop, and(mover, ray));
    let rising = and(
        ray,
        not_and(equal(anchor, splat(0)), subtract(anchor, splat(1))),
    );

    // Falling: the mover's highest disc must be above every empty square.
    let ray = cast(rays.falling);
    let own = and(mover, ray);
    let anchored = greater(own, not_and(mover, not_and(opponent, ray)));
    let (mut behind, mut step) = (own, cast(STEPS));
    for _ in 0..3 {
        behind = or(behind, shift_down(behind, step));
        step = add(step, step);
    }
    union(or(rising, not_and(behind, and(ray, anchored))))
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(bits: u64) -> __m256i {
    _mm256_set1_epi64x(bits as i64)
}

#[inline]
#[target_feature(enable = "avx2")]
fn union(lanes: __m256i) -> u64 {
    let halves = _mm_or_si128(
        _mm256_castsi256_si128(lanes),
        _mm256_extracti128_si256::<1>(lanes),
    );
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}
