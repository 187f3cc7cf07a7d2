//! The AVX2 kernel.
//!
//! Carries and left shifts only run towards higher squares. So a register holds a bitboard beside
//! its mirror image, top to bottom, and one instruction follows a column or a diagonal both ways.
//! Rows are done in the integer units at the same time. This needs no shift by a different count in
//! each lane, which takes four cycles on early AMD Zen processors.

use std::arch::x86_64::{
    __m128i, __m256i, _mm_add_epi64, _mm_and_si128, _mm_andnot_si128, _mm_cmpeq_epi64,
    _mm_cvtsi64_si128, _mm_cvtsi128_si64, _mm_or_si128, _mm_shuffle_epi8, _mm_slli_epi64,
    _mm_xor_si128, _mm256_add_epi64, _mm256_and_si256, _mm256_andnot_si256,
    _mm256_broadcastsi128_si256, _mm256_cmpeq_epi64, _mm256_xor_si256,
};
use std::sync::LazyLock;

use bytemuck::cast;

use super::{INNER_COLUMNS, Kernel};
use crate::othello::{Direction, Position, Square};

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

#[inline]
#[target_feature(enable = "avx2")]
fn moves(position: Position) -> u64 {
    let from = with_mirror(position.mover);
    let discs = with_mirror(position.opponent);
    let inner = _mm_and_si128(discs, cast([INNER_COLUMNS; 2]));
    let diagonals = _mm_or_si128(
        beyond_runs::<7, 14>(from, inner),
        beyond_runs::<9, 18>(from, inner),
    );
    let ends = merge_mirror(_mm_or_si128(diagonals, beyond_runs::<8, 16>(from, discs)));
    (ends | beyond_row_runs(position)) & position.empty()
}

/// The squares just past each run of `discs` that starts beside one of `from`. A run has at most
/// six discs: two single steps and two double ones cover it.
#[inline]
#[target_feature(enable = "avx2")]
fn beyond_runs<const STEP: i32, const DOUBLE: i32>(from: __m128i, discs: __m128i) -> __m128i {
    let pairs = _mm_and_si128(discs, _mm_slli_epi64::<STEP>(discs));
    let mut runs = _mm_and_si128(discs, _mm_slli_epi64::<STEP>(from));
    runs = _mm_or_si128(runs, _mm_and_si128(discs, _mm_slli_epi64::<STEP>(runs)));
    for _ in 0..2 {
        runs = _mm_or_si128(runs, _mm_and_si128(pairs, _mm_slli_epi64::<DOUBLE>(runs)));
    }
    _mm_slli_epi64::<STEP>(runs)
}

/// The same along rows, with some of the opponent's own squares thrown in.
#[inline(always)]
fn beyond_row_runs(Position { mover, opponent }: Position) -> u64 {
    let discs = opponent & INNER_COLUMNS;
    let pairs = discs & (discs >> 1);
    let mut leftwards = discs & (mover >> 1);
    leftwards |= discs & (leftwards >> 1);
    for _ in 0..2 {
        leftwards |= pairs & (leftwards >> 2);
    }
    // Rightwards, a carry runs through the discs.
    (leftwards >> 1) | (discs + (discs & (mover << 1)))
}

