//! SGF with `GM[2]`. Edax and Cassio write a square as `c4`, and Quarry writes it as `cd`.

use std::borrow::Cow;

use super::error::malformed;
use super::notation::whole_move;
use super::properties::{Token, colour, colourless};
use super::rules::{is_fewest_wins, parse_rule, parse_size};
use super::visitor::{Note, Tag, Visitor, find_tag};
use super::{Game, ReadError};
use crate::othello::{AnyBoard, AnyMove, Player, Rules, Size};
use crate::text::{quote, unescape};

/// These give the rules and the start. `XR` is ours, as SGF has no property for fewest discs wins.
const STRUCTURE: [&str; 9] = ["GM", "FF", "CA", "SZ", "XR", "PL", "AB", "AW", "AE"];

pub fn parse<'a>(tokens: &[Token<'a>], keeps_tree: bool) -> Result<Game<'a>, ReadError> {
    let (head, mut tags) = head(tokens);
    let first_player = properties(tokens).find_map(|(name, _)| colour(name));
    let board = start(&tags, first_player)?;
    tags.retain(|tag| !STRUCTURE.contains(&tag.0));
    let mut visitor = Visitor::start(board, tags, keeps_tree);
    for (number, node) in nodes(tokens).enumerate() {
        match node[0] {
            Token::Open => visitor.branch()?,
            Token::Close => visitor.close(),
            _ => {}
        }
        for (name, value) in properties(node) {
            match (colour(name), name) {
                (player @ Some(_), _) => match square_or_pass(value, visitor.board().size()) {
                    Some(mv) => visitor.play(player, mv)?,
                    None if value.trim().eq_ignore_ascii_case("resign") => {
                        let has_result = properties(tokens).any(|(name, _)| name == "RE");
                        if visitor.is_on_main_line() && !has_result {
                            visitor.tag("RE", if name == "B" { "W+Resign" } else { "B+Resign" });
                        }
                    }
                    None => visitor.refuse_move(value)?,
                },
                // Naming the next player is how SGF shows a pass that no move implies.
                (_, "PL") if number >= head && colour(value) != Some(visitor.board().turn()) => {
                    visitor.pass_if_forced();
                }
                // Any other name of one letter is a mistyped colour.
                _ if name.len() == 1 && !"CLMNV".contains(name) => {
                    visitor.refuse(colourless(visitor.number(), name))?;
                }
                _ if ends_with_move(value) => {
                    visitor.doubt = Some("a move could be lost in a value that has no closing ]");
                }
                _ => {}
            }
        }
        if number >= head {
            properties(node).try_for_each(|(name, value)| annotate(name, value, &mut visitor))?;
        }
    }
    visitor.finish()
}

/// Whether a value runs on into the next node, as in `C[Well played;B[f5]`.
fn ends_with_move(value: &str) -> bool {
    let (before, square) = value.rsplit_once('[').unwrap_or_default();
    (before.ends_with(";B") || before.ends_with(";W")) && !square.contains(']')
}

fn nodes<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|_, next| matches!(next, Token::Property(..)))
}

fn properties<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = (&'a str, &'a str)> {
    tokens.iter().filter_map(|token| match *token {
        Token::Property(name, value) => Some((name, value)),
        _ => None,
    })
}

/// How many nodes speak of the whole game, and their tags: the first node, and any other before a
/// move or a pass.
fn head<'a>(tokens: &[Token<'a>]) -> (usize, Vec<Tag<'a>>) {
    let (mut count, mut tags) = (0, Vec::new());
    let mut has_moves = false;
    for node in nodes(tokens) {
        let has_player = find_tag(&tags, "PL").is_some();
        has_moves |= properties(node).any(|(name, _)| colour(name).is_some());
        let has_pass = has_player && properties(node).any(|(name, _)| name == "PL");
        if count > 0 && (has_moves || has_pass || node[0] == Token::Close) {
            break;
        }
        let details = properties(node).filter(|(name, _)| colour(name).is_none());
        tags.extend(details.map(|(name, value)| (name, text(value))));
        count += 1;
    }
    (count, tags)
}

