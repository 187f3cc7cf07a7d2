"""The scores of a whole game."""

from collections import namedtuple
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import SupportsIndex

from roundel._native import CircleScores
from roundel._support.runtime import usable_cores
from roundel._support.terminal import can_show_progress, progress_bar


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
    takes over a second shows a bar. Above 10**9 markers it uses all cores.

    >>> circle_markers(10, 1618)
    CircleResult(high_score=8317, winner=10)
    """
    with _progress_bar(progress) as report:
        return CircleResult(*CircleScores(players, last, method, report, usable_cores).best())


def circle_scores(
    players: SupportsIndex, last: SupportsIndex, *, method: str = "auto", progress: bool = False
) -> list[int]:
    """Return every player's score, player 1 first. The arguments are those of `circle_markers`.

    >>> circle_scores(9, 25)
    [0, 0, 0, 0, 32, 0, 0, 0, 0]
    """
    with _progress_bar(progress) as report:
        return CircleScores(players, last, method, report, usable_cores).all()


circle_markers.__module__ = circle_scores.__module__ = "roundel"


@contextmanager
def _progress_bar(progress: bool) -> Iterator[Callable[[int], object] | None]:
    """Yield a function that shows the percentage done, or None if no bar is wanted."""
    if not (progress and can_show_progress()):
        yield None
        return
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with progress_bar(total=100, bar_format=layout) as bar:
        yield lambda percent: bar.update(percent - bar.n)
