"""The console's picture of a board on a terminal, where a person looks at it."""

import os
import re
import shutil
import sys
import textwrap
from contextlib import suppress
from string import ascii_lowercase
from typing import TextIO

from roundel._native import OthelloBoard
from roundel._othello.games import placed_moves
from roundel._othello.values import BoardPosition, Player

# Select Graphic Rendition codes, from the 256 colours that every terminal has the same.
_FELT, _LAST_MOVE, _FAINT = "48;5;29", "48;5;167", "2"
_DISC_COLOURS = {Player.BLACK: "38;5;16", Player.WHITE: "38;5;231"}
_EMPTY_COLOUR, _POSSIBLE_COLOUR = "38;5;22", "38;5;221"
_DISC = "\u25cf"
_MOVE = re.compile(r"(?:[a-p]\d+ )?\(\d+, \d+\)")
_NO_BREAK = "\u00a0"


class Screen:
    """Draws for one terminal: in colour, unless it has none or `NO_COLOR` is set."""

    def __init__(self, stream: TextIO) -> None:
        self._has_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        if sys.platform == "win32":
            # Its older console prints colour codes as text, unless it is told otherwise.
            import colorama

            colorama.just_fix_windows_console()
        self._discs = {player: player.name[0] for player in Player}
        with suppress(UnicodeError):
            if self._has_colour and _DISC.encode(getattr(stream, "encoding", None) or "utf-8"):
                self._discs = dict.fromkeys(Player, _DISC)

    def draw(self, board: OthelloBoard) -> str:
        """Return the squares with their notation on two sides and (row, col) on the others."""
        last = [move.position for move in placed_moves(board)[-1:]]
        width, cols = len(str(board.rows)), range(board.cols)
        margin = " " * (width + 2)
        lines = [margin + "  ".join(ascii_lowercase[: board.cols])]
        for row in range(board.rows):
            squares = (BoardPosition(row, col) for col in cols)
            cells = "".join(self._cell(board, each, each in last) for each in squares)
            lines.append(f"{row + 1:>{width}} {cells} {self._paint(str(row), _FAINT)}")
        lines.append(margin + self._paint("".join(f"{col:<3}" for col in cols).rstrip(), _FAINT))
        return "\n".join(lines)

    def _cell(self, board: OthelloBoard, square: BoardPosition, is_last: bool) -> str:
        if player := board[square]:
            face = self._discs[player]
            cell = f"[{face}]" if is_last and not self._has_colour else f" {face} "
            return self._paint(cell, _LAST_MOVE if is_last else _FELT, _DISC_COLOURS[player])
        if board.is_legal(square):
            return self._paint(" * ", _FELT, _POSSIBLE_COLOUR)
        return self._paint(" . ", _FELT, _EMPTY_COLOUR)

    def _paint(self, text: str, *codes: str) -> str:
        return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if self._has_colour else text


def wrap(message: str) -> str:
    """Break the lines that are too long for the terminal, but never inside a move or a word."""
    # Python 3.10 believes a terminal that says it has no columns.
    width = shutil.get_terminal_size().columns or 80
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    lines = _MOVE.sub(lambda move: move[0].replace(" ", _NO_BREAK), message).split("\n")
    return "\n".join(map(wrapper.fill, lines)).replace(_NO_BREAK, " ")
