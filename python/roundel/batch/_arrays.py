"""Between boards, packed bits and the arrays that models see."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import OthelloBoard
from roundel._othello.values import Player
from roundel._support.checks import check_board, check_integer

ACTIONS = 65
PLANES = (2, 8, 8)


def to_observation(board: OthelloBoard) -> NDArray[np.int8]:
    """Return a board as an array of shape (2, 8, 8): the mover's discs, then the opponent's."""
    squares, mover = check_board(board).to_obf().encode().split()
    sides = np.frombuffer(b"XO" if mover == b"X" else b"OX", np.uint8)
    planes = np.equal.outer(sides, np.frombuffer(squares, np.uint8))
    return np.asarray(planes, np.int8).reshape(PLANES)


def to_legal_mask(board: OthelloBoard) -> NDArray[np.bool_]:
    """Return which of the 65 actions are possible on a board."""
    mask = np.zeros(ACTIONS, np.bool_)
    mask[[move.index for move in check_board(board).get_possible_moves()]] = True
    return mask


def to_board(observation: ArrayLike, player: Player = Player.BLACK) -> OthelloBoard:
    """Return the position in an observation as a board, with `player` to move."""
    planes = np.asarray(observation)
    if planes.shape != PLANES:
        raise ValueError(f"observation must have shape {PLANES}, not {planes.shape}")
    if not np.isin(planes, (0, 1)).all() or planes.all(axis=0).any():
        raise ValueError("observation must hold only 0 and 1, with at most one disc on a square")
    player = Player(check_integer("player", player, Player.WHITE, Player.BLACK))
    mover, opponent = "XO" if player is Player.BLACK else "OX"
    squares = np.where(planes[0], mover, np.where(planes[1], opponent, "-"))
    return OthelloBoard.from_obf(f"{''.join(squares.flat)} {mover}")


def unpack_observations(packed: NDArray[np.uint8]) -> NDArray[np.int8]:
    """Turn rows of 16 bytes into observations."""
    bits = np.unpackbits(packed.ravel(), bitorder="little")
    return bits.view(np.int8).reshape(-1, *PLANES)


def unpack_masks(packed: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Turn rows of 9 bytes into masks of legal actions."""
    return np.unpackbits(packed, axis=1, count=ACTIONS, bitorder="little").view(np.bool_)
