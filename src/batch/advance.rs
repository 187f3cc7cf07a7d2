//! One move in each of any positions.

use super::{ActionError, Ending, Planes};
use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{InvalidMove, Move, Position, Size, Square};

/// Plays an action in each position, writes what follows, and returns the games that are over.
///
/// The slices have the same length. `first` is the number of the first position, in errors and in
/// the result. A finished game takes a pass, and stays finished.
pub fn advance(
    first: usize,
    positions: &[Position],
    actions: &[u8],
    mut planes: Planes,
) -> Result<Vec<Ending>, ActionError> {
    let mut endings = Vec::new();
    with_kernel!(|kernel| {
        let fours = positions.chunks(4).zip(actions.chunks(4));
        for (start, (positions, actions)) in (0..).step_by(4).zip(fours) {
            let mut plays = [Default::default(); 4];
            for ((play, &position), &action) in plays.iter_mut().zip(positions).zip(actions) {
                *play = (position, Square::from_index(action).map_or(0, Square::bit));
            }
            let children = kernel.play_four(plays);
            for (lane, &action) in actions.iter().enumerate() {
                let ((parent, bit), (child, placements)) = (plays[lane], children[lane]);
                // Judging a move by its flips saves finding the parent's moves.
                let has_flipped = bit & parent.empty() != 0 && child.mover != parent.opponent;
                let game = first + start + lane;
                if !(has_flipped || action == Move::PASS.index() && kernel.moves(parent) == 0) {
                    return Err(refusal(game, parent, action));
                }
                planes.write(start + lane, child, placements);
                if placements == 0 && kernel.moves(child.passed()) == 0 {
                    endings.push(Ending {
                        game,
                        position: child,
                    });
                }
            }
        }
        Ok(endings)
    })
}

#[cold]
fn refusal(game: usize, position: Position, action: u8) -> ActionError {
    match Move::from_index(action) {
        Some(mv) => ActionError::NotAmong {
            game,
            mv,
            possible: position.moves_or_pass(),
        },
        None => ActionError::Invalid(game, InvalidMove::Index(action.to_string(), Size::STANDARD)),
    }
}
