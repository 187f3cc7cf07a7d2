"""Games that a caller gives, as they are or as the paths of their files."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from roundel._native import GameRecord, game_hash, holds_game
from roundel._othello.games import GameLike, as_record
from roundel._othello.names import name_key
from roundel.records._formats import SUFFIXES
from roundel.records._reading import Reader, read_games, sources_at
from roundel.records._sources import PathLike, Sources, matches
from roundel.records._tags import year_of
from roundel.records._tree import GameTree

Games: TypeAlias = PathLike | GameLike | Iterable[PathLike | GameLike]
"""A game in any of its forms, the path of files of games, or a list that may mix the two."""

Game = TypeVar("Game", bound=GameRecord | GameTree)

FILE_SUFFIXES = (*SUFFIXES, ".obf", ".scr", ".json", ".gz", ".bz2", ".xz", ".zip")
_FILE_NAME = re.compile(r"\S*[/\\]\S*|.*\.[A-Za-z]{2,4}|[^\s\d]{1,60}")


def records_of(
    games: Games, read: Callable[[Iterable[PathLike]], Iterator[GameRecord]] = read_games
) -> Iterator[GameRecord]:
    """Return the games that are given, and those of the files that are."""
    return (
        record
        for are_paths, items in groupby(items_of(games), is_path)
        for record in (read(map(as_path, items)) if are_paths else map(as_record, items))
    )


def distinct_records(games: Games, reader: Reader) -> Iterator[GameRecord]:
    """Return them for counting, without a game whose moves, players and year an earlier file has.

    Repeats within one file stay, as the same players do play the same game twice.
    """
    seen: set[int] = set()
    return records_of(games, lambda paths: distinct_in(sources_at(paths), reader.games, seen))


def distinct_in(
    sources: Sources, read: Callable[[Sources], Iterator[Game]], seen: set[int] | None = None
) -> Iterator[Game]:
    """Yield what `read` finds in that way. `seen` gathers the keys of each finished file."""
    in_earlier_files, in_this_file = set() if seen is None else seen, list[int]()
    key_of = cache(name_key)

    def file_by_file() -> Sources:
        with closing(sources):
            for source in sources:
                yield source
                in_earlier_files.update(in_this_file)
                in_this_file.clear()

    for game in read(file_by_file()):
        record = as_record(game)
        black, white = key_of(record.black or ""), key_of(record.white or "")
        # Python's own hash would not do: in a browser it has only 32 bits.
        key = game_hash(record, black, white, year_of(record.date))
        if key not in in_earlier_files:
            in_this_file.append(key)
            yield game


def lines_of(games: Games) -> Iterator[GameRecord]:
    """Return the games for a book, with one for each variation of the trees that are given."""
    lines = (line for game in items_of(games) for line in _variations(game))
    return distinct_records(lines, Reader(standard_for="a book"))


def items_of(games: Games) -> Iterable[Any]:
    """Return one path or game in a list, and several as they are."""
    given = [games] if isinstance(games, os.PathLike | GameLike) else games
    if not isinstance(given, Iterable):
        raise TypeError(f"expected a path or games, not {type(given).__name__}")
    return given


def _variations(game: PathLike | GameLike) -> list[PathLike | GameLike]:
    if not isinstance(game, GameTree):
        return [game]
    return [node.board() for node in game._nodes() if not node.children]


def is_path(item: object) -> bool:
    """Return whether this stands for files, and is no game."""
    # Records come by the thousand, and the check for a path is slow.
    if isinstance(item, GameRecord):
        return False
    return names_a_file(item) if isinstance(item, str) else isinstance(item, os.PathLike)


def as_path(name: PathLike) -> PathLike:
    """Return a path without the white space around it, unless that is a part of a file's name."""
    return name.strip() if isinstance(name, str) and not os.path.exists(name) else name


def names_a_file(text: str) -> bool:
    """Return whether a text is meant as a path, where it could also be a game."""
    return exists(text) or looks_like_file_name(text.strip())


def exists(text: str) -> bool:
    """Return whether a file or a folder has this name, or matches it as a pattern."""
    name = os.fspath(as_path(text))
    # A lone star is more likely the side to move, or the result of a game, than every file.
    is_pattern = looks_like_file_name(name) and bool(re.search(r"[./\\]", name))
    return os.path.exists(name) or (is_pattern and bool(matches(Path(os.path.expanduser(name)))))


def looks_like_file_name(text: str) -> bool:
    """Return whether a text ends as a file of games does, or is like a path and holds no game."""
    is_like_path = bool(_FILE_NAME.fullmatch(text))
    return is_like_path and (text.lower().endswith(FILE_SUFFIXES) or not holds_game(text))
