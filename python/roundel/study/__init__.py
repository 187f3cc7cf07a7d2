"""Studying games: a database to ask about positions, opening books and names, and puzzles.

>>> from roundel import OthelloBoard
>>> base = Database(["f5d6c3", "f5f6e6", "d3c5f6"])
>>> board = OthelloBoard.from_transcript("f5")
>>> [(row.move.notation, row.games) for row in base.moves(board)]
[('d6', 2), ('f6', 1)]
>>> opening_name(board.after("d6"))
'Perpendicular'
"""

from roundel._engine.book import Book, BookMove
from roundel._engine.openings import balanced_opening
from roundel._othello.names import opening_name
from roundel.study._database import Database, GameTable, MoveStats, MoveTable
from roundel.study._exercises import Attempt
from roundel.study._puzzles import puzzles

__all__ = [
    "Attempt",
    "Book",
    "BookMove",
    "Database",
    "GameTable",
    "MoveStats",
    "MoveTable",
    "balanced_opening",
    "opening_name",
    "puzzles",
]
