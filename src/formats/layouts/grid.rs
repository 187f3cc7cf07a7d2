//! Eight rows of eight cells, with any of the usual labels, separators and ruled lines.

use std::ops::Range;

use crate::formats::obf;
use crate::formats::words::count_squares;

const BARS: [char; 3] = ['|', '│', '┃'];
const SEPARATORS: [char; 6] = ['|', '│', '┃', '\t', ',', ';'];
const FROM_BELOW: &str = "87654321";
/// The labels that rows can have, from the first line to the last.
const LABELS: [&str; 4] = ["12345678", "01234567", FROM_BELOW, ""];
/// With this many rows close together, a grid was meant.
const ROWS_OF_A_DAMAGED_GRID: usize = 5;

pub struct Grid<'a> {
    /// From a1 to h8.
    pub cells: Vec<&'a str>,
    /// What stands to the right of each row, without its label.
    pub margins: Vec<&'a str>,
    pub lines: Range<usize>,
}

struct Row<'a> {
    cells: Vec<&'a str>,
    margin: &'a str,
}

impl<'a> Grid<'a> {
    /// The grid that begins on the line `at`, or the lines of one that is damaged.
    pub fn read(lines: &[&'a str], at: usize) -> Option<Result<Self, Range<usize>>> {
        let first = lines[at].trim();
        // This spares nearly every line of moves the work below.
        if first.len() < 8 || count_squares(first.get(..8).unwrap_or("")) > 0 {
            return None;
        }
        let grid = Self::on_one_line(first, at).or_else(|| {
            LABELS
                .iter()
                .find_map(|labels| Self::labelled(lines, at, labels))
        });
        match grid {
            Some(grid) => (!grid.is_only_rules()).then_some(Ok(grid)),
            None => damaged_rows(lines, at).map(Err),
        }
    }

    /// One mark over and over is ruled lines, and one letter is a board that one side has filled.
    fn is_only_rules(&self) -> bool {
        let first = self.cells[0];
        !first.starts_with(char::is_alphabetic) && self.cells.iter().all(|cell| *cell == first)
    }

    fn on_one_line(line: &'a str, at: usize) -> Option<Self> {
        Some(Self {
            cells: signs(line, 64)?,
            margins: Vec::new(),
            lines: at..at + 1,
        })
    }

    fn labelled(lines: &[&'a str], first: usize, labels: &str) -> Option<Self> {
        let (mut rows, mut at) = (Vec::new(), first);
        for number in 0..8 {
            let label = labels.get(number..=number).unwrap_or("");
            let ruled = lines[at..].iter().take(3).take_while(|line| is_ruled(line));
            at += if number == 0 { 0 } else { ruled.count() };
            let row = Row::read(lines.get(at)?, label, matches!(number, 3 | 4))?;
            // Only after the last row can a ninth sign be the side to move.
            if number < 7 && !row.margin.is_empty() && row.margin.split(' ').all(is_cell) {
                return None;
            }
            rows.push(row);
            at += 1;
        }
        let above = lines[..first].last();
        let mut neighbours = above.into_iter().chain(lines.get(at));
        if labels.is_empty() && neighbours.any(|line| Row::read(line, "", false).is_some()) {
            return None;
        }
        let margins = rows.iter().map(|row| row.margin).collect();
        if labels == FROM_BELOW {
            rows.reverse();
        }
        let mut headings = lines[..first].iter().rev().take(3);
        if headings.any(|line| alphanumerics(line) == "hgfedcba") {
            rows.iter_mut().for_each(|row| row.cells.reverse());
        }
        Some(Self {
            cells: rows.into_iter().flat_map(|row| row.cells).collect(),
            margins,
            lines: first..at,
        })
    }
}

impl<'a> Row<'a> {
    /// A score sheet may leave the two starting discs of a middle row blank.
    fn read(line: &'a str, label: &str, is_middle: bool) -> Option<Self> {
        if is_heading(line) {
            return None;
        }
        let text = after_label(line, label)?;
        let is_used = |separator: &char| text.matches(*separator).nth(6).is_some();
        let (cells, margin) = match SEPARATORS.into_iter().find(is_used) {
            Some(_) if count_squares(text) > 1 => return None,
            Some(separator) => {
                let mut cells = text.splitn(9, separator);
                let row = cells.by_ref().take(8);
                let row = row.map(|cell| cell.trim().trim_matches('"')).collect();
                (row, cells.next().unwrap_or(""))
            }
            None => split_at_spaces(text, is_middle)?,
        };
        let is_edge = |c: char| c.is_whitespace() || SEPARATORS.contains(&c);
        let margin = margin.trim_matches(is_edge);
        let margin = margin.strip_prefix(label).unwrap_or(margin).trim_start();
        let is_rule = cells.iter().all(|cell| *cell == "--") && label.is_empty();
        (cells.iter().copied().all(is_cell) && !is_rule).then_some(Self { cells, margin })
    }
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
    let text = text
        .strip_prefix(SEPARATORS)
        .or(text.strip_prefix(':'))
        .unwrap_or(text);
    (!rest.starts_with(char::is_numeric)).then_some(text)
}

fn split_at_spaces(text: &str, is_middle: bool) -> Option<(Vec<&str>, &str)> {
    let (mut cells, mut rest) = (Vec::new(), text.trim());
    while cells.len() < 8 && !rest.is_empty() {
        let end = rest.find(|c: char| c.is_whitespace() || c == ';' || BARS.contains(&c));
        let (cell, after) = rest.split_at(end.unwrap_or(rest.len()));
        match signs(cell, 8) {
            Some(row) if cells.is_empty() => cells = row,
            _ if cell.is_empty() => return None,
            _ => cells.push(cell),
        }
        rest = after.trim_start();
    }
    if is_middle && cells.len() == 6 && cells.iter().all(|cell| cell.parse::<u8>().is_ok()) {
        cells.splice(3..3, ["", ""]);
    }
    (cells.len() == 8).then_some((cells, rest))
}

/// The characters of a text that is this many signs run together.
fn signs(text: &str, count: usize) -> Option<Vec<&str>> {
    let is_signs = text.chars().all(|sign| obf::disc(sign).is_some());
    (is_signs && text.chars().count() == count).then(|| text.matches(|_| true).collect())
}

/// Whether this is blank, a sign, a number or a mark such as `()`.
fn is_cell(text: &str) -> bool {
    let fits = |c: char| !c.is_alphabetic() || obf::disc(c).is_some();
    text.chars().nth(2).is_none() && text.chars().all(fits) && count_squares(text) == 0
}

/// The lines from `at` on that have rows of separate cells, if there are many.
fn damaged_rows(lines: &[&str], at: usize) -> Option<Range<usize>> {
    let is_row = |line: &str| {
        let mut labels = ["", "0", "1", "2", "3", "4", "5", "6", "7", "8"].into_iter();
        let is_filled = |row: Row| row.cells.iter().any(|cell| !cell.is_empty());
        line.trim().len() >= 15
            && labels.any(|label| Row::read(line, label, false).is_some_and(is_filled))
    };
    let mut rows = Vec::new();
    // Eight rows take at most this many lines, with ruled and blank ones between them.
    for (number, line) in lines.iter().enumerate().skip(at).take(32) {
        if is_row(line) {
            rows.push(number);
        } else if rows.last().is_none_or(|last| number > last + 3) {
            break;
        }
    }
    let is_varied = rows.iter().any(|&row| lines[row] != lines[at]);
    (rows.len() >= ROWS_OF_A_DAMAGED_GRID && is_varied).then(|| at..rows[rows.len() - 1] + 1)
}

fn is_ruled(line: &str) -> bool {
    !line.contains(char::is_alphanumeric) && Row::read(line, "", false).is_none()
}

fn is_heading(line: &str) -> bool {
    LABELS[..3].contains(&alphanumerics(line).as_str())
}

/// Whether the line only has the names of the columns, is ruled, or is blank.
pub fn is_frame(line: &str) -> bool {
    is_heading(line)
        || is_ruled(line)
        || ["abcdefgh", "hgfedcba"].contains(&alphanumerics(line).as_str())
}

fn alphanumerics(line: &str) -> String {
    let letters = line.chars().filter(|c| c.is_alphanumeric()).take(9);
    letters.map(|c| c.to_ascii_lowercase()).collect()
}
