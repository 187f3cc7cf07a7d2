"""The small values of Othello, and the view of a board as text.

Each says that it lives in `roundel`, so that pickles do not depend on this file's name.
"""

from __future__ import annotations

from collections import namedtuple
from enum import IntEnum
from functools import cache
from operator import index
from typing import ClassVar

from roundel._native import OthelloBoard, OthelloMove
from roundel._support.checks import check_board, check_integer


def _is_numeric(format_spec: str) -> bool:
    return "+" in format_spec or format_spec.endswith(("d", "f", "g"))


class Player(IntEnum):
    """A side: `BLACK` is +1 and moves first, and `WHITE` is -1.

    So `board.current_player * board.get_value()` is the lead of the side to move.
    """

    __module__ = "roundel"

    BLACK = 1
    WHITE = -1

    @property
    def opponent(self) -> Player:
        """The other side."""
        return Player.WHITE if self is Player.BLACK else Player.BLACK

    def __str__(self) -> str:
        return self.name.title()

    def __format__(self, format_spec: str) -> str:
        return format(int(self) if _is_numeric(format_spec) else str(self), format_spec)

    def __repr__(self) -> str:
        return f"Player.{self.name}"


def check_player(player: object, name: str = "player") -> Player:
    """Return an argument as a side."""
    return Player(check_integer(name, player, Player.WHITE, Player.BLACK))


class Symmetry(IntEnum):
    """One of the eight ways to turn or mirror the board. A rectangle has only four.

    - `IDENTITY` changes nothing.
    - `ROTATE_90`, `ROTATE_180` and `ROTATE_270` turn it clockwise.
    - `FLIP_LEFT_RIGHT` and `FLIP_TOP_BOTTOM` exchange two sides.
    - `FLIP_DIAGONAL` mirrors it about a1-h8, and `FLIP_ANTIDIAGONAL` about h1-a8.

    `IDENTITY`, `ROTATE_180` and the two diagonal flips keep the usual start. The others turn a game
    into one from a set-up position.
    """

    __module__ = "roundel"

    IDENTITY = 0
    ROTATE_90 = 1
    ROTATE_180 = 2
    ROTATE_270 = 3
    FLIP_LEFT_RIGHT = 4
    FLIP_TOP_BOTTOM = 5
    FLIP_DIAGONAL = 6
    FLIP_ANTIDIAGONAL = 7

    @property
    def inverse(self) -> Symmetry:
        """The symmetry that undoes this one."""
        return Symmetry(4 - self) if self in (Symmetry.ROTATE_90, Symmetry.ROTATE_270) else self

    def __repr__(self) -> str:
        return f"Symmetry.{self.name}"

    __str__ = __repr__


class BoardDirection(namedtuple("BoardDirection", "row_delta col_delta")):
    """A step across the board, of `row_delta` rows down and `col_delta` columns to the right.

    `position + direction` is the next position, and `direction * 3` is three steps.
    """

    __module__ = "roundel"
    __slots__ = ()

    CARDINAL_DIRECTIONS: ClassVar[tuple[BoardDirection, ...]]
    """The eight steps to a neighbour."""
    row_delta: int
    col_delta: int

    # As tuples, directions would be repeated and joined instead.
    def __mul__(self, steps: int) -> BoardDirection:  # type: ignore[override]
        steps = index(steps)
        return BoardDirection(self.row_delta * steps, self.col_delta * steps)

    __rmul__ = __mul__  # type: ignore[assignment]

    def __add__(self, position: BoardPosition) -> BoardPosition:  # type: ignore[override]
        if not isinstance(position, BoardPosition):
            raise TypeError("a BoardDirection can only be added to a BoardPosition")
        return position + self


BoardDirection.CARDINAL_DIRECTIONS = tuple(
    BoardDirection(row, col) for row in (-1, 0, 1) for col in (-1, 0, 1) if row or col
)


class BoardPosition(namedtuple("BoardPosition", "row col")):
    """A square by its `row` and `col`, counted from 0 at the top left. It may be off the board.

    >>> BoardPosition(2, 3) + BoardDirection(0, 1)
    BoardPosition(row=2, col=4)
    """

    __module__ = "roundel"
    __slots__ = ()

    row: int
    col: int
    # The rows and columns of the board that it came from, if it remembers them.
    _size: ClassVar[tuple[int, int] | None] = None

    @classmethod
    def _on(cls, row: int, col: int, rows: int, cols: int) -> BoardPosition:
        """Return a position that remembers its board. Pickles call this by name."""
        return _position_class(rows, cols)(row, col)

    def in_bounds(self) -> bool:
        """Return whether this is on the board that it came from, or else on 8x8."""
        return 0 <= self.row < 8 and 0 <= self.col < 8

    def __add__(self, direction: tuple[int, int]) -> BoardPosition:  # type: ignore[override]
        if not isinstance(direction, tuple) or len(direction) != 2:
            raise TypeError("only a BoardDirection can be added to a BoardPosition")
        return BoardPosition(self.row + direction[0], self.col + direction[1])

    def __str__(self) -> str:
        return f"({self.row}, {self.col})"


@cache
def _position_class(rows: int, cols: int) -> type[BoardPosition]:
    """Return the class of one size's positions. A tuple has no room for the size itself."""

    class SizedPosition(BoardPosition):
        __slots__ = ()
        _size = (rows, cols)

        def in_bounds(self) -> bool:
            return 0 <= self.row < rows and 0 <= self.col < cols

        def __add__(self, direction: tuple[int, int]) -> BoardPosition:  # type: ignore[override]
            return SizedPosition(*super().__add__(direction))

        def __reduce__(self) -> tuple[object, ...]:
            return BoardPosition._on, (*self, rows, cols)

    SizedPosition.__name__ = BoardPosition.__name__
    return SizedPosition


class FlipSet(namedtuple("FlipSet", "direction count")):
    """The `count` of discs that a move flipped in one `direction` from the placed disc."""

    __module__ = "roundel"
    __slots__ = ()

    direction: BoardDirection
    count: int


class Outcome(namedtuple("Outcome", "winner black white margin")):
    """How a game ended.

    - `winner`: a `Player`, or None for a draw.
    - `black`, `white`: the discs on the board.
    - `margin`: the tournament score from Black's side, in which the winner gets the empty squares.
    """

    __module__ = "roundel"
    __slots__ = ()

    winner: Player | None
    black: int
    white: int
    margin: int


_DISCS = {Player.BLACK: "B", Player.WHITE: "W", 0: "."}


class OthelloView:
    """Shows a `board` as text, and reads moves. `print(view)` shows the board as it stands now."""

    __module__ = "roundel"

    def __init__(self, board: OthelloBoard) -> None:
        self.board = check_board(board)

    def parse_move(self, text: str) -> OthelloMove:
        """Return the move that `text` names, possible or not, or raise `InvalidMoveError`."""
        return self.board._move(text)

    def __str__(self) -> str:
        board, width = self.board, len(str(max(self.board.rows, self.board.cols) - 1))
        table = [["-", *range(board.cols)]]
        table += ([row, *map(_DISCS.get, discs)] for row, discs in enumerate(board.to_rows()))
        lines = (" ".join(f"{cell:>{width}}" for cell in line) for line in table)
        turn = "Game over" if board.is_finished() else f"{board.current_player} to move"
        return "\n".join([*lines, turn + (" (fewest discs win)" if board.fewest_wins else "")])

    def __repr__(self) -> str:
        return f"OthelloView({self.board!r})"
