"""Writing files of games and of problems."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar, cast

from roundel._native import GameRecord
from roundel._othello.games import GameLike, as_record
from roundel._support.files import OnBackup, check_writable, is_stream, replacing
from roundel.records._entries import Losses, RecordError, warn
from roundel.records._formats import (
    WRITERS,
    TextWriter,
    check_format,
    format_of_suffix,
    obf,
    wthor,
)
from roundel.records._formats.obf import Problem
from roundel.records._tree import GameTree

T = TypeVar("T")

# The most that the parsers take as one game.
_MAX_CHARACTERS = 1_000_000


def write_games(
    path: str | os.PathLike[str], games: Iterable[GameLike] | GameLike, *, format: str | None = None
) -> int:
    """Write games to a file, and return how many there were.

    - `path`: the file, which is replaced if it exists. After any error the old file is still whole.
      A further suffix `.gz` packs it. Text is written as UTF-8.
    - `games`: records, trees, boards or transcripts, or a single one.
    - `format`: one of `FORMATS`. By default it follows the suffix.

    One `RecordWarning` lists the details that the format cannot hold. If it cannot hold a game at
    all, that is a `RecordError`.
    """
    if isinstance(games, GameLike):
        games = [games]
    return save_games(Path(os.path.expanduser(path)), games, format=format, on_backup=None)


def save_games(
    file: Path, games: Iterable[GameLike], *, format: str | None = None, on_backup: OnBackup
) -> int:
    """Write as `write_games` does, for a command, which keeps the old files."""
    format = check_format(format) or format_of_suffix(file)
    for table in files_written(file, format)[1:]:
        check_writable(table)
    losses: Losses = Counter()
    with replacing(file, on_backup=on_backup) as stream, packing(file, stream) as packed:
        if format == "wthor":
            count = _write_wthor(file, games, packed, losses, on_backup)
        else:
            writer = WRITERS[format]
            packed.write(writer.heading.encode())
            count = _for_each(file, games, lambda game: packed.write(text_of(game, writer, losses)))
        # Before the old file goes, in case warnings have been made errors.
        warn_of(losses, file, format, count)
    return count


def warn_of(losses: Losses, file: Path | str, format: str, count: int) -> None:
    """Say what a format could not hold of so many games, if anything."""
    if losses:
        listed = ", ".join(f"{what} ({n:,} of {count:,} games)" for what, n in losses.items())
        warn(f"{file}: {format} cannot hold {listed}", stacklevel=4)


def files_written(file: Path, format: str | None = None) -> list[Path]:
    """Return all that `save_games` would write: the file, and for WTHOR its tables of names."""
    if (format or format_of_suffix(file)) != "wthor":
        return [file]
    if is_stream(file):
        raise ValueError(f"{file} must be an ordinary file, as WTHOR has its names beside it")
    tables = (wthor.NameTable(file, suffix) for suffix in ("jou", "trn"))
    return [file, *(path for table in tables for path in _distinct(table.paths))]


def _distinct(paths: Iterable[Path]) -> Iterable[Path]:
    """Return one path for each file: a relative one, as it was typed, if there is one."""
    absolute_first = sorted(paths, key=Path.is_absolute, reverse=True)
    return {os.path.realpath(path): path for path in absolute_first}.values()


def write_problems(path: str | os.PathLike[str], problems: Iterable[Problem] | Problem) -> int:
    """Write problems to a file in OBF, and return how many there were.

    A problem's game goes into a comment, which `read_problems` reads. A name that ends with ".gz"
    packs the file. After any error the old file is still whole.
    """
    if isinstance(problems, Problem):
        problems = [problems]
    return save_problems(Path(os.path.expanduser(path)), problems, on_backup=None)


def save_problems(file: Path, problems: Iterable[Problem], *, on_backup: OnBackup) -> int:
    """Write as `write_problems` does, for a command, which keeps the old file."""
    with replacing(file, on_backup=on_backup) as stream, packing(file, stream) as packed:
        return _for_each(
            file, problems, lambda each: packed.write(obf.write(each).encode()), "problem"
        )


def record_of(game: GameLike, held: tuple[str, ...], losses: Losses) -> GameRecord:
    """Return a game's record, and count the notes that a format which holds these would lose."""
    if isinstance(game, GameTree):
        losses.update(game._notes_beyond(held))
    return as_record(game)


def text_of(game: GameLike, writer: TextWriter, losses: Losses) -> bytes:
    """Return a game in a format of text, as UTF-8."""
    record = record_of(game, writer.annotations, losses)
    if writer.write_tree and isinstance(game, GameTree):
        text = writer.write_tree(record, game.root, losses)
    else:
        text = writer.write(record, losses)
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"it is longer than the limit of {_MAX_CHARACTERS:,} characters")
    try:
        return text.encode()
    except UnicodeEncodeError:
        losses["text that is not Unicode"] += 1
        return text.encode(errors="replace")


def _write_wthor(
    path: Path, games: Iterable[GameLike], stream: IO[bytes], losses: Losses, on_backup: OnBackup
) -> int:
    import tempfile

    # On the file's own disk, so that a full disk's message names the right one.
    with tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path))) as spool:
        writer = wthor.Writer(path, spool)
        count = _for_each(path, games, lambda game: writer.add(record_of(game, (), losses), losses))
        writer.finish(stream, losses)
    write_tables([writer.players, writer.events], on_backup)
    return count


def write_tables(tables: Iterable[wthor.NameTable], on_backup: OnBackup) -> None:
    """Write WTHOR's tables of names."""
    for table in tables:
        for path in _distinct(table.paths):
            with replacing(path, on_backup=on_backup) as stream:
                stream.write(table.to_bytes())


def _for_each(
    path: Path, items: Iterable[T], write: Callable[[T], object], noun: str = "game"
) -> int:
    number = 0
    for number, item in enumerate(items, 1):
        try:
            write(item)
        except ValueError as error:
            raise RecordError(f"{path}, {noun} {number}: {error}") from error
    return number


@contextmanager
def packing(path: Path, stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Pack what is written, if the name of the file asks for that."""
    if path.suffix.lower() != ".gz":
        yield stream
        return
    import gzip

    with gzip.GzipFile(path.name, "wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
        yield cast(IO[bytes], packed)
