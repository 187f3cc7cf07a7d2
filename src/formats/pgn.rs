//! PGN: tags such as `[Black "name"]`, and then moves, which are read as loose text is.

use memchr::{memchr_iter, memchr2};

use super::error::{check_length, malformed};
use super::format::{begins_line, begins_with_tag, holds_record, tag_name};
use super::loose::{self, Run};
use super::notation::whole_move;
use super::rules::{is_fewest_wins, parse_rule, parse_size};
use super::visitor::{Note, Tag, Visitor, find_tag};
use super::{Game, MAX_LENGTH, ReadError};
use crate::othello::{AnyBoard, Rules};
use crate::text::{is_blank, plain, quote, unescape};

/// A second tag of one of these names begins a new game, even if the first game has no moves.
const ONCE_A_GAME: [&str; 5] = ["Event", "Black", "White", "Result", "FEN"];
const OTHER_STARTS: [&str; 9] = [
    "Setup", "SetUp", "Position", "Start", "StartPos", "Board", "OBF", "Fen", "fen",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token<'a> {
    /// A name and its value, which still has its escapes.
    Tag(&'a str, &'a str),
    /// A line that only begins as a tag does.
    DamagedTag(&'a str),
    /// Moves with their numbers, and perhaps the result.
    Moves(&'a str),
    Comment(&'a str),
    UnclosedComment,
    /// A mark on the move before it: `$1` is a good move.
    Glyph(&'a str),
    Open,
    Close,
}

/// Where the first game begins: at the first tag, unless moves come before that.
pub fn find_game(text: &str) -> Option<usize> {
    let is_tag = |&at: &usize| begins_line(&text[..at]) && tag_name(&text[at..]).is_some();
    let tags = memchr_iter(b'[', text.as_bytes()).find(is_tag);
    let mut lines = text[..tags.unwrap_or(text.len())].lines();
    let has_moves = lines.any(|line| !line.starts_with(';') && loose::holds_game(line));
    has_moves.then_some(0).or(tags)
}

/// The game that the text begins with, and its length. The next begins at a tag after the moves.
/// It is under these rules, unless its tags name others.
pub fn read(text: &str, rules: Rules, keeps_tree: bool) -> (Result<Game<'_>, ReadError>, usize) {
    let (mut tokens, mut end) = (Vec::with_capacity(32), 0);
    let (mut has_moves, mut seen) = (false, [false; ONCE_A_GAME.len()]);
    while let Some(at) = text[end..].find(|c| !is_blank(c)).map(|at| end + at) {
        let (token, length) = split(&text[..at], &text[at..]);
        match token {
            Token::Tag(..) | Token::DamagedTag(_) if has_moves => break,
            Token::Tag(name, _) => {
                let once = ONCE_A_GAME.iter().position(|&once| once == name);
                if once.is_some_and(|at| std::mem::replace(&mut seen[at], true)) {
                    break;
                }
            }
            Token::Moves(text) => {
                has_moves |= text.contains(|c: char| c.is_alphanumeric() || c == '*')
            }
            Token::UnclosedComment => has_moves = true,
            _ => {}
        }
        end = at + length;
        if tokens.len() <= MAX_LENGTH {
            tokens.push(token);
        }
    }
    let game = check_length(&text[..end]).and_then(|()| parse(&tokens, rules, keeps_tree));
    (game, end)
}

fn parse<'a>(tokens: &[Token<'a>], rules: Rules, keeps_tree: bool) -> Result<Game<'a>, ReadError> {
    let mut tags = Vec::with_capacity(tokens.len());
    for token in tokens {
        match *token {
            Token::Tag(name, value) => tags.push((name, unescape(value, |c| "\"\\".contains(c)))),
            Token::DamagedTag(line) => {
                malformed!("{} is not a tag such as [Black \"name\"]", quote(line));
            }
            Token::UnclosedComment => malformed!("a comment has no closing \"}}\""),
            // Their parentheses and braces would make them pass for variations and comments.
            Token::Comment(text) if holds_record(text) => {
                malformed!("a game in another format follows its moves");
            }
            _ => {}
        }
    }
    let has_result = find_tag(&tags, "Result").is_some();
    let has_other_start = find_tag(&tags, "FEN").is_none()
        && (tags.iter()).any(|tag| OTHER_STARTS.contains(&tag.0) && loose::holds_game(&tag.1));
    let board = start(&mut tags, rules)?;
    let mut visitor = Visitor::start(board, tags, keeps_tree);
    if has_other_start {
        visitor.doubt = Some("a position in a tag other than FEN is not taken for the start");
    }
    let (mut run, mut last_word) = (Run::numbered(), "");
    for token in tokens {
        match *token {
            Token::Moves(text) if visitor.is_on_main_line() => {
                read_moves(&plain(text), &mut run, &mut visitor)?;
                last_word = text.split_whitespace().next_back().unwrap_or("");
            }
            // People also put remarks in parentheses.
            Token::Moves(text) if loose::is_remark(&plain(text), visitor.board().size()) => {
                visitor.note(Note::Comment, text.trim());
            }
            Token::Moves(text) => {
                let played = read_moves(&plain(text), &mut Run::numbered(), &mut visitor);
                played.or_else(|error| visitor.refuse(error))?;
            }
            Token::Comment(text) => visitor.note(Note::Comment, text),
            Token::Glyph(text) => visitor.note(Note::Mark, text),
            Token::Open => visitor.alternative()?,
            Token::Close => visitor.close(),
            _ => {}
        }
    }
    run.finish()?;
    if !has_result && is_result(last_word) {
        visitor.tag("Result", last_word);
    }
    visitor.finish()
}

/// Whether a word names the winner or counts the discs, as `1-0` and `33-31` do.
pub fn is_result(word: &str) -> bool {
    let is_count = |text: &str| text == "1/2" || (text.len() <= 3 && text.parse::<u16>().is_ok());
    (word.split_once('-')).is_some_and(|(black, white)| is_count(black) && is_count(white))
}

/// Plays moves, and gives each the mark that follows it, as in `f5?!`.
fn read_moves(mut text: &str, run: &mut Run, visitor: &mut Visitor) -> Result<(), ReadError> {
    let mut from = 0;
    while let Some(at) = memchr2(b'!', b'?', &text.as_bytes()[from..]).map(|at| from + at) {
        let rest = text[at..].trim_start_matches(['!', '?']);
        let end = text.len() - rest.len();
        let mut words = text[from..at].trim_end().rsplit([' ', '\t', '\n', '.']);
        let size = visitor.board().size();
        if (words.next()).is_some_and(|word| whole_move(word, size).is_some()) {
            loose::play_lines(&text[..at], run, visitor)?;
            let is_played = run.ended_by.is_none();
            visitor.note(
                if is_played { Note::Mark } else { Note::Other },
                &text[at..end],
            );
            (text, from) = (rest, 0);
        } else {
            visitor.note(Note::Other, "");
            from = end;
        }
    }
    loose::play_lines(text, run, visitor)
}

/// The start that the tags give. Those that say something other than the usual are taken out.
fn start(tags: &mut Vec<Tag>, mut rules: Rules) -> Result<AnyBoard, ReadError> {
    let is_one_of =
        |names: &[&str], name: &str| names.iter().any(|each| each.eq_ignore_ascii_case(name));
    let is_size = |name: &str| is_one_of(&["size", "boardsize"], name);
    let is_fewest = |name: &str, value: &str| {
        is_one_of(&["variant", "rule", "rules"], name) && is_fewest_wins(value)
    };
    for (name, value) in tags.iter() {
        if is_size(name) {
            rules.size = parse_size(value)?;
        } else if is_fewest(name, value) {
            rules.fewest_wins = true;
        } else if *name == "Variant" && parse_rule(value).is_none() {
            malformed!("its Variant is {}, which is not known", quote(value));
        }
    }
    let board = match find_tag(tags, "FEN") {
        Some(fen) => loose::read_position(fen, rules).map_err(|_| {
            let (fen, size) = (quote(fen), rules.size);
            let cause =
                format!("its FEN {fen} is not an {size} Othello position with b or w to move");
            ReadError::Malformed(cause)
        })?,
        None => AnyBoard::new(rules),
    };
    tags.retain(|(name, value)| match *name {
        "FEN" | "SetUp" => false,
        name if is_size(name) => rules.size == Rules::STANDARD.size,
        name => !is_fewest(name, value),
    });
    Ok(board)
}

/// The token that `text` begins with, and its length.
fn split<'a>(before: &str, text: &'a str) -> (Token<'a>, usize) {
    let line = || text.split('\n').next().unwrap_or(text);
    if let Some((tag, rest)) = tag(text) {
        return (tag, text.len() - rest.len());
    }
    // Among the moves, a bracket may also begin a remark.
    let is_in_place = || begins_line(before) || before.trim_end().ends_with(']');
    if tag_name(text).is_some_and(|(_, rest)| rest.starts_with('"') || is_in_place())
        || (begins_line(before) && ends_as_one_tag(line()))
    {
        return (Token::DamagedTag(line()), line().len());
    }
    match text.as_bytes()[0] {
        b'(' => return (Token::Open, 1),
        b')' => return (Token::Close, 1),
        b'{' => return comment(text),
        b';' => return (Token::Comment(&line()[1..]), line().len()),
        b'%' if begins_line(before) => return (Token::Comment(&line()[1..]), line().len()),
        b'$' => {
            let digits = text[1..].bytes().take_while(u8::is_ascii_digit).count();
            return (Token::Glyph(&text[..=digits]), 1 + digits);
        }
        _ => {}
    }
    let is_plain = |byte: &u8| !matches!(byte, b'(' | b')' | b'{' | b';' | b'%' | b'$' | b'[');
    let length = 1 + text.bytes().skip(1).take_while(is_plain).count();
    (Token::Moves(&text[..length]), length)
}

