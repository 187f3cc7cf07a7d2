"""Games as sequences of squares, for models that read a game as they would a sentence."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from roundel._native import CancelFlag, OthelloBoard, random_squares
from roundel._othello.games import GameLike
from roundel._othello.types import MoveLike, SizeLike
from roundel._support.checks import check_integer
from roundel._support.terminal import progress_bar
from roundel.batch._arrays import Size, check_size
from roundel.batch._shared import choose_seed
from roundel.batch._tasks import check_workers, run_in_order

Sequences: TypeAlias = NDArray[np.integer[Any]] | Iterable[Sequence[MoveLike]]

# With 32-bit addresses, as in a browser, an array holds fewer rows of 60 bytes.
_MAX_GAMES = min(10**8, sys.maxsize // 60)
_GAMES_IN_A_TASK = 16_384
_NO_SEQUENCE = (GameLike, os.PathLike)


def random_games(
    n: int,
    *,
    size: SizeLike = 8,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> NDArray[np.int8]:
    """Return a row for each of `n` random games: the squares played, without passes, and then -1.

    A row has 60 entries, or `rows * cols - 4` on another `size`. A `seed` gives the games that it
    gives in `self_play`. `workers` and `progress` are as for `score_positions`.
    """
    count, board, base = check_integer("n", n, 0, _MAX_GAMES), check_size(size), choose_seed(seed)
    games = np.empty((count, board.squares - 4), np.int8)

    def play(first: int, _: CancelFlag | None) -> int:
        rows = games[first : first + _GAMES_IN_A_TASK]
        rows[:] = random_squares(board, base, first, len(rows)).reshape(rows.shape)
        return len(rows)

    played = run_in_order(play, range(0, count, _GAMES_IN_A_TASK), check_workers(workers))
    bar = progress_bar(desc="Random games", total=count, unit="game", disable=not progress)
    with bar, closing(played):
        for done in played:
            bar.update(done)
    return games


def with_boards_for_sequences(games: Any, size: Size) -> Any:
    """Return the games that were given, with a board in place of each list or row of moves."""
    if isinstance(games, _NO_SEQUENCE) or not isinstance(games, Iterable):
        return games
    return _replayed(np.asarray(games) if hasattr(games, "__array__") else games, size)


def _replayed(games: Iterable[Any], size: Size) -> Iterator[Any]:
    for row, game in enumerate(games):
        if isinstance(game, _NO_SEQUENCE):
            yield game
            continue
        moves = game.tolist() if hasattr(game, "tolist") else game
        if isinstance(moves, int):
            raise TypeError(f"game {row} is a number: for one game, give [moves]")
        try:
            yield OthelloBoard.from_moves(moves, size=size)
        except (TypeError, ValueError) as error:
            raise type(error)(f"game {row}: {error}") from None
