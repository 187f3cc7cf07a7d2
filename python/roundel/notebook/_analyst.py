"""What the engine works out for the study board while the notebook is used."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from roundel._engine.hints import hint_depth, score_moves_with_book
from roundel._engine.review.judge import review
from roundel._engine.review.move import ReviewedMove
from roundel._engine.review.result import Review
from roundel._engine.search import Analysis, CancellableEngine, Engine
from roundel._native import CancelFlag, Cancelled, GameRecord, OthelloBoard
from roundel.notebook._board import fingerprint
from roundel.records import GameNode

# The scores on the squares deepen through these, and no step may take longer than this.
_DEPTHS = (4, 8, 12, 14, 16, 18)
_SECONDS_FOR_A_DEPTH = 30


class Analyst:
    """Scores one position and reviews one line, and calls `on_news` under `lock` with each find."""

    def __init__(self, engine: Engine, lock: threading.RLock, on_news: Callable[[], None]) -> None:
        self._lock, self._on_news = lock, on_news
        self._scoring, self._reviewing = _Background(engine), _Background(engine)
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
        elif not self._board or fingerprint(board) != fingerprint(self._board):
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

    def stop(self) -> None:
        """Cancel all work."""
        self._scoring.cancel()
        self._reviewing.cancel()

    def _deepen(self, board: OthelloBoard, engine: Engine) -> None:
        for step in _DEPTHS:
            depth, known = hint_depth(board, step), self.scores(board)
            # The book's own moves are deeper than the others.
            if known and (known[0].exact or min(each.depth for each in known) >= depth):
                continue
            scored = score_moves_with_book(engine, board, depth=depth, time=_SECONDS_FOR_A_DEPTH)
            with self._lock:
                self._scores[board.key()] = scored
                if board is self._board:
                    self._on_news()
            if max(each.seconds for each in scored) >= _SECONDS_FOR_A_DEPTH:
                return

    def _judge(self, record: GameRecord, line: list[GameNode], engine: Engine) -> None:
        found = review(record, engine=engine, progress=False)
        with self._lock:
            if line is self._line:
                self.review, self.verdicts = found, dict(zip(line, found.moves, strict=True))
                self._on_news()


class _Background:
    """Runs one job at a time on a thread of its own. A new job cancels the one before."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._flag = engine, CancelFlag()

    def start(self, job: Callable[[Engine], None]) -> None:
        """Call `job` with an engine whose searches end it once it is cancelled."""
        self.cancel()
        self._flag = CancelFlag()
        engine = CancellableEngine(self._engine, self._flag)

        def run() -> None:
            with suppress(Cancelled):
                job(engine)

        threading.Thread(target=run, name="roundel-study", daemon=True).start()

    def cancel(self) -> None:
        """Stop the job, without waiting for it."""
        self._flag.set()
