"""Circle Markers: the scores of whole games, and a game to watch turn by turn."""

from __future__ import annotations

from collections import namedtuple
from contextlib import contextmanager

from roundel import _native
from roundel._checks import check_pickle_version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, SupportsIndex

    from typing_extensions import Self

__all__ = ["CircleGame", "CircleResult", "circle_markers", "circle_scores"]

_PICKLE_VERSION = 1
_BAR_DELAY = 1.0


class CircleResult(namedtuple("CircleResult", "high_score winner")):
    """The highest score, and the player who has it, counted from 1."""

    __module__ = "roundel"
    __slots__ = ()

    high_score: int
    winner: int


def circle_markers(
    players: SupportsIndex, last: SupportsIndex, *, method: str = "auto", progress: bool = False
) -> CircleResult:
    """Return the high score and the winner once marker `last` has been played.

    A tie goes to the lowest player number. `method` is "auto", which is the fastest and takes
    `last` up to 10**15, or the container to play the game on: "list" or "deque" (up to 10**8) or
    "vector" (up to 10**6). There can be up to 10**7 players. With `progress`, a call that
    takes over a second shows a bar.

    >>> circle_markers(10, 1618)
    CircleResult(high_score=8317, winner=10)
    """
    with _reporter(progress) as report:
        return CircleResult(*_native.circle_best(players, last, method, report))


def circle_scores(
    players: SupportsIndex, last: SupportsIndex, *, method: str = "auto", progress: bool = False
) -> list[int]:
    """Return every player's score, player 1 first. The arguments are those of `circle_markers`.

    >>> circle_scores(9, 25)
    [0, 0, 0, 0, 32, 0, 0, 0, 0]
    """
    with _reporter(progress) as report:
        return _native.circle_scores(players, last, method, report)


circle_markers.__module__ = circle_scores.__module__ = "roundel"


@contextmanager
def _reporter(progress: bool) -> Iterator[Callable[[int], object] | None]:
    """Give what shows the percentage done, if that is wanted."""
    if not progress:
        yield None
        return
    from tqdm.auto import tqdm

    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(total=100, delay=_BAR_DELAY, leave=False, bar_format=layout) as bar:
        yield lambda percent: bar.update(percent - bar.n)


class CircleGame:
    """A game of Circle Markers to play one turn at a time, starting after `turn` turns.

    Games are equal when their players and turn are. They are mutable, and so not hashable.

    >>> game = CircleGame(9)
    >>> game.play(4)
    >>> game.markers
    [4, 2, 1, 3, 0]
    """

    __module__ = "roundel"

    def __init__(self, players: SupportsIndex, *, turn: SupportsIndex = 0) -> None:
        self._state = _native.CircleState(players)
        self._state.play(_native.check_integer("turn", turn, 0, self._state.MAX_TURNS))

    def play(self, turns: SupportsIndex = 1) -> None:
        """Play the next `turns` markers. A game can go on to turn 10**7.

        Ctrl-C stops it between two turns, and `turn` then tells how far it got.
        """
        self._state.play(turns)

    @property
    def players(self) -> int:
        """The number of players."""
        return self._state.players()

    @property
    def turn(self) -> int:
        """The number of turns played, which is also the last marker played."""
        return self._state.turn()

    @property
    def current(self) -> int:
        """The current marker."""
        return self._state.current()

    @property
    def markers(self) -> list[int]:
        """A new list of the markers in the circle: clockwise, the current one first."""
        return self._state.markers()

    @property
    def scores(self) -> list[int]:
        """A new list of the scores so far, player 1 first."""
        return self._state.scores()

    def copy(self) -> Self:
        """Return a game that goes on from here by itself."""
        from copy import copy

        return copy(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CircleGame):
            return NotImplemented
        return (self.players, self.turn) == (other.players, other.turn)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.players}, turn={self.turn})"

    def _repr_svg_(self) -> str:
        from roundel.svg import _circle  # type: ignore[attr-defined]

        return _circle(self)

    # The players and the turn decide everything else. The attributes are a subclass's.
    def __getstate__(self) -> tuple[int, int, int, dict[str, Any]]:
        attributes = {name: value for name, value in vars(self).items() if name != "_state"}
        return _PICKLE_VERSION, self.players, self.turn, attributes

    def __setstate__(self, state: tuple[int, int, int, dict[str, Any]]) -> None:
        check_pickle_version(type(self).__name__, state[0], _PICKLE_VERSION)
        _, players, turn, attributes = state
        CircleGame.__init__(self, players, turn=turn)
        vars(self).update(attributes)
