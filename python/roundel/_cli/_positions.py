"""The games and positions that a command is given: typed out, piped in, or in files."""

import errno
import os
import re

from roundel._native import OthelloBoard
from roundel.records import Problem
from roundel.records._paths import exists, looks_like_file_name, names_a_file
from roundel.records._reading import Reader, sources_at
from roundel.records._sources import sources_in_standard_input

_PUBLISHED_SCORES = re.compile(r";\s*\w+\s*:\s*[+-]?\d.*", re.DOTALL)


def read_positions(words: list[str], encoding: str | None) -> list[Problem]:
    """Return the problems that the words of a command give. A game gives its last position."""
    source, reader = " ".join(words), Reader(encoding=encoding)
    if source == "-":
        problems = list(reader.positions(sources_in_standard_input()))
    elif files := files_named(words):
        problems = list(reader.positions(sources_at(files)))
    else:
        problems = [read_position(source)] if source.strip() else []
    if not problems:
        raise ValueError("there is no position to solve")
    return problems


def read_position(text: str) -> Problem:
    """Read a position or a transcript. A line copied from a problem file has scores after it."""
    return Problem(OthelloBoard.from_transcript(_PUBLISHED_SCORES.sub(";", text)), {})


def files_named(words: list[str]) -> list[str]:
    """Return the files, folders and patterns of a command, or none if a game was typed out."""
    text = " ".join(words)
    if exists(text):
        return [text]
    if any(map(exists, words)) and all(map(names_a_file, words)):
        return words
    if looks_like_file_name(text):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), text)
    return []
