//! How files and people name the size of the board, and the rule that decides who wins.

use crate::othello::{InvalidSize, Rules, Size};
use crate::text::shorten;

/// What stands between the rows and the columns of a size.
pub const BY: [char; 3] = ['x', 'X', '×'];
/// How we spell the rule that the side with fewer discs wins.
const FEWEST_WINS: &str = "fewest wins";

/// The names of that rule that can mean nothing else, even in a sentence.
const PLAIN_NAMES: [&str; 5] = [
    "fewestwins",
    "fewestdiscswin",
    "fewestdiscswins",
    "antiothello",
    "antireversi",
];

/// Whether the fewest discs win under the rule of this name, if it is known.
pub fn parse_rule(name: &str) -> Option<bool> {
    match &*letters_of(name) {
        name if PLAIN_NAMES.contains(&name) => Some(true),
        "anti" | "fewest" | "fewestdiscs" | "losing" | "misere" | "misère" => Some(true),
        "" | "mostwins" | "othello" | "reversi" | "standard" | "normal" => Some(false),
        "xot" | "fromposition" => Some(false),
        _ => None,
    }
}

/// In a name, letter case, spaces and punctuation do not count.
fn letters_of(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "")
        .to_lowercase()
}

/// Whether this is a name of the rule that the fewest discs win.
pub fn is_fewest_wins(name: &str) -> bool {
    parse_rule(name) == Some(true)
}

/// Whether free text names that rule. A name such as "Anti" must stand alone, or after a label.
pub fn mentions_fewest_wins(text: &str) -> bool {
    // Every such name or label has one of these, and no move has.
    if memchr::memchr3(b't', b'T', b':', text.as_bytes()).is_none() {
        return false;
    }
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let mut phrases = (1..=3).flat_map(|length| words.windows(length).map(<[_]>::concat));
    let is_field = |field: &str| match field.split_once(':') {
        Some((label, name)) => {
            matches!(&*letters_of(label), "variant" | "rule" | "rules") && is_fewest_wins(name)
        }
        None => letters_of(field) == "anti",
    };
    phrases.any(|phrase| PLAIN_NAMES.contains(&&*phrase.to_lowercase()))
        || text.split(['\n', ';', '(', ')']).any(is_field)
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
