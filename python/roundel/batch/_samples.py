"""Positions to learn from."""

from __future__ import annotations

import os
import secrets
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, count, islice
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import OthelloBoard, record_rows
from roundel._othello.games import GameLike
from roundel._othello.types import MoveLike, SizeLike
from roundel._support.checks import check_seed
from roundel.batch._arrays import (
    ArrayRecord,
    Packed,
    Size,
    check_size,
    size_of,
    transform_actions,
    transform_observations,
    transform_policies,
    unpack,
)

if TYPE_CHECKING:
    from roundel.records._given import Games

Sequences: TypeAlias = NDArray[np.integer[Any]] | Iterable[Sequence[MoveLike]]
"""Games as lists of moves, or as an array with a row for each, such as that of `random_games`."""

_GAMES_AT_ONCE = 1024
_NO_SEQUENCE = (GameLike, os.PathLike)
_OPTIONAL = ("scores", "policies")


@cache
def layout(size: Size) -> dict[str, tuple[str, tuple[int, ...]]]:
    """Return the type of each array, and the shape of one of its rows."""
    return {
        "observations": ("int8", size.planes),
        "legal_mask": ("bool", (size.actions,)),
        "moves": ("int64", ()),
        "results": ("float32", ()),
        "margins": ("float32", ()),
        "players": ("int8", ()),
        "games": ("int64", ()),
        "scores": ("float32", ()),
        "policies": ("float32", (size.actions,)),
        "random_plies": ("bool", ()),
    }


def new_run() -> int:
    """Return a mark for samples whose games were numbered together."""
    return secrets.randbits(63)


