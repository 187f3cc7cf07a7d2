"""Games that a caller gives, as they are or as the paths of their files."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

from roundel._native import GameRecord, holds_game
from roundel._othello.games import GameLike, as_record
from roundel.records._formats import SUFFIXES
from roundel.records._reading import Reader, read_games, sources_at
from roundel.records._sources import PathLike, matches
from roundel.records._tree import GameTree

Games: TypeAlias = PathLike | GameLike | Iterable[PathLike | GameLike]

_SUFFIXES = (*SUFFIXES, ".obf", ".scr", ".json", ".gz", ".bz2", ".xz", ".zip")
_FILE_NAME = re.compile(r"\S*[/\\]\S*|.*\.[A-Za-z]{2,4}|[^\s\d]{1,60}")


def records_of(
    games: Games, read: Callable[[Iterable[str]], Iterator[GameRecord]] = read_games
) -> Iterator[GameRecord]:
    """Return the games that are given, and those of the files that are."""
    return (
        record
        for are_paths, items in groupby(_items(games), is_path)
        for record in (read(items) if are_paths else map(as_record, items))
    )


def lines_of(games: Games) -> Iterator[GameRecord]:
    """Return the games for a book, with one for each variation of the trees that are given."""
    lines = (line for game in _items(games) for line in _variations(game))
    return records_of(lines, lambda paths: Reader(standard_for="a book").games(sources_at(paths)))


def _items(games: Games) -> Iterable[Any]:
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


def names_a_file(text: str) -> bool:
    """Return whether a text is meant as a path, where it could also be a game."""
    return exists(text) or looks_like_file_name(text)


def exists(name: str) -> bool:
    """Return whether a file or a folder has this name, or matches it as a pattern."""
    # A lone star is more likely the side to move, or the result of a game, than every file.
    is_pattern = looks_like_file_name(name) and bool(re.search(r"[./\\]", name))
    return os.path.exists(name) or (is_pattern and bool(matches(Path(os.path.expanduser(name)))))


def looks_like_file_name(text: str) -> bool:
    """Return whether a text ends as a file of games does, or is like a path and holds no game."""
    is_like_path = bool(_FILE_NAME.fullmatch(text))
    return is_like_path and (text.lower().endswith(_SUFFIXES) or not holds_game(text))
