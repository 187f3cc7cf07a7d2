//! Circle Markers: numbered markers go into a circle, and every 23rd turn scores.
//!
//! [`scores`] gives the result of a whole game by one of four [`Method`]s, and [`Game`] plays
//! one turn at a time.
//!
//! ```
//! use roundel::circle::{Method, scores};
//!
//! let result = scores(10, 1618, Method::Auto, 1, &|_| Ok(()))?;
//! assert_eq!(result.best(), (8317, 10));
//! # Ok::<(), roundel::circle::Error>(())
//! ```

mod auto;
mod containers;
mod game;
mod scoreboard;
#[cfg(test)]
mod tests;

use std::collections::TryReserveError;
use std::fmt;
use std::str::FromStr;

use crate::interrupt::Interrupted;
use crate::text::quote;
use containers::{Deque, List, Vector};
pub use game::Game;
pub use scoreboard::Scoreboard;

/// The most players in a game.
pub const MAX_PLAYERS: u64 = 10_000_000;

/// The turns in a round. The last of them scores.
const ROUND: u64 = 23;

/// A [`Poll`](crate::interrupt::Poll) that is told roughly how much is done, from 0 to 1.
pub type Watch<'a> = &'a dyn Fn(f64) -> Result<(), Interrupted>;

/// How the scores are worked out. All methods give the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Sums the scores without playing the game.
    Auto,
    /// Plays on a doubly linked list with a cursor.
    List,
    /// Plays on a deque, rotated so that the current marker is at one end.
    Deque,
    /// Plays on an array, with insert and erase.
    Vector,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Auto, Self::List, Self::Deque, Self::Vector];

    /// The name that [`FromStr`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::List => "list",
            Self::Deque => "deque",
            Self::Vector => "vector",
        }
    }

    /// The highest last marker: minutes of work, or most of a gigabyte.
    pub const fn limit(self) -> u64 {
        match self {
            Self::Auto => 10_u64.pow(15),
            Self::List | Self::Deque => 10_u64.pow(8),
            Self::Vector => 10_u64.pow(6),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|method| method.name() == name);
        known.ok_or_else(|| Error::UnknownMethod(quote(name)))
    }
}

/// Why a game was not played to its end.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// No players, or more than [`MAX_PLAYERS`].
    #[error("players must be from 1 to {MAX_PLAYERS}, not {0}")]
    Players(u64),
    /// A last marker past [`Method::limit`].
    #[error("last must be at most {} for the {method} method, not {last}", method.limit())]
    Last {
        /// The method that was asked for.
        method: Method,
        /// The last marker that was asked for.
        last: u64,
    },
    /// More turns than are left before [`Game::MAX_TURNS`].
    #[error(
        "turns must be at most {left}, not {turns}: a game ends at turn {}",
        Game::MAX_TURNS
    )]
    Turns {
        /// The turns that were asked for.
        turns: u64,
        /// The turns that can still be played.
        left: u64,
    },
    /// A name that no [`Method`] has.
    #[error("method must be auto, list, deque or vector, not {0}")]
    UnknownMethod(String),
    /// The system refused the memory for the scores or the circle.
    #[error("there is too little memory for so many players or markers")]
    OutOfMemory(#[from] TryReserveError),
    /// The [`Watch`] asked to stop.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

/// The scores once marker `last` has been played. Only [`Method::Auto`] uses several `threads`.
///
/// # Errors
///
/// At once if `players` or `last` is past its limit, and later if memory runs out or `watch` asks
/// to stop.
pub fn scores(
    players: u64,
    last: u64,
    method: Method,
    threads: usize,
    watch: Watch,
) -> Result<Scoreboard, Error> {
    let mut scoreboard = Scoreboard::new(players)?;
    if last > method.limit() {
        return Err(Error::Last { method, last });
    }
    match method {
        Method::Auto => auto::sum(&mut scoreboard, last, threads, watch),
        Method::List => game::simulate::<List>(&mut scoreboard, last, watch),
        Method::Deque => game::simulate::<Deque>(&mut scoreboard, last, watch),
        Method::Vector => game::simulate::<Vector>(&mut scoreboard, last, watch),
    }?;
    Ok(scoreboard)
}

/// Like `vec![item; len]`, which would abort the process if the memory were refused.
fn try_filled<T: Clone>(item: T, len: usize) -> Result<Vec<T>, TryReserveError> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    items.resize(len, item);
    Ok(items)
}
