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
    given = sum(move.given for move in moves)
    chosen = list(zip(moves, boards, strict=True))[given:]
    scored: list[ReviewedMove] = []
    for move, board in chosen:
        if not (known := standard_moves(board)):
            break
        own, best = dict(known).get(move.move, move.score), known[0]
        scored.append(_rescored(move, board, own, best.score, _line(board, best.move)))
    if not scored:
        return list(moves)
    for move, board in chosen[len(scored) :]:
        kept = move.player * scored[-1].player * scored[-1].score
        if kept == move.best_score:
            break
        scored.append(_rescored(move, board, move.score if move.loss else kept, kept, move.line))
    if any(move.exact for move in scored):
        return list(moves)
    lead = scored[0].player * scored[0].best_score
    imposed = (
        replace(move, score=move.player * lead + 0, best_score=move.player * lead + 0)
        for move in moves[:given]
    )
    return [*imposed, *scored, *moves[given + len(scored) :]]


def _rescored(
    move: ReviewedMove, board: OthelloBoard, own: float, best: float, line: tuple[OthelloMove, ...]
) -> ReviewedMove:
    """Return the move with other scores. If it now loses nothing, the line starts with it."""
    own, best = round(min(own, best), 1) + 0, round(best, 1) + 0
    if own == best and line[0] != move.move:
        line = _line(board, move.move)
    return replace(move, score=own, best_score=best, line=line)
