"""Pictures of boards, as SVG. They need no other package."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from numbers import Integral, Rational, Real
from typing import Any, Literal

from roundel._native import OthelloBoard, SquareSet
from roundel._othello.games import GameLike, as_record, placed_moves
from roundel._othello.types import MoveLike
from roundel._othello.values import BoardPosition
from roundel._support.checks import check_board, check_choice, check_integer
from roundel.svg import _drawing, _print
from roundel.svg._drawing import DEFAULT_SIZE, check_size

__all__ = ["board", "game"]


def board(
    board: OthelloBoard,
    *,
    size: int = DEFAULT_SIZE,
    hints: bool = True,
    labels: Mapping[Any, object] | None = None,
    highlight: Iterable[MoveLike] | MoveLike | None = None,
    names: tuple[str | None, str | None] | None = None,
    style: Literal["screen", "print"] = "screen",
) -> str:
    """Draw a board, and return the SVG as a string that shows itself in a notebook.

    - `size`: the width in pixels, from 16 to 10,000.
    - `hints`: whether to mark the possible moves.
    - `labels`: a short text or a number for each of some squares. It is cut to 7 characters.
    - `highlight`: a square to colour, or several. The tuple `(2, 3)` is one square, and the list
      `[2, 3]` is two.
    - `names`: the names of Black and White, which are cut to 22 characters.
    - `style`: "screen", or "print" for black and white with no hints or marks of the last move.

    Squares may be written in any of the forms of a move. A pass is ignored.
    """
    check_board(board)
    check_choice("style", style, ("screen", "print"))
    texts, squares = _read_labels(board, labels), _read_highlight(board, highlight)
    players, size = _drawing.check_names(names), check_size(size)
    if style == "print":
        return _print.position(board, players, texts, squares, size)
    position = _drawing.position(board, hints=hints, labels=texts, highlight=squares)
    return _drawing.picture(board, players, position, size)


def game(
    game: GameLike, *, first: int = 1, last: int | None = None, size: int = DEFAULT_SIZE
) -> str:
    """Draw a game as it is published: each move's number, on a disc of the side that played it.

    The SVG is in black and white, with the players and the result of the whole game. Passes have
    no number.

    - `game`: a board with its history, a record, a tree or a transcript.
    - `first`: the first move to number. Earlier discs are drawn as they lay before that move.
    - `last`: the last move to draw. By default it is the last of the game.
    - `size`: the width in pixels, from 16 to 10,000.
    """
    record = as_record(game)
    count = max(1, len(placed_moves(record.board())))
    first = check_integer("first", first, 1, count)
    last = count if last is None else min(count, check_integer("last", last, first, sys.maxsize))
    return _print.game(record, first, last, check_size(size))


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
