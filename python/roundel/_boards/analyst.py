"""What the engine works out for the study board while a person looks at it."""

from collections.abc import Iterator
from functools import partial

from roundel._boards.work import Worker
from roundel._engine.hints import hint_depth, score_moves_with_book
from roundel._engine.reach import STUDY_DEPTHS
from roundel._engine.review import Review, review_steps
from roundel._engine.review.verdict import ReviewedMove
from roundel._engine.search import Analysis, Engine
from roundel._native import GameRecord, OthelloBoard
from roundel.records import GameNode

# What a person can say of a game. The review has them too, for its page.
DETAILS = ("black", "white", "event", "date")


class Analyst:
    """Scores one position, with at most `seconds` for each depth, and reviews one line."""

    def __init__(self, scoring: Worker, reviewing: Worker, seconds: float) -> None:
        self._scoring, self._reviewing, self._seconds = scoring, reviewing, seconds
        self._scores: dict[bytes, list[Analysis]] = {}
        self._board: OthelloBoard | None = None
        self._line: list[GameNode] = []
        self._details: list[str | None] = []
        self._judged = 0
        # While moves are added to a line, the review of those before them stays.
        self.review: Review | None = None
        self.verdicts: dict[GameNode, ReviewedMove] = {}

    def scores(self, board: OthelloBoard) -> list[Analysis]:
        """Return the deepest scores so far, best first."""
        return self._scores.get(board.key(), [])

    def progress(self) -> str:
        """Say how far the review has come, if it is under way."""
        words = f"Reviewing\N{HORIZONTAL ELLIPSIS} {self._judged} of {len(self._line)} moves"
        return words if self._reviewing.is_busy else ""

    def is_up_to_date(self) -> bool:
        """Return whether there is a review of the whole line."""
        return self.review is not None and list(self.verdicts) == self._line

    def start_scoring(self, board: OthelloBoard | None) -> None:
        """Turn to this position, or with None, stop scoring."""
        if board is None or board.outcome():
            self._board = None
            self._scoring.cancel()
        elif board != self._board:
            self._board = board
            deepen = partial(_deepen, board, self.scores(board), self._seconds)
            self._scoring.start(deepen, partial(self._scores.__setitem__, board.key()))

    def start_review(self, record: GameRecord, line: list[GameNode]) -> None:
        """Turn to this game, whose placed discs are the nodes of `line`."""
        details = [getattr(record, key) for key in DETAILS]
        if (line, details) == (self._line, self._details):
            return
        if line[: len(self.verdicts)] != list(self.verdicts):
            self.review, self.verdicts = None, {}
        self._line, self._details, self._judged = line, details, 0
        if line:
            self._reviewing.start(partial(review_steps, record), self._take_step)
        else:
            self._reviewing.cancel()

    def _take_step(self, step: int | Review) -> None:
        if isinstance(step, Review):
            self.review, self.verdicts = step, dict(zip(self._line, step.moves, strict=True))
        else:
            self._judged = step


def _deepen(
    board: OthelloBoard, known: list[Analysis], seconds: float, engine: Engine
) -> Iterator[list[Analysis]]:
    for step in STUDY_DEPTHS:
        depth = hint_depth(board, step)
        # The book's own moves are deeper than the others.
        if known and (known[0].exact or min(each.depth for each in known) >= depth):
            continue
        known = score_moves_with_book(engine, board, depth=depth, time=seconds)
        yield known
        if max(each.seconds for each in known) >= seconds:
            return
