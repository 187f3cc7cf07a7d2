"""The formats of game files, and how to tell them apart.

Each format has a file here. The other files hold what several of them share.
"""

from __future__ import annotations

import re
import reprlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from roundel._native import GameRecord
from roundel._support.streams import CHUNK
from roundel.records._entries import Losses, NoGamesError, TextEntry
from roundel.records._formats import columns, csv, ggf, pgn, quest, sgf, transcripts

if TYPE_CHECKING:
    from roundel.records._tree import GameTree

_FIGURES = ("scores", "times")
_ANNOTATIONS = ("variations", "comments", *_FIGURES)


class TextWriter(NamedTuple):
    """How to write a format other than WTHOR."""

    write: Callable[[GameRecord, Losses], str]
    write_tree: Callable[[GameTree, Losses], str] | None = None
    annotations: tuple[str, ...] = ()
    heading: str = ""


WRITERS = {
    "ggf": TextWriter(ggf.write, ggf.write_tree, _FIGURES),
    "sgf": TextWriter(sgf.write, sgf.write_tree, _ANNOTATIONS),
    "sgf-quarry": TextWriter(sgf.write_for_quarry, sgf.write_tree_for_quarry, _ANNOTATIONS),
    "pgn": TextWriter(pgn.write, pgn.write_tree, _ANNOTATIONS),
    "csv": TextWriter(csv.write, heading=columns.HEADING),
    "transcripts": TextWriter(transcripts.write),
}
READERS: dict[str, Callable[[str], Iterator[TextEntry]]] = {
    "ggf": ggf.read,
    "sgf": sgf.read,
    "sgf-quarry": sgf.read,
    "pgn": pgn.read,
    "csv": csv.read,
    "transcripts": transcripts.read,
    "quest": quest.read,
}
FORMATS: tuple[str, ...] = ("wthor", *WRITERS)

SUFFIXES = {
    ".wtb": "wthor",
    ".ggf": "ggf",
    ".sgf": "sgf",
    ".pgn": "pgn",
    ".csv": "csv",
    ".txt": "transcripts",
}
_ALIASES = {suffix[1:]: name for suffix, name in SUFFIXES.items()} | {"transcript": "transcripts"}

_FORMAT_MARKER = re.compile(
    r'(?P<pgn>^[ \t]*\[[ \t]*[A-Za-z]\w*[ \t]*")'
    r"|(?P<sgf>\bGM\[\s*\d|\(\s*;\s*FF\[|\][ \n]*;[ \n]*[BW]\[)"
    r'|(?P<quest>"position"\s*:\s*\{)'
    r"|(?P<ggf>\bGM\[|\bBO\[|\][BW]\[)",
    re.MULTILINE,
)
_SCORED_POSITION = re.compile(r"[-XO]{64} [XO]; *[A-Ha-h][1-8]:")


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


def format_of_text(text: str) -> str:
    """Return the format of a text, from its beginning."""
    sample = text[:CHUNK]
    marker = _FORMAT_MARKER.search(sample)
    # A cell can quote another format and a tag can quote a table, so the first one found decides.
    table = columns.find_table(sample[: marker.start()] if marker else sample)
    if table and (not marker or columns.is_named(table)):
        return "csv"
    if marker:
        return str(marker.lastgroup)
    if _SCORED_POSITION.search(sample):
        raise NoGamesError(
            "it holds problems, not games: read_problems and `roundel solve` take it"
        )
    if sample.count("\0") > 1:
        raise NoGamesError("it is neither text nor a WTHOR file; if it is text, name its encoding")
    return "transcripts"
