"""Games that a caller gives, as they are or as the paths of their files."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, TypeAlias

from roundel._native import GameRecord
from roundel._othello.games import GameLike, as_record
from roundel.records._paths import PathLike, names_a_file
from roundel.records._reading import Reader, read_games, sources_at
from roundel.records._tree import GameTree

Games: TypeAlias = PathLike | GameLike | Iterable[PathLike | GameLike]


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
