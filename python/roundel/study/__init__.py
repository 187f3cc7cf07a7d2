"""Studying games: a database to ask about positions, openings, puzzles and reports.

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
from roundel.study._repertoire import Deviation, deviations
from roundel.study._report import Report, report
from roundel.study._report.counts import Line, Phase, RepeatedFault
from roundel.study._sheet import puzzle_sheet

__all__ = [
    "Attempt",
    "Book",
    "BookMove",
    "Database",
    "Deviation",
    "GameTable",
    "Line",
    "MoveStats",
    "MoveTable",
    "Phase",
    "RepeatedFault",
    "Report",
    "balanced_opening",
    "deviations",
    "opening_name",
    "puzzle_sheet",
    "puzzles",
    "report",
]
