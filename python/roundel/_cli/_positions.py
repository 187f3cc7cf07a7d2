"""The games and positions that a command is given: typed out, piped in, or in files."""

import errno
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from roundel._native import OthelloBoard, find_layouts, holds_position
from roundel._support.encodings import decode
from roundel.records import Problem
from roundel.records._entries import NoGamesError
from roundel.records._formats.leftovers import SQUARE
from roundel.records._paths import exists, looks_like_file_name, names_a_file
from roundel.records._reading import Reader, sources_at
from roundel.records._sources import Sources, sources_in_bytes

_PUBLISHED_SCORES = re.compile(r";\s*\w+\s*:\s*[+-]?\d.*", re.DOTALL)


def read_positions(words: list[str], encoding: str | None) -> list[Problem]:
    """Return the problems that the words of a command give. A game gives its last position."""
    source, reader = " ".join(words), Reader(encoding=encoding)
    if source == "-":
        data = sys.stdin.buffer.read()
        read_as_file = partial(
            _read_files, reader, partial(sources_in_bytes, "standard input", data)
        )
        problems = _read_piped(decode(data, encoding), read_as_file)
    elif files := files_named(words):
        only_problems = source.lower().endswith((".obf", ".scr"))
        problems = _read_files(reader, partial(sources_at, files), only_problems=only_problems)
    else:
        problems = [read_position(source)] if source.strip() else []
    if not problems:
        raise ValueError("there is no position to solve")
    return problems


def read_position(text: str) -> Problem:
    """Read a position or a transcript. A line copied from a problem file has scores after it."""
    text = _PUBLISHED_SCORES.sub("", text).strip()
    is_position = holds_position(text) and not SQUARE.search(re.sub("[%#].*", "", text))
    return Problem(
        (OthelloBoard.from_obf if is_position else OthelloBoard.from_transcript)(text), {}
    )


def _read_piped(text: str, read_as_file: Callable[[], list[Problem]]) -> list[Problem]:
    """Read a position or a game from each line, or else whatever a file can hold."""
    if find_layouts(text):
        return read_as_file()
    problems = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            problems += [read_position(line)] if line.strip() else []
        except ValueError as error:
            with suppress(ValueError):
                return read_as_file()
            raise ValueError(f"line {number}: {error}") from error
    return problems


def _read_files(
    reader: Reader, sources: Callable[[], Sources], *, only_problems: bool = False
) -> list[Problem]:
    """Read files of problems, or else of games."""
    problems: list[Problem] = []
    try:
        problems.extend(reader.problems(sources()))
    except ValueError as error:
        if only_problems or any(problem.scores for problem in problems):
            raise
        try:
            return [Problem(game.board(), {}) for game in reader.games(sources())]
        except ValueError as games_error:
            is_no_game = problems or isinstance(games_error.__cause__, NoGamesError)
            raise (error if is_no_game else games_error) from None
    return problems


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
