"""Reading files of games and of problems."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

from roundel._native import GameRecord, Text
from roundel._support import pages
from roundel._support.checks import check_choice, check_standard
from roundel._support.encodings import check_encoding
from roundel._support.streams import peek
from roundel.records import _parsing
from roundel.records._entries import (
    Failure,
    NoGamesError,
    Notice,
    NotTextError,
    RecordError,
    warn,
)
from roundel.records._formats import SUFFIXES, check_format, format_of_text, obf, wthor
from roundel.records._formats.obf import Problem
from roundel.records._sources import (
    Paths,
    Source,
    Sources,
    find_files,
    sources_in_bytes,
    sources_in_file,
)
from roundel.records._tree import GameTree

T = TypeVar("T")
OnError: TypeAlias = Literal["raise", "skip"]
"""What a reader does with a bad game: "raise" an error, or "skip" it with a warning."""

_MAX_NOTICES = 10


def read_games(
    path: Paths,
    *,
    format: str | None = None,
    on_error: OnError = "raise",
    encoding: str | None = None,
) -> Iterator[GameRecord]:
    """Yield the games of a file one by one, each checked by playing it.

    - `path`: a file, a folder, a pattern such as `"wthor/*.wtb"`, or a list of those. A file may be
      packed with gzip, bzip2, xz or zip.
    - `format`: one of `FORMATS`. By default it is told from the content. Logistello's lists and
      Othello Quest's JSON are read too, but no other JSON.
    - `on_error`: with "raise", a bad game raises `RecordError`. With "skip" it gives a
      `RecordWarning`, and the other games follow.
    - `encoding`: the name of one of Python's encodings. UTF-8 needs none, nor does UTF-16 with a
      byte-order mark. SGF may name its own in `CA`, and WTHOR is Windows-1252. For other files the
      chardetng library guesses, and a warning names the guess. UTF-32, and UTF-16 without its mark,
      must always be named.

    A record has only the main line. A warning says so if a file has variations or comments on
    moves, which `read_trees` keeps. Of a name or a date that a game gives twice, the first counts
    and the other becomes a header. A result that gives no margin, such as `W+Resign` or `1-0`, is a
    header too.

    Programs differ on who gets the empty squares, and GGF subtracts komi, so a record's `result`
    need not be the margin of its board. There is a warning if neither explains the difference.
    There is also one if a result or a column `winner` names the wrong winner of a finished game,
    unless that was lost on time. After ten warnings about single games or lines of a file, the rest
    are only counted.

    A folder is read in the order of its names, with its subfolders and links. In a folder or a zip
    file, hidden files, a README, a licence and other files that hold no games are passed over. A
    `.bak` file is read only if it is the only input.
    """
    return Reader(format=format, encoding=encoding, on_error=on_error).games(sources_at(path))


def read_trees(
    path: Paths,
    *,
    format: str | None = None,
    on_error: OnError = "raise",
    encoding: str | None = None,
) -> Iterator[GameTree]:
    """Yield the games of a file with their variations, comments, scores and times.

    The arguments are those of `read_games`. A game with a variation that cannot be played is a bad
    game.
    """
    return Reader(format=format, encoding=encoding, on_error=on_error).trees(sources_at(path))


def parse_games(
    text: str | bytes,
    *,
    format: str | None = None,
    on_error: OnError = "raise",
    encoding: str | None = None,
) -> Iterator[GameRecord]:
    """Yield the games of a text, or of the bytes of a file, as `read_games` does."""
    sources, encoding = sources_in_text(text, encoding)
    return Reader(format=format, encoding=encoding, on_error=on_error).games(sources)


def read_problems(
    path: Paths, *, on_error: OnError = "raise", encoding: str | None = None
) -> Iterator[Problem]:
    """Yield the positions of a file, each as a `Problem` with the scores that the file gives.

    They may be in OBF, a Zebra script, FEN or diagrams. The arguments are those of `read_games`.
    """
    return Reader(encoding=encoding, on_error=on_error).problems(sources_at(path))


def parse_trees(text: str | bytes) -> Iterator[GameTree]:
    """Yield the games of a paste. Lines that can be read as one game are one."""
    opening = Text(text.encode(errors="replace") if isinstance(text, str) else text)
    if opening.has_words and format_of_text(opening) == "transcripts":
        with suppress(ValueError):
            return iter([GameTree(text)])
    sources, encoding = sources_in_text(text)
    return Reader(encoding=encoding).trees(sources)


def sources_in_text(text: str | bytes, encoding: str | None = None) -> tuple[Sources, str | None]:
    """Return what a text or the bytes of a file hold, and the encoding to read that with."""
    if isinstance(text, str):
        check_encoding(encoding)
        data = text.removeprefix("\ufeff").encode("utf-8-sig", "replace")
        return sources_in_bytes("the text", data), "utf-8"
    if not isinstance(text, bytes | bytearray | memoryview):
        raise TypeError(f"text must be str or bytes, not {type(text).__name__}")
    return sources_in_bytes("the bytes", bytes(text)), encoding


def sources_at(paths: Paths) -> Sources:
    """Return what the files hold. They are looked for at once, and opened one by one."""
    files = find_files(paths)
    return (source for file in files for source in sources_in_file(file.path, file.is_member))


class Reader:
    """Counts the games or problems of each file, and raises or warns for the bad ones.

    With `for_copying`, it warns of all that a copy would lack. Otherwise it keeps quiet about the
    times and evaluations that nearly every GGF file has, which would only hide other warnings.
    A copy also keeps the main line of a game whose variations cannot be played.
    With `standard_for`, which names what the games are for, a game of other rules is a bad one.
    """

    def __init__(
        self,
        *,
        format: str | None = None,
        encoding: str | None = None,
        on_error: OnError = "raise",
        for_copying: bool = False,
        standard_for: str | None = None,
    ) -> None:
        self._format, self._encoding = check_format(format), check_encoding(encoding)
        self._skips = check_choice("on_error", on_error, ("raise", "skip")) == "skip"
        self._standard_for = standard_for
        self._games_in = partial(_parsing.games, format=self._format, is_copying=for_copying)

    def games(self, sources: Sources) -> Iterator[GameRecord]:
        """Yield the games of the files."""
        return self._all(sources, self._games_in, (GameRecord,), "game")

    def annotated_games(self, sources: Sources) -> Iterator[GameRecord | GameTree]:
        """Yield a tree for each game that has more than a record holds, and else the record."""
        kinds: tuple[type[GameRecord | GameTree], ...] = (GameRecord, GameTree)
        return self._all(sources, partial(self._games_in, build=GameTree._of_nodes), kinds, "game")

    def trees(self, sources: Sources) -> Iterator[GameTree]:
        """Yield a tree for every game."""
        games = self.annotated_games(sources)
        return (game if isinstance(game, GameTree) else GameTree(game) for game in games)

    def problems(self, sources: Sources) -> Iterator[Problem]:
        """Yield the problems of the files."""
        return self._all(sources, _parsing.problems, (Problem,), "problem")

    def problems_or_trees(self, sources: Sources) -> Iterator[Problem | GameTree]:
        """Yield the problems of each file that holds them, and the games of the others."""
        games = partial(self._games_in, build=GameTree._of_nodes)
        parse = partial(_parsing.problems_or_games, games=games)
        kinds: tuple[type[GameRecord | GameTree | Problem], ...] = (GameRecord, GameTree, Problem)
        found = self._all(sources, parse, kinds, "entry")
        return (GameTree(each) if isinstance(each, GameRecord) else each for each in found)

    def positions(self, sources: Sources) -> Iterator[Problem]:
        """Yield the problems of the files, and the last position of each game as one."""
        kinds: tuple[type[GameRecord | Problem], ...] = (GameRecord, Problem)
        found = self._all(sources, _parsing.problems_and_games, kinds, "position")
        return (each if isinstance(each, Problem) else Problem(each.board(), {}) for each in found)

    def _entries(
        self, source: Source, parse: Callable[[Text], Iterator[object]], takes_problems: bool
    ) -> Iterable[Any]:
        chunks, data = peek(source.chunks(), len(pages.START), len)
        # These quote moves, and are often kept beside the games.
        if (head := b"".join(chunks)).startswith((pages.START.encode(), b'{"roundel_')):
            raise NoGamesError("it is a page, a log or a journal, and no file of games")
        if head.startswith(obf.GAME_COMMENT.encode()) and not takes_problems:
            raise NoGamesError(obf.NOT_GAMES)
        if self._format == "wthor" or (self._format is None and wthor.is_wthor(head)):
            if parse is _parsing.problems:
                raise NoGamesError("it is a WTHOR file, and holds no problems")
            return wthor.read(data, source, self._encoding)
        entries = _parsing.read_whole(data, self._encoding, parse)
        if self._standard_for is None:
            return entries
        return (_standard_or_failure(entry, self._standard_for) for entry in entries)

    def _all(
        self,
        sources: Sources,
        parse: Callable[[Text], Iterator[object]],
        kinds: tuple[type[T], ...],
        noun: str,
    ) -> Iterator[T]:
        has_any, other_file = False, None
        with closing(sources):
            for source in sources:
                number, notices, path = 0, 0, source.path if Problem not in kinds else None
                try:
                    for entry in self._entries(source, parse, Problem in kinds):
                        if type(entry) in kinds:
                            number += 1
                            if path:
                                entry._set_place(path, number)
                            yield entry
                        elif type(entry) is Failure:
                            if not (number or entry.is_playable) and _may_be_other_file(
                                source, ".csv"
                            ):
                                warn(f"{source.name} is passed over: {entry.cause}")
                                raise NoGamesError(entry.cause)
                            number += 1
                            line = f" (line {entry.line})" if entry.line else ""
                            self._report(f"{source.name}, {noun} {number}{line}", entry.cause)
                        elif type(entry) is Notice and (notices := notices + 1) <= _MAX_NOTICES:
                            line = f", line {entry.line}" if entry.line else ""
                            game = f", game {number + 1}" if entry.is_of_next_game else ""
                            warn(f"{source.name}{line}{game}: {entry.message}")
                except RecordError:
                    raise
                except MemoryError:
                    self._report(source.name, ValueError("it does not fit in memory: split it"))
                except ValueError as error:
                    is_empty = isinstance(error, NoGamesError) and number == 0
                    notes = () if isinstance(error, NotTextError) else (".csv", ".txt")
                    if is_empty and _may_be_other_file(source, *notes):
                        other_file = source.name, error
                    else:
                        self._report(source.name, error)
                if notices > _MAX_NOTICES:
                    warn(f"{source.name}: {notices - _MAX_NOTICES:,} more warnings are not shown")
                has_any = has_any or number > 0
        if other_file and not has_any:
            self._report(*other_file)

    def _report(self, place: str, cause: Exception) -> None:
        if not self._skips:
            raise RecordError(f"{place}: {cause}") from cause
        warn(f"skipped {place}: {cause}", stacklevel=3)


def _standard_or_failure(entry: object, purpose: str) -> object:
    if isinstance(entry, GameRecord):
        try:
            check_standard(entry.board(), purpose)
        except ValueError as error:
            return Failure(None, error, is_playable=True)
    return entry


def _may_be_other_file(source: Source, *other_suffixes: str) -> bool:
    """Return whether this may be one of the tables, notes or pictures that folders come with."""
    suffix = Path(source.file_name.removesuffix(".gz")).suffix
    return source.is_member and (suffix in other_suffixes or suffix not in SUFFIXES)
