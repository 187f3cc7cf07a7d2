"""The start of a game, where the standard book has the scores."""

from collections.abc import Sequence
from dataclasses import replace

from roundel._engine.book.book import as_analysis, standard_moves
from roundel._engine.review.move import ReviewedMove
from roundel._engine.search import Analysis
from roundel._native import OthelloBoard, OthelloMove

_LONGEST_LINE = 8


def mirrors(board: OthelloBoard, move: OthelloMove) -> list[OthelloMove]:
    """Return the moves that lead to the same position as this one, however it is turned."""
    key = board.after(move).canonical_key()
    return [each for each in board.get_possible_moves() if board.after(each).canonical_key() == key]


def book_alternative(board: OthelloBoard, played: OthelloMove) -> Analysis | None:
    """Return the book's best move but for the played one and its mirrors, if it has another."""
    for known in standard_moves(board):
        if known.move not in mirrors(board, played):
            return replace(as_analysis(known), line=_line(board, known.move))
    return None


def _line(board: OthelloBoard, move: OthelloMove) -> tuple[OthelloMove, ...]:
    line = [move]
    while len(line) < _LONGEST_LINE and (known := standard_moves(board := board.after(line[-1]))):
        line.append(known[0].move)
    return tuple(line)


def with_book_scores(
    moves: Sequence[ReviewedMove], boards: Sequence[OthelloBoard]
) -> list[ReviewedMove]:
    """Give the book's scores to the chosen moves, up to the one that leaves the book.

    Best play then keeps the book's last score, so that the losses still add up. If that play
    reaches a proof, the proof knows better, and the moves stay as they are.
    """
    given = [move for move in moves if move.given]
    scored: list[ReviewedMove] = []
    lead, is_in_book = None, True
    for move, board in zip(moves[len(given) :], boards[len(given) :], strict=True):
        known = standard_moves(board) if is_in_book else []
        is_in_book = bool(known)
        if known:
            best, line = round(known[0].score, 1) + 0, _line(board, known[0].move)
            own = dict(known).get(move.move, move.score)
        elif lead is None or (best := move.player * lead + 0) == move.best_score:
            break
        else:
            own, line = move.score if move.loss else best, move.line
        if move.exact:
            return list(moves)
        score = min(round(own, 1) + 0, best)
        if score == best and line[0] != move.move:
            line = _line(board, move.move)
        scored.append(replace(move, score=score, best_score=best, line=line))
        lead = move.player * score
    if not scored:
        return list(moves)
    lead = scored[0].player * scored[0].best_score
    given = [replace(m, score=m.player * lead + 0, best_score=m.player * lead + 0) for m in given]
    return [*given, *scored, *moves[len(given) + len(scored) :]]
