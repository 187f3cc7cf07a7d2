//! The rules, played turn by turn.

use std::ops::Range;

use super::containers::{Circle, Deque};
use super::{Error, ROUND, Scoreboard, Watch};

/// A game that can be watched between turns.
///
/// ```
/// use roundel::circle::Game;
///
/// let mut game = Game::new(9)?;
/// game.play(4)?;
/// assert_eq!(game.markers(), [4, 2, 1, 3, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    circle: Deque,
    scoreboard: Scoreboard,
    taken: Vec<[u32; 2]>,
    turn: u64,
}

impl Game {
    /// The most turns in a game.
    pub const MAX_TURNS: u64 = 10_000_000;

    /// A game with marker 0 alone in the circle.
    ///
    /// # Errors
    ///
    /// If there are no players, or too many.
    pub fn new(players: u64) -> Result<Self, Error> {
        Ok(Self {
            circle: Deque::new(),
            scoreboard: Scoreboard::new(players)?,
            taken: Vec::new(),
            turn: 0,
        })
    }

    /// Checks that so many more turns can be played.
    ///
    /// # Errors
    ///
    /// If they would go past [`Self::MAX_TURNS`].
    pub fn check_turns(&self, turns: u64) -> Result<(), Error> {
        let left = Self::MAX_TURNS - self.turn;
        if turns > left {
            Err(Error::Turns { turns, left })
        } else {
            Ok(())
        }
    }

    /// Plays the next `turns` markers.
    ///
    /// # Errors
    ///
    /// As [`Self::check_turns`], or if the memory is refused. Then none is played.
    pub fn play(&mut self, turns: u64) -> Result<(), Error> {
        self.check_turns(turns)?;
        self.circle.reserve(turns as usize)?;
        self.scoreboard.reserve((self.turn + turns) / ROUND)?;
        self.taken.try_reserve(turns.div_ceil(ROUND) as usize)?;
        let next = self.turn + 1;
        let keep = |pair| self.taken.push(pair);
        play(
            &mut self.circle,
            &mut self.scoreboard,
            next..next + turns,
            keep,
        );
        self.turn += turns;
        Ok(())
    }

    /// The number of turns played, which is also the last marker played.
    pub fn turn(&self) -> u64 {
        self.turn
    }

    /// The current marker.
    pub fn current(&self) -> u32 {
        self.circle.current()
    }

    /// The markers clockwise, the current one first.
    pub fn markers(&self) -> Vec<u32> {
        self.circle.clockwise()
    }

    /// For each turn that scored, the marker that was played and the one that left the circle.
    pub fn taken(&self) -> &[[u32; 2]] {
        &self.taken
    }

    /// The scores so far.
    pub fn scoreboard(&self) -> &Scoreboard {
        &self.scoreboard
    }
}

/// Plays a whole game on a circle of type `C`.
pub(super) fn simulate<C: Circle>(
    scoreboard: &mut Scoreboard,
    last: u64,
    watch: Watch,
) -> Result<(), Error> {
    let mut circle = C::new();
    circle.reserve(last as usize)?;
    scoreboard.reserve(last / ROUND)?;
    let mut next = 1;
    while next <= last {
        watch(((next - 1) as f64 / last as f64).powi(C::COST_EXPONENT))?;
        let end = (next + circle.turns_between_polls()).min(last + 1);
        play(&mut circle, scoreboard, next..end, drop);
        next = end;
    }
    Ok(())
}

/// Every limit on a game that is really played keeps its markers within 32 bits.
fn play(
    circle: &mut impl Circle,
    scoreboard: &mut Scoreboard,
    markers: Range<u64>,
    mut keep: impl FnMut([u32; 2]),
) {
    for marker in markers {
        if marker.is_multiple_of(ROUND) {
            let removed = circle.remove();
            scoreboard.record(marker / ROUND - 1, marker + u64::from(removed));
            keep([marker as u32, removed]);
        } else {
            circle.place(marker as u32);
        }
    }
}
