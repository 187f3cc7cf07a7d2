"""Names for type annotations."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias

from roundel._native import OthelloBoard, OthelloMove


class _Array(Protocol):
    def tolist(self) -> Any: ...


# A number for each square.
Grid: TypeAlias = Sequence[float] | Sequence[Sequence[float]] | _Array
MoveLike: TypeAlias = OthelloMove | str | SupportsIndex | Sequence[SupportsIndex]
# One number, or the rows and the columns.
SizeLike: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
# It takes a board, and `time_left` and `game_time_left` if it has parameters of those names.
Bot: TypeAlias = Callable[..., MoveLike]
# A bot as the servers call it: with the seconds that it has left for the game, or `math.inf`.
TimedBot: TypeAlias = Callable[[OthelloBoard, float], OthelloMove]
