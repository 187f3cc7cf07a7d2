"""Moves and games as the protocols write them."""

import re

from roundel._native import InvalidMoveError, OthelloBoard, OthelloMove
from roundel.records._formats.ggf import write_game

_NBOARD_TAGS = {"PC": "Roundel", "PB": "Black", "PW": "White", "RE": "?", "TY": "8"}


def read_move(text: str) -> OthelloMove:
    """Read a move such as "F5", "PA" or "f5/1.5/0.2", whatever follows it."""
    word = re.split(r"[\s/]", text.strip().lower(), maxsplit=1)[0]
    if word in ("pa", "pass", "--"):
        return OthelloMove.PASS
    if not re.fullmatch("[a-p](1[0-6]|[1-9])", word):
        raise InvalidMoveError(f"{word[:20]!r} is not a move")
    return OthelloMove(word)


def nboard_move(move: OthelloMove) -> str:
    """Write a move as "F5" or "PA"."""
    return "PA" if move.is_pass else move.notation.upper()


def ggf(board: OthelloBoard, seconds: int = 15 * 60) -> str:
    """Write a game for NBoard's `set game`, with so many seconds on each clock."""
    tags = _NBOARD_TAGS | {"TI": f"{seconds // 60}:{seconds % 60:02}"}
    return write_game(board, tags.items(), as_nboard=True)
