"""Whatever stands for a game, as a board."""

from roundel._native import OthelloBoard
from roundel.records._record import GameLike, as_record

__all__ = ["GameLike", "as_board"]


def as_board(game: GameLike) -> OthelloBoard:
    """Return a new board with the history of a board, a record or a transcript."""
    return as_record(game).board()
