"""How far a hint looks, wherever one is given."""

from roundel._engine.reach import depth_on, empties_on
from roundel._engine.search import DEFAULT_DEPTH
from roundel._native import OthelloBoard
from roundel._othello.games import count_empty_squares

# Solving is so much faster than searching that it can see this many moves further.
_EXTRA_DEPTH_TO_SOLVE = 8


def hint_depth(board: OthelloBoard, depth: int = DEFAULT_DEPTH) -> int:
    """Return `depth` as scaled to the board, or one that solves it if its end is near enough."""
    empty = count_empty_squares(board)
    is_near = empty <= empties_on(board, depth + _EXTRA_DEPTH_TO_SOLVE)
    return max(empty, 1) if is_near else depth_on(board, depth)
