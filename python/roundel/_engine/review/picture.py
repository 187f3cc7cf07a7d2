"""Draws the position before one move of a review."""

from roundel._engine.review.move import ReviewedMove, cost, verdict
from roundel._native import OthelloBoard
from roundel._support.terminal import format_score
from roundel.svg import _othello
from roundel.svg._squares import read_highlight, read_labels


def draw(
    move: ReviewedMove, board: OthelloBoard, names: tuple[str | None, str | None], size: int
) -> str:
    """Return the board with the best move in yellow, and the played one in red if it is another."""
    scores = {move.move: move.score, move.best: move.best_score}
    position = _othello.position(
        board,
        labels=read_labels(
            board, {at: format_score(score, move.exact) for at, score in scores.items()}
        ),
        highlight=read_highlight(board, move.best),
        mistake=move.move.position if move.move != move.best else None,
        caption=f"{move.number}. {cost(move)}",
        is_numbered=False,
    )
    title = f"Move {move.number}: {verdict(move)}."
    return _othello.picture(board, _othello.check_names(names), position, size, title)
