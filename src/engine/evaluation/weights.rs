//! The numbers that training finds, and their file.
//!
//! The file is the bytes of [`Weights`], little-endian. The shipped one is used where it lies in
//! the program, so an engine starts at once, and all processes share one copy.

use bytemuck::{Pod, Zeroable};

use super::features::ROWS;
use crate::engine::probcut::ErrorModel;

/// How many weights a row has.
pub const WIDTH: usize = 32;

/// The two halves of a row are multiplied with each other.
pub const HALF: usize = WIDTH / 2;

/// What stands for 1 in a row or a bias.
pub const ROW_UNIT: i32 = 64;

/// What stands for 1 in an output weight.
pub const OUTPUT_UNIT: i32 = 256;

/// Weights are kept so small that the sum of this many rows still fits in bytes.
pub const ROWS_IN_A_BYTE: usize = 4;

/// The largest size of a weight in a row.
pub const ROW_LIMIT: i16 = 127 / ROWS_IN_A_BYTE as i16;

/// The largest size of a bias or an output weight. With it, no sum can overflow.
pub const STAGE_LIMIT: i16 = 1000;

/// One stage for each number of empty squares.
pub const STAGES: usize = 65;

/// Says what a file is, so that one made for another layout is refused.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 20],
    version: u32,
    width: u32,
    rows: u32,
}

const HEADER: Header = Header {
    magic: *b"Roundel evaluation\n\0",
    version: 2,
    width: WIDTH as u32,
    rows: ROWS as u32,
};

/// The weights that depend on the number of empty squares.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stage {
    /// What the rows are added to.
    pub bias: [i16; WIDTH],
    /// The weights of the products, and then those of the second half.
    pub output: [i16; WIDTH],
}

/// A row of weights, two in each word: the first half's weight plus 256 times the second half's.
///
/// Adding words adds both halves at once, and no bytes have to be widened.
pub type Row = [i16; HALF];

/// The row with these weights, none of which is beyond [`ROW_LIMIT`].
pub fn pack_row(weights: [i16; WIDTH]) -> Row {
    std::array::from_fn(|lane| weights[lane] + 256 * weights[HALF + lane])
}

/// The weights of a row.
pub fn unpack_row(row: Row) -> [i16; WIDTH] {
    let second = row.map(|word| (word + 128) >> 8);
    let first: Row = std::array::from_fn(|lane| row[lane] - 256 * second[lane]);
    bytemuck::cast([first, second])
}

/// Everything that the engine has learned.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    header: Header,
    /// Indexed by [`features::rows`](super::features::rows).
    pub rows: [Row; ROWS],
    /// Indexed by the number of empty squares.
    pub stages: [Stage; STAGES],
    /// How far a shallow search may be from a deep one.
    pub errors: ErrorModel,
    /// By the number of empty squares: what is added to an estimate, in eighths of a disc, so that
    /// a search which ends there is right on average.
    pub offsets: [i32; STAGES],
}

/// The bytes are no weights file, or one for another network.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "the weights are not those of this network: train new ones from nothing, in an empty folder"
)]
pub struct WrongWeights;

impl Weights {
    /// The weights that ship with the package.
    pub fn shipped() -> &'static Self {
        /// Keeps each row within one cache line.
        #[repr(C, align(64))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("weights.bin"));
        Self::from_bytes(&FILE.0).expect("the shipped weights fit the network")
    }

    /// Weights that know nothing.
    pub fn zero() -> Box<Self> {
        let mut weights: Box<Self> = bytemuck::zeroed_box();
        (weights.header, weights.errors) = (HEADER, ErrorModel::UNFITTED);
        weights
    }

    /// The weights in a file's bytes, which must be aligned.
    pub fn from_bytes(bytes: &[u8]) -> Result<&Self, WrongWeights> {
        let weights = bytemuck::try_from_bytes::<Self>(bytes).ok();
        (weights.filter(|weights| weights.header == HEADER)).ok_or(WrongWeights)
    }
}
