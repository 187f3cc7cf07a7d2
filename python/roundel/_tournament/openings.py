"""The positions that games start from."""

import os
import random
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from typing import TypeAlias

from roundel._engine.openings import balanced_openings
from roundel._native import OthelloBoard
from roundel._othello.games import GameLike, as_board
from roundel._tournament.games import board_from_json, board_to_json
from roundel.records import GameRecord, read_games, read_problems

Openings: TypeAlias = str | os.PathLike[str] | Iterable[OthelloBoard | GameRecord | str] | None


def choose_openings(
    openings: Openings, count: int, seed: int, start: OthelloBoard
) -> list[OthelloBoard]:
    """Return `count` boards of the same kind as `start`, with repeats only if there are too few."""
    rng = random.Random(seed)
    if openings is None:
        boards = [start]
    elif isinstance(openings, str) and openings == "balanced":
        boards = balanced_openings(count, rng, start)
    elif isinstance(openings, str | os.PathLike):
        boards = _playable(_read(Path(os.path.expanduser(openings))), start)
        rng.shuffle(boards)
    elif isinstance(openings, Iterable) and not isinstance(openings, bytes):
        boards = _playable((_board_of(game, start) for game in islice(openings, count)), start)
    else:
        kind = type(openings).__name__
        raise TypeError(f"openings must be 'balanced', None, a path or a list of games, not {kind}")
    return list(islice(cycle(boards), count))


def _board_of(game: GameLike, start: OthelloBoard) -> OthelloBoard:
    if isinstance(game, str | bytes):
        return OthelloBoard.from_transcript(
            game, size=(start.rows, start.cols), fewest_wins=start.fewest_wins
        )
    return as_board(game)


def _kind(board: OthelloBoard) -> str:
    return f"{board.rows}x{board.cols}" + " with fewest_wins" * board.fewest_wins


def _read(path: Path) -> Iterable[OthelloBoard]:
    try:
        if path.suffix.lower() == ".obf":
            return (problem.board for problem in read_problems(path))
        return (record.board() for record in read_games(path))
    except (FileNotFoundError, UnicodeError):
        raise FileNotFoundError(
            f"there is no file of openings {str(path)!r}: give a path, 'balanced', or a list"
        ) from None


def _playable(openings: Iterable[OthelloBoard], start: OthelloBoard) -> list[OthelloBoard]:
    boards = []
    for number, opening in enumerate(openings, start=1):
        if _kind(opening) != _kind(start):
            raise ValueError(
                f"opening {number} is for {_kind(opening)}, and not for {_kind(start)}"
            )
        if opening.outcome():
            raise ValueError(f"opening {number} is a finished game")
        # A plain board, as workers may not know a subclass.
        boards.append(board_from_json(board_to_json(opening)))
    if not boards:
        raise ValueError("openings is empty")
    return boards
