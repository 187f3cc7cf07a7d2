//! The JSON that Othello Quest serves. Its games may be wrapped in any lists and objects.

use memchr::memchr_iter;
use serde_json::{Deserializer, Value};

use super::error::malformed;
use super::notation::{count_squares, whole_move};
use super::rules::parse_size;
use super::visitor::{Note, Visitor};
use super::{Game, MAX_LENGTH, ReadError, loose};
use crate::othello::{AnyBoard, AnyMove, Rules, Size};
use crate::text::{is_blank, shorten};

/// So many characters are enough to tell JSON by.
const SAMPLE: usize = 4096;

/// Where the first object with a position begins.
pub fn find_game(text: &str) -> Option<usize> {
    memchr_iter(b'{', text.as_bytes()).find(|&at| object(&text[at..]).0["position"].is_object())
}

/// Refuses a text that is JSON with objects and has squares, though it is not this site's.
pub fn refuse_other_json(text: &str) -> Result<(), ReadError> {
    let start = text
        .char_indices()
        .nth(SAMPLE)
        .map_or(text, |(end, _)| &text[..end]);
    let mut values = Deserializer::from_str(start).into_iter::<Value>();
    if start
        .trim_start_matches(|c| c == '[' || is_blank(c))
        .starts_with('{')
        && values.all(|value| value.err().is_none_or(|error| error.is_eof()))
        && count_squares(start, Size::STANDARD) > 1
    {
        malformed!("it is JSON, of which only Othello Quest's is read; give its moves as CSV");
    }
    Ok(())
}

/// The game that [`find_game`] has found, and its length.
pub fn read(text: &str) -> (Result<Game<'static>, ReadError>, usize) {
    let (game, length) = object(text);
    (parse(&game), length)
}

/// The value that the text begins with, or null, and its length.
fn object(text: &str) -> (Value, usize) {
    let window = &text.as_bytes()[..text.len().min(MAX_LENGTH)];
    let mut values = Deserializer::from_slice(window).into_iter();
    let value = values.next().and_then(Result::ok);
    (value.unwrap_or_default(), values.byte_offset())
}

fn parse(game: &Value) -> Result<Game<'static>, ReadError> {
    let position = &game["position"];
    let Some(moves) = position["moves"].as_array() else {
        malformed!("its \"position\" has no list of \"moves\", as Othello Quest writes");
    };
    let mut rules = Rules::STANDARD;
    if !position["size"].is_null() {
        rules.size = parse_size(&text(&position["size"]))?;
    }
    let board = match text(&position["startPos"]).trim() {
        "" => AnyBoard::new(rules),
        opening => loose::read_alone(opening, rules)?.board,
    };
    let mut visitor = Visitor::start(board, Vec::new(), false);
    match game["players"].as_array().map_or(&[][..], Vec::as_slice) {
        [] => {}
        [black, white] => {
            for (side, player) in [("black", black), ("white", white)] {
                let name = Some(text(&player["name"])).filter(|name| !name.is_empty());
                visitor.tag(side, name.unwrap_or_else(|| text(&player["id"])));
            }
        }
        _ => {
            let players = shorten(&game["players"].to_string());
            malformed!("its players {players} are not Black and White");
        }
    }
    for (name, value) in game.as_object().into_iter().flatten() {
        if name == "created" {
            visitor.tag("created", text(value));
        } else if value.is_string() || value.is_i64() || value.is_boolean() {
            // As in the other formats, a header of any name can stand in this tag.
            visitor.tag("XH", format!("{name}={}", text(value)));
        }
    }
    for item in moves {
        let (square, ending) = (text(&item["m"]), text(&item["s"]));
        match whole_move(&square, rules.size) {
            Some(mv) => visitor.play(None, mv)?,
            None if square == "-" => visitor.play(None, AnyMove::PASS)?,
            // A resignation or a loss on time says only how the game ended.
            None if square.is_empty() && !ending.is_empty() => {}
            None => visitor.refuse_move(&item.to_string())?,
        }
        if !ending.is_empty() {
            visitor.tag("s", ending);
        }
        if !item["t"].is_null() {
            visitor.note(Note::Clock, "");
        }
    }
    visitor.finish()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
