//! Positions as a model sees them: a byte for each square and each action.

use super::area::{Area, with_area};
use crate::othello::Position;
use crate::othello::kernel::Kernel;

/// Where positions are written. Each slice has a row for each position.
pub struct Planes<'a> {
    /// A 0 or 1 for each square: the mover's discs, then the opponent's.
    pub observations: &'a mut [u8],
    /// A 0 or 1 for each action. Where no disc can be placed, the pass is the only one.
    pub legal_mask: &'a mut [u8],
}

impl Planes<'_> {
    /// Writes a row for each position.
    pub fn fill(mut self, area: Area, positions: &[Position]) {
        with_area!(area, |area, kernel| {
            for (row, &position) in positions.iter().enumerate() {
                self.write(
                    area,
                    kernel,
                    row,
                    position,
                    area.placements(kernel, position),
                );
            }
        });
    }

    #[inline(always)]
    pub(super) fn write(
        &mut self,
        area: Area,
        kernel: impl Kernel,
        row: usize,
        position: Position,
        placements: u64,
    ) {
        let squares = area.squares();
        let (mover, opponent) = row_of(self.observations, row, 2 * squares).split_at_mut(squares);
        spread(kernel, area, position.mover, mover);
        spread(kernel, area, position.opponent, opponent);
        let (places, pass) = row_of(self.legal_mask, row, squares + 1).split_at_mut(squares);
        spread(kernel, area, placements, places);
        pass[0] = u8::from(placements == 0);
    }
}

#[inline(always)]
fn row_of(bytes: &mut [u8], row: usize, width: usize) -> &mut [u8] {
    &mut bytes[row * width..(row + 1) * width]
}

/// The observation in this row is no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadObservation(pub usize);

/// Reads a position from each observation.
pub fn read_observations(
    area: Area,
    observations: &[u8],
    positions: &mut [Position],
) -> Result<(), BadObservation> {
    with_area!(area, |area, kernel| {
        let rows = observations.chunks_exact(2 * area.squares());
        for (row, (bytes, position)) in rows.zip(&mut *positions).enumerate() {
            let (mover, opponent) = bytes.split_at(area.squares());
            let (mover, opponent) = (gather(kernel, area, mover), gather(kernel, area, opponent));
            let all_bits = bytes.iter().fold(0, |bits, byte| bits | byte);
            if all_bits > 1 || mover & opponent != 0 {
                return Err(BadObservation(row));
            }
            *position = Position { mover, opponent };
        }
        Ok(())
    })
}

#[inline(always)]
fn gather(kernel: impl Kernel, area: Area, plane: &[u8]) -> u64 {
    let mut padded = [0; 64];
    padded[..plane.len()].copy_from_slice(plane);
    area.expand(kernel.gather(&padded))
}

#[inline(always)]
fn spread(kernel: impl Kernel, area: Area, squares: u64, plane: &mut [u8]) {
    plane.copy_from_slice(&kernel.spread(area.compact(squares))[..area.squares()]);
}
