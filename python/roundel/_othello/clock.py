"""Playing a whole game within a clock."""

from roundel._native import OthelloBoard
from roundel._othello.games import count_empty_squares

# An opponent who has to pass leaves us more than half of the empty squares.
_SPARE_MOVES = 2
# Stopping a search and handing over its move take time too.
_OVERHEAD = 0.005
_LEAST = 0.001


def seconds_for_move(board: OthelloBoard, time_left: float) -> float:
    """Return the share of a player's remaining seconds for this move. It is never zero."""
    moves = (count_empty_squares(board) + 1) // 2 + _SPARE_MOVES
    return max(time_left / moves - _OVERHEAD, _LEAST)