/// The discs flipped along the rays in each lane, for either width of register.
macro_rules! flips_along {
    ($rays:expr, $mover:expr, $opponent:expr, $ones:expr, $and:ident $not_and:ident $xor:ident $add:ident $equal:ident) => {{
        let stops = $not_and($opponent, $rays);
        let through_first_stop = $and($rays, $xor(stops, $add(stops, $ones)));
        let run = $not_and($mover, through_first_stop);
        // If taking the mover's discs away changed nothing, the run does not end at one.
        $not_and($equal(run, through_first_stop), run)
    }};
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips(position: Position, square: Square) -> u64 {
    let rays = &RAYS[square.index()];
    let (mover, opponent) = (with_mirror(position.mover), with_mirror(position.opponent));
    let column = flips_along!(cast(rays.column), mover, opponent, cast([u64::MAX; 2]),
        _mm_and_si128 _mm_andnot_si128 _mm_xor_si128 _mm_add_epi64 _mm_cmpeq_epi64);
    let [mover, opponent] = [
        _mm256_broadcastsi128_si256(mover),
        _mm256_broadcastsi128_si256(opponent),
    ];
    let diagonals: __m256i = flips_along!(cast(rays.diagonals), mover, opponent, cast([u64::MAX; 4]),
        _mm256_and_si256 _mm256_andnot_si256 _mm256_xor_si256 _mm256_add_epi64 _mm256_cmpeq_epi64);
    let [left, right]: [__m128i; 2] = cast(diagonals);
    merge_mirror(_mm_or_si128(_mm_or_si128(left, right), column)) | row_flips(position, square)
}

#[inline(always)]
fn row_flips(position: Position, square: Square) -> u64 {
    let (shift, row) = (square.index() & 56, &ROWS[square.index() & 7]);
    let anchors = row.stops[usize::from((position.opponent >> shift) as u8)]
        & (position.mover >> shift) as u8;
    u64::from(row.between[usize::from(anchors)]) << shift
}

#[inline]
#[target_feature(enable = "avx2")]
fn with_mirror(bits: u64) -> __m128i {
    const THERE_AND_BACK: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1, 0];
    _mm_shuffle_epi8(_mm_cvtsi64_si128(bits as i64), cast(THERE_AND_BACK))
}

#[inline]
#[target_feature(enable = "avx2")]
fn merge_mirror(lanes: __m128i) -> u64 {
    const BACKWARDS: [u8; 16] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];
    _mm_cvtsi128_si64(_mm_or_si128(
        lanes,
        _mm_shuffle_epi8(lanes, cast(BACKWARDS)),
    )) as u64
}

/// The rays down from a square, each beside the same ray on the mirrored board.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Rays {
    diagonals: [[u64; 2]; 2],
    column: [u64; 2],
}

static RAYS: [Rays; 64] = {
    const fn pair(index: usize, direction: Direction) -> [u64; 2] {
        [
            Square::lowest(1 << index).ray(direction),
            Square::lowest(1 << (index ^ 56)).ray(direction),
        ]
    }
    let [.., down_left, down, down_right] = Direction::ALL;
    let (mut rays, mut i) = (
        [Rays {
            diagonals: [[0; 2]; 2],
            column: [0; 2],
        }; 64],
        0,
    );
    while i < 64 {
        rays[i] = Rays {
            diagonals: [pair(i, down_left), pair(i, down_right)],
            column: pair(i, down),
        };
        i += 1;
    }
    rays
};

/// What a move in one column does to its row.
#[derive(Clone, Copy)]
struct Row {
    /// By the opponent's discs: the nearest square on each side that is not one of them.
    stops: [u8; 256],
    /// By the stops that are the mover's: the squares between them and the move.
    between: [u8; 256],
}

static ROWS: [Row; 8] = {
    let (mut rows, mut i) = (
        [Row {
            stops: [0; 256],
            between: [0; 256],
        }; 8],
        0,
    );
    while i < 8 * 256 {
        let (col, bits) = (i / 256, i as u32 % 256);
        let (left, right) = ((1 << col) - 1, u32::MAX << (col + 1));
        let left_stop = if !bits & left == 0 {
            0
        } else {
            1 << (!bits & left).ilog2()
        };
        rows[col].stops[bits as usize] = (left_stop | 1 << (!bits & right).trailing_zeros()) as u8;
        let between =
            left & ((bits & left) << 1).wrapping_neg() | right & (bits & right).saturating_sub(1);
        rows[col].between[bits as usize] = between as u8;
        i += 1;
    }
    rows
};
