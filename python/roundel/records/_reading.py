"""Reading files of games and of problems."""

import io
import os
import reprlib
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Generic, Literal, TypeAlias, TypeVar

from roundel._native import GameRecord
from roundel._support.encodings import decode_chunks
from roundel._support.streams import CHUNK, peek
from roundel.records._entries import (
    MAX_CHARACTERS,
    MAX_LINES,
    MOVE_FIGURES,
    Entry,
    Failure,
    GameWithWarnings,
    NoGamesError,
    RecordError,
    RecordWarning,
    TextEntry,
)
from roundel.records._formats import (
    SUFFIXES,
    TEXT_FORMATS,
    check_format,
    format_of_text,
    obf,
    wthor,
)
from roundel.records._formats.obf import Problem
from roundel.records._sources import Source, open_sources

T = TypeVar("T")
OnError: TypeAlias = Literal["raise", "skip"]
_Sources: TypeAlias = Generator[Source, None, None]

# A game that is too long is skipped like any bad game. If no game ends within these larger limits,
# the rest of the file is not read.
_STALL_CHARACTERS, _STALL_LINES = 4 * MAX_CHARACTERS, 4 * MAX_LINES
# Nearly every GGF file has these, so a warning on each reading would only hide the others.
_ROUTINE_WARNINGS = (MOVE_FIGURES,)


def read_games(
    path: str | os.PathLike[str], *, format: str | None = None, on_error: OnError = "raise"
) -> Iterator[GameRecord]:
    """Yield the games of a file one by one, each checked by playing it.

    The format is told from the content unless `format` names one of `FORMATS`. The file may be
    packed with gzip, bzip2, xz or zip. A bad game raises `RecordError`; with `on_error="skip"` it
    gives a `RecordWarning`, and the other games follow. Variations and comments on moves are not
    kept, which gives a warning too.
    """
    read = partial(_games_of, format=check_format(format))
    return _Reader(read, "game", on_error).all(_sources_in_file(_check_path(path)))


def read_games_with_all_warnings(
    path: str | os.PathLike[str], *, format: str | None = None, on_error: OnError = "raise"
) -> Iterator[GameRecord]:
    """Do as `read_games` does, but warn of all that a copy of the file would lack."""
    read = partial(_games_of, format=check_format(format), silenced=())
    return _Reader(read, "game", on_error).all(_sources_in_file(_check_path(path)))


def parse_games(
    text: str | bytes, *, format: str | None = None, on_error: OnError = "raise"
) -> Iterator[GameRecord]:
    """Yield the games of a text, or of the bytes of a file, as `read_games` does."""
    if isinstance(text, str):
        data = text.removeprefix("\ufeff").encode("utf-8-sig", "replace")
    elif isinstance(text, bytes | bytearray | memoryview):
        data = bytes(text)
    else:
        raise TypeError(f"text must be str or bytes, not {type(text).__name__}")
    sources = open_sources("the text", io.BufferedReader(io.BytesIO(data)), len(data), None)
    reading = _Reader(partial(_games_of, format=check_format(format)), "game", on_error)
    return reading.all(_with_archive_errors("the text", sources))


def read_problems(
    path: str | os.PathLike[str], *, on_error: OnError = "raise"
) -> Iterator[Problem]:
    """Yield the positions of an OBF file or a Zebra script, with the scores that it gives."""
    return _Reader(_problems_of, "problem", on_error).all(_sources_in_file(_check_path(path)))


def _check_path(path: str | os.PathLike[str]) -> Path:
    """Raise the error for a missing file now, and not when the first game is asked for."""
    file = Path(os.path.expanduser(path))
    file.stat()
    return file


def _sources_in_file(path: Path) -> _Sources:
    with path.open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        yield from _with_archive_errors(
            str(path), open_sources(str(path), stream, size, path.parent)
        )


def _with_archive_errors(name: str, sources: Iterator[Source]) -> _Sources:
    """Report an archive that cannot be opened in the same way as a file that cannot be read."""
    try:
        yield from sources
    except ValueError as error:
        yield Source(name, partial(_fail, error))


