//! One game of a batch.

use super::{ActionError, Area};
use crate::othello::kernel::{Kernel, with_kernel};
use crate::othello::{
    AnyBoard, AnyPosition, Bits, Discs, InvalidMove, Player, Position, Rules, Square,
};

/// A game without its history.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    pub(super) position: Position,
    /// Where the mover may place a disc.
    pub(super) placements: u64,
    /// Which of a batch's starts it began from.
    pub(super) start: u32,
    /// Moves played so far, passes too.
    pub(super) plies: u8,
    /// 0 if Black made the first of them, and 1 if White did.
    first: u8,
}

impl Game {
    /// A game that begins here, where `turn` owns the mover's discs.
    pub fn new(area: Area, position: Position, turn: Player) -> Self {
        Self {
            position,
            placements: with_kernel!(|kernel| area.placements(kernel, position)),
            start: 0,
            plies: 0,
            first: u8::from(turn == Player::White),
        }
    }

    /// A game that begins with the four discs in the middle.
    pub fn usual(area: Area) -> Self {
        let position = area.place(AnyPosition::start(Rules::on(area.size())));
        Self::new(area, position, Player::Black)
    }

    /// The game after these actions. `index` names it in errors.
    pub(super) fn after(
        mut self,
        area: Area,
        index: usize,
        actions: &[u8],
    ) -> Result<Self, ActionError> {
        with_kernel!(|kernel| {
            for &action in actions {
                if self.is_over(area, kernel) || !self.allows(area, action) {
                    return Err(self.refusal(area, index, action));
                }
                self.play(area, kernel, action);
            }
            Ok(self)
        })
    }

    /// A board that is set up with this position, and on which these legal actions are played.
    pub(super) fn board_after(&self, area: Area, actions: &[u8]) -> AnyBoard {
        let mut board = AnyBoard::from_position(area.holding(self.position).to_any(), self.turn());
        for &action in actions {
            let played = board.apply(area.size().move_at(action.into()));
            played.expect("only legal actions are logged");
        }
        board
    }

    #[inline(always)]
    pub(super) fn turn(&self) -> Player {
        [Player::Black, Player::White][usize::from((self.plies ^ self.first) % 2)]
    }

    #[inline(always)]
    pub(super) fn allows(&self, area: Area, action: u8) -> bool {
        match area.square(action) {
            Some(square) => self.placements & square.bit() != 0,
            None => action == area.pass() && self.placements == 0,
        }
    }

    #[inline(always)]
    pub(super) fn is_over(&self, area: Area, kernel: impl Kernel) -> bool {
        self.placements == 0 && area.placements(kernel, self.position.passed()) == 0
    }

    /// Plays an action that the game [`allows`](Self::allows).
    #[inline(always)]
    pub(super) fn play(&mut self, area: Area, kernel: impl Kernel, action: u8) {
        self.position = match area.square(action) {
            Some(square) => self.position.play(kernel, square),
            None => self.position.passed(),
        };
        self.placements = area.placements(kernel, self.position);
        self.plies += 1;
    }

    /// Plays an allowed action in each of up to four games, all at once.
    #[inline(always)]
    pub(super) fn play_four(area: Area, kernel: impl Kernel, games: &mut [Self], actions: &[u8]) {
        let mut plays = [Default::default(); 4];
        for ((play, game), &action) in plays.iter_mut().zip(&*games).zip(actions) {
            *play = (
                game.position.sides(),
                area.square(action).map_or(0, Square::bit),
            );
        }
        u64::play_four(kernel, &mut plays, area.size());
        for (game, (sides, placements)) in games.iter_mut().zip(plays) {
            (game.position, game.placements) = (game.position.with_sides(sides), placements);
            game.plies += 1;
        }
    }

    /// Why an action cannot be played, in a board's words.
    #[cold]
    pub(super) fn refusal(&self, area: Area, index: usize, action: u8) -> ActionError {
        if action > area.pass() {
            let error = InvalidMove::Index(action.to_string(), area.size());
            return ActionError::Invalid(index, error);
        }
        let mv = area.size().move_at(action.into());
        match self.board_after(area, &[]).apply(mv) {
            Err(error) => ActionError::Illegal(index, action, error),
            // A board would accept a closing pass here, but a batch's game is already over.
            Ok(()) => ActionError::Length(index),
        }
    }
}
