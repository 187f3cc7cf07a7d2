"""The engine's labels for any positions."""

from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._engine.reach import MAX_DEPTH
from roundel._native import CancelFlag, EngineCore, score_packed
from roundel._support.checks import check_integer
from roundel._support.terminal import progress_bar
from roundel.batch._arrays import Packed, pack
from roundel.batch._shared import ArrayRecord
from roundel.batch._tasks import check_workers, run_in_order

_HASH_BYTES = 16 << 20


@dataclass(frozen=True, eq=False, repr=False)
class PositionScores(ArrayRecord):
    """What `score_positions` found, a row for each position.

    Attributes:
        scores: float32. The final margin to expect for the mover, in discs.
        actions: int64. The engine's move, or the pass if no disc can be placed.
    """

    __module__ = "roundel.batch"

    scores: NDArray[np.float32]
    actions: NDArray[np.int64]

    def __repr__(self) -> str:
        return f"<PositionScores of {len(self.scores):,} positions>"


def score_positions(
    observations: ArrayLike, *, depth: int, workers: int | None = None, progress: bool = True
) -> PositionScores:
    """Return the engine's score and move for each position, from a search of this depth.

    A depth that reaches the end of the game gives an exact score. `workers` is the number of
    threads, all cores by default, and does not change the result. `progress` shows a bar when the
    work takes over a second.
    """
    positions, depth = pack(observations), check_integer("depth", depth, 1, MAX_DEPTH)
    count, size = len(positions), 4096 >> min(depth, 12)
    pieces = (positions[first : first + size] for first in range(0, count, size))
    results = run_in_order(partial(score_piece, depth), pieces, check_workers(workers))
    scores, actions = np.empty(count, np.float32), np.empty(count, np.int64)
    bar = progress_bar(desc="Scoring", total=count, unit="position", disable=not progress)
    with bar, closing(results):
        for first, piece in zip(range(0, count, size), results, strict=True):
            scores[first : first + size] = piece.scores
            actions[first : first + size] = piece.actions
            bar.update(len(piece.scores))
    return PositionScores(scores, actions)


def score_piece(depth: int, positions: Packed, flag: CancelFlag | None) -> PositionScores:
    """Score some positions on this thread."""
    scores, actions = score_packed(task_engine(flag), positions.bits, positions.size, depth)
    return PositionScores(np.array(scores, np.float32), np.array(list(actions), np.int64))


def task_engine(flag: CancelFlag | None) -> EngineCore:
    """Return an engine for one task. All are alike, so that all give the same scores."""
    return EngineCore(threads=1, hash_bytes=_HASH_BYTES).cancelled_by(flag or CancelFlag())
