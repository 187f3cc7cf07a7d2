"""How far to look on each board when the caller does not say.

Depths and counts of empty squares are chosen for the standard game. The search of the other boards
skips no move, and a larger board has more moves, so they are scaled down there.
"""

import math

from roundel._native import OthelloBoard
from roundel._othello.games import is_standard

DEFAULT_DEPTH = 12
# Any depth that reaches the end of the game solves it, and this one does on every board.
MAX_DEPTH = 1000
# Hints, reviews and puzzles are exact from here, where a solve takes a fraction of a second.
EXACT_EMPTIES = 20
# Each square more takes two to three times as long. So a review proves earlier only what matters:
# its faults by this many squares, and the move that decided the game by this many.
EARLIER_FOR_FAULTS, EARLIER_FOR_DECIDING = 2, 4
# The study board goes on thinking while a person looks. Like a hint, it solves a position whose end
# is at most 8 moves beyond its depth, so the last of these is exact from 26 empty squares.
STUDY_DEPTHS = (4, 8, 12, 14, 16, 18)
# Beyond this, a solve would take days.
MAX_EXACT_EMPTIES = 40


def depth_on(board: OthelloBoard, depth: int) -> int:
    """Return what stands in on this board for a depth in the standard game."""
    return math.ceil(depth * _reach(board)[0] / 12)


def empties_on(board: OthelloBoard, empties: int) -> int:
    """Return how many empty squares to solve on this board, for so many in the standard game."""
    return empties * _reach(board)[1] // 20


def _reach(board: OthelloBoard) -> tuple[int, int]:
    """Return what depth 12 and 20 empty squares become."""
    if is_standard(board):
        return 12, 20
    squares = board.rows * board.cols
    return (8, 14) if squares <= 64 else (6, 12) if squares <= 144 else (4, 10)
