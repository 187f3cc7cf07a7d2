"""What an agent sees of a game."""

import numpy as np
from numpy.typing import NDArray

from roundel._native import OthelloBoard
from roundel._othello.values import Player
from roundel.batch._arrays import positions_of, unpack


def observe(board: OthelloBoard, player: Player) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """Return a player's discs and then its opponent's, and the actions that it has now.

    Once the game is over that is the pass. Vector environments ask for one more action before they
    reset, and none can be drawn from an empty mask.
    """
    (planes,), (mask,) = unpack(positions_of([board]))
    if board.current_player is player:
        return planes, mask
    return planes[::-1].copy(), mask if board.outcome() else np.zeros_like(mask)
