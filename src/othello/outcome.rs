//! How a game ended.

use super::Player;

/// The result of a game in which neither side can place a disc.
///
/// ```
/// use roundel::formats::transcript;
///
/// let outcome = transcript::parse("e6f4e3f6g5d6e7f5c5", Default::default())?.outcome().unwrap();
/// assert_eq!((outcome.black, outcome.white, outcome.margin), (13, 0, 64));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Black's discs on the board.
    pub black: u32,
    /// White's discs on the board.
    pub white: u32,
    /// The tournament score from Black's side: the winner gets the empty squares.
    pub margin: i32,
}

impl Outcome {
    /// The side that the margin favours, or `None` for a draw.
    pub fn winner(self) -> Option<Player> {
        [Player::Black, Player::White]
            .into_iter()
            .find(|side| side.sign() * self.margin > 0)
    }
}
