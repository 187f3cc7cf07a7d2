"""Positions to learn from."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import record_rows
from roundel.batch._arrays import ACTIONS, PLANES, unpack
from roundel.batch._shared import ArrayRecord
from roundel.batch._symmetry import transform_actions, transform_observations, transform_policies

if TYPE_CHECKING:
    from roundel.records._given import Games

_GAMES_AT_ONCE = 1024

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
    "policies": ("float32", (ACTIONS,)),
}
OPTIONAL = ("scores", "policies")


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
        policies: (m, 65) float32. What a model's search made of the moves, or else None.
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
    policies: NDArray[np.float32] | None = None

    def __post_init__(self) -> None:
        for name, array in self._columns().items():
            dtype, row = _LAYOUT[name]
            if not isinstance(array, np.ndarray) or array.dtype != dtype:
                found = getattr(array, "dtype", type(array).__name__)
                raise TypeError(f"{name} must be an array of {dtype}, not {found}")
            if array.shape != (shape := (len(self.observations), *row)):
                raise ValueError(f"{name} must have shape {shape}, not {array.shape}")

    @classmethod
    def from_games(cls, games: Games) -> Samples:
        """Return a row for each move of some records, boards or transcripts, or of game files.

        A game that is not over has the result that its record states. If it states none, its
        `results` and `margins` are NaN, with a warning.
        """
        from roundel.records._given import records_of

        records = records_of(games)
        groups = iter(lambda: list(islice(records, _GAMES_AT_ONCE)), [])
        pieces = [record_rows(group) for group in groups] or [record_rows([])]
        samples = samples_of_rows([np.concatenate(each) for each in zip(*pieces, strict=True)], 0)
        if len(unknown := np.unique(samples.games[np.isnan(samples.margins)])):
            warnings.warn(
                f"results and margins are NaN for game {unknown[0]}, which is not over and states "
                f"no result{f', and for {len(unknown) - 1:,} more' if len(unknown) > 1 else ''}",
                stacklevel=2,
            )
        return samples

    @classmethod
    def concatenate(cls, chunks: Iterable[Samples]) -> Samples:
        """Join chunks, such as those of `self_play` or `read_samples`, into one."""
        parts = list(checked_chunks(chunks))
        ends = np.cumsum([len(part) for part in parts])
        joined = {
            name: np.empty((ends[-1], *array.shape[1:]), array.dtype)
            for name, array in parts[0]._columns().items()
        }
        # A part at a time, so that Ctrl-C is noticed and the parts are freed as the whole fills.
        for end in reversed(ends):
            for name, array in parts.pop()._columns().items():
                joined[name][end - len(array) : end] = array
        return cls(**joined)

    def transformed(self, symmetry: ArrayLike) -> Samples:
        """Return the samples turned or mirrored by a `Symmetry`, or by one for each row."""
        policies = self.policies
        return replace(
            self,
            observations=transform_observations(self.observations, symmetry),
            legal_mask=transform_policies(self.legal_mask, symmetry),
            moves=transform_actions(self.moves, symmetry),
            policies=None if policies is None else transform_policies(policies, symmetry),
        )

    def _columns(self) -> dict[str, Any]:
        columns = super()._columns().items()
        return {name: array for name, array in columns if array is not None or name not in OPTIONAL}

    def __len__(self) -> int:
        return len(self.observations)

    def __getitem__(self, rows: Any) -> Samples:
        # One row keeps its first axis.
        rows = [rows] if isinstance(rows, int | np.integer) else rows
        return replace(self, **{name: array[rows] for name, array in self._columns().items()})

    def __repr__(self) -> str:
        extras = " and ".join(name for name in OPTIONAL if getattr(self, name) is not None)
        return f"<Samples of {len(self):,} positions{extras and f' with {extras}'}>"


def samples_of_rows(rows: Sequence[Any], first_game: int) -> Samples:
    """Return the samples of consecutive games, from the arrays in which Rust gives them."""
    positions, actions, players, lengths, blacks_margins = rows
    observations, legal_mask = unpack(positions.reshape(-1, 2))
    # The sum turns a negative zero into a plain one.
    margins = np.repeat(blacks_margins, lengths) * players + np.float32(0)
    games = np.repeat(np.arange(first_game, first_game + len(lengths), dtype=np.int64), lengths)
    moves = actions.astype(np.int64)
    return Samples(observations, legal_mask, moves, np.sign(margins), margins, players, games)


def checked_chunks(chunks: Samples | Iterable[Samples]) -> Iterator[Samples]:
    """Yield the chunks, making sure that there are some and that they belong together."""
    first: set[str] | None = None
    for chunk in [chunks] if isinstance(chunks, Samples) else chunks:
        if not isinstance(chunk, Samples):
            raise TypeError(f"chunks must be Samples, not {type(chunk).__name__}")
        first = first or set(chunk._columns())
        if differing := first ^ chunk._columns().keys():
            raise ValueError(f"some of the chunks have {min(differing)} and some have none")
        yield chunk
    if first is None:
        raise ValueError("there are no chunks: self_play and read_samples give theirs only once")
