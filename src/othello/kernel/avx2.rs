//! The AVX2 kernel. The four lanes of a register follow a row, a column and the two diagonals.

use std::arch::x86_64::{
    __m128i, __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi16,
    _mm256_add_epi64 as add, _mm256_and_si256 as and, _mm256_andnot_si256 as not_and,
    _mm256_cmpeq_epi64 as equal, _mm256_min_epu8, _mm256_movemask_epi8, _mm256_or_si256 as or,
    _mm256_setzero_si256 as zero, _mm256_shuffle_epi8, _mm256_slli_epi64, _mm256_sllv_epi64 as up,
    _mm256_srlv_epi64 as down, _mm256_xor_si256 as xor,
};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::cast;

use super::rays::{RAYS, Rays};
use super::{INNER_COLUMNS, Kernel, Runs, avx2_four, avx2_large};
use crate::othello::{Bitboard, Bits, Discs, Four, Position, Size, Square};

/// The kernel for processors with AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    /// The kernel, if this processor can run it.
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        // Every move from Python comes here. This has no lock that a fork could inherit.
        static IS_SUPPORTED: AtomicBool = AtomicBool::new(false);
        if IS_SUPPORTED.load(Relaxed) {
            return Some(Self(()));
        }
        let supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        supported.then(|| {
            IS_SUPPORTED.store(true, Relaxed);
            Self(())
        })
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
    fn add_words(self, left: [i16; 16], right: [i16; 16]) -> [i16; 16] {
        // SAFETY: as above.
        cast(unsafe { _mm256_add_epi16(cast(left), cast(right)) })
    }

    #[inline(always)]
    fn gather(self, squares: &[u8; 64]) -> u64 {
        // SAFETY: as above.
        let low_bits = |half| unsafe { _mm256_movemask_epi8(_mm256_slli_epi64::<7>(half)) };
        let [first, second]: [__m256i; 2] = cast(*squares);
        cast([low_bits(first), low_bits(second)])
    }

    #[inline(always)]
    fn spread(self, squares: u64) -> [u8; 64] {
        const ONES: u64 = 0x0101_0101_0101_0101;
        // Each byte takes a copy of its row, keeps its own column's bit, and lowers that to 1.
        // SAFETY: as above.
        let half = |rows: [u64; 4]| unsafe {
            let copies = _mm256_shuffle_epi8(cast([squares; 4]), cast(rows));
            let bits = and(copies, cast([0x8040_2010_0804_0201_u64; 4]));
            _mm256_min_epu8(bits, cast([ONES; 4]))
        };
        cast([
            half([0, ONES, 2 * ONES, 3 * ONES]),
            half([4 * ONES, 5 * ONES, 6 * ONES, 7 * ONES]),
        ])
    }

    #[inline(always)]
    fn runs(self, from: Bitboard, sides: [Bitboard; 2], size: Size) -> Runs {
        match size.squares() {
            // SAFETY: as above.
            ..=128 => unsafe { avx2_large::runs::<2>(from, sides, size) },
            // SAFETY: as above.
            _ => unsafe { avx2_large::runs::<4>(from, sides, size) },
        }
    }

    #[inline(always)]
    fn play_four(self, plays: &mut Four<u64>, size: Size) {
        // SAFETY: as above.
        unsafe { avx2_four::play(plays, u64::all(size)) }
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

/// How far a square's index moves in so many steps along each line.
#[inline(always)]
fn steps(count: u64) -> __m256i {
    cast([count, 7 * count, 8 * count, 9 * count])
}

#[inline]
#[target_feature(enable = "avx2")]
fn moves(position: Position) -> u64 {
    let flippable = cast([INNER_COLUMNS, INNER_COLUMNS, u64::MAX, INNER_COLUMNS]);
    let from = cast([position.mover; 4]);
    let discs = and(cast([position.opponent; 4]), flippable);
    // A run of discs has at most six: two single steps and two double ones cover it.
    let upper_of_pairs = and(discs, up(discs, steps(1)));
    let lower_of_pairs = down(upper_of_pairs, steps(1));
    let mut rising = and(discs, up(from, steps(1)));
    let mut falling = and(discs, down(from, steps(1)));
    rising = or(rising, and(discs, up(rising, steps(1))));
    falling = or(falling, and(discs, down(falling, steps(1))));
    for _ in 0..2 {
        rising = or(rising, and(upper_of_pairs, up(rising, steps(2))));
        falling = or(falling, and(lower_of_pairs, down(falling, steps(2))));
    }
    union(or(up(rising, steps(1)), down(falling, steps(1)))) & position.empty()
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips(position: Position, square: Square) -> u64 {
    let Rays { rising, falling } = RAYS[square.in_word()];
    let (mover, opponent) = (cast([position.mover; 4]), cast([position.opponent; 4]));
    let rising = rising_flips(cast(rising), mover, opponent);
    union(or(rising, falling_flips(cast(falling), mover, opponent)))
}

/// A run stops at the first square that is not the opponent's, which a borrow finds.
#[inline]
#[target_feature(enable = "avx2")]
fn rising_flips(rays: __m256i, mover: __m256i, opponent: __m256i) -> __m256i {
    let stops = not_and(opponent, rays);
    let through_first_stop = and(rays, xor(stops, add(stops, cast([-1_i64; 4]))));
    let run = not_and(mover, through_first_stop);
    // If taking the mover's discs away changed nothing, the run does not end at one.
    not_and(equal(run, through_first_stop), run)
}

/// No borrow runs towards lower squares, so here the first stop is smeared over the rest.
#[inline]
#[target_feature(enable = "avx2")]
fn falling_flips(rays: __m256i, mover: __m256i, opponent: __m256i) -> __m256i {
    let mut from_first_stop = not_and(opponent, rays);
    for count in [1, 2, 4] {
        from_first_stop = or(from_first_stop, down(from_first_stop, steps(count)));
    }
    let run = not_and(from_first_stop, rays);
    let anchor = and(down(run, steps(1)), and(mover, rays));
    not_and(equal(anchor, zero()), run)
}

/// The squares that are in any lane.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn union(lanes: __m256i) -> u64 {
    let [low, high]: [__m128i; 2] = cast(lanes);
    let pair = _mm_or_si128(low, high);
    _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
}
