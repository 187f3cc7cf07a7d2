//! Positions as a model sees them: a byte for each square and each action.

use crate::othello::Position;
use crate::othello::kernel::{Kernel, with_kernel};

/// Where positions are written. Each slice has an entry for each position.
pub struct Planes<'a> {
    /// A 0 or 1 for each square: the mover's discs, then the opponent's.
    pub observations: &'a mut [[u8; 128]],
    /// A 0 or 1 for each action. Where no disc can be placed, the pass is the only one.
    pub legal_mask: &'a mut [[u8; 65]],
}

impl Planes<'_> {
    /// Writes a row for each position.
    pub fn fill(mut self, positions: &[Position]) {
        with_kernel!(
            |kernel| for (row, &position) in positions.iter().enumerate() {
                self.write(row, position, kernel.moves(position));
            }
        );
    }

    #[inline(always)]
    pub(super) fn write(&mut self, row: usize, position: Position, placements: u64) {
        let (mover, opponent) = self.observations[row].split_at_mut(64);
        spread(position.mover, mover);
        spread(position.opponent, opponent);
        let (squares, pass) = self.legal_mask[row].split_at_mut(64);
        spread(placements, squares);
        pass[0] = u8::from(placements == 0);
    }
}

/// The observation in this row is no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadObservation(pub usize);

/// Reads a position from each observation.
pub fn read_observations(
    observations: &[[u8; 128]],
    positions: &mut [Position],
) -> Result<(), BadObservation> {
    with_kernel!(|kernel| {
        for (row, (bytes, position)) in observations.iter().zip(positions).enumerate() {
            let planes = bytes.as_chunks().0;
            let (mover, opponent) = (kernel.gather(&planes[0]), kernel.gather(&planes[1]));
            let all_bits = bytes.iter().fold(0, |bits, byte| bits | byte);
            if all_bits > 1 || mover & opponent != 0 {
                return Err(BadObservation(row));
            }
            *position = Position { mover, opponent };
        }
        Ok(())
    })
}

/// Writes each bit of a bitboard as a byte.
#[inline(always)]
fn spread(bits: u64, bytes: &mut [u8]) {
    static ROWS: [[u8; 8]; 256] = {
        let mut rows = [[0; 8]; 256];
        let mut i = 0;
        while i < 256 * 8 {
            rows[i / 8][i % 8] = ((i / 8) >> (i % 8)) as u8 & 1;
            i += 1;
        }
        rows
    };
    for (row, bits) in bytes.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
        *row = ROWS[usize::from(bits)];
    }
}
