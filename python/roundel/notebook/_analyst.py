"""What the engine works out for the study board while the notebook is used."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from roundel._engine.hints import hint_depth, score_moves_with_book
from roundel._engine.reach import STUDY_DEPTHS
from roundel._engine.review import Review, review
from roundel._engine.review.verdict import ReviewedMove
from roundel._engine.search import Analysis, CancellableEngine, Engine
from roundel._native import CancelFlag, Cancelled, GameRecord, OthelloBoard
from roundel._support.runtime import HAS_THREADS
from roundel.records import GameNode

# A job yields True after each search.
Steps = Iterator[bool]


class Analyst:
    """Scores one position and reviews one line. It stores each find under `lock`, and tells nobody.

    The work runs on threads. Where there are none, it is done a step at a time by `advance`.
    """

    def __init__(self, engine: Engine, lock: threading.RLock) -> None:
        self._lock = lock
        self._scoring, self._reviewing = _Worker(engine), _Worker(engine)
        self._scores: dict[bytes, list[Analysis]] = {}
        self._board: OthelloBoard | None = None
        self._line: list[GameNode] = []
        # While moves are added to a line, the review of those before them stays.
        self.review: Review | None = None
        self.verdicts: dict[GameNode, ReviewedMove] = {}

    def scores(self, board: OthelloBoard) -> list[Analysis]:
        """Return the deepest scores so far, best first."""
        return self._scores.get(board.key(), [])

    def start_scoring(self, board: OthelloBoard | None) -> None:
        """Turn to this position, or with None, stop scoring."""
        if board is None or board.outcome():
            self._board = None
            self._scoring.cancel()
        elif board != self._board:
            self._board = board
            self._scoring.start(partial(self._deepen, board))

    def start_review(self, record: GameRecord, line: list[GameNode]) -> None:
        """Turn to this game, whose placed discs are the nodes of `line`."""
        if line == self._line:
            return
        if line[: len(self.verdicts)] != list(self.verdicts):
            self.review, self.verdicts = None, {}
        self._line = line
        if line:
            self._reviewing.start(partial(self._judge, record, line))
        else:
            self._reviewing.cancel()

    def advance(self) -> bool:
        """Take the next step, unless threads do that. Return whether there may be more to come."""
        return self._scoring.advance() or self._reviewing.advance()

    def stop(self) -> None:
        """Cancel all work."""
        self._scoring.cancel()
        self._reviewing.cancel()

    def _deepen(self, board: OthelloBoard, engine: Engine) -> Steps:
        # Without threads, a click waits for the search.
        seconds = 30 if HAS_THREADS else 1
        for step in STUDY_DEPTHS:
            depth, known = hint_depth(board, step), self.scores(board)
            # The book's own moves are deeper than the others.
            if known and (known[0].exact or min(each.depth for each in known) >= depth):
                continue
            scored = score_moves_with_book(engine, board, depth=depth, time=seconds)
            with self._lock:
                self._scores[board.key()] = scored
            yield True
            if max(each.seconds for each in scored) >= seconds:
                return

    def _judge(self, record: GameRecord, line: list[GameNode], engine: Engine) -> Steps:
        found = review(record, engine=engine, progress=False)
        with self._lock:
            if line is self._line:
                self.review, self.verdicts = found, dict(zip(line, found.moves, strict=True))
        yield True


class _Worker:
    """Does one job at a time. A new job cancels the one before."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._flag = engine, CancelFlag()
        self._steps: Steps = iter(())
        self._thread: threading.Thread | None = None

    def start(self, job: Callable[[Engine], Steps]) -> None:
        """Begin `job`, with an engine whose searches end it once it is cancelled."""
        self.cancel()
        self._flag = CancelFlag()
        self._steps = steps = job(CancellableEngine(self._engine, self._flag))

        def finish() -> None:
            with suppress(Cancelled):
                list(steps)

        if HAS_THREADS:
            self._thread = threading.Thread(target=finish, name="roundel-study", daemon=True)
            self._thread.start()

    def advance(self) -> bool:
        """Take a step, unless the thread does that. Return False if the job had ended."""
        return self._thread.is_alive() if self._thread else next(self._steps, False)

    def cancel(self) -> None:
        """Stop the job, without waiting for it."""
        self._flag.set()
        self._steps = iter(())