@dataclass(frozen=True, eq=False, repr=False)
class Samples(ArrayRecord):
    """Positions to learn from, a row for each. A slice, a mask or an index array picks rows.

    - `observations`, `legal_mask`: the position before the move, and its legal actions.
    - `players`: the mover, as int8: +1 for Black and -1 for White.
    - `moves`: the action that was played, as int64.
    - `results`: +1, 0 or -1 as float32, as the mover went on to win, draw or lose.
    - `margins`: the mover's final margin in discs, as float32. The winner gets the empty squares.
    - `games`: the number of the game, from 0, as int64.
    - `scores`: the engine's score for the mover in discs, as float32. It is None without a
      `score_depth`.
    - `policies`: the search's policy, with a float32 for each action. It is None unless a model
      played.
    - `random_plies`: whether the move was one of the random ones that come before a model or the
      engine plays.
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
    # Where it is left out, no row is marked.
    random_plies: NDArray[np.bool_] = None  # type: ignore[assignment]
    _run: int = field(default_factory=new_run, compare=False)

    def __post_init__(self) -> None:
        size = self._size
        check_seed("_run", self._run)
        if self.random_plies is None:
            object.__setattr__(self, "random_plies", np.zeros(len(self), np.bool_))
        for name, array in self._columns().items():
            dtype, row = layout(size)[name]
            if not isinstance(array, np.ndarray) or array.dtype != dtype:
                found = getattr(array, "dtype", type(array).__name__)
                raise TypeError(f"{name} must be an array of {dtype}, not {found}")
            if array.shape != (shape := (len(self.observations), *row)):
                raise ValueError(f"{name} must have shape {shape}, not {array.shape}")

    @property
    def _size(self) -> Size:
        return size_of("observations", np.shape(self.observations), "n", "2")

    @classmethod
    def from_games(cls, games: Games | Sequences, *, size: SizeLike = 8) -> Samples:
        """Return a row for each move of some records, boards or transcripts, or of game files.

        A game may also be a list of actions on a board of `size`, or a row of `random_games`.
        A game that is not over has the result that its record states. If it states none, its
        `results` and `margins` are NaN, with a warning. Files give the games that `read_games`
        does, repeats included.
        """
        from roundel.records._given import records_of

        size = check_size(size)
        given: Any = games
        if isinstance(games, Iterable) and not isinstance(games, _NO_SEQUENCE):
            given = _replayed(np.asarray(games) if hasattr(games, "__array__") else games, size)
        records = records_of(given)
        if first := list(islice(records, 1)):
            board = first[0].board()
            size, records = check_size((board.rows, board.cols)), chain(first, records)
        groups = chain(iter(lambda: list(islice(records, _GAMES_AT_ONCE)), []), [[]])
        pieces = [record_rows(size, *each) for each in zip(count(0, _GAMES_AT_ONCE), groups)]
        rows = [np.concatenate(each) for each in zip(*pieces, strict=True)]
        samples = samples_of_rows(rows, size, new_run(), 0)
        if len(unknown := np.unique(samples.games[np.isnan(samples.margins)])):
            warnings.warn(
                f"results and margins are NaN for game {unknown[0]}, which is not over and states "
                f"no result{f', and for {len(unknown) - 1:,} more' if len(unknown) > 1 else ''}",
                stacklevel=2,
            )
        return samples

    @classmethod
    def concatenate(cls, chunks: Iterable[Samples]) -> Samples:
        """Join chunks, such as those of `self_play` or `read_samples`, into one.

        Games that came from different calls get different numbers. The rows of one game keep a
        number in common, however they were cut up or turned.

        The result takes about 220 bytes a position, or 480 with policies, and up to twice that
        while it is joined.
        """
        parts = list(checked_chunks(chunks))
        runs = {part._run for part in parts if len(part)}
        run, offsets = (runs.pop(), {}) if len(runs) == 1 else (new_run(), _offsets_of_runs(parts))
        ends = np.cumsum([len(part) for part in parts])
        joined = {
            name: np.empty((ends[-1], *array.shape[1:]), array.dtype)
            for name, array in parts[0]._columns().items()
        }
        # A part at a time, so that Ctrl-C is noticed and the parts are freed as the whole fills.
        for end in reversed(ends):
            part = parts.pop()
            rows = slice(end - len(part), end)
            for name, array in part._columns().items():
                joined[name][rows] = array
            if offset := offsets.get(part._run):
                joined["games"][rows] += offset
        return cls(**joined, _run=run)

    def transformed(self, symmetry: ArrayLike) -> Samples:
        """Return the samples turned or mirrored by a `Symmetry`, or by one for each row."""
        policies, size = self.policies, self._size
        return replace(
            self,
            observations=transform_observations(self.observations, symmetry),
            legal_mask=transform_policies(self.legal_mask, symmetry, size=size),
            moves=transform_actions(self.moves, symmetry, size=size),
            policies=None
            if policies is None
            else transform_policies(policies, symmetry, size=size),
        )

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """Return flat columns of equal length, for pandas, Polars or Parquet.

        The observations become `mover` and `opponent`. These and `legal_mask` are uint64, with bit
        `cols * row + col` for a square, so the mask is 0 where the mover must pass. `policies`
        become `policy_0`, `policy_1` and so on, one for each action. The other arrays keep their
        names.
        """
        columns = self._columns()
        discs = columns.pop("observations").reshape(len(self), 2, self._size.squares)
        policies = columns.pop("policies", np.empty((0, 0))).T.copy()
        return {
            "mover": _as_bits(discs[:, 0]),
            "opponent": _as_bits(discs[:, 1]),
            "legal_mask": _as_bits(columns.pop("legal_mask")[:, :-1]),
            **columns,
            **{f"policy_{action}": column for action, column in enumerate(policies)},
        }

    def _columns(self) -> dict[str, Any]:
        columns = super()._columns().items()
        return {
            name: array for name, array in columns if array is not None or name not in _OPTIONAL
        }

    def __len__(self) -> int:
        return len(self.observations)

    def __getitem__(self, rows: Any) -> Samples:
        # One row keeps its first axis.
        rows = [rows] if isinstance(rows, int | np.integer) else rows
        return replace(self, **{name: array[rows] for name, array in self._columns().items()})

    def __repr__(self) -> str:
        extras = " and ".join(name for name in _OPTIONAL if getattr(self, name) is not None)
        return f"<Samples of {len(self):,} positions{extras and f' with {extras}'}>"


def _replayed(games: Iterable[Any], size: Size) -> Iterator[Any]:
    """Yield the games, with a board in place of each list or row of moves."""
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


def _as_bits(squares: NDArray[Any]) -> NDArray[np.uint64]:
    """Return a number for each row of up to 64 flags, of which the first is the lowest bit."""
    packed = np.packbits(np.ascontiguousarray(squares), axis=1, bitorder="little")
    return np.pad(packed, ((0, 0), (0, 8 - packed.shape[1]))).view("<u8").ravel()


def _offsets_of_runs(parts: list[Samples]) -> dict[int, int]:
    """Return what to add to the games of each run, so that they follow those of the runs before."""
    bounds: dict[int, list[int]] = {}
    for part in filter(len, parts):
        bounds.setdefault(part._run, []).extend((int(part.games.min()), int(part.games.max())))
    offsets, next_free = {}, None
    for run, numbers in bounds.items():
        offsets[run] = 0 if next_free is None else max(0, next_free - min(numbers))
        next_free = max(numbers) + offsets[run] + 1
    return offsets


def samples_of_rows(
    rows: Sequence[Any], size: Size, run: int, first_game: int, random_plies: int = 0
) -> Samples:
    """Return the samples of consecutive games, from the arrays in which Rust gives them."""
    positions, actions, players, lengths, blacks_margins = rows
    observations, legal_mask = unpack(Packed(positions.reshape(-1, 2), size))
    # The sum turns a negative zero into a plain one.
    margins = np.repeat(blacks_margins, lengths) * players + np.float32(0)
    games = np.repeat(np.arange(first_game, first_game + len(lengths), dtype=np.int64), lengths)
    moves = actions.astype(np.int64)
    results = np.sign(margins)
    samples = Samples(observations, legal_mask, moves, results, margins, players, games, _run=run)
    if random_plies:
        plies = np.arange(len(games)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        samples.random_plies[:] = plies < random_plies
    return samples


def checked_chunks(chunks: Samples | Iterable[Samples]) -> Iterator[Samples]:
    """Yield the chunks, making sure that there are some and that they belong together."""
    first: tuple[set[str], Size] | None = None
    for chunk in [chunks] if isinstance(chunks, Samples) else chunks:
        if not isinstance(chunk, Samples):
            raise TypeError(f"chunks must be Samples, not {type(chunk).__name__}")
        names, size = first = first or (set(chunk._columns()), chunk._size)
        if chunk._size != size:
            raise ValueError(f"some of the chunks are on {size} and some on {chunk._size}")
        if differing := names ^ chunk._columns().keys():
            raise ValueError(f"some of the chunks have {min(differing)} and some have none")
        yield chunk
    if first is None:
        raise ValueError("there are no chunks: self_play and read_samples give theirs only once")
