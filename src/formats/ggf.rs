//! GGF: tags, a board, and moves such as `B[f5/-1.5/12]`, with the mover's score and the seconds.

use super::error::malformed;
use super::notation::whole_move;
use super::properties::{Token, colour, colourless};
use super::rules::parse_size;
use super::visitor::{Note, Tag, Visitor, find_tag};
use super::{Game, ReadError, obf};
use crate::othello::{AnyBoard, AnyMove, Rules};
use crate::text::quote;

pub fn parse<'a>(tokens: &[Token<'a>], keeps_tree: bool) -> Result<Game<'a>, ReadError> {
    if tokens.contains(&Token::Open) {
        malformed!("it has a \"(\" between its tags, but GGF has no variations");
    }
    let properties = tokens.iter().filter_map(|token| match *token {
        Token::Property(name, value) => Some((name, value)),
        _ => None,
    });
    let tags = properties.clone().filter(|tag| colour(tag.0).is_none());
    let mut tags: Vec<Tag> = tags.map(|(name, value)| (name, value.into())).collect();
    let board = start(&tags)?;
    let size = board.size();
    // Our writer adds a type after the board, which tells it from a type that is a header.
    if matches!(&tags[..], [.., ("BO", _), ("TY", kind)] if *kind == plain_type(board.rules())) {
        tags.pop();
    }
    tags.retain(|tag| !matches!(tag.0, "GM" | "BO"));
    let mut visitor = Visitor::start(board, tags, keeps_tree);
    for (name, value) in properties {
        let length = value.bytes().take_while(|&byte| byte != b'/').count();
        let (square, figures) = value.split_at(length);
        match (colour(name), whole_move(square, size)) {
            (Some(_), None) => visitor.refuse_move(square)?,
            (Some(_), Some(AnyMove::PASS)) if visitor.is_over() => {}
            (player @ Some(_), Some(mv)) if figures.is_empty() => visitor.play(player, mv)?,
            (player @ Some(_), Some(mv)) => {
                visitor.play(player, mv)?;
                let parts = figures.split('/').skip(1);
                for (note, text) in [Note::Score, Note::Seconds].into_iter().zip(parts) {
                    if !text.trim().is_empty() {
                        visitor.note(note, text);
                    }
                }
            }
            // The bids for komi look like moves too.
            (None, Some(_)) if visitor.number() > 1 && !matches!(name, "KB" | "KW") => {
                return Err(colourless(visitor.number(), name));
            }
            (None, _) => {}
        }
    }
    visitor.finish()
}

/// The board that `BO` gives, under the rules of a type such as `s8r18` or `10a`.
fn start(tags: &[Tag]) -> Result<AnyBoard, ReadError> {
    let game = find_tag(tags, "GM").unwrap_or("");
    if !(game.eq_ignore_ascii_case("othello") || game.eq_ignore_ascii_case("reversi")) {
        malformed!("its game (GM) is {}, not Othello", quote(game));
    }
    let kind = find_tag(tags, "TY").unwrap_or("").to_ascii_lowercase();
    let before_random = kind.split('r').next().unwrap_or("");
    let mut rules = Rules {
        fewest_wins: kind.contains('a'),
        ..Rules::STANDARD
    };
    let mut numbers = before_random.split(|c: char| !c.is_ascii_digit());
    if let Some(side) = numbers.find(|side| !matches!(*side, "" | "0")) {
        rules.size = parse_size(side)?;
    }
    let Some(board) = find_tag(tags, "BO") else {
        if before_random != kind {
            malformed!("it has a random start, but no board (BO)");
        }
        return Ok(AnyBoard::new(rules));
    };
    let (side, position) = board.split_once(char::is_whitespace).unwrap_or((board, ""));
    rules.size = parse_size(side)?;
    obf::parse(position, rules)
}

fn plain_type(rules: Rules) -> String {
    let flag = if rules.fewest_wins { "a" } else { "" };
    format!("{}{flag}", rules.size.cols())
}
