//! How files and people name the size of the board, and the rule that decides who wins.

use crate::othello::{InvalidSize, Rules, Size};
use crate::text::shorten;

/// What stands between the rows and the columns of a size.
pub const BY: [char; 3] = ['x', 'X', '×'];
/// How we spell the rule that the side with fewer discs wins.
const FEWEST_WINS: &str = "fewest wins";

/// Whether the fewest discs win under the rule of this name, if it is known. Letter case, spaces
/// and punctuation do not count.
pub fn parse_rule(name: &str) -> Option<bool> {
    let letters = name.chars().filter(|c| c.is_alphanumeric());
    match &*String::from_iter(letters).to_ascii_lowercase() {
        "fewestwins" | "fewestdiscswin" | "fewestdiscswins" => Some(true),
        "anti" | "antiothello" | "antireversi" => Some(true),
        "" | "mostwins" | "othello" | "reversi" | "standard" | "normal" => Some(false),
        "xot" | "fromposition" => Some(false),
        _ => None,
    }
}

/// Whether this is a name of the rule that the fewest discs win.
pub fn is_fewest_wins(name: &str) -> bool {
    parse_rule(name) == Some(true)
}

/// Whether free text names that rule. "Anti" is a first name too, so it must stand alone.
pub fn mentions_fewest_wins(text: &str) -> bool {
    // Every name of the rule has this letter, and no move has.
    if memchr::memchr2(b't', b'T', text.as_bytes()).is_none() {
        return false;
    }
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let mut phrases = (1..=3).flat_map(|length| words.windows(length).map(<[_]>::concat));
    phrases.any(|phrase| is_fewest_wins(&phrase) && !phrase.eq_ignore_ascii_case("anti"))
        || text.split(['\n', ';', ':', '(', ')']).any(is_fewest_wins)
}

/// Writes the rules, unless they are the standard ones.
pub fn write_rules(rules: Rules) -> String {
    match rules {
        Rules::STANDARD => String::new(),
        _ if rules.fewest_wins => format!("{} {FEWEST_WINS}", rules.size),
        _ => rules.size.to_string(),
    }
}

/// Reads a size such as `6` or `4x6`, with the rows first.
pub fn parse_size(text: &str) -> Result<Size, InvalidSize> {
    let (rows, cols) = text.split_once(BY).unwrap_or((text, text));
    let size = || Size::new(rows.trim().parse().ok()?, cols.trim().parse().ok()?).ok();
    size().ok_or_else(|| InvalidSize(shorten(text.trim()).escape_debug().to_string()))
}
