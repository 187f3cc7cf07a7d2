//! Runs of discs on boards beyond 8x8, with AVX2. As on 8x8, the four lanes of a register follow a
//! row, a column and the two diagonals. Each word of a set has a register of its own.

use std::arch::x86_64::{
    __m256i, _mm256_and_si256 as and, _mm256_andnot_si256 as not_and, _mm256_cmpeq_epi64 as equal,
    _mm256_or_si256 as or, _mm256_permute2x128_si256 as halves, _mm256_setzero_si256 as zero,
    _mm256_sllv_epi64 as up, _mm256_srlv_epi64 as down, _mm256_testz_si256 as are_disjoint,
    _mm256_unpackhi_epi64 as odd_lanes, _mm256_unpacklo_epi64 as even_lanes,
};

use bytemuck::cast;

use super::Runs;
use crate::othello::{Bitboard, Size};

/// [`Kernel::runs`](super::Kernel::runs) on a board that lies in the first `WORDS` words.
#[inline]
#[target_feature(enable = "avx2")]
pub fn runs<const WORDS: usize>(
    from: Bitboard,
    [mover, opponent]: [Bitboard; 2],
    size: Size,
) -> Runs {
    let cols = u64::from(size.cols());
    let steps = [1, cols - 1, cols, cols + 1];
    let (steps, carries) = (cast(steps), cast(steps.map(|step| 64 - step)));
    // Without the outer columns, a run cannot wrap into the next row.
    let inner = size.inner_columns();
    let (mut flippable, mut starts) = ([zero(); WORDS], [zero(); WORDS]);
    for word in 0..WORDS {
        let columns = or(cast([inner.0[word]; 4]), cast([0, 0, u64::MAX, 0]));
        flippable[word] = and(cast([opponent.0[word]; 4]), columns);
        starts[word] = cast([from.0[word]; 4]);
    }
    // A word of a set that has moved one square along each line. Way 0 leads to higher squares.
    let step = |way: usize, set: &[__m256i; WORDS], word: usize| match way {
        0 if word == 0 => up(set[word], steps),
        0 => or(up(set[word], steps), down(set[word - 1], carries)),
        _ if word == WORDS - 1 => down(set[word], steps),
        _ => or(down(set[word], steps), up(set[word + 1], carries)),
    };
    let (mut fronts, mut runs) = ([starts; 2], [[zero(); WORDS]; 2]);
    loop {
        let (behind, mut growth) = (fronts, zero());
        for way in 0..2 {
            for word in 0..WORDS {
                fronts[way][word] = and(step(way, &behind[way], word), flippable[word]);
                runs[way][word] = or(runs[way][word], fronts[way][word]);
                growth = or(growth, fronts[way][word]);
            }
        }
        if are_disjoint(growth, growth) == 1 {
            break;
        }
    }
    let (mut ends, mut flips) = ([zero(); 4], [zero(); 4]);
    for (way, runs) in runs.iter().enumerate() {
        let mut anchors = zero();
        for (word, ends) in ends[..WORDS].iter_mut().enumerate() {
            let beyond = step(way, runs, word);
            *ends = or(*ends, beyond);
            anchors = or(anchors, and(beyond, cast([mover.0[word]; 4])));
        }
        for word in 0..WORDS {
            flips[word] = or(flips[word], not_and(equal(anchors, zero()), runs[word]));
        }
    }
    Runs {
        ends: union(ends),
        flips: union(flips),
    }
}

/// The squares that are in any lane.
#[inline]
#[target_feature(enable = "avx2")]
fn union([a, b, c, d]: [__m256i; 4]) -> Bitboard {
    let low = or(even_lanes(a, b), odd_lanes(a, b));
    let high = or(even_lanes(c, d), odd_lanes(c, d));
    cast(or(halves::<0x20>(low, high), halves::<0x31>(low, high)))
}
