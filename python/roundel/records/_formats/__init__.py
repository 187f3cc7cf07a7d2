"""The formats of game files. Each has a file here, which says what its tags mean and writes it."""

import reprlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from roundel._native import GameRecord, OthelloBoard, Text
from roundel.records._entries import Losses
from roundel.records._formats import csv, ggf, pgn, sgf, transcripts
from roundel.records._node import GameNode
from roundel.records._tags import Result, Tag, Vocabulary

# Undoes a format's escapes in the kind and text of a note, which may turn out to be several.
ReadNote: TypeAlias = Callable[[str, str], Iterable[Tag]]

_FIGURES = ("scores", "times")
_ANNOTATIONS = ("variations", "comments", "marks", "clocks", *_FIGURES)


class TextWriter(NamedTuple):
    """How to write a format other than WTHOR."""

    write: Callable[[GameRecord, Losses], str]
    write_tree: Callable[[GameRecord, GameNode, Losses], str] | None = None
    annotations: tuple[str, ...] = ()
    heading: str = ""


class Dialect(NamedTuple):
    """What the tags and notes of a format mean, once its parser has found them."""

    read: Callable[[OthelloBoard, list[Tag]], GameRecord]
    read_note: ReadNote = lambda kind, text: [(kind, text)]


WRITERS = {
    "ggf": TextWriter(ggf.write, ggf.write_tree, _FIGURES),
    "sgf": TextWriter(sgf.write, sgf.write_tree, _ANNOTATIONS),
    "sgf-quarry": TextWriter(sgf.write_for_quarry, sgf.write_tree_for_quarry, _ANNOTATIONS),
    "pgn": TextWriter(pgn.write, pgn.write_tree, _ANNOTATIONS),
    "csv": TextWriter(csv.write, heading=csv.HEADING),
    "transcripts": TextWriter(transcripts.write),
}
PGN_WITHOUT_TAGS = TextWriter(transcripts.write, transcripts.write_tree, _ANNOTATIONS)
_QUEST = Vocabulary(
    {"black": "black", "white": "white", "created": "date"}, "", lambda _: Result(None)
)
DIALECTS = {
    "ggf": Dialect(ggf.read),
    "sgf": Dialect(sgf.read, sgf.read_note),
    "pgn": Dialect(pgn.read, pgn.read_note),
    "transcripts": Dialect(transcripts.read, pgn.read_note),
    "quest": Dialect(_QUEST.record),
}
FORMATS: tuple[str, ...] = ("wthor", *WRITERS)
"""The names that `format` takes, in reading and in writing.

- "wthor" has the suffix `.wtb`, and holds the moves, the names and the result.
- "ggf", "sgf" and "pgn" have those suffixes, and hold a whole record.
- "sgf-quarry" is SGF in Quarry's dialect. No suffix chooses it.
- "csv" has the suffix `.csv`, and holds all of a record but its headers.
- "transcripts" has the suffix `.txt`, and holds the start and the moves. It has a game on each
  line, as XOT's files do.
"""

SUFFIXES = {
    ".wtb": "wthor",
    ".ggf": "ggf",
    ".sgf": "sgf",
    ".pgn": "pgn",
    ".csv": "csv",
    ".txt": "transcripts",
}
_ALIASES = {suffix[1:]: name for suffix, name in SUFFIXES.items()} | {"transcript": "transcripts"}


def check_format(name: object) -> str | None:
    """Return the proper name of a format."""
    if name is None:
        return None
    if not isinstance(name, str):
        raise TypeError(f"format must be a str or None, not {type(name).__name__}")
    key = name.lower().lstrip(".")
    if (key := _ALIASES.get(key, key)) not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {reprlib.repr(name)}")
    return key


def annotations_held(format: str) -> tuple[str, ...]:
    """Name what a format holds of a tree, beyond its record."""
    return WRITERS[format].annotations if format in WRITERS else ()


def format_of_suffix(path: Path) -> str:
    """Return the format that the name of a file asks for."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in SUFFIXES:
        raise ValueError(
            f"cannot tell a format from the name {path.name!r}: "
            f"end it with one of {', '.join(SUFFIXES)}, or name the format"
        )
    return SUFFIXES[suffix]


def format_of_text(text: Text) -> str:
    """Return the format that a text opens with."""
    format, before = text.opening()
    # A cell can quote another format and a tag can quote a table, so the first one found decides.
    table = csv.find_table(before)
    return "csv" if table and (format == "transcripts" or table.is_named) else format
