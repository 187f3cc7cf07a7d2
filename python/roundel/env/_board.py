"""What both environments have: a board, what an agent sees of it, and three ways to show it."""

import warnings

import numpy as np
from numpy.typing import NDArray

from roundel._native import OthelloBoard
from roundel._othello.values import Player
from roundel._support.checks import check_choice
from roundel.batch._arrays import Size, positions_of, unpack

_MODES = ["human", "ansi", "rgb_array"]
METADATA = {"render_modes": _MODES, "render_fps": 2}
_SQUARE_PIXELS = 48


class BoardEnv:
    """The base of the environments."""

    def __init__(self, size: Size, render_mode: str | None) -> None:
        super().__init__()
        if render_mode is not None:
            check_choice("render_mode", render_mode, _MODES)
        self.render_mode, self._board = render_mode, OthelloBoard(size)

    @property
    def board(self) -> OthelloBoard:
        """A copy of the game, which any bot can be given."""
        return self._board.copy()

    def render(self) -> str | NDArray[np.uint8] | None:
        """Print the board, or return it as text or as an image, as `render_mode` says."""
        if self.render_mode == "ansi":
            return str(self._board)
        if self.render_mode == "rgb_array":
            return _picture(self._board)
        if self.render_mode == "human":
            print(self._board, end="\n\n")
        else:
            warnings.warn("render() does nothing without a render_mode", stacklevel=2)
        return None

    def _seen_by(self, player: Player) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
        """Return a player's discs and then its opponent's, and the actions that it has now.

        Once the game is over that is the pass. Vector environments ask for one more action before
        they reset, and none can be drawn from an empty mask.
        """
        (planes,), (mask,) = unpack(positions_of([self._board]))
        if self._board.current_player is player:
            return planes, mask
        return planes[::-1].copy(), mask if self._board.outcome() else np.zeros_like(mask)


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