fn ends_as_one_tag(line: &str) -> bool {
    line.trim_end().ends_with("\"]") && line.rfind('[').unwrap_or(0) == 0
}

/// A quote ends a value only before the bracket, as few programs escape quotes in names.
fn tag(text: &str) -> Option<(Token<'_>, &str)> {
    let (name, rest) = tag_name(text)?;
    let value = rest.strip_prefix('"')?;
    let mut at = 0;
    loop {
        match value.as_bytes().get(at)? {
            b'\n' => return None,
            b'\\' => at += 1,
            b'"' => {
                if let Some(rest) = value[at + 1..].trim_start().strip_prefix(']') {
                    return Some((Token::Tag(name, &value[..at]), rest));
                }
            }
            _ => {}
        }
        at += 1;
    }
}

/// If a line with a tag comes before the next brace, and that brace closes nothing, the comment was
/// never closed. It ends at that line, so that it does not hide the later games.
fn comment(text: &str) -> (Token<'_>, usize) {
    let mut first_tag = None;
    for (at, found) in text.match_indices(['{', '}', '[']).skip(1) {
        match found {
            "}" => return (Token::Comment(&text[1..at]), at + 1),
            "{" if first_tag.is_some() => break,
            "[" if begins_line(&text[..at]) && begins_with_tag(&text[at..]) => {
                first_tag = first_tag.or(Some(at));
            }
            _ => {}
        }
    }
    (Token::UnclosedComment, first_tag.unwrap_or(text.len()))
}
