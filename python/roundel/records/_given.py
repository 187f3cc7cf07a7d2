"""Games that a caller gives, as they are or as the paths of their files."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TypeAlias, cast

from roundel._native import GameRecord
from roundel._othello.games import GameLike, as_record
from roundel.records._paths import PathLike, names_a_file
from roundel.records._reading import read_games
from roundel.records._tree import GameTree

Games: TypeAlias = PathLike | GameLike | Iterable[PathLike | GameLike]


def records_of(
    games: Games, read: Callable[[Iterable[str]], Iterator[GameRecord]] = read_games
) -> Iterator[GameRecord]:
    """Return the games that are given, and those of the files that are."""
    given: object = [games] if isinstance(games, os.PathLike | GameLike) else games
    if not isinstance(given, Iterable):
        raise TypeError(f"expected a path or games, not {type(given).__name__}")
    return (
        record
        for are_paths, items in groupby(given, is_path)
        for record in (read(cast(Iterable[str], items)) if are_paths else map(as_record, items))
    )


def lines_of(games: Games) -> Iterator[GameRecord]:
    """Return what `records_of` does, but a game for each variation of the trees that are given."""
    given = [games] if isinstance(games, GameTree) else games
    if isinstance(given, os.PathLike | GameLike) or not isinstance(given, Iterable):
        return records_of(given)
    return records_of(line for game in given for line in _variations(game))


def _variations(game: PathLike | GameLike) -> list[PathLike | GameLike]:
    if not isinstance(game, GameTree):
        return [game]
    return [node.board() for node in game._nodes() if not node.children]


def is_path(item: object) -> bool:
    """Return whether this stands for files, and is no game."""
    if isinstance(item, GameRecord):
        return False
    return names_a_file(item) if isinstance(item, str) else isinstance(item, os.PathLike)
