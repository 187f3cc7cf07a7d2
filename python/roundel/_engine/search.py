"""The engine: exact endgames, and a search for everything before them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from roundel._engine.reach import DEFAULT_DEPTH, MAX_DEPTH, depth_on
from roundel._native import CancelFlag, EngineCore, OthelloBoard, OthelloMove
from roundel._support.checks import (
    check_board,
    check_integer,
    check_pickle_version,
    check_seconds,
)
from roundel._support.runtime import usable_cores

if TYPE_CHECKING:
    from roundel._native import _RawAnalysis, _RawLimits

_PICKLE_VERSION = 1
_MAX_THREADS = 256
_NO_LIMITS = (None, None, None, None)
# With 32-bit addresses, as in a browser, no table can reach 2 GB.
_MAX_HASH_MB = min(65_536, sys.maxsize >> 20)


@dataclass(frozen=True)
class Analysis:
    """What a search found.

    - `move`: the move that was scored. It is `OthelloMove.PASS` if that is forced, and `None` on a
      finished board.
    - `score`: the final margin to expect for the side to move, in discs. It is an `int` when exact,
      and otherwise a `float` in eighths. From `Engine.solve_outcome` it is only the margin's sign.
    - `exact`: whether the score is proven. A `depth` that reaches the end does not imply it.
    - `line`: the best play for both sides from `move` on, passes included.
    - `depth`: how many discs ahead the search looked. Passes are free.
    - `nodes`: how many positions the whole call visited or evaluated.
    - `seconds`: how long the call searched.
    """

    __module__ = "roundel"

    move: OthelloMove | None
    score: float
    exact: bool
    line: tuple[OthelloMove, ...]
    depth: int
    nodes: int
    seconds: float

    def __repr__(self) -> str:
        line = " ".join(move.notation for move in self.line)
        score = f"{self.score:+g}"
        claim = f"{score} exact" if self.exact else f"about {score}, unproven, depth {self.depth}"
        return f"<Analysis {claim}: {line or 'the game is finished'}>"


class Engine:
    """Solves, searches and scores Othello positions.

    - `threads`: from 1 to 256, and all cores by default. Other sizes and `fewest_wins` use one.
    - `hash_mb`: the memory for all the search's tables, from 1 to 65,536. On Linux, up to 128 MB
      are taken almost at once, and a larger table takes pages as it uses them. The weights take
      another 12 MB, which all processes share.

    No call depends on an earlier one. With `threads=1` and no `time`, a call gives the same result
    on any processor. With more threads an exact score is the same, but the choice between equal
    moves may vary.

    Calls release the GIL and obey Ctrl-C, and several threads may use one engine at once. A thread
    that searches needs 256 KB of stack, which matters only if you lower `threading.stack_size`.
    """

    __module__ = "roundel"

    def __init__(self, *, threads: int | None = None, hash_mb: int = 64) -> None:
        if threads is not None:
            threads = check_integer("threads", threads, 1, _MAX_THREADS)
        self._threads = threads
        self._hash_mb = check_integer("hash_mb", hash_mb, 1, _MAX_HASH_MB)
        self._core = EngineCore(threads or min(usable_cores(), _MAX_THREADS), self._hash_mb << 20)

    def solve(
        self, board: OthelloBoard, *, progress: Callable[[Analysis], object] | None = None
    ) -> Analysis:
        """Return the exact score and a perfect line.

        Each empty square takes two to three times as long, so expect hours with more than 34.
        `progress` is called with the result of each iteration.
        """
        board = _own_copy(board)
        (found,) = self._core.analyse(board, "best move", _NO_LIMITS, _reporter(board, progress))
        return _analysis(board, found)

    def solve_outcome(
        self, board: OthelloBoard, *, progress: Callable[[Analysis], object] | None = None
    ) -> Analysis:
        """Prove who wins, which is quicker than `solve`: the score is +1, 0 or -1.

        The move keeps that outcome. Only a draw comes with a line to the end of the game.
        `progress` is called with the result of each iteration.
        """
        board = _own_copy(board)
        (found,) = self._core.analyse(board, "outcome", _NO_LIMITS, _reporter(board, progress))
        return _analysis(board, found)

    def search(
        self,
        board: OthelloBoard,
        *,
        depth: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        progress: Callable[[Analysis], object] | None = None,
    ) -> Analysis:
        """Return the best move found within all the given limits, or once its score is exact.

        - `depth`: from 1 to 1,000. One that reaches the end of the game gives an exact score. With
          no limit at all it is 12, or 4 to 8 on other boards.
        - `time`: in seconds, up to a million.
        - `nodes`: from 1 to 10^18. Each thread may pass it by a small endgame's worth.
        - `progress`: is called with the result of each iteration.

        The result is that of the last whole iteration, unless the next had found a better move when
        it was cut short. Depth 1 is always finished, so there is always a move. Up to depth 3 a
        search is plain minimax over `evaluate`, and deeper ones skip moves that look hopeless.
        """
        board = _own_copy(board)
        limits = _limits(board, depth, time, nodes)
        (found,) = self._core.analyse(board, "best move", limits, _reporter(board, progress))
        return _analysis(board, found)

    def score_moves(
        self, board: OthelloBoard, *, depth: int | None = None, time: float | None = None
    ) -> list[Analysis]:
        """Return a score for every possible move, best first, all at the same depth.

        The limits and the default depth are those of `search`. For exact scores, give `depth=64`.
        """
        board = _own_copy(board)
        limits = _limits(board, depth, time, None)
        found = [] if board.is_finished() else self._core.analyse(board, "every move", limits)
        return [_analysis(board, raw) for raw in found]

    def evaluate(self, board: OthelloBoard) -> float:
        """Return the final margin to expect for the side to move, without any search."""
        return self._core.evaluate(check_board(board))

    def __repr__(self) -> str:
        return f"Engine(threads={self._threads}, hash_mb={self._hash_mb})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Engine):
            return NotImplemented
        return (self._threads, self._hash_mb) == (other._threads, other._hash_mb)

    def __hash__(self) -> int:
        return hash((self._threads, self._hash_mb))

    def __getstate__(self) -> tuple[Any, ...]:
        subclass_attributes = dict(vars(self))
        for name in ("_threads", "_hash_mb", "_core"):
            del subclass_attributes[name]
        return _PICKLE_VERSION, self._threads, self._hash_mb, subclass_attributes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_pickle_version(type(self).__name__, state[0], _PICKLE_VERSION)
        _, threads, hash_mb, subclass_attributes = state
        Engine.__init__(self, threads=threads, hash_mb=hash_mb)
        vars(self).update(subclass_attributes)


class CancellableEngine(Engine):
    """An engine whose searches raise `Cancelled` once any thread has set `flag`.

    It shares the tables of `engine`, whose own calls go on, so one is cheap to make for each job.
    """

    def __init__(self, engine: Engine, flag: CancelFlag) -> None:
        vars(self).update(vars(engine), _core=engine._core.cancelled_by(flag))


def check_engine(engine: Engine | None) -> Engine:
    """Return the caller's engine, or else a new one."""
    if not isinstance(engine, Engine | None):
        raise TypeError(f"engine must be an Engine, not {type(engine).__name__}")
    return engine or Engine()


