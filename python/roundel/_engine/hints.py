"""Hints, wherever one is given: how far they look, and what they take from the book."""

import math

from roundel._engine.book import as_analysis, standard_moves
from roundel._engine.reach import DEFAULT_DEPTH, EXACT_EMPTIES, depth_on, empties_on
from roundel._engine.search import Analysis, Engine
from roundel._native import OthelloBoard
from roundel._othello.games import count_empty_squares

# Solving is so much faster than searching that it can see this many moves further.
_EXTRA_DEPTH_TO_SOLVE = EXACT_EMPTIES - DEFAULT_DEPTH


class Bound(Analysis):
    """A move that is only known to be no better than its score."""


def hint_depth(board: OthelloBoard, depth: int = DEFAULT_DEPTH) -> int:
    """Return `depth` as scaled to the board, or one that solves it if its end is near enough."""
    empty = count_empty_squares(board)
    is_near = empty <= empties_on(board, depth + _EXTRA_DEPTH_TO_SOLVE)
    return max(empty, 1) if is_near else depth_on(board, depth)


def search_with_book(
    engine: Engine, board: OthelloBoard, *, depth: int, time: float | None = None
) -> Analysis:
    """Return the standard book's best move, or outside the book the result of `engine.search`."""
    known = standard_moves(board)
    return as_analysis(known[0]) if known else engine.search(board, depth=depth, time=time)


def score_moves_with_book(
    engine: Engine, board: OthelloBoard, *, depth: int, time: float | None = None
) -> list[Analysis]:
    """Return what `engine.score_moves` does, with the standard book's scores where it has them.

    In the book, mirror images score the same, and each line is only its move. A move that the
    search likes better than the book does is a `Bound`, and comes after others of its score.
    """
    known = standard_moves(board)
    if not known:
        return engine.score_moves(board, depth=depth, time=time)
    scored = {each.move: as_analysis(each) for each in known}
    symmetry = board.canonical_symmetry()
    # The book has the best of the other moves too, so none of them is better than that one.
    leaving = (score for move, score in known if not standard_moves(board.after(move)))
    ceiling = max(leaving, default=math.inf)
    # The search is not quite symmetrical, so all images share the search of one.
    by_position: dict[bytes, float] = {}
    for found in engine.score_moves(board.transformed(symmetry), depth=depth, time=time):
        move = found.line[0].transformed(symmetry.inverse)
        score = by_position.setdefault(board.after(move).canonical_key(), found.score)
        kind = Bound if score >= ceiling else Analysis
        effort = found.depth, found.nodes, found.seconds
        scored.setdefault(move, kind(move, min(score, ceiling), False, (move,), *effort))
    return sorted(scored.values(), key=lambda each: -each.score)
