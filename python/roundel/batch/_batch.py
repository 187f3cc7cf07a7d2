"""Games that move together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import BatchCore, OthelloBoard
from roundel._othello.types import MoveLike
from roundel._support.checks import check_pickle_version
from roundel.batch._actions import action_bytes
from roundel.batch._arrays import PLANES, unpack_observations
from roundel.batch._shared import PICKLE_VERSION, ArrayRecord, choose_seed

_ENDING = np.dtype([("game", "<u8"), ("discs", "u1", 16)])


@dataclass(frozen=True, eq=False, repr=False)
class Step(ArrayRecord):
    """The games of a batch after a step, a row for each. The arrays are yours to keep or change.

    Attributes:
        observations: (n, 2, 8, 8) int8. The mover's discs, then the opponent's.
        legal_mask: (n, 65) bool. The actions that are possible now.
        rewards: float32. For the side that just moved: +1, 0 or -1 if that ended the game, else 0.
        done: bool. The game ended, and the other arrays show the start of the next one.
        players: int8. The side to move: +1 for Black, -1 for White.
    """

    __module__ = "roundel.batch"

    observations: NDArray[np.int8]
    legal_mask: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]
    players: NDArray[np.int8]
    _endings: bytes

    @cached_property
    def final_observations(self) -> NDArray[np.int8]:
        """(n, 2, 8, 8) int8. The last position of each game that is `done`, and zeros elsewhere.

        As in any observation, the side that just moved has the second plane.
        """
        endings = np.frombuffer(self._endings, _ENDING)
        final = np.zeros((len(self.done), *PLANES), np.int8)
        final[endings["game"]] = unpack_observations(endings["discs"])
        return final

    def __repr__(self) -> str:
        return f"<Step of {len(self.done):,} games, {np.count_nonzero(self.done):,} done>"


class OthelloBatch:
    """`n` games of Othello that move together. A game that ends starts again by itself.

    `seed` fixes what `random_actions` draws. Nothing else in a batch is random.
    """

    __module__ = "roundel.batch"

    def __init__(self, n: int, *, seed: int | None = None) -> None:
        self._core = BatchCore(n, choose_seed(seed), 0)

    @property
    def seed(self) -> int:
        """The seed that was given, or the one that was drawn in its place."""
        return self._core.seed

    def reset(self) -> Step:
        """Start every game again. The random actions go on from where they were."""
        self._core.reset()
        return self.observe()

    def observe(self) -> Step:
        """Return the games as they stand, with no rewards and none done."""
        return Step(*self._core.observe())

    def step(self, actions: ArrayLike | Sequence[MoveLike]) -> Step:
        """Play one action in each game: `8 * row + col`, or 64 for a forced pass.

        `actions` is an array of integers, or a list of integers or moves. If one is wrong, the
        error names its game, and every game stays as it was.
        """
        return Step(*self._core.step(action_bytes(actions, len(self))))

    def random_actions(self) -> NDArray[np.int64]:
        """Return a legal action for each game, each as likely as any other."""
        return np.frombuffer(self._core.random_actions(), np.uint8).astype(np.int64)

    def board(self, game: int) -> OthelloBoard:
        """Return a copy of a game in progress, with its history."""
        return self._core.board(game)

    def finished_board(self, game: int) -> OthelloBoard | None:
        """Return the last game that ended in this row, or None if none has since the reset."""
        return self._core.finished_board(game)

    def __len__(self) -> int:
        return self._core.count

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} games, seed {self.seed}>"

    def __getstate__(self) -> tuple[Any, ...]:
        attributes = dict(vars(self))
        core = attributes.pop("_core")
        return PICKLE_VERSION, core.seed, core.draws, core.histories(), attributes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_pickle_version(type(self).__name__, state[0], PICKLE_VERSION)
        _, seed, draws, histories, attributes = state
        core = BatchCore(len(histories), seed, draws)
        try:
            for game, (finished, current) in enumerate(histories):
                core.restore(game, finished, current)
        except ValueError as error:
            raise ValueError(f"this OthelloBatch pickle is damaged: {error}") from None
        vars(self).update(attributes, _core=core)
