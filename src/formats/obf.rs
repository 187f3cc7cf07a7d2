//! One-line positions: 64 squares and the side to move.

use crate::othello::{Board, Player, Position, Squares};
use crate::text::{narrow, plain, quote};

const NO_SIDE: &str = "no side to move follows its 64th sign (add X for Black or O for White)";

/// Text that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text} is not a position: {cause}; give 64 of X, O and -, a space, and X or O to move")]
pub struct ObfError {
    text: String,
    cause: String,
}

impl ObfError {
    fn new(text: &str, cause: String) -> Self {
        let text = quote(text.trim());
        Self { text, cause }
    }
}

/// Reads a position. The scores or the comment that follow it in a problem file are ignored.
///
/// ```
/// use roundel::{formats::obf, othello::Board};
///
/// let rows = "-------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";
/// assert_eq!(obf::parse(rows), Ok(Board::new()));
/// ```
pub fn parse(text: &str) -> Result<Board, ObfError> {
    let (board, rest) = split(text)?;
    let rest = rest.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
    let is_note = rest.starts_with(['%', '#']) || rest.contains(':');
    if rest.is_empty() || (is_note && rest.trim_end().lines().count() == 1) {
        return Ok(board);
    }
    let cause = format!("{} comes after the side to move", quote(rest));
    Err(ObfError::new(text, cause))
}

/// Reads the position that `text` begins with, and returns the rest too.
pub(super) fn split(text: &str) -> Result<(Board, &str), ObfError> {
    let error = |cause| ObfError::new(text, cause);
    let mut discs = Position::default();
    let mut rest = text;
    for (count, square) in Squares(u64::MAX).enumerate() {
        let mut signs = rest.trim_start_matches(is_blank).chars();
        let sign = signs.next().filter(|&sign| sign != ';');
        let sign = sign.ok_or_else(|| error(format!("it ends after {count} signs")))?;
        match disc(sign).ok_or_else(|| error(format!("it has {sign:?} on {square}")))? {
            Some(Player::Black) => discs.mover |= square.bit(),
            Some(Player::White) => discs.opponent |= square.bit(),
            None => {}
        }
        rest = signs.as_str();
    }
    let rest = rest.trim_start_matches(is_blank);
    let end = rest.find(|c: char| !c.is_alphanumeric() && !matches!(disc(c), Some(Some(_))));
    let (name, rest) = rest.split_at(end.unwrap_or(rest.len()));
    let board = match side(name).ok_or_else(|| error(NO_SIDE.into()))? {
        Player::Black => Board::from_position(discs, Player::Black),
        Player::White => Board::from_position(discs.passed(), Player::White),
    };
    let phrase = [" to move", " to play"]
        .iter()
        .find_map(|phrase| rest.strip_prefix(phrase));
    Ok((board, phrase.unwrap_or(rest)))
}

/// The side that a word or a sign names.
pub(super) fn side(name: &str) -> Option<Player> {
    match plain(name).to_ascii_lowercase().as_str() {
        "black" => Some(Player::Black),
        "white" => Some(Player::White),
        sign => disc(sign.parse().ok()?)?,
    }
}

/// What a sign puts on its square, in any program's spelling, if it is a sign.
pub(super) fn disc(sign: char) -> Option<Option<Player>> {
    match narrow(sign).to_ascii_lowercase() {
        'x' | '*' | 'b' | '●' | '⚫' => Some(Some(Player::Black)),
        'o' | '0' | 'w' | '○' | '◯' | '⚪' => Some(Some(Player::White)),
        '-' | '.' | '·' => Some(None),
        _ => None,
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// The sign that we write for a disc or an empty square.
pub(super) fn sign(disc: Option<Player>) -> char {
    match disc {
        Some(Player::Black) => 'X',
        Some(Player::White) => 'O',
        None => '-',
    }
}

/// Writes a position.
pub fn write(board: &Board) -> String {
    let squares = Squares(u64::MAX).map(|square| sign(board.disc_at(square)));
    squares.chain([' ', sign(Some(board.turn()))]).collect()
}
