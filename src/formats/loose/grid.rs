//! Diagrams and score sheets: rows of cells, with any of the usual labels, separators and rules.

use std::borrow::Cow;

use super::position::announced;
use crate::formats::error::malformed;
use crate::formats::notation::count_squares;
use crate::formats::{ReadError, obf};
use crate::othello::{AnyBoard, AnyMove, Rules, Size};
use crate::text::{plain, quote};

const BARS: [char; 3] = ['|', '│', '┃'];
const SEPARATORS: [char; 6] = ['|', '│', '┃', '\t', ',', ';'];

/// What some lines say, as one line of OBF or moves, and their length.
type Rewritten = (Result<String, ReadError>, usize);

/// How the rows are numbered, from the first line to the last.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Labels {
    FromOne,
    FromZero,
    FromBelow,
    None,
}

struct Row<'a> {
    cells: Vec<&'a str>,
    /// What stands to the right of the cells, without the label.
    margin: &'a str,
}

/// The grid that a text begins with. It has this size, unless it is a board as we print it.
pub fn read(text: &str, size: Size) -> Option<Rewritten> {
    let Some(own) = printed_size(text).filter(|&own| own != size) else {
        return read_of_size(text, size);
    };
    let (line, length) = read_of_size(text, own)?;
    Some((line.map(|line| format!("{own} {line}")), length))
}

/// The size of a printed board, which has a dash in its corner and numbers its lines from 0.
fn printed_size(text: &str) -> Option<Size> {
    let mut lines = text.trim_start_matches(' ').strip_prefix("- ")?.lines();
    let counts = |&(at, word): &(usize, &str)| word.parse() == Ok(at);
    let names = lines.next()?.split_whitespace();
    let labels = lines.filter_map(|line| line.split_whitespace().next());
    let cols = names.enumerate().take_while(counts).count();
    let rows = labels.enumerate().take_while(counts).count();
    Size::new(rows as i64, cols as i64).ok()
}

/// The names of the columns, with no grid below, say nothing.
fn read_of_size(text: &str, size: Size) -> Option<Rewritten> {
    let first = plain(text.split('\n').next()?);
    let heading = heading(&first, size);
    if heading.is_none() && !is_row(&first, size) {
        return None;
    }
    // Ruled and blank lines may stand between the rows.
    let raw: Vec<_> = text
        .split_inclusive('\n')
        .take(4 * usize::from(size.rows()) + 8)
        .collect();
    let lines: Vec<Cow<str>> = raw
        .iter()
        .map(|line| plain(line.trim_end_matches('\n')))
        .collect();
    let orders = [
        Labels::FromOne,
        Labels::FromZero,
        Labels::FromBelow,
        Labels::None,
    ];
    let skipped = usize::from(heading.is_some());
    let found = orders
        .into_iter()
        .find_map(|labels| rows(&lines[skipped..], labels, size));
    let Some((mut rows, count)) = found else {
        return heading.map(|_| (Ok(String::new()), raw[0].len()));
    };
    let length = raw[..skipped + count].iter().map(|line| line.len()).sum();
    if heading == Some(true) {
        rows.iter_mut().for_each(|row| row.cells.reverse());
    }
    let cells: Vec<_> = rows.iter().flat_map(|row| row.cells.clone()).collect();
    // One mark over and over is ruled lines, and one letter is a board that one side has filled.
    if cells.iter().all(|cell| *cell == cells[0]) && !cells[0].starts_with(char::is_alphabetic) {
        return None;
    }
    let line = match lines.get(skipped + count) {
        Some(next) if Row::read(next, "", false, size).is_some() => Err(damaged(size)),
        _ if cells.iter().any(|cell| move_number(cell).is_some()) => sheet(&cells, size),
        _ => diagram(&cells, &rows, size),
    };
    Some((line, length))
}

/// The rows that a text begins with, which are no whole grid.
pub fn read_damaged(text: &str, size: Size) -> Option<Rewritten> {
    let first = plain(text.split('\n').next()?);
    let is_varied = |row: Row| row.cells.iter().any(|cell| *cell != row.cells[0]);
    any_row(&first, size).is_some_and(is_varied).then(|| {
        let lines = text.split_inclusive('\n');
        let rows = lines.take_while(|line| is_row(&plain(line.trim_end_matches('\n')), size));
        (Err(damaged(size)), rows.map(str::len).sum())
    })
}

