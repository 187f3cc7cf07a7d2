"""Random openings that leave the game even."""

from __future__ import annotations

import random

from roundel._engine.search import Engine
from roundel._native import OthelloBoard
from roundel._othello.types import SizeLike
from roundel._support.checks import check_seed

_MAX_PLIES = 8
_SQUARES_A_PLY = 6
# A small board has few openings. After so many draws in vain, they are taken to have run out.
_MAX_MISSES = 1_000
_DEPTH = 6
_MAX_LEAD = 2.0


def balanced_openings(count: int, rng: random.Random, start: OthelloBoard) -> list[OthelloBoard]:
    """Return random openings that the engine finds even, and that differ even when turned."""
    engine = Engine(threads=1, hash_mb=1)
    boards: list[OthelloBoard] = []
    seen, misses = set(), 0
    while len(boards) < count and misses < _MAX_MISSES:
        board, misses = start.copy(), misses + 1
        for _ in range(min(start.rows * start.cols // _SQUARES_A_PLY, _MAX_PLIES)):
            board.apply_move(rng.choice(board.get_possible_moves()))
        if (key := board.canonical_key()) not in seen:
            seen.add(key)
            if abs(engine.search(board, depth=_DEPTH).score) <= _MAX_LEAD:
                boards.append(board)
                misses = 0
    return boards or [start]


def balanced_opening(
    size: SizeLike = 8, *, fewest_wins: bool = False, seed: int | None = None
) -> OthelloBoard:
    """Return a board after a few random moves that the engine finds even.

    It is set up there, so nobody can take those moves back or be blamed for them.
    """
    rng = random.Random(random.getrandbits(64) if seed is None else check_seed("seed", seed))
    [board] = balanced_openings(1, rng, OthelloBoard(size, fewest_wins=fewest_wins))
    return OthelloBoard.from_rows(board.to_rows(), board.current_player, fewest_wins=fewest_wins)


balanced_opening.__module__ = "roundel.study"
