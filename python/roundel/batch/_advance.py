"""One move in each of any positions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import advance_positions
from roundel._othello.types import MoveLike
from roundel.batch._actions import action_bytes
from roundel.batch._arrays import blank_planes, pack
from roundel.batch._shared import ArrayRecord


@dataclass(frozen=True, eq=False, repr=False)
class Transition(ArrayRecord):
    """The positions after `advance`, a row for each.

    Attributes:
        observations: (n, 2, rows, cols) int8. The new mover's discs, then the opponent's.
        legal_mask: (n, actions) bool. The actions that are possible now: only the pass, if `done`.
        rewards: float32. For the side that just moved: +1, 0 or -1 if that ended the game, else 0.
        done: bool. Neither side can place a disc.
    """

    __module__ = "roundel.batch"

    observations: NDArray[np.int8]
    legal_mask: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]

    def __repr__(self) -> str:
        return f"<Transition of {len(self.done):,} games, {np.count_nonzero(self.done):,} done>"


def advance(observations: ArrayLike, actions: ArrayLike | Sequence[MoveLike]) -> Transition:
    """Return what follows from one action in each position. Nothing is kept, and nothing restarts.

    A finished game takes a pass and stays `done`, with no further reward. If an action is wrong,
    the error names its row.
    """
    positions = pack(observations)
    after, legal_mask = blank_planes(positions)
    indices = action_bytes(actions, len(positions), positions.size)
    outputs = after.view(np.uint8), legal_mask.view(np.uint8)
    ends = advance_positions(positions.bits, positions.size, indices, *outputs)
    return Transition(after, legal_mask, *ends)
