"""Pictures of boards, as SVG. They need no other package."""

from collections.abc import Iterable, Mapping
from typing import Any

from roundel._native import OthelloBoard
from roundel._othello.types import MoveLike
from roundel._support.checks import check_board
from roundel.svg import _othello
from roundel.svg._markup import DEFAULT_SIZE, check_size
from roundel.svg._squares import read_highlight, read_labels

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
    position = _othello.position(
        board,
        hints=hints,
        labels=read_labels(board, labels),
        highlight=read_highlight(board, highlight),
    )
    return _othello.picture(board, _othello.check_names(names), position, check_size(size))
