//! The AVX-512 kernel: the AVX2 one, with flips that are ready in half as many steps.
//!
//! Registers of 512 bits gain nothing more, whether for the moves or for two flips at once.

use std::arch::x86_64::{
    __m256i, _mm256_and_si256 as and, _mm256_andnot_si256 as not_and,
    _mm256_cmpgt_epu64_mask as is_greater, _mm256_lzcnt_epi64 as leading_zeros,
    _mm256_mask_or_epi64, _mm256_maskz_andnot_epi64, _mm256_setzero_si256 as zero,
    _mm256_srlv_epi64 as down, _mm256_sub_epi64 as subtract, _mm256_test_epi64_mask as overlap,
};

use bytemuck::cast;

use super::avx2::union;
use super::rays::{RAYS, Rays};
use super::{Avx2, Kernel, Runs};
use crate::othello::{Bitboard, Position, Size, Square};

/// The kernel for processors with AVX-512, from Ice Lake and Zen 4 on.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    /// The kernel, if this processor can run it.
    pub fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            // Those without this are older, and lower their clock for AVX-512.
            && is_x86_feature_detected!("avx512vbmi2");
        Avx2::detect().filter(|_| supported).map(Self)
    }
}

impl Kernel for Avx512 {
    #[inline(always)]
    fn moves(self, position: Position) -> u64 {
        self.0.moves(position)
    }

    #[inline(always)]
    fn flips(self, position: Position, square: Square) -> u64 {
        // SAFETY: only `detect` makes an `Avx512`, after finding the features.
        unsafe { flips(position, square) }
    }

    #[inline(always)]
    fn add_words(self, left: [i16; 16], right: [i16; 16]) -> [i16; 16] {
        self.0.add_words(left, right)
    }

    #[inline(always)]
    fn runs(self, from: Bitboard, sides: [Bitboard; 2], size: Size) -> Runs {
        self.0.runs(from, sides, size)
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: as above.
        unsafe { call(work) }
    }
}

#[inline]
#[target_feature(enable = "avx512vl,avx512cd,avx512bw,avx512dq,bmi1,bmi2,lzcnt,popcnt")]
fn call<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// A run stops at the first square that is not the opponent's, and flips if that is the mover's.
#[inline]
#[target_feature(enable = "avx512vl,avx512cd")]
fn flips(position: Position, square: Square) -> u64 {
    let Rays { rising, falling } = RAYS[square.in_word()];
    let [rising, falling]: [__m256i; 2] = cast([rising, falling]);
    let (mover, opponent) = (cast([position.mover; 4]), cast([position.opponent; 4]));

    // Towards lower squares, the first stop is the highest.
    let stops = not_and(opponent, falling);
    let from_first_stop = down(cast([u64::MAX; 4]), leading_zeros(stops));
    let is_closed = is_greater(and(mover, falling), not_and(mover, stops));
    let flips = _mm256_maskz_andnot_epi64(is_closed, from_first_stop, falling);

    // Negating keeps the lowest stop, and inverts all that is above it.
    let negated = subtract(zero(), not_and(opponent, rising));
    let run = not_and(negated, and(opponent, rising));
    let is_closed = overlap(negated, and(mover, rising));
    union(_mm256_mask_or_epi64(flips, is_closed, flips, run))
}
