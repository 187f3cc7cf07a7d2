"""Positions to learn from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel.batch._arrays import ACTIONS, PLANES
from roundel.batch._shared import ArrayRecord
from roundel.batch._symmetry import transform_actions, transform_observations, transform_policies

# The type of each array, and the shape of one of its rows.
_LAYOUT: dict[str, tuple[str, tuple[int, ...]]] = {
    "observations": ("int8", PLANES),
    "legal_mask": ("bool", (ACTIONS,)),
    "moves": ("int64", ()),
    "results": ("float32", ()),
    "margins": ("float32", ()),
    "players": ("int8", ()),
    "games": ("int64", ()),
    "scores": ("float32", ()),
}


@dataclass(frozen=True, eq=False, repr=False)
class Samples(ArrayRecord):
    """Positions to learn from, a row for each. A slice, a mask or an index array picks rows.

    Attributes:
        observations: (m, 2, 8, 8) int8. The mover's discs, then the opponent's.
        legal_mask: (m, 65) bool. The actions that were possible.
        moves: int64. The action that was played.
        results: float32. +1, 0 or -1, as the mover went on to win, draw or lose.
        margins: float32. The mover's final margin in discs; the winner gets the empty squares.
        players: int8. The mover: +1 for Black, -1 for White.
        games: int64. The number of the game, from 0.
        scores: float32. The engine's score in discs for the mover, or None if it was not asked.
    """

    __module__ = "roundel.batch"

    observations: NDArray[np.int8]
    legal_mask: NDArray[np.bool_]
    moves: NDArray[np.int64]
    results: NDArray[np.float32]
    margins: NDArray[np.float32]
    players: NDArray[np.int8]
    games: NDArray[np.int64]
    scores: NDArray[np.float32] | None = None

    def __post_init__(self) -> None:
        for name, array in self._arrays().items():
            dtype, row = _LAYOUT[name]
            if not isinstance(array, np.ndarray) or array.dtype != dtype:
                found = getattr(array, "dtype", type(array).__name__)
                raise TypeError(f"{name} must be an array of {dtype}, not {found}")
            if array.shape != (shape := (len(self.observations), *row)):
                raise ValueError(f"{name} must have shape {shape}, not {array.shape}")

    @classmethod
    def concatenate(cls, chunks: Iterable[Samples]) -> Samples:
        """Join chunks, such as those of `self_play` or `read_samples`, into one."""
        parts = list(checked_chunks(chunks))
        ends = np.cumsum([len(part) for part in parts])
        joined = {
            name: np.empty((ends[-1], *array.shape[1:]), array.dtype)
            for name, array in parts[0]._arrays().items()
        }
        # A part at a time, so that Ctrl-C is noticed and the parts are freed as the whole fills.
        for end in reversed(ends):
            for name, array in parts.pop()._arrays().items():
                joined[name][end - len(array) : end] = array
        return cls(**joined)

    def transformed(self, symmetry: ArrayLike) -> Samples:
        """Return the samples turned or mirrored by a `Symmetry`, or by one for each row."""
        return replace(
            self,
            observations=transform_observations(self.observations, symmetry),
            legal_mask=transform_policies(self.legal_mask, symmetry),
            moves=transform_actions(self.moves, symmetry),
        )

    def _arrays(self) -> dict[str, Any]:
        columns = self._columns()
        if self.scores is None:
            del columns["scores"]
        return columns

    def __len__(self) -> int:
        return len(self.observations)

    def __getitem__(self, rows: Any) -> Samples:
        # One row keeps its first axis.
        rows = [rows] if isinstance(rows, int | np.integer) else rows
        return replace(self, **{name: array[rows] for name, array in self._arrays().items()})

    def __repr__(self) -> str:
        return (
            f"<Samples of {len(self):,} positions{'' if self.scores is None else ' with scores'}>"
        )


def checked_chunks(chunks: Samples | Iterable[Samples]) -> Iterator[Samples]:
    """Yield the chunks, making sure that there are some and that they belong together."""
    scored = set()
    for chunk in [chunks] if isinstance(chunks, Samples) else chunks:
        if not isinstance(chunk, Samples):
            raise TypeError(f"chunks must be Samples, not {type(chunk).__name__}")
        scored.add(chunk.scores is not None)
        if len(scored) > 1:
            raise ValueError("some of the chunks have scores and some have none")
        yield chunk
    if not scored:
        raise ValueError("there are no chunks: self_play and read_samples give theirs only once")
