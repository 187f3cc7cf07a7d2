//! Turns whole games into rows to learn from.

use bytemuck::{Pod, Zeroable};

use super::{ActionError, Game};
use crate::othello::kernel::with_kernel;

/// A position and what came of it. Bitboards are little-endian, so bit `i` is square `i`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    /// The mover's discs, then the opponent's.
    pub discs: [[u8; 8]; 2],
    /// Where the mover may place a disc.
    pub placements: [u8; 8],
    /// 1 if the mover must pass. It follows the placements, as bit 64 of the legal actions.
    pub must_pass: u8,
    /// The action that was played.
    pub action: u8,
    /// The sign of the mover.
    pub player: i8,
    /// The mover's margin at the end of the game.
    pub margin: i8,
}

/// A sample for each action of a whole game. `index` names the game in errors.
pub fn replay(index: usize, actions: &[u8]) -> Result<Vec<Sample>, ActionError> {
    let (mut game, mut samples) = (Game::START, Vec::with_capacity(actions.len()));
    with_kernel!(|kernel| {
        for &action in actions {
            samples.push(Sample {
                discs: [game.position.mover, game.position.opponent].map(u64::to_le_bytes),
                placements: game.placements.to_le_bytes(),
                must_pass: u8::from(game.placements == 0),
                action,
                player: game.turn().sign() as i8,
                margin: 0,
            });
            game.play_checked(kernel, index, action)?;
        }
        game.is_over(kernel)
            .then_some(())
            .ok_or(ActionError::Length(index))
    })?;
    let blacks_margin = (game.turn().sign() * game.position.final_score()) as i8;
    for sample in &mut samples {
        sample.margin = sample.player * blacks_margin;
    }
    Ok(samples)
}
