"""Moves and games as the protocols write them."""

import re

from roundel._native import InvalidMoveError, OthelloBoard, OthelloMove
from roundel.records._formats.ggf import write_game

_NBOARD_TAGS = {"PC": "Roundel", "PB": "Black", "PW": "White", "RE": "?", "TI": "15:00", "TY": "8"}


def read_move(text: str) -> OthelloMove:
    """Read a move such as "F5", "PA" or "f5/1.5/0.2", whatever follows it."""
    word = re.split(r"[\s/]", text.strip().lower(), maxsplit=1)[0]
    if word in ("pa", "pass", "--"):
        return OthelloMove.PASS
    if not re.fullmatch("[a-h][1-8]", word):
        raise InvalidMoveError(f"{word[:20]!r} is not a move")
    return OthelloMove(word)


def nboard_move(move: OthelloMove) -> str:
    """Write a move as "F5" or "PA"."""
    return "PA" if move.is_pass else move.notation.upper()


def ggf(board: OthelloBoard) -> str:
    """Write a game for NBoard's `set game`."""
    return write_game(board, _NBOARD_TAGS.items(), as_nboard=True)
