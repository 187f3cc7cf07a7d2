"""The arrays that models see: to and from boards, packed, and turned or mirrored."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import (
    OthelloBoard,
    check_batch_size,
    load_numpy,
    pack_boards,
    read_observations,
    write_planes,
)
from roundel._othello.types import SizeLike
from roundel._othello.values import Player, Symmetry, check_player
from roundel._support.checks import check_board, check_pickle_version, check_seed

load_numpy()

# Version 2 added the size and the starts of a batch, and the `random_plies` and the run of samples.
PICKLE_VERSION = 2
# Large arrays are done in pieces, between which Ctrl-C is noticed.
_ROWS_AT_ONCE = 16_384


class Size(NamedTuple):
    """The size of a board of up to 8 by 8, and the shapes of its arrays."""

    rows: int
    cols: int

    @property
    def squares(self) -> int:
        """The number of squares, which is also the action of a pass."""
        return self.rows * self.cols

    @property
    def actions(self) -> int:
        """The length of a mask or a policy."""
        return self.rows * self.cols + 1

    @property
    def planes(self) -> tuple[int, int, int]:
        """The shape of an observation."""
        return 2, self.rows, self.cols

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"


STANDARD = Size(8, 8)
_SIZES: dict[tuple[int, ...], Size] = {pair: Size(*pair) for pair in product((4, 6, 8), (4, 6, 8))}


def check_size(size: SizeLike) -> Size:
    """Return the rows and columns of a size that batches take."""
    return Size(*check_batch_size(size))


def size_of(name: str, shape: tuple[int, ...], *leading: str) -> Size:
    """Return the size of the boards in an array, whose `leading` axes are "n", "2" or "..."."""
    fits = leading == ("...",) or (len(shape) == len(leading) + 2 and shape[-3] == 2)
    if fits and (size := _SIZES.get(shape[-2:])):
        return size
    is_one = "n" in leading and len(shape) == 3 and shape[0] == 2
    raise ValueError(
        f"{name} must have shape ({', '.join(leading)}, rows, cols) with 4, 6 or 8 rows and "
        f"columns, not {shape}{': for one position, give [observation]' if is_one else ''}"
    )


@dataclass(slots=True)
class Packed:
    """Positions on one size of board. A row of `bits` is the mover's and the opponent's discs."""

    bits: NDArray[np.uint64]
    size: Size

    def __len__(self) -> int:
        return len(self.bits)


def to_observation(board: OthelloBoard) -> NDArray[np.int8]:
    """Return a board as an array (2, rows, cols): the mover's discs, then the opponent's."""
    observations, _ = unpack(positions_of([check_board(board)]))
    return observations.squeeze(0)


def to_legal_mask(board: OthelloBoard) -> NDArray[np.bool_]:
    """Return which actions are possible on a board: an entry for each square, then the pass."""
    _, masks = unpack(positions_of([check_board(board)]))
    return np.zeros_like(masks[0]) if board.is_finished() else masks.squeeze(0)


def to_board(observation: ArrayLike, player: Player = Player.BLACK) -> OthelloBoard:
    """Return the position in an observation as a board, with `player` to move."""
    planes = np.asarray(observation)
    size_of("observation", planes.shape, "2")
    pack(planes[np.newaxis])
    player = check_player(player)
    mover, opponent = planes.astype(np.int8)
    return OthelloBoard.from_rows((player.value * (mover - opponent)).tolist(), player)


def positions_of(boards: Sequence[OthelloBoard]) -> Packed:
    """Return the position that each board has reached. There is at least one."""
    return Packed(pack_boards(boards).reshape(-1, 2), Size(boards[0].rows, boards[0].cols))


def pack(observations: ArrayLike, name: str = "observations") -> Packed:
    """Return the positions in observations of any type of number, or say what is wrong."""
    array = np.asarray(observations)
    size = size_of(name, array.shape, "n", "2")
    if array.dtype.kind not in "biu" or array.itemsize > 1:
        # What is neither 0 nor 1 must not be rounded or wrapped to them, so it becomes 2.
        array = np.where(array == 1, np.uint8(1), np.uint8(2) * (array != 0))
    bits = np.empty((len(array), 2), np.uint64)
    read_observations(np.ascontiguousarray(array).view(np.uint8), size, bits)
    return Packed(bits, size)


def unpack(packed: Packed) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """Return the observations of positions, and their masks of legal actions."""
    observations, legal_mask = blank_planes(packed)
    write_planes(packed.bits, packed.size, observations.view(np.uint8), legal_mask.view(np.uint8))
    return observations, legal_mask


def blank_planes(packed: Packed) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """Return room for an observation and a mask for each of these positions."""
    count, size = len(packed.bits), packed.size
    return np.empty((count, *size.planes), np.int8), np.empty((count, size.actions), np.bool_)


def choose_seed(seed: int | None) -> int:
    """Return the seed, or a fresh one for None."""
    return secrets.randbits(64) if seed is None else check_seed("seed", seed)


@dataclass(frozen=True, eq=False, repr=False)
class ArrayRecord:
    """A dataclass of arrays that compares by value, and whose pickles have a version."""

    def _columns(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.compare}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        ours, theirs = self._columns(), other._columns()
        return ours.keys() == theirs.keys() and all(
            column == theirs[name]
            if isinstance(column, bytes)
            else np.array_equal(column, theirs[name], equal_nan=column.dtype.kind == "f")
            for name, column in ours.items()
        )

    def __repr__(self) -> str:
        columns = self._columns()
        done = columns.get("done")
        rows = "positions" if done is None else f"games, {np.count_nonzero(done):,} done"
        return f"<{type(self).__name__} of {len(next(iter(columns.values()))):,} {rows}>"

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return PICKLE_VERSION, {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        check_pickle_version(type(self).__name__, state[0], PICKLE_VERSION)
        # The constructor checks the arrays.
        type(self).__init__(self, **state[1])


def transform_observations(observations: ArrayLike, symmetry: ArrayLike) -> NDArray[Any]:
    """Return a turned or mirrored copy of an array of shape (..., rows, cols).

    `symmetry` is a `Symmetry`, or an array of their numbers with one for each row.
    """
    array = np.asarray(observations)
    size = size_of("observations", array.shape, "...")
    squares = array.reshape(*array.shape[:-2], size.squares)
    return _permute(squares, symmetry, size).reshape(array.shape)


def transform_policies(
    policies: ArrayLike, symmetry: ArrayLike, *, size: SizeLike = 8
) -> NDArray[Any]:
    """Return a turned or mirrored copy of policies or masks, whose last axis is the actions.

    The pass stays in its place. `symmetry` is as in `transform_observations`.
    """
    array, size = np.asarray(policies), check_size(size)
    if array.shape[-1:] != (size.actions,):
        raise ValueError(
            f"policies must have shape (..., {size.actions}) with a size of {size}, "
            f"not {array.shape}"
        )
    return _permute(array, symmetry, size)


def transform_actions(
    actions: ArrayLike, symmetry: ArrayLike, *, size: SizeLike = 8
) -> NDArray[np.int64]:
    """Return the same actions on a turned or mirrored board.

    A pass stays a pass. `symmetry` is as in `transform_observations`.
    """
    size = check_size(size)
    array = _integers("actions", actions, size.squares)
    symmetries = _symmetries(symmetry, array.shape)
    images, _ = _tables(size, symmetries)
    for_each_row = symmetries.reshape(symmetries.shape + (1,) * (array.ndim - symmetries.ndim))
    return np.asarray(images[for_each_row, array])


def _tables(size: Size, symmetries: NDArray[Any]) -> NDArray[np.int64]:
    """Return where each action goes, and where it comes from, in a row for each of `symmetries`."""
    tables = np.zeros((2, len(Symmetry), size.actions), np.int64)
    for number in np.flatnonzero(np.bincount(symmetries.ravel())).tolist():
        tables[:, number] = _images_and_sources(size, Symmetry(number))
    return tables


@cache
def _images_and_sources(size: Size, symmetry: Symmetry) -> NDArray[np.int64]:
    """A rectangle's moves refuse the symmetries that it does not have."""
    moves = map(OthelloBoard(size)._move, range(size.actions))
    images = [move.transformed(symmetry).index for move in moves]
    return np.array([images, np.argsort(images)], np.int64)


