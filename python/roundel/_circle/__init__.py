"""Circle Markers: the scores of whole games, and a game to watch turn by turn."""

from __future__ import annotations

from collections import namedtuple
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any, SupportsIndex

from roundel._native import CircleScores, CircleState
from roundel._support.checks import check_integer, check_pickle_version
from roundel._support.runtime import usable_cores

if TYPE_CHECKING:
    from typing_extensions import Self

_PICKLE_VERSION = 1
_MOST_PRINTED = 100
_NEIGHBOURS = 10


class CircleResult(namedtuple("CircleResult", "high_score winner")):
    """The `high_score` of a game, and the `winner` who has it, counted from 1."""

    __module__ = "roundel"
    __slots__ = ()

    high_score: int
    winner: int


def circle_markers(
    players: SupportsIndex, last: SupportsIndex, *, method: str = "auto", progress: bool = False
) -> CircleResult:
    """Return the high score and the winner once marker `last` has been played.

    A tie goes to the lowest player number.

    - `players`: up to 10^7.
    - `method`: "auto", which needs no circle, or the container to play every turn on.
    - `progress`: show a bar if the call takes over a second.

    | `method` | Highest `last` | Memory |
    |---|---|---|
    | "auto" | 10^15 | 48 bytes a player on each core, and at most 480 MB |
    | "list" | 10^8 | 8 bytes a marker |
    | "deque" | 10^8 | 4 bytes a marker |
    | "vector" | 10^6 | 4 bytes a marker |

    Above 10^9 markers, "auto" uses all cores. With millions of players it takes several times as
    long. If the system refuses the memory, as under `ulimit -v`, the call raises `MemoryError`.

    >>> circle_markers(10, 1618)
    CircleResult(high_score=8317, winner=10)
    """
    return CircleResult(*_play(players, last, method, progress).best())


def circle_scores(
    players: SupportsIndex, last: SupportsIndex, *, method: str = "auto", progress: bool = False
) -> list[int]:
    """Return every player's score, player 1 first. The arguments are those of `circle_markers`.

    >>> circle_scores(9, 25)
    [0, 0, 0, 0, 32, 0, 0, 0, 0]
    """
    return _play(players, last, method, progress).all()


circle_markers.__module__ = circle_scores.__module__ = "roundel"


def _play(players: SupportsIndex, last: SupportsIndex, method: str, progress: bool) -> CircleScores:
    play = partial(CircleScores, players, last, method, count_cores=usable_cores)
    if progress:
        # Most games take less time than this import.
        from roundel._support.terminal import can_show_progress, progress_bar

        if can_show_progress():
            with progress_bar(total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
                return play(lambda percent: bar.update(percent - bar.n))
    return play(None)


class CircleGame:
    """A game of Circle Markers to play one turn at a time, starting after `turn` turns.

    Games are equal when their players and turn are. They are mutable, and so not hashable.

    A notebook draws the circle clockwise, with the current marker shaded. Of a large circle it
    draws only the markers near the current one.

    >>> game = CircleGame(9)
    >>> game.play(4)
    >>> game.markers
    [4, 2, 1, 3, 0]
    >>> print(game)
    0 (4) 2 1 3
    """

    __module__ = "roundel"

    def __init__(self, players: SupportsIndex, *, turn: SupportsIndex = 0) -> None:
        self._state = CircleState(players)
        self._state.play(check_integer("turn", turn, 0, self._state.MAX_TURNS))

    def play(self, turns: SupportsIndex = 1) -> None:
        """Play the next `turns` markers. A game can go on to turn 10^7.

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

    @property
    def piles(self) -> list[list[int]]:
        """A new list of each player's markers in the order taken, player 1 first."""
        piles: list[list[int]] = [[] for _ in range(self.players)]
        taken = self._state.taken()
        for played, removed in zip(taken[::2], taken[1::2], strict=True):
            piles[(played - 1) % len(piles)] += played, removed
        return piles

    def copy(self) -> Self:
        """Return a game that goes on from here by itself."""
        return copy(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CircleGame):
            return NotImplemented
        return (self.players, self.turn) == (other.players, other.turn)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.players}, turn={self.turn})"

    def __str__(self) -> str:
        """Return the markers clockwise from the lowest, with the current one in brackets.

        Of a circle of over 100 markers, it has the ten on each side of the current one.
        """
        markers = self.markers
        if len(markers) > _MOST_PRINTED:
            before, after = ["...", *markers[-_NEIGHBOURS:]], [*markers[1 : _NEIGHBOURS + 1], "..."]
        else:
            lowest = markers.index(min(markers)) or len(markers)
            before, after = [*markers[lowest:]], [*markers[1:lowest]]
        return " ".join(map(str, [*before, f"({markers[0]})", *after]))

    def _repr_svg_(self) -> str:
        from roundel._circle.picture import draw

        return draw(self._state)

    # The players and the turn decide everything else. The attributes are a subclass's.
    def __getstate__(self) -> tuple[int, int, int, dict[str, Any]]:
        attributes = {name: value for name, value in vars(self).items() if name != "_state"}
        return _PICKLE_VERSION, self.players, self.turn, attributes

    def __setstate__(self, state: tuple[int, int, int, dict[str, Any]]) -> None:
        check_pickle_version(type(self).__name__, state[0], _PICKLE_VERSION)
        _, players, turn, attributes = state
        CircleGame.__init__(self, players, turn=turn)
        vars(self).update(attributes)
