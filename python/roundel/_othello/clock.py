"""Playing a whole game within a clock."""

import math
from contextlib import suppress
from inspect import signature
from typing import NamedTuple, Protocol

from roundel._native import OthelloBoard
from roundel._othello.games import count_empty_squares
from roundel._othello.types import Bot, MoveLike
from roundel._support.checks import MAX_SECONDS

# An engine solves the last squares in no time, so a share for each of them would go unused.
_LAST_SQUARES = 16
_SHARES_FOR_THE_LAST = 3
# An opponent who has to pass leaves us more than half of the empty squares.
_SPARE_MOVES = 2
# Stopping a search and handing over its move take time too.
_OVERHEAD = 0.005
_LEAST = 0.001
# A move stops well short of its own limit, in case the machine is busy.
_SHARE_OF_A_MOVES_LIMIT = 0.7

CLOCK_PARAMETERS = frozenset({"time_left", "game_time_left"})


class Clock(NamedTuple):
    """The seconds that a bot has for the rest of the game, and the most for this move."""

    for_game: float = math.inf
    for_move: float = math.inf


class ClockedBot(Protocol):
    """What `with_clock` returns. Its times are those of a `Clock`."""

    def __call__(
        self, board: OthelloBoard, for_game: float, for_move: float = math.inf, /
    ) -> MoveLike: ...


def seconds_for_move(board: OthelloBoard, for_game: float, for_move: float = math.inf) -> float:
    """Return the share of a player's remaining seconds for this move. It is never zero."""
    empty = count_empty_squares(board)
    to_think = for_game - ((empty + 1) // 2 + _SPARE_MOVES) * _OVERHEAD
    shares = (max(empty - _LAST_SQUARES, 0) + 1) // 2 + _SHARES_FOR_THE_LAST
    return max(min(to_think / shares, for_move * _SHARE_OF_A_MOVES_LIMIT - _OVERHEAD), _LEAST)


def limit_for_move(board: OthelloBoard, clock: Clock, own_limit: float | None) -> float | None:
    """Return the shorter of a bot's own limit and its share of the clock, or None with neither."""
    seconds = min(own_limit or math.inf, seconds_for_move(board, *clock))
    return seconds if seconds <= MAX_SECONDS else None


def with_clock(bot: Bot) -> ClockedBot:
    """Return a function that calls the bot with those times that it has parameters for."""
    by_position, by_name = _times_wanted(bot)
    if not by_position and not by_name:
        return lambda board, *_: bot(board)

    def timed(board: OthelloBoard, for_game: float, for_move: float = math.inf, /) -> MoveLike:
        times = {"time_left": min(for_game, for_move), "game_time_left": for_game}
        return bot(board, *map(times.get, by_position), **{name: times[name] for name in by_name})

    return timed


def _times_wanted(bot: Bot) -> tuple[list[str], list[str]]:
    """Return the names of the times that a bot takes only by position, and of the others."""
    # A built-in function may have no signature, and a decorator may hide the parameters.
    with suppress(TypeError, ValueError):
        # A `functools.partial` may have set one already.
        names = CLOCK_PARAMETERS.difference(getattr(bot, "keywords", ()))
        wanted = [each for each in signature(bot).parameters.values() if each.name in names]
        by_position = [each.name for each in wanted if each.kind is each.POSITIONAL_ONLY]
        by_name = [each.name for each in wanted if each.name not in by_position]
        if wanted:
            signature(bot, follow_wrapped=False).bind(None, *by_position, **dict.fromkeys(by_name))
        return by_position, by_name
    return [], []
