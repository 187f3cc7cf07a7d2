//! The text of a file, and the games in it. What their tags and notes mean is left to Python.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::bindings::board::OthelloBoard;
use crate::bindings::moves;
use crate::formats::encoding::{self, Decoded};
use crate::formats::visitor::{Extras, Node};
use crate::formats::{Entry, Format, Game, Reader, begins_as_movetext, transcript};
use crate::othello::Rules;

/// The format of a text is told from this many of its characters.
const OPENING: usize = 1 << 16;

const FORMATS: [(&str, Format); 5] = [
    ("ggf", Format::Ggf),
    ("sgf", Format::Sgf),
    ("pgn", Format::Pgn),
    ("quest", Format::Quest),
    ("transcripts", Format::Loose),
];

/// The bytes of a file, decoded. It stays in Rust, where it takes no more room than UTF-8 does.
#[pyclass(frozen, module = "roundel._native")]
pub struct Text(pub Decoded);

#[pymethods]
impl Text {
    #[new]
    pub fn new(py: Python, data: &[u8]) -> PyResult<Self> {
        let decoded = py.detach(|| encoding::decode(data));
        Ok(Self(decoded.map_err(|_| PyMemoryError::new_err(()))?))
    }

    /// The encoding that was taken, if it was a guess or some bytes did not fit it.
    #[getter]
    fn doubtful_encoding(&self) -> Option<&str> {
        self.0.doubtful_encoding
    }

    /// Whether the bytes are no text, or have UTF-16 or UTF-32 that no byte-order mark explains.
    #[getter]
    fn is_binary(&self) -> bool {
        self.0.is_binary
    }

    /// Whether it has more than blank lines and comments.
    #[getter]
    fn has_words(&self) -> bool {
        crate::formats::has_words(&self.0.text)
    }

    fn __str__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(py, self.0.text.as_bytes())
    }

    /// Return the format that the text opens with, and what comes before the sign of that.
    fn opening(&self) -> (&str, &str) {
        let text = &self.0.text;
        let end = text.char_indices().nth(OPENING);
        let (format, at) = Format::of(&text[..end.map_or(text.len(), |(at, _)| at)]);
        // The comment before the first move of a game is no table, whatever it says.
        (
            name_of(format),
            if begins_as_movetext(text) {
                ""
            } else {
                &text[..at]
            },
        )
    }

    /// Return the format and the game of a text that is one game, as `from_transcript` reads it.
    fn only_game(&self, py: Python) -> PyResult<(&str, Py<PyAny>)> {
        let (format, game) = transcript::read(&self.0.text, Rules::STANDARD, true)?;
        Ok((name_of(format), to_python(py, game)?))
    }

    /// Return an iterator of the games, errors and warnings, each with its line.
    fn entries(this: Py<Self>, format: &str, keeps_trees: bool) -> PyResult<Entries> {
        let Some(&(_, format)) = FORMATS.iter().find(|known| known.0 == format) else {
            return Err(PyValueError::new_err(format!("{format} has no parser")));
        };
        let reader = Reader::new(format, keeps_trees);
        Ok(Entries { text: this, reader })
    }
}

/// The games, errors and warnings of a text.
#[pyclass(module = "roundel._native")]
pub struct Entries {
    text: Py<Text>,
    reader: Reader,
}

#[pymethods]
impl Entries {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    /// Return where the last entry begins and ends in the text's UTF-8.
    fn span(&self) -> (usize, usize) {
        let span = self.reader.span();
        (span.start, span.end)
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<(usize, Py<PyAny>)>> {
        while let Some((line, entry)) = self.reader.step(&self.text.get().0.text) {
            let entry = match entry {
                Entry::Game(Ok(game)) => to_python(py, game),
                Entry::Game(Err(error)) => PyErr::from(error).into_py_any(py),
                Entry::Notice(message) => message.into_py_any(py),
                Entry::Nothing => {
                    py.check_signals()?;
                    continue;
                }
            };
            return Ok(Some((line, entry?)));
        }
        Ok(None)
    }
}

fn name_of(format: Format) -> &'static str {
    let found = FORMATS.iter().find(|known| known.1 == format);
    found.map_or("", |known| known.0)
}

fn to_python(py: Python, game: Game) -> PyResult<Py<PyAny>> {
    let size = game.board.size();
    let node = |node: Node| {
        let notes = node
            .notes
            .into_iter()
            .map(|(note, text)| (format!("{note:?}"), text));
        let mv = moves::to_python(py, node.mv, size)?;
        Ok((node.parent, mv, PyTuple::new(py, notes)?))
    };
    let Extras {
        variations,
        comments,
        figures,
    } = game.extras;
    // Most games have nothing more to say, and then there is nothing to build.
    let more = if game.extras == Extras::default() && game.doubt.is_none() {
        None
    } else {
        let tree: PyResult<Vec<_>> = game.tree.into_iter().map(node).collect();
        let extras = (variations, comments, figures);
        Some((extras, game.doubt, tree?, game.bad_variation))
    };
    (OthelloBoard(game.board), game.tags, more).into_py_any(py)
}