fn annotate<'a>(name: &'a str, value: &'a str, visitor: &mut Visitor<'a>) -> Result<(), ReadError> {
    let note = match name {
        "B" | "W" | "PL" => return Ok(()),
        "EV" | "DT" | "PB" | "PW" | "RE" if visitor.is_on_main_line() => {
            visitor.tag(name, text(value));
            return Ok(());
        }
        "AB" | "AW" | "AE" => {
            let number = visitor.number();
            let cause = format!("move {number}: {name} changes the board during the game");
            return visitor.refuse(ReadError::Malformed(cause));
        }
        "TE" | "BM" | "IT" | "DO" => {
            visitor.note(Note::Mark, mark(name, value));
            return Ok(());
        }
        _ if value.trim().is_empty() => return Ok(()),
        "C" => Note::Comment,
        "V" => Note::BlackScore,
        "XT" => Note::Seconds,
        "BL" | "WL" if colour(&name[..1]) != Some(visitor.board().turn()) => Note::Clock,
        "BL" | "WL" | "OB" | "OW" => Note::OtherClock,
        _ => Note::Other,
    };
    visitor.note(note, &text(value));
    Ok(())
}

/// A good move, a bad one, an interesting one or a doubtful one. The value 2 means "very".
fn mark(name: &str, value: &str) -> &'static str {
    match (name, value.trim()) {
        ("TE", "2") => "!!",
        ("TE", _) => "!",
        ("BM", "2") => "??",
        ("BM", _) => "?",
        ("IT", _) => "!?",
        _ => "?!",
    }
}

/// A backslash escapes any character, and joins a line to the next.
fn text(value: &str) -> Cow<'_, str> {
    unescape(value, |_| true)
}

/// The board that is set up, or else the usual one.
fn start(tags: &[Tag], first_player: Option<Player>) -> Result<AnyBoard, ReadError> {
    match find_tag(tags, "GM") {
        Some("2") => {}
        Some(game) => malformed!("its game (GM) is {}, and Othello is 2", quote(game)),
        // Little Golem names no game. The moves of any other could not be played.
        None if first_player.is_some() => {}
        None => malformed!("it names no game (GM), and has no moves"),
    }
    let size = find_tag(tags, "SZ").unwrap_or("8");
    let size = match size.split_once(':') {
        Some((cols, rows)) => parse_size(&format!("{rows}x{cols}"))?,
        None => parse_size(size)?,
    };
    let fewest_wins = fewest_wins(tags)?;
    let rules = Rules { size, fewest_wins };
    let turn = match find_tag(tags, "PL") {
        Some(name) => match colour(&name.to_ascii_uppercase()) {
            Some(player) => player,
            None => malformed!("its first player (PL) is {}, not B or W", quote(name)),
        },
        None => first_player.unwrap_or(Player::Black),
    };
    let mut cells = vec![None; size.squares()];
    if !tags.iter().any(|tag| matches!(tag.0, "AB" | "AW")) {
        cells = AnyBoard::new(rules).cells().collect();
    }
    for (name, value) in tags.iter().filter(|tag| !tag.1.is_empty()) {
        if let "AB" | "AW" | "AE" = *name {
            // A rectangle is given by two of its corners, as in "aa:cb".
            let (one, other) = value.split_once(':').unwrap_or((value, value));
            let corner = |text| square_or_pass(text, size)?.square();
            let (Some(one), Some(other)) = (corner(one), corner(other)) else {
                malformed!("{} in its set-up is not on the {size} board", quote(value));
            };
            let between = |a: u8, b: u8| usize::from(a.min(b))..=usize::from(a.max(b));
            for row in between(one.0, other.0) {
                cells[row * usize::from(size.cols())..][between(one.1, other.1)]
                    .fill(colour(&name[1..]));
            }
        }
    }
    Ok(AnyBoard::from_cells(rules, cells, turn))
}

/// Our own property decides. Without it, PlayStrategy has the rule in the name of the event.
fn fewest_wins(tags: &[Tag]) -> Result<bool, ReadError> {
    let Some(name) = find_tag(tags, "XR") else {
        let is_event = find_tag(tags, "EV").is_some_and(|event| event.contains("AntiOthello"));
        return Ok(is_event || find_tag(tags, "RU").is_some_and(is_fewest_wins));
    };
    match parse_rule(name) {
        Some(fewest_wins) => Ok(fewest_wins),
        None => malformed!("its rule (XR) is {}, which is not known", quote(name)),
    }
}

/// Two letters are a square before they are a pass, as "pa" and "pp" are on the widest boards.
fn square_or_pass(text: &str, size: Size) -> Option<AnyMove> {
    let place = |letter: u8| i64::from(letter.to_ascii_lowercase()) - i64::from(b'a');
    let in_letters = match *text.as_bytes().trim_ascii() {
        [] | [b't' | b'T', b't' | b'T'] => Some(AnyMove::PASS),
        [col, row] => AnyMove::at(place(row), place(col), size),
        _ => None,
    };
    in_letters.or_else(|| whole_move(text, size))
}
