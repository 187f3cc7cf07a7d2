"""Pictures of boards, as SVG. They need no other package."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Rational, Real
from typing import Any

from roundel._native import OthelloBoard, SquareSet
from roundel._othello.types import MoveLike
from roundel._othello.values import BoardPosition
from roundel._support.checks import check_board
from roundel.svg import _drawing
from roundel.svg._drawing import DEFAULT_SIZE, check_size

__all__ = ["board"]


def board(
    board: OthelloBoard,
    *,
    size: int = DEFAULT_SIZE,
    hints: bool = True,
    labels: Mapping[Any, object] | None = None,
    highlight: Iterable[MoveLike] | MoveLike | None = None,
    names: tuple[str | None, str | None] | None = None,
) -> str:
    """Draw a board, and return the SVG as a string that shows itself in a notebook.

    `size` is the width in pixels, and `hints` marks the possible moves. `labels` maps squares to
    short texts or numbers, and `highlight` is a square or several. Squares are written as moves
    are, and a pass is left out. `names` are those of Black and White.
    """
    check_board(board)
    position = _drawing.position(
        board,
        hints=hints,
        labels=_read_labels(board, labels),
        highlight=_read_highlight(board, highlight),
    )
    return _drawing.picture(board, _drawing.check_names(names), position, check_size(size))


def _read_labels(
    board: OthelloBoard, labels: Mapping[Any, object] | None
) -> dict[BoardPosition, str]:
    """Return the text for each labelled square."""
    if labels is None:
        return {}
    if not isinstance(labels, Mapping):
        raise TypeError(f"labels must map squares to texts, not be a {type(labels).__name__}")
    return {
        square: _label_text(label)
        for move, label in labels.items()
        if (square := board._move(move).position) and label is not None
    }


def _read_highlight(board: OthelloBoard, highlight: Any) -> set[BoardPosition]:
    """Return the squares that `highlight` names, be it one square or a collection."""
    if highlight is None:
        return set()
    if isinstance(highlight, SquareSet):
        return set(SquareSet(highlight, size=(board.rows, board.cols)))
    moves = [highlight] if _is_one_square(highlight) else highlight
    return {square for move in moves if (square := board._move(move).position)}


def _is_one_square(value: object) -> bool:
    if isinstance(value, tuple) and len(value) == 2:
        return all(isinstance(part, Integral) for part in value)
    return isinstance(value, str | bytes) or not isinstance(value, Iterable)


def _label_text(label: object) -> str:
    if isinstance(label, Real) and not isinstance(label, Rational):
        # A float in full would not fit on a square.
        number = float(label)
        return f"{number:.3g}" if abs(number) < 100 or abs(number) >= 1e6 else f"{number:.0f}"
    return str(label)