fn damaged(size: Size) -> ReadError {
    let shape = format!("{} clear rows of {} squares", size.rows(), size.cols());
    ReadError::Malformed(format!(
        "it looks like a diagram or a score sheet, but has not {shape}"
    ))
}

fn is_row(line: &str, size: Size) -> bool {
    any_row(line, size).is_some()
}

/// The cells of a line, after its number if it has one.
fn any_row(line: &str, size: Size) -> Option<Row<'_>> {
    // This spares nearly every line of moves the work below.
    if line.len() > 1000 || count_squares(line.get(..4).unwrap_or(""), size) > 0 {
        return None;
    }
    let text = line.trim_start_matches(|c| c == ' ' || BARS.contains(&c));
    let label = &text[..text.bytes().take_while(u8::is_ascii_digit).count()];
    Row::read(line, label, false, size).or_else(|| Row::read(line, "", false, size))
}

/// The rows from the top of the board, and how many lines they take.
fn rows<'a>(lines: &'a [Cow<str>], labels: Labels, size: Size) -> Option<(Vec<Row<'a>>, usize)> {
    let (mut rows, mut at, count) = (Vec::new(), 0, size.rows());
    for number in 0..count {
        let label = match labels {
            Labels::FromOne => (number + 1).to_string(),
            Labels::FromZero => number.to_string(),
            Labels::FromBelow => (count - number).to_string(),
            Labels::None => String::new(),
        };
        let is_middle = (count / 2 - 1..=count / 2).contains(&number);
        let read = |line: &'a Cow<str>| Row::read(line, &label, is_middle, size);
        let is_ruled =
            |line: &&'a Cow<str>| !line.contains(char::is_alphanumeric) && read(line).is_none();
        at += lines[at..].iter().take_while(is_ruled).count();
        let row = read(lines.get(at)?)?;
        // Only after the last row can one more sign be the side to move.
        if number + 1 < count && !row.margin.is_empty() && row.margin.split(' ').all(is_cell) {
            return None;
        }
        rows.push(row);
        at += 1;
    }
    if labels == Labels::FromBelow {
        rows.reverse();
    }
    Some((rows, at))
}

impl<'a> Row<'a> {
    /// A score sheet may leave the two starting discs of a middle row blank.
    fn read(line: &'a str, label: &str, is_middle: bool, size: Size) -> Option<Self> {
        let cols = usize::from(size.cols());
        let text = after_label(line, label).filter(|_| heading(line, size).is_none())?;
        let is_used = |separator: &char| text.matches(*separator).nth(cols - 2).is_some();
        let (mut cells, margin): (Vec<_>, _) = match SEPARATORS.into_iter().find(is_used) {
            Some(separator) => {
                let mut parts = text.splitn(cols + 1, separator);
                let cells = parts.by_ref().take(cols).map(|cell| unquoted(cell.trim()));
                (cells.collect(), parts.next().unwrap_or(""))
            }
            None => split_at_spaces(text, cols)?,
        };
        if is_middle && cells.len() == cols - 2 && cells.iter().all(|c| c.parse::<u8>().is_ok()) {
            cells.splice(cols / 2 - 1..cols / 2 - 1, ["", ""]);
        }
        let margin = margin.trim_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
        let margin = margin.strip_prefix(label).unwrap_or(margin).trim_start();
        let is_rule = cells.iter().all(|cell| *cell == "--") && label.is_empty();
        let is_whole = cells.len() == cols && cells.iter().copied().all(is_cell);
        (is_whole && !is_rule).then_some(Self { cells, margin })
    }
}

fn unquoted(cell: &str) -> &str {
    let inside = cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.unwrap_or(cell)
}

/// The line from its first cell on, if it has this label.
fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let line = line.trim_start_matches(' ');
    let line = line.strip_prefix(BARS).unwrap_or(line);
    if label.is_empty() {
        return Some(line);
    }
    let rest = line.trim_start().strip_prefix(label)?;
    let text = rest.trim_start_matches(' ');
    let cells = text.strip_prefix(|c| c == ':' || SEPARATORS.contains(&c));
    (!rest.starts_with(char::is_numeric)).then_some(cells.unwrap_or(text))
}