def _permute(array: NDArray[Any], symmetry: ArrayLike, size: Size) -> NDArray[Any]:
    """Move the entries of the last axis, which are squares or actions."""
    symmetries = _symmetries(symmetry, array.shape[:-1])
    sources = _tables(size, symmetries)[1, :, : array.shape[-1]]
    if array.ndim == 1:
        return np.asarray(array[sources[symmetries]])
    symmetries = np.broadcast_to(symmetries, len(array))
    image = np.empty(array.shape, array.dtype)
    for start in range(0, len(array), _ROWS_AT_ONCE):
        piece = symmetries[start : start + _ROWS_AT_ONCE]
        for number in np.unique(piece):
            rows = start + np.flatnonzero(piece == number)
            image[rows] = np.take(array[rows], sources[number], axis=-1)
    return image


def _symmetries(symmetry: ArrayLike, leading_shape: tuple[int, ...]) -> NDArray[Any]:
    symmetries = _integers("symmetry", symmetry, len(Symmetry) - 1)
    if symmetries.shape not in ((), leading_shape[:1]):
        raise ValueError(
            f"symmetry must be one Symmetry or one for each row, of shape {leading_shape[:1]}, "
            f"not {symmetries.shape}"
        )
    return symmetries


def _integers(name: str, values: ArrayLike, high: int) -> NDArray[Any]:
    array = np.asarray(values)
    # NumPy keeps enormous integers as objects, and makes floats of an empty list.
    enormous = array.dtype == object and all(isinstance(value, int) for value in array.flat)
    if array.size and array.dtype.kind not in "iu" and not enormous:
        raise TypeError(f"{name} must be an integer or integers, not {array.dtype}")
    if array.size and not 0 <= array.min() <= array.max() <= high:
        raise ValueError(f"{name} must be from 0 to {high}")
    return array.astype(np.intp)
