"""Between boards, packed positions and the arrays that models see."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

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
from roundel._othello.values import Player, check_player
from roundel._support.checks import check_board

load_numpy()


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

    def __getitem__(self, rows: slice | list[int]) -> Packed:
        return Packed(self.bits[rows], self.size)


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
    count, (rows, cols) = len(packed.bits), packed.size
    return np.empty((count, 2, rows, cols), np.int8), np.empty((count, rows * cols + 1), np.bool_)