fn split_at_spaces(text: &str, cols: usize) -> Option<(Vec<&str>, &str)> {
    let (mut cells, mut rest) = (Vec::new(), text.trim());
    while cells.len() < cols && !rest.is_empty() {
        let end = rest.find(|c: char| c.is_whitespace() || c == ';' || BARS.contains(&c));
        let (cell, after) = rest.split_at(end.unwrap_or(rest.len()));
        if cells.is_empty() && cell.chars().count() == cols {
            cells.extend(cell.matches(|sign| obf::disc(sign).is_some()));
            return Some((cells, after));
        }
        cells.push(Some(cell).filter(|cell| !cell.is_empty())?);
        rest = after.trim_start();
    }
    Some((cells, rest))
}

/// Whether this is blank, a sign, a number or a mark such as `()`.
fn is_cell(text: &str) -> bool {
    let fits = |c: char| !c.is_alphabetic() || obf::disc(c).is_some();
    let is_mark = text.chars().nth(2).is_none() && text.chars().all(fits);
    move_number(text).is_some() || (is_mark && count_squares(text, Size::LARGEST) == 0)
}

fn move_number(cell: &str) -> Option<usize> {
    cell.parse::<u8>()
        .ok()
        .filter(|&number| number > 0)
        .map(usize::from)
}

/// Whether the columns run backwards, if the line only has their names.
fn heading(line: &str, size: Size) -> Option<bool> {
    let names = || {
        line.chars()
            .filter(|c| c.is_alphanumeric())
            .map(|c| c.to_ascii_lowercase())
    };
    let letters = (b'a'..b'a' + size.cols()).map(char::from);
    let numbers = |from: u8| (from..from + size.cols()).map(|number| number.to_string());
    let is_numbers = |from: u8| {
        names().next() == Some(char::from(b'0' + from))
            && names().eq(String::from_iter(numbers(from)).chars())
    };
    let is_backwards = names().eq(letters.clone().rev());
    (is_backwards || names().eq(letters) || is_numbers(0) || is_numbers(1)).then_some(is_backwards)
}

fn misplaced(cell: &str, index: usize, size: Size) -> ReadError {
    let (cell, square) = (quote(cell), size.move_at(index));
    ReadError::Malformed(format!("its diagram or score sheet has {cell} on {square}"))
}

/// A diagram in OBF, with the side to move if that stands beside it.
fn diagram(cells: &[&str], rows: &[Row], size: Size) -> Result<String, ReadError> {
    let sign = |(index, &cell): (usize, &&str)| match cell {
        "" => Ok(obf::sign(None)),
        _ => (cell.parse().ok().and_then(obf::disc).map(obf::sign))
            .ok_or_else(|| misplaced(cell, index, size)),
    };
    let squares: String = cells
        .iter()
        .enumerate()
        .map(sign)
        .collect::<Result<_, _>>()?;
    Ok(match rows.iter().find_map(|row| announced(row.margin)) {
        Some(player) => format!("{squares} {}", obf::sign(Some(player))),
        None => format!("{squares} {}", rows[rows.len() - 1].margin),
    })
}

/// The squares of a score sheet, in the order of their numbers. Some sheets count the passes too.
fn sheet(cells: &[&str], size: Size) -> Result<String, ReadError> {
    let mut board = AnyBoard::new(Rules {
        size,
        fewest_wins: false,
    });
    let (mut numbered, mut empty) = (Vec::new(), None);
    // Only a sheet that has zeros for the first discs too has them for empty squares.
    let has_zeros = cells[(size.squares() + usize::from(size.cols())) / 2] == "0";
    let is_empty = |cell: &str| {
        cell.chars()
            .all(|c| "-.·・_".contains(c) || (has_zeros && c == '0'))
    };
    for (index, (cell, disc)) in cells.iter().zip(board.cells()).enumerate() {
        match move_number(cell) {
            Some(number) => numbered.push((number, size.move_at(index))),
            None if disc.is_some() => {}
            // All empty squares look alike, so that a mistyped last number is not taken for one.
            None if is_empty(cell) && *empty.get_or_insert(cell) == cell => {}
            None => return Err(misplaced(cell, index, size)),
        }
    }
    numbered.sort();
    if let Some(pair) = numbered.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        malformed!("its score sheet has the number {} twice", pair[0].0);
    }
    let mut next = 1;
    for &(number, square) in &numbered {
        if number > next + usize::from(board.apply(AnyMove::PASS).is_ok()) {
            malformed!("its score sheet lacks the number {next}");
        }
        // The reader of the transcript says what is wrong with a move.
        if board.apply(square).is_err() {
            break;
        }
        next = number + 1;
    }
    Ok(numbered
        .iter()
        .map(|(_, square)| square.to_string())
        .collect())
}
