//! Positions and games that are laid out in other ways than OBF and transcripts: FEN, diagrams and
//! score sheets. Each is rewritten as a line of OBF or a transcript, so every reader takes them all.

mod diagram;
mod fen;
mod grid;
mod sheet;

use std::borrow::Cow;
use std::ops::Range;

use self::grid::Grid;
use crate::othello::Square;

/// Text that is meant as a position or a score sheet, but is not one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LayoutError {
    /// The quoted text has rows between slashes, but is not Edax's FEN.
    #[error("{0} is not an 8x8 Othello position: FEN has row 8 first, p for Black and P for White")]
    Fen(String),
    /// There are rows of a grid, but not eight of eight cells.
    #[error("it looks like a diagram or a score sheet, but has not 8 clear rows of 8 squares")]
    Rows,
    /// The quoted cell means nothing on its square.
    #[error("its diagram or score sheet has {0} on {1}")]
    Cell(String, Square),
    /// Two squares of a score sheet have this number.
    #[error("its score sheet has the number {0} twice")]
    Repeated(usize),
    /// A score sheet goes on after this number, which it lacks.
    #[error("its score sheet lacks the number {0}")]
    Missing(usize),
}

/// Some lines of a text, and the one line that says the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Counted from 0.
    pub lines: Range<usize>,
    /// A position that does not say who is to move is only its 64 signs.
    pub line: Result<String, LayoutError>,
}

/// Finds the layouts among the lines of a text, in their order.
pub fn find(lines: &[&str]) -> Vec<Layout> {
    let mut layouts: Vec<Layout> = Vec::new();
    let mut at = 0;
    while at < lines.len() {
        let free = layouts.last().map_or(0, |last| last.lines.end);
        let found = layout_at(lines, at, free);
        at = found.as_ref().map_or(at + 1, |layout| layout.lines.end);
        layouts.extend(found);
    }
    layouts
}

/// The layout whose first row is the line `at`. The lines before `free` belong to another.
fn layout_at(lines: &[&str], at: usize, free: usize) -> Option<Layout> {
    if let Some(line) = fen::rewrite(lines[at]) {
        let lines = at..at + 1;
        return Some(Layout { lines, line });
    }
    let mut layout = match Grid::read(lines, at)? {
        Ok(grid) if sheet::is_sheet(&grid) => Layout {
            line: sheet::transcript(&grid),
            lines: grid.lines,
        },
        Ok(grid) => diagram::read(&grid, lines, free),
        Err(lines) => Layout {
            lines,
            line: Err(LayoutError::Rows),
        },
    };
    // The names of the columns may stand below the rows too, perhaps after a ruled line.
    let mut below = lines[layout.lines.end..]
        .iter()
        .take(4)
        .take_while(|line| grid::is_frame(line));
    let heading = below.position(|line| line.contains(char::is_alphanumeric));
    layout.lines.end += heading.map_or(0, |at| at + 1);
    Some(layout)
}

/// The text with one line in the place of each layout. It is borrowed if it has none.
///
/// ```
/// use roundel::{formats::{layouts, obf}, othello::Board};
///
/// let text = layouts::flatten("8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1")?;
/// assert_eq!(obf::parse(&text), Ok(Board::new()));
/// # Ok::<(), layouts::LayoutError>(())
/// ```
pub fn flatten(text: &str) -> Result<Cow<'_, str>, LayoutError> {
    let lines: Vec<_> = text.lines().flat_map(|line| line.split('\r')).collect();
    let layouts = find(&lines);
    if layouts.is_empty() {
        return Ok(Cow::Borrowed(text));
    }
    let (mut flat, mut at) = (Vec::new(), 0);
    for layout in &layouts {
        flat.extend(&lines[at..layout.lines.start]);
        flat.push(layout.line.as_deref().map_err(Clone::clone)?);
        at = layout.lines.end;
    }
    flat.extend(&lines[at..]);
    Ok(Cow::Owned(flat.join("\n")))
}
