"""Playing a whole game within a clock."""

import math
from collections.abc import Callable
from contextlib import suppress
from inspect import signature

from roundel._native import OthelloBoard
from roundel._othello.games import count_empty_squares
from roundel._othello.types import Bot, MoveLike
from roundel._support.checks import MAX_SECONDS

# An opponent who has to pass leaves us more than half of the empty squares.
_SPARE_MOVES = 2
# Stopping a search and handing over its move take time too.
_OVERHEAD = 0.005
_LEAST = 0.001
# A limit for one move cannot be saved up, but a busy machine needs some of it.
_SHARE_OF_A_MOVES_LIMIT = 0.7


class TimeLeft(float):
    """The seconds that a bot may use now, where there is a limit for the move as well as the game.

    A built-in bot shares out only the time that is left for the game.
    """

    for_game: float

    def __new__(cls, for_game: float, for_move: float = math.inf) -> "TimeLeft":
        time_left = super().__new__(cls, min(for_game, for_move))
        time_left.for_game = for_game
        return time_left


def time_for_game(time_left: float) -> float:
    """Return the seconds that must last for the rest of the game."""
    return time_left.for_game if isinstance(time_left, TimeLeft) else time_left


def seconds_for_move(board: OthelloBoard, time_left: float) -> float:
    """Return the share of a player's remaining seconds for this move. It is never zero."""
    moves = (count_empty_squares(board) + 1) // 2 + _SPARE_MOVES
    share = min(time_for_game(time_left) / moves, time_left * _SHARE_OF_A_MOVES_LIMIT)
    return max(share - _OVERHEAD, _LEAST)


def limit_for_move(board: OthelloBoard, time_left: float, own_limit: float | None) -> float | None:
    """Return the shorter of a bot's own limit and its share of the clock, or None with neither."""
    seconds = min(own_limit or math.inf, seconds_for_move(board, time_left))
    return seconds if seconds <= MAX_SECONDS else None


def with_clock(bot: Bot) -> Callable[[OthelloBoard, float], MoveLike]:
    """Return the bot as a function of a board and the time left, even if it takes only a board."""
    # A built-in function may have no signature, and a decorator may hide the parameter.
    with suppress(TypeError, ValueError):
        parameter = signature(bot).parameters.get("time_left")
        if parameter and parameter.kind is parameter.POSITIONAL_ONLY:
            return bot
        if parameter and "time_left" not in getattr(bot, "keywords", ()):
            signature(bot, follow_wrapped=False).bind(None, time_left=math.inf)
            return lambda board, time_left: bot(board, time_left=time_left)
    return lambda board, _: bot(board)
