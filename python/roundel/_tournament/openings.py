"""The positions that games start from."""

import os
import random
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from typing import TypeAlias

from roundel._engine.search import Engine
from roundel._native import OthelloBoard
from roundel._othello.games import as_board
from roundel.records import GameRecord, read_games, read_problems

Openings: TypeAlias = str | os.PathLike[str] | Iterable[OthelloBoard | GameRecord | str] | None

_PLIES = 8
_DEPTH = 6
_MAX_LEAD = 2.0


def choose_openings(openings: Openings, count: int, seed: int) -> list[OthelloBoard]:
    """Return `count` boards, with repeats only if there are too few."""
    rng = random.Random(seed)
    if openings is None:
        boards = [OthelloBoard()]
    elif isinstance(openings, str) and openings == "balanced":
        boards = _balanced(count, rng)
    elif isinstance(openings, str | os.PathLike):
        boards = _playable(_read(Path(os.path.expanduser(openings))))
        rng.shuffle(boards)
    elif isinstance(openings, Iterable) and not isinstance(openings, bytes):
        boards = _playable(map(as_board, islice(openings, count)))
    else:
        kind = type(openings).__name__
        raise TypeError(f"openings must be 'balanced', None, a path or a list of games, not {kind}")
    return list(islice(cycle(boards), count))


def _balanced(count: int, rng: random.Random) -> list[OthelloBoard]:
    """Return random openings that the engine finds even, and that differ even when turned."""
    engine = Engine(threads=1, hash_mb=1)
    boards: list[OthelloBoard] = []
    seen = set()
    while len(boards) < count:
        board = OthelloBoard()
        for _ in range(_PLIES):
            board.apply_move(rng.choice(board.get_possible_moves()))
        if (key := board.canonical_key()) not in seen:
            seen.add(key)
            if abs(engine.search(board, depth=_DEPTH).score) <= _MAX_LEAD:
                boards.append(board)
    return boards


def _read(path: Path) -> Iterable[OthelloBoard]:
    try:
        if path.suffix.lower() == ".obf":
            return (problem.board for problem in read_problems(path))
        return (record.board() for record in read_games(path))
    except (FileNotFoundError, UnicodeError):
        raise FileNotFoundError(
            f"there is no file of openings {str(path)!r}: give a path, 'balanced', or a list"
        ) from None


def _playable(openings: Iterable[OthelloBoard]) -> list[OthelloBoard]:
    boards = []
    for number, opening in enumerate(openings, start=1):
        if opening.outcome():
            raise ValueError(f"opening {number} is a finished game")
        # A plain board, as workers may not know a subclass.
        board = OthelloBoard.from_obf(opening.root().to_obf())
        for move in opening.get_move_history():
            board.apply_move(move)
        boards.append(board)
    if not boards:
        raise ValueError("openings is empty")
    return boards
