"""The engine as an opponent, at ten levels."""

import math
from typing import Any, NamedTuple

from roundel._engine.book import good_moves
from roundel._engine.reach import MAX_DEPTH, depth_on, empties_on
from roundel._engine.search import Engine, play_move
from roundel._native import OthelloBoard, OthelloMove, moves_avoiding_wipe_out
from roundel._othello.games import count_empty_squares, is_standard
from roundel._othello.play import Clock, limit_for_move
from roundel._support.checks import check_integer, check_seconds
from roundel.bots._base import BuiltInBot


class _Level(NamedTuple):
    depth: int
    # With this many empty squares or fewer, it searches to the end.
    endgame: int
    # A move that is this many discs worse than another is played e times less often.
    temperature: float
    avoids_wipe_outs: bool = True


_LEVELS = {
    1: _Level(depth=1, endgame=0, temperature=40.0, avoids_wipe_outs=False),
    2: _Level(depth=1, endgame=0, temperature=12.4, avoids_wipe_outs=False),
    3: _Level(depth=1, endgame=0, temperature=6.9),
    4: _Level(depth=1, endgame=0, temperature=4.4),
    5: _Level(depth=2, endgame=4, temperature=2.95),
    6: _Level(depth=3, endgame=8, temperature=2.05),
    7: _Level(depth=4, endgame=10, temperature=1.55),
    8: _Level(depth=5, endgame=12, temperature=0.0),
    9: _Level(depth=8, endgame=16, temperature=0.0),
}
# Where the fewest discs win, margins are under half as wide, and so are the gaps between moves.
_FEWEST_WINS_TEMPERATURE = 0.4
_FULL_STRENGTH_SECONDS = 0.5
_HASH_MB = 32
# A shallow search takes less time than the system does to give a new bot that much memory.
_SHALLOW_DEPTH, _SHALLOW_HASH_MB = 4, 1
# The levels that use the book, and the discs that each may pay for variety.
_BOOK_SLACK = {8: 2, 9: 2, 10: 0.5}


class EngineBot(BuiltInBot):
    """The engine, from level 1, which a child can beat, to level 10, which is full strength.

    - `level`: one of `LEVELS`. The default is 10, which thinks for half a second a move. Levels 1
      to 7 make mistakes by chance.
    - `depth`: how many moves to look ahead, in place of a level. Such a bot uses no book.
    - `time`: the most seconds for a move, with a level or a depth.
    - `threads`: how many threads search, or None for all cores.
    - `seed`: repeats the mistakes of levels 1 to 7. At the other levels, each seed gives its own
      openings and its own choice between equal moves.
    - `book`: whether levels 8 to 10 open from the standard book.

    A bot with a seed draws among the book's good moves, and one without plays the best of them. The
    best move is always good. Another is good if it is at most 2 discs worse, and leaves the bot at
    most 2 discs behind. At level 10, both limits are half a disc. The bot begins to search when no
    good move leads to another position of the book.

    From level 3 up, the bot avoids a forced wipe-out that is up to five of the opponent's moves
    away. On other boards than the standard one, it sees a wipe-out only within its depth. The
    levels keep their order there, but not their ratings. When the engine improves, levels 1 to 9
    are kept about as strong as they are.
    """

    __module__ = "roundel.bots"

    LEVELS = range(1, 11)
    """The levels, from 1 to 10."""

    def __init__(
        self,
        level: int | None = None,
        *,
        depth: int | None = None,
        time: float | None = None,
        threads: int | None = 1,
        seed: int | None = None,
        book: bool = True,
    ) -> None:
        if level is not None:
            level = check_integer("level", level, self.LEVELS[0], self.LEVELS[-1])
        if depth is not None:
            depth = check_integer("depth", depth, 1, MAX_DEPTH)
        if level and depth:
            raise ValueError("give a level or a depth, not both")
        if time is not None:
            time = check_seconds("time", time)
        self._helper = _new_engine(level, depth, threads)
        super().__init__(level=level, depth=depth, time=time, seed=seed)
        if threads != 1:
            self._settings["threads"] = threads and int(threads)
        if not book:
            self._settings["book"] = False

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        super().__setstate__(state)
        level, depth = self._settings.get("level"), self._settings.get("depth")
        self._helper = _new_engine(level, depth, self._settings.get("threads", 1))

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        if len(moves) == 1:
            return moves[0]
        if good := self._good_book_moves(board):
            return self._stream.choice(good) if self._stream else good[0]
        depth, time = self._settings.get("depth"), self._settings.get("time")
        if level := _LEVELS.get(self._settings.get("level", 0)):
            empty = count_empty_squares(board)
            depth = (
                empty if empty <= empties_on(board, level.endgame) else depth_on(board, level.depth)
            )
            if level.temperature:
                time = limit_for_move(board, clock, time)
                return self._choose_by_chance(board, level, depth, time)
        elif not depth and not time:
            time = _FULL_STRENGTH_SECONDS
        time = limit_for_move(board, clock, time)
        seed = self._stream.getrandbits(64) if self._stream else None
        return play_move(self._helper, board, depth=depth, time=time, seed=seed)

    def _good_book_moves(self, board: OthelloBoard) -> list[OthelloMove]:
        slack = _BOOK_SLACK.get(self._settings.get("level", self.LEVELS[-1]))
        if slack is None or "depth" in self._settings or not self._settings.get("book", True):
            return []
        return [each.move for each in good_moves(board, slack)]

    def _choose_by_chance(
        self, board: OthelloBoard, level: _Level, depth: int, time: float | None
    ) -> OthelloMove:
        scored = self._helper.score_moves(board, depth=depth, time=time)
        if level.avoids_wipe_outs and is_standard(board):
            safe = moves_avoiding_wipe_out(board)
            scored = [each for each in scored if safe >> each.line[0].index & 1]
        temperature = level.temperature * (_FEWEST_WINS_TEMPERATURE if board.fewest_wins else 1)
        weights = [math.exp((each.score - scored[0].score) / temperature) for each in scored]
        return self._random().choices(scored, weights)[0].line[0]


def _new_engine(level: int | None, depth: int | None, threads: int | None) -> Engine:
    depth = _LEVELS[level].depth if level in _LEVELS else depth
    is_shallow = depth is not None and depth <= _SHALLOW_DEPTH
    return Engine(threads=threads, hash_mb=_SHALLOW_HASH_MB if is_shallow else _HASH_MB)
