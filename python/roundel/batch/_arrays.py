"""Between boards, packed positions and the arrays that models see."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import OthelloBoard, load_numpy, pack_boards, read_observations, write_planes
from roundel._othello.values import Player
from roundel._support.checks import check_board, check_integer, check_standard

ACTIONS = 65
PLANES = (2, 8, 8)

# A row for each position: the mover's bitboard, and the opponent's.
Packed: TypeAlias = NDArray[np.uint64]

load_numpy()


def to_observation(board: OthelloBoard) -> NDArray[np.int8]:
    """Return a board as an array of shape (2, 8, 8): the mover's discs, then the opponent's."""
    return unpack(positions_of([check_board(board)]))[0].reshape(PLANES)


def to_legal_mask(board: OthelloBoard) -> NDArray[np.bool_]:
    """Return which of the 65 actions are possible on a board."""
    mask = np.zeros(ACTIONS, np.bool_)
    mask[[move.index for move in check_standard(board, "roundel.batch").get_possible_moves()]] = (
        True
    )
    return mask


def to_board(observation: ArrayLike, player: Player = Player.BLACK) -> OthelloBoard:
    """Return the position in an observation as a board, with `player` to move."""
    planes = np.asarray(observation)
    if planes.shape != PLANES:
        raise ValueError(f"observation must have shape {PLANES}, not {planes.shape}")
    pack(planes[np.newaxis])
    player = Player(check_integer("player", player, Player.WHITE, Player.BLACK))
    mover, opponent = planes.astype(np.int8)
    return OthelloBoard.from_rows((player.value * (mover - opponent)).tolist(), player)


def positions_of(boards: Sequence[OthelloBoard]) -> Packed:
    """Return the position that each board has reached."""
    return np.reshape(pack_boards(boards), (-1, 2))


def pack(observations: ArrayLike) -> Packed:
    """Return the positions in observations of any type of number, or say what is wrong."""
    array = np.asarray(observations)
    if array.shape[1:] != PLANES:
        hint = ": for one position, give [observation]" if array.shape == PLANES else ""
        raise ValueError(f"observations must have shape (n, 2, 8, 8), not {array.shape}{hint}")
    if array.dtype.kind not in "biu" or array.itemsize > 1:
        # What is neither 0 nor 1 must not be rounded or wrapped to them, so it becomes 2.
        array = np.where(array == 1, np.uint8(1), np.uint8(2) * (array != 0))
    packed = np.empty((len(array), 2), np.uint64)
    read_observations(np.ascontiguousarray(array).view(np.uint8), packed)
    return packed


def unpack(packed: Packed) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """Return the observations of positions, and their masks of legal actions."""
    observations, legal_mask = blank_planes(len(packed))
    write_planes(packed, observations.view(np.uint8), legal_mask.view(np.uint8))
    return observations, legal_mask


def blank_planes(rows: int) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """Return room for observations and their masks."""
    return np.empty((rows, *PLANES), np.int8), np.empty((rows, ACTIONS), np.bool_)


def unpack_observations(bits: NDArray[np.uint8]) -> NDArray[np.int8]:
    """Turn rows of 16 bytes into observations, whether or not they are positions."""
    return np.unpackbits(bits.ravel(), bitorder="little").view(np.int8).reshape(-1, *PLANES)
