"""The three ways in which an environment shows its board."""

import warnings

import numpy as np
from numpy.typing import NDArray

from roundel._native import OthelloBoard
from roundel._othello.values import Player

MODES = ["human", "ansi", "rgb_array"]
METADATA = {"render_modes": MODES, "render_fps": 2}
_SQUARE_PIXELS = 48


def check_render_mode(mode: str | None) -> str | None:
    """Return `mode` if it is one of the `MODES`, or None."""
    if not isinstance(mode, str | None):
        raise TypeError(f"render_mode must be a str or None, not {type(mode).__name__}")
    if mode is not None and mode not in MODES:
        raise ValueError(f"render_mode must be None or one of {MODES}, not {mode!r}")
    return mode


def render(board: OthelloBoard, mode: str | None) -> str | NDArray[np.uint8] | None:
    """Print the board, or return it as text or as an image."""
    if mode == "ansi":
        return str(board)
    if mode == "rgb_array":
        return _picture(board)
    if mode == "human":
        print(board, end="\n\n")
    else:
        warnings.warn("render() does nothing without a render_mode", stacklevel=3)
    return None


def _picture(board: OthelloBoard) -> NDArray[np.uint8]:
    offsets = np.arange(_SQUARE_PIXELS) - (_SQUARE_PIXELS - 1) / 2
    inside_disc = np.hypot.outer(offsets, offsets) < 0.42 * _SQUARE_PIXELS
    tiles = {
        side: np.full((*inside_disc.shape, 3), (20, 80, 50), np.uint8) for side in (*Player, None)
    }
    for tile in tiles.values():
        tile[1:-1, 1:-1] = (35, 130, 80)
    tiles[Player.BLACK][inside_disc] = 20
    tiles[Player.WHITE][inside_disc] = 245
    rows, cols = range(board.rows), range(board.cols)
    return np.vstack([np.hstack([tiles[board[row, col]] for col in cols]) for row in rows])
