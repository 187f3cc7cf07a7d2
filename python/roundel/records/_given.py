"""Games that a caller gives, as they are or as the paths of their files."""

import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeAlias, cast

from roundel._native import GameRecord
from roundel._othello.games import GameLike, as_record
from roundel.records._paths import PathLike, names_a_file
from roundel.records._reading import read_games

Games: TypeAlias = PathLike | GameLike | Iterable[PathLike | GameLike]


def records_of(games: Games) -> Iterator[GameRecord]:
    """Return the games that are given, and those of the files that are."""
    given: object = [games] if isinstance(games, os.PathLike | GameLike) else games
    if not isinstance(given, Iterable):
        raise TypeError(f"expected a path or games, not {type(given).__name__}")
    return (
        record
        for are_paths, items in groupby(given, is_path)
        for record in (
            read_games(cast(Iterable[str], items)) if are_paths else map(as_record, items)
        )
    )


def is_path(item: object) -> bool:
    """Return whether this stands for files, and is no game."""
    if isinstance(item, GameRecord):
        return False
    return names_a_file(item) if isinstance(item, str) else isinstance(item, os.PathLike)
