"""What the built-in bots share, and the two that do not look ahead."""

import copy
import math
import random
from typing import Any

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import Clock
from roundel._othello.types import Bot
from roundel._support.checks import check_board, check_pickle_version, check_seed, check_time_left
from roundel._support.runtime import current_random

_PICKLE_VERSION = 1
# `_helper` holds an engine or a process. It is not pickled, as the bot can make it again.
_OWN_ATTRIBUTES = ("_settings", "_stream", "_helper")


class BuiltInBot:
    """A bot that is shown and pickled as its settings, and plays forced passes unasked."""

    def __init__(self, **settings: Any) -> None:
        seed = settings.get("seed")
        if seed is not None:
            seed = settings["seed"] = check_seed("seed", seed)
        self._settings = {name: value for name, value in settings.items() if value is not None}
        self._stream = None if seed is None else random.Random(seed)

    def __call__(
        self,
        board: OthelloBoard,
        time_left: float = math.inf,
        *,
        game_time_left: float | None = None,
    ) -> OthelloMove:
        """Return a move for the side to move, and leave the board as it is.

        `time_left` is the seconds that the bot may use now, and `game_time_left` its seconds for
        the rest of the game. If only `time_left` is given, it must last for the whole game.
        """
        clock = Clock(time_left if game_time_left is None else game_time_left, time_left)
        check_time_left("time_left", clock.for_move)
        check_time_left("game_time_left", clock.for_game)
        moves = check_board(board).get_possible_moves()
        if not moves:
            raise ValueError("the game is finished, so there is no move to choose")
        return moves[0] if moves[0].is_pass else self._choose(board, moves, clock)

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        raise NotImplementedError

    def _random(self) -> random.Random:
        """Return the bot's random numbers.

        Without a seed they come from the `random` module, so that copies of the bot differ, and a
        tournament's seed governs them.
        """
        return self._stream or current_random()

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self._settings.items())
        return f"{type(self).__name__}({settings})"

    def __getstate__(self) -> tuple[int, dict[str, Any], object, dict[str, Any]]:
        subclass_attributes = {
            name: value for name, value in vars(self).items() if name not in _OWN_ATTRIBUTES
        }
        stream = self._stream and self._stream.getstate()
        return _PICKLE_VERSION, self._settings, stream, subclass_attributes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_pickle_version(type(self).__name__, state[0], _PICKLE_VERSION)
        _, settings, stream, subclass_attributes = state
        self._settings = dict(settings)
        self._stream = None if stream is None else random.Random()
        if self._stream:
            self._stream.setstate(stream)
        vars(self).update(subclass_attributes)


def with_own_stream(bot: Bot, seed: int | None = None) -> Bot:
    """Return a copy of a seeded bot, whose draws leave the original's alone, or else the bot.

    With a `seed`, the copy's draws depend on that as well as on its own. The same goes for the bot
    that a `BookBot` plays on as.
    """
    if not (isinstance(bot, BuiltInBot) and (bot._stream or "then" in bot._settings)):
        return bot
    twin = copy.copy(bot)
    if "then" in bot._settings:
        twin._settings["then"] = with_own_stream(bot._settings["then"], seed)
    if bot._stream and seed is not None:
        twin._stream = random.Random(f"{bot._settings['seed']} {seed}")
    return twin


class RandomBot(BuiltInBot):
    """Plays any possible move, each as likely as any other. A `seed` repeats its choices."""

    __module__ = "roundel.bots"

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed=seed)

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        return self._random().choice(moves)


class GreedyBot(BuiltInBot):
    """Flips the most discs, or the fewest if the fewest win. Of equal moves it plays the first."""

    __module__ = "roundel.bots"

    def __init__(self) -> None:
        super().__init__()

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        best = min if board.fewest_wins else max
        return best(moves, key=lambda move: len(board.flips(move)))
