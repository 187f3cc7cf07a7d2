//! Move generation and flipping, for AVX-512, for AVX2 and for every other processor.
//!
//! Hot code is generic over [`Kernel`] and starts from [`with_kernel!`], which chooses at run time.
//! Only code that is inlined into [`Kernel::enter`] is compiled with the kernel's instructions, so
//! mark hot helpers `#[inline(always)]`, and wrap the body of a recursive function in `enter`.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_four;
#[cfg(target_arch = "x86_64")]
mod avx2_large;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod last_square;
mod portable;
mod rays;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub use avx512::Avx512;
pub(super) use last_square::count_last_flips;
pub use portable::Portable;

use super::bits::play_one_by_one;
use super::{Bitboard, Bits, Direction, Four, Position, Size, Square};

/// The bitboard operations on one instruction set. A value proves that the processor has it.
pub trait Kernel: Copy + Send + Sync {
    /// The squares where the mover may place a disc.
    fn moves(self, position: Position) -> u64;

    /// The discs that a disc on this empty square would flip: none if the move is illegal.
    fn flips(self, position: Position, square: Square) -> u64;

    /// Calls `work` in a function compiled for this instruction set.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Adds two vectors lane by lane, wrapping. Left to itself, the compiler splits them in half.
    #[inline(always)]
    fn add_words(self, mut left: [i16; 16], right: [i16; 16]) -> [i16; 16] {
        for lane in 0..16 {
            left[lane] = left[lane].wrapping_add(right[lane]);
        }
        left
    }

    /// The bitboard whose bits are these bytes, each of which is 0 or 1.
    #[inline(always)]
    fn gather(self, squares: &[u8; 64]) -> u64 {
        // The product has the low bit of each byte in its top byte.
        let row =
            |bytes| (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        u64::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 8]>(*squares).map(row))
    }

    /// A byte of 0 or 1 for each bit of a bitboard.
    #[inline(always)]
    fn spread(self, squares: u64) -> [u8; 64] {
        static ROWS: [[u8; 8]; 256] = {
            let mut rows = [[0; 8]; 256];
            let mut index = 0;
            while index < 256 * 8 {
                rows[index / 8][index % 8] = (((index / 8) >> (index % 8)) & 1) as u8;
                index += 1;
            }
            rows
        };
        bytemuck::cast(squares.to_le_bytes().map(|row| ROWS[usize::from(row)]))
    }

    /// On a board of any size, follows the runs of the opponent's discs that start beside `from`.
    #[inline(never)]
    fn runs(self, from: Bitboard, [mover, opponent]: [Bitboard; 2], size: Size) -> Runs {
        let (mut ends, mut flips) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for direction in Direction::ALL {
            let (mut run, mut front) = (Bitboard::EMPTY, size.step(from, direction));
            while !(front & opponent).is_empty() {
                run = run | front;
                front = size.step(front & opponent, direction);
                ends = ends | front;
            }
            if !(front & mover).is_empty() {
                flips = flips | run;
            }
        }
        Runs { ends, flips }
    }

    /// [`Bits::play_four`] on up to 8 by 8.
    #[inline(always)]
    fn play_four(self, plays: &mut Four<u64>, size: Size) {
        play_one_by_one(self, plays, size);
    }
}

/// What [`Kernel::runs`] finds.
pub struct Runs {
    /// The squares one step on from a disc of a run.
    pub ends: Bitboard,
    /// The runs that end at a disc of the mover, if they all start beside one square.
    pub flips: Bitboard,
}

/// Evaluates `$body` with the first kernel of a list that this processor has, or the portable one.
///
/// The list is `[Avx2]` unless one is given. Each kernel is another copy of the body, so only
/// searches, which gain from it, ask for `Avx512`.
#[macro_export]
macro_rules! with_kernel {
    (|$kernel:ident| $body:expr) => {
        $crate::with_kernel!([Avx2], |$kernel| $body)
    };
    ([$($choice:ident),+], |$kernel:ident| $body:expr) => {{
        #[cfg_attr(not(target_arch = "x86_64"), allow(unused_labels))]
        let result = 'chosen: {
            $(
                #[cfg(target_arch = "x86_64")]
                if let Some($kernel) = $crate::othello::kernel::$choice::detect() {
                    break 'chosen $crate::othello::kernel::Kernel::enter(
                        $kernel,
                        #[inline(always)]
                        || $body,
                    );
                }
            )+
            let $kernel = $crate::othello::kernel::Portable;
            $crate::othello::kernel::Kernel::enter(
                $kernel,
                #[inline(always)]
                || $body,
            )
        };
        result
    }};
}
pub use with_kernel;

/// Columns b to g. A disc outside them cannot be flipped sideways, and masking it out stops a
/// shift from wrapping into the next row.
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;
