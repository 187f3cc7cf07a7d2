"""Names for type annotations."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias

from roundel._native import OthelloBoard, OthelloMove


class _Array(Protocol):
    def tolist(self) -> Any: ...


Grid: TypeAlias = Sequence[float] | Sequence[Sequence[float]] | _Array
"""A number for each square of a board: in rows or flat, as lists or as a NumPy array."""
MoveLike: TypeAlias = OthelloMove | str | SupportsIndex | Sequence[SupportsIndex]
"""A move in any of its forms.

- An `OthelloMove`.
- A row and a column, counted from 0 at the top left: `(2, 3)` or a `BoardPosition`.
- Text: `"d3"`, `"(2, 3)"` or `"pass"`.
- An index: `cols * row + col`, or `rows * cols` for a pass, which is 64 on 8x8.
"""
SizeLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
"""The size of a board: one number or `(rows, cols)`, each even and from 4 to 16."""
Bot: TypeAlias = Callable[..., MoveLike]
"""Any callable that takes a board and returns a move. See `roundel.bots` for its clock."""
# A bot as the servers call it: with the seconds that it has left for the game, or `math.inf`.
TimedBot: TypeAlias = Callable[[OthelloBoard, float], OthelloMove]