def play_move(
    engine: Engine, board: OthelloBoard, *, depth: int | None, time: float | None, seed: int | None
) -> OthelloMove:
    """Return a bot's move. With only a time limit, the search builds on the engine's earlier ones.

    `seed` chooses between moves that have the same score.
    """
    limits = _limits(board, depth, time, None)
    ((_, _, line, *_),) = engine._core.analyse(board, "move to play", limits, seed=seed)
    return board._move(line[0] if line else "pass")


def best_alternative(
    engine: Engine,
    board: OthelloBoard,
    *moves: OthelloMove,
    depth: int,
    floor: int | None = None,
    progress: Callable[[Analysis], object] | None = None,
) -> Analysis | None:
    """Return the best move but for these, or None if there is no other.

    A solved score below `floor` may come out as `floor`, which is quicker.
    """
    if set(board.get_possible_moves()) <= set(moves):
        return None
    limits, report = _limits(board, depth, None, None, floor), _reporter(board, progress)
    without = [board._move(move).index for move in moves]
    return _analysis(board, engine._core.analyse(board, "best move", limits, report, without)[0])


def _own_copy(board: OthelloBoard) -> OthelloBoard:
    """Return a copy, as another thread may play on the caller's board during a search."""
    return check_board(board).copy()


def _reporter(
    board: OthelloBoard, progress: Callable[[Analysis], object] | None
) -> Callable[[_RawAnalysis], object] | None:
    if progress is None:
        return None
    if not callable(progress):
        raise TypeError(f"progress must be callable, not {type(progress).__name__}")
    return lambda raw: progress(_analysis(board, raw))


def _limits(
    board: OthelloBoard,
    depth: int | None,
    time: float | None,
    nodes: int | None,
    floor: int | None = None,
) -> _RawLimits:
    if depth is None and time is None and nodes is None:
        return depth_on(board, DEFAULT_DEPTH), None, None, floor
    return (
        None if depth is None else check_integer("depth", depth, 1, MAX_DEPTH),
        None if time is None else check_seconds("time", time),
        None if nodes is None else check_integer("nodes", nodes, 1, 10**18),
        floor,
    )


def _analysis(board: OthelloBoard, raw: _RawAnalysis) -> Analysis:
    score, exact, indices, depth, nodes, seconds = raw
    # The search stops where no disc can be placed, but the board still wants its closing pass.
    line = tuple(map(board._move, indices)) or tuple(board.get_possible_moves())
    move = line[0] if line else None
    return Analysis(move, int(score) if exact else score, exact, line, depth, nodes, seconds)
