//! One move in each of any positions.

use super::area::{Area, with_area};
use super::{ActionError, Ending, Planes};
use crate::othello::{Bits, Board, Discs, InvalidMove, Player, Position, Square};

/// Plays an action in each position, writes what follows, and returns the games that are over.
///
/// The slices have the same length. `first` is the number of the first position, in errors and in
/// the result. A finished game takes a pass, and stays finished.
pub fn advance(
    area: Area,
    first: usize,
    positions: &[Position],
    actions: &[u8],
    mut planes: Planes,
) -> Result<Vec<Ending>, ActionError> {
    let mut endings = Vec::new();
    with_area!(area, |area, kernel| {
        let fours = positions.chunks(4).zip(actions.chunks(4));
        for (start, (positions, actions)) in (0..).step_by(4).zip(fours) {
            let mut plays = [Default::default(); 4];
            for ((play, &position), &action) in plays.iter_mut().zip(positions).zip(actions) {
                *play = (position.sides(), area.square(action).map_or(0, Square::bit));
            }
            let mut children = plays;
            u64::play_four(kernel, &mut children, area.size());
            for (lane, &action) in actions.iter().enumerate() {
                let (parent, bit, (sides, placements)) =
                    (positions[lane], plays[lane].1, children[lane]);
                let child = parent.with_sides(sides);
                // Judging a move by its flips saves finding the parent's moves.
                let has_flipped = bit & parent.empty() != 0 && child.mover != parent.opponent;
                let game = first + start + lane;
                if !(has_flipped || action == area.pass() && area.placements(kernel, parent) == 0) {
                    return Err(refusal(area, game, parent, action));
                }
                planes.write(area, kernel, start + lane, child, placements);
                if placements == 0 && area.placements(kernel, child.passed()) == 0 {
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
fn refusal(area: Area, game: usize, position: Position, action: u8) -> ActionError {
    if action > area.pass() {
        return ActionError::Invalid(game, InvalidMove::Index(action.to_string(), area.size()));
    }
    ActionError::NotAmong {
        game,
        action,
        mv: area.size().move_at(action.into()),
        possible: Board::from_position(area.holding(position), Player::Black).possible_moves(),
    }
}
