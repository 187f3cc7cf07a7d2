//! One-line positions: the squares and the side to move, after the rules if they are not the usual.

use super::ReadError;
use super::error::malformed;
use super::notation::leading_move;
use super::rules::{BY, parse_rule, parse_size, write_rules};
use crate::othello::{AnyBoard, Player, Rules, Size};
use crate::text::{is_blank, narrow, quote};

/// Reads a position that stands alone, under these rules unless it names its own.
///
/// ```
/// use roundel::formats::obf;
/// use roundel::othello::{AnyBoard, Rules};
///
/// let rows = "-------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";
/// assert_eq!(obf::parse(rows, Rules::STANDARD)?, AnyBoard::new(Rules::STANDARD));
/// let small = obf::parse("4x4 ---- -OX- -XO- ---- X", Rules::STANDARD)?;
/// assert_eq!(obf::write(&small), "4x4 -----OX--XO----- X");
/// # Ok::<(), roundel::formats::ReadError>(())
/// ```
pub fn parse(text: &str, rules: Rules) -> Result<AnyBoard, ReadError> {
    let (rules, position) = split_rules(text)?.unwrap_or((rules, text));
    let (cells, rest) = split_cells(position, rules.size)?;
    match split_side(rest) {
        Some((turn, rest)) if rest.trim().is_empty() => {
            Ok(AnyBoard::from_cells(rules, cells, turn))
        }
        Some((_, rest)) => Err(not_a_position(text, rules.size, &after_side(rest))),
        None => Err(no_side(text, rules.size)),
    }
}

/// Writes a position.
pub fn write(board: &AnyBoard) -> String {
    let mut text = write_rules(board.rules());
    text.extend((!text.is_empty()).then_some(' '));
    text + &write_discs(board)
}

/// Writes the squares and the side to move, whatever the rules.
pub fn write_discs(board: &AnyBoard) -> String {
    let turn = sign(Some(board.turn()));
    board.cells().map(sign).chain([' ', turn]).collect()
}

/// The rules that the text begins with, such as `4x6 fewest wins`, and the rest. Nothing but a
/// position or a semicolon follows them, since a title may begin with a size too.
pub(super) fn split_rules(text: &str) -> Result<Option<(Rules, &str)>, ReadError> {
    let text = text.trim_start();
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    let (size, rest) = text.split_at(text.find([' ', ';']).unwrap_or(text.len()));
    let is_number = |text: &str| text.parse::<u8>().is_ok_and(|number| number > 0);
    if !(size.split_once(BY)).is_some_and(|(rows, cols)| is_number(rows) && is_number(cols)) {
        return Ok(None);
    }
    let is_position = |text: &str| text.chars().take(4).all(|c| disc(c).is_some());
    let is_moves = |text: &str| text.is_empty() || leading_move(text, Size::LARGEST).is_some();
    // A rule's name has at most three words.
    let ends = rest.match_indices([' ', ';']).map(|found| found.0);
    for end in ends.chain([rest.len()]).take(4) {
        let (name, after) = (rest[..end].trim(), rest[end..].trim_start());
        match (parse_rule(name), after.strip_prefix(';')) {
            (Some(fewest_wins), moves) if moves.is_some() || is_position(after) => {
                let size = parse_size(size)?;
                return Ok(Some((Rules { size, fewest_wins }, after)));
            }
            (None, Some(moves)) if is_moves(moves.trim()) => {
                malformed!(
                    "its rule {} is not known, as \"fewest wins\" is",
                    quote(name)
                );
            }
            _ => {}
        }
    }
    Ok(None)
}

/// The squares that the text begins with, and the rest.
pub(super) fn split_cells(
    text: &str,
    size: Size,
) -> Result<(Vec<Option<Player>>, &str), ReadError> {
    let error = |cause: String| not_a_position(text, size, &cause);
    let (mut cells, mut rest) = (Vec::with_capacity(size.squares()), text);
    for count in 0..size.squares() {
        let mut signs = rest.trim_start_matches(is_blank).chars();
        let sign = signs.next().filter(|&sign| sign != ';');
        let sign = sign.ok_or_else(|| error(format!("it ends after {count} signs")))?;
        let misplaced = || error(format!("it has {sign:?} on {}", size.move_at(count)));
        cells.push(disc(sign).ok_or_else(misplaced)?);
        rest = signs.as_str();
    }
    Ok((cells, rest))
}

/// The side that the text begins with, and the rest.
pub(super) fn split_side(text: &str) -> Option<(Player, &str)> {
    let text = text.trim_start_matches(is_blank);
    let end = text.find(|c: char| !c.is_alphanumeric() && !matches!(disc(c), Some(Some(_))));
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let phrase = (rest.strip_prefix(" to move")).or(rest.strip_prefix(" to play"));
    Some((side(name)?, phrase.unwrap_or(rest)))
}

/// The side that a word or a sign names.
pub(super) fn side(name: &str) -> Option<Player> {
    match name {
        "黒" | "黒番" => Some(Player::Black),
        "白" | "白番" => Some(Player::White),
        _ if name.eq_ignore_ascii_case("black") => Some(Player::Black),
        _ if name.eq_ignore_ascii_case("white") => Some(Player::White),
        _ => disc(name.parse().ok()?)?,
    }
}

/// What a sign puts on its square, in any program's spelling, if it is a sign.
#[inline]
pub(super) fn disc(sign: char) -> Option<Option<Player>> {
    match narrow(sign).to_ascii_lowercase() {
        'x' | '*' | 'b' | '●' | '⚫' => Some(Some(Player::Black)),
        'o' | '0' | 'w' | '○' | '◯' | '〇' | '⚪' => Some(Some(Player::White)),
        '-' | '.' | '·' | '・' | '･' => Some(None),
        _ => None,
    }
}

/// The sign that we write for a disc or an empty square.
pub(super) fn sign(disc: Option<Player>) -> char {
    match disc {
        Some(Player::Black) => 'X',
        Some(Player::White) => 'O',
        None => '-',
    }
}

pub(super) fn after_side(rest: &str) -> String {
    format!("{} comes after the side to move", quote(rest.trim()))
}

pub(super) fn no_side(text: &str, size: Size) -> ReadError {
    let cause = "no side to move follows its last square (add X for Black or O for White)";
    not_a_position(text, size, cause)
}

pub(super) fn not_a_position(text: &str, size: Size, cause: &str) -> ReadError {
    let (text, count) = (quote(text.trim()), size.squares());
    ReadError::Malformed(format!(
        "{text} is not a position: {cause}; give {count} of X, O and -, a space, and X or O to move"
    ))
}
