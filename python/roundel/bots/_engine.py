"""The engine as an opponent, at ten levels."""

import math
from typing import Any, NamedTuple

from roundel._engine.search import Engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.games import count_empty_squares
from roundel._support.checks import check_integer, check_seconds
from roundel.bots._base import BuiltInBot


class _Level(NamedTuple):
    depth: int
    # With this many empty squares or fewer, it searches to the end.
    endgame: int
    # A move that is this many discs worse than another is played e times less often.
    temperature: float


_LEVELS = {
    1: _Level(depth=1, endgame=0, temperature=40.0),
    2: _Level(depth=1, endgame=0, temperature=10.0),
    3: _Level(depth=1, endgame=0, temperature=5.0),
    4: _Level(depth=1, endgame=0, temperature=2.5),
    5: _Level(depth=2, endgame=4, temperature=1.5),
    6: _Level(depth=3, endgame=8, temperature=0.8),
    7: _Level(depth=4, endgame=10, temperature=0.3),
    8: _Level(depth=6, endgame=14, temperature=0.0),
    9: _Level(depth=10, endgame=16, temperature=0.0),
}
_FULL_STRENGTH_SECONDS = 0.5
_HASH_MB = 32


class EngineBot(BuiltInBot):
    """The engine, from `level` 1, which a child can beat, to 10, which is full strength.

    The default is level 10: half a second a move. In place of a level, give a `depth`. `time`
    limits the seconds for each move in either case. Levels 1 to 7 make mistakes by chance: without
    a `seed` they draw on the `random` module.
    """

    __module__ = "roundel.bots"

    LEVELS = range(1, 11)

    def __init__(
        self,
        level: int | None = None,
        *,
        depth: int | None = None,
        time: float | None = None,
        threads: int | None = 1,
        seed: int | None = None,
    ) -> None:
        if level is not None:
            level = check_integer("level", level, self.LEVELS[0], self.LEVELS[-1])
        if depth is not None:
            depth = check_integer("depth", depth, 1, 64)
        if level and depth:
            raise ValueError("give a level or a depth, not both")
        if time is not None:
            time = check_seconds("time", time)
        self._helper = Engine(threads=threads, hash_mb=_HASH_MB)
        super().__init__(level=level, depth=depth, time=time, seed=seed)
        if threads != 1:
            self._settings["threads"] = threads and int(threads)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        super().__setstate__(state)
        self._helper = Engine(threads=self._settings.get("threads", 1), hash_mb=_HASH_MB)

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove]) -> OthelloMove:
        if len(moves) == 1:
            return moves[0]
        depth, time = self._settings.get("depth"), self._settings.get("time")
        if level := _LEVELS.get(self._settings.get("level", 0)):
            empty = count_empty_squares(board)
            depth = empty if empty <= level.endgame else level.depth
            if level.temperature:
                return self._choose_by_chance(board, depth, time, level.temperature)
        elif not depth and not time:
            time = _FULL_STRENGTH_SECONDS
        move = self._helper.search(board, depth=depth, time=time).move
        assert move is not None
        return move

    def _choose_by_chance(
        self, board: OthelloBoard, depth: int, time: float | None, temperature: float
    ) -> OthelloMove:
        analyses = self._helper.score_moves(board, depth=depth, time=time)
        weights = [math.exp((each.score - analyses[0].score) / temperature) for each in analyses]
        move = self._random().choices(analyses, weights)[0].move
        assert move is not None
        return move
