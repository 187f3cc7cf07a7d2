"""Names for type annotations."""

from collections.abc import Callable, Sequence
from typing import SupportsIndex, TypeAlias

from roundel._native import OthelloBoard, OthelloMove

MoveLike: TypeAlias = OthelloMove | str | SupportsIndex | Sequence[SupportsIndex]
Bot: TypeAlias = Callable[[OthelloBoard], MoveLike]
# A bot as the servers call it: with the seconds that it has left for the game, or `math.inf`.
TimedBot: TypeAlias = Callable[[OthelloBoard, float], OthelloMove]