def _fail(error: ValueError) -> Iterator[bytes]:
    raise error


def _games_of(
    source: Source, format: str | None, silenced: tuple[str, ...] = _ROUTINE_WARNINGS
) -> Iterator[Entry]:
    head, data = peek(source.chunks(), 16, len)
    if format == "wthor" or (format is None and wthor.is_wthor(b"".join(head))):
        return wthor.read(data, source)
    sample, text = peek(decode_chunks(data), CHUNK, len)
    beginning = "".join(sample)[:CHUNK]
    entries = _with_stall_limit(TEXT_FORMATS[format or format_of_text(beginning)].read, text)
    if format and beginning.strip():
        entries = _require_games(entries, format)
    return _with_warnings(entries, source.name, set(silenced))


def _with_warnings(entries: Iterator[TextEntry], name: str, reported: set[str]) -> Iterator[Entry]:
    """Give each warning once, at the first game that has it."""
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, GameWithWarnings):
            if message := "; ".join(sorted(entry.warnings - reported)):
                warnings.warn(f"{name}, game {number}: {message}", RecordWarning, stacklevel=3)
            reported |= entry.warnings
            entry = entry.record
        yield entry


def _require_games(entries: Iterator[TextEntry], format: str) -> Iterator[TextEntry]:
    first, entries = peek(entries, 1)
    yield from entries
    if not first and format not in ("csv", "transcripts"):
        raise NoGamesError(f"it holds no games as {format}")


def _problems_of(source: Source) -> Iterator[Problem | Failure]:
    return _with_stall_limit(obf.read, decode_chunks(source.chunks()))


def _with_stall_limit(
    read: Callable[[Iterator[str]], Iterator[T]], text: Iterator[str]
) -> Iterator[T]:
    """Run a reader, but stop it if it takes in much text and finds nothing."""
    characters = lines = 0

    def watched() -> Iterator[str]:
        nonlocal characters, lines
        for chunk in text:
            characters, lines = characters + len(chunk), lines + chunk.count("\n")
            if characters > _STALL_CHARACTERS or lines > _STALL_LINES:
                limit = f"{_STALL_CHARACTERS:,} characters or {_STALL_LINES:,} lines"
                raise ValueError(f"no game ends within the limit of {limit}")
            yield chunk

    for entry in read(watched()):
        characters = lines = 0
        yield entry


class _Reader(Generic[T]):
    """Counts the games or problems of each file, and raises or warns for the bad ones."""

    def __init__(
        self, read: Callable[[Source], Iterator[T | Failure]], noun: str, on_error: OnError
    ) -> None:
        if not isinstance(on_error, str):
            raise TypeError(f"on_error must be a str, not {type(on_error).__name__}")
        if on_error not in ("raise", "skip"):
            raise ValueError(f'on_error must be "raise" or "skip", not {reprlib.repr(on_error)}')
        self._read, self._noun, self._skips = read, noun, on_error == "skip"

    def all(self, sources: _Sources) -> Iterator[T]:
        """Yield what the files hold."""
        number, other_file = 0, None
        with closing(sources):
            for source in sources:
                try:
                    for number, entry in enumerate(self._read(source), 1):
                        if type(entry) is Failure:
                            line = f" (line {entry.line})" if entry.line else ""
                            self._report(f"{source.name}, {self._noun} {number}{line}", entry.cause)
                        else:
                            yield entry
                except RecordError:
                    raise
                except ValueError as error:
                    if isinstance(error, NoGamesError) and _may_hold_no_games(source):
                        other_file = source.name, error
                    else:
                        self._report(source.name, error)
        if other_file and not number:
            self._report(*other_file)

    def _report(self, place: str, cause: Exception) -> None:
        if not self._skips:
            raise RecordError(f"{place}: {cause}") from cause
        warnings.warn(f"skipped {place}: {cause}", RecordWarning, stacklevel=3)


def _may_hold_no_games(source: Source) -> bool:
    """Return whether this may be one of the notes or pictures that archives come with."""
    suffix = Path(source.file_name).suffix
    return source.is_member and (suffix == ".txt" or suffix not in SUFFIXES)
