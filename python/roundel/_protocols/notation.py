"""Moves and games as the protocols write them."""

import re

from roundel._native import InvalidMoveError, OthelloBoard, OthelloMove
from roundel._othello.values import Player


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
    """Write a game for NBoard's `set game`, with every pass."""
    root = board.root()
    colours = "BW" if root.current_player is Player.BLACK else "WB"
    history = enumerate(board.get_move_history())
    moves = "".join(f"{colours[ply % 2]}[{nboard_move(move)}]" for ply, move in history)
    start = root.to_obf().replace("X", "*")
    return f"(;GM[Othello]PC[Roundel]PB[Black]PW[White]RE[?]TI[15:00]TY[8]BO[8 {start}]{moves};)"
