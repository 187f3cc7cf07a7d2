"""The practice log: every attempt, and the day on which its position is due again.

Each line has the state that `fsrs` gave its position, so opening a log replays nothing.
The docstring of `Attempt` describes the format.
"""

import json
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from datetime import date, datetime, time, timedelta, timezone
from typing import TYPE_CHECKING, Any, NamedTuple

from roundel._native import OthelloBoard
from roundel._support.files import check_path, check_writable, is_stream
from roundel._support.runtime import HAS_PROCESSES
from roundel.study._exercises import Attempt, Exercise

if TYPE_CHECKING:
    from fsrs import Card

_VERSION = 1
_FIRST_KEY = "roundel_practice_log"
_START = f'{{"{_FIRST_KEY}":'
_LONGEST_FIRST_LINE = 100
# The next writer ends a torn line with this, which tells it from a damaged one.
_CUT_OFF = " (cut off)"
# To tell that the file has only grown, the last few lines that were read are looked for again.
_BYTES_COMPARED = 1000
_LOCK_SECONDS = 10
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def now() -> datetime:
    """Return the local time."""
    return datetime.now().astimezone()


class _Memory(NamedTuple):
    """How well a position is known since its last attempt. `state` is an `fsrs.State`."""

    last: date
    due: date
    state: int
    stability: float
    difficulty: float


class PracticeLog:
    """A log, which others may add to meanwhile. Its file is made by the first attempt."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._name = check_path("log", path)
        check_writable(self._name)
        if is_stream(self._name):
            raise ValueError(f"the log must be an ordinary file, and {self._name} is not")
        self._path = self._name.resolve()
        self._forget()
        self._catch_up()

    def choose(self, exercises: Iterable[Exercise]) -> list[Exercise]:
        """Return those that are due, the longest overdue first, and then the new ones."""
        self._catch_up()
        today = now().date()
        days = [(self.due_day(exercise), exercise) for exercise in exercises]
        days.sort(key=lambda pair: pair[0])
        return [exercise for day, exercise in days if day <= today or day == date.max]

    def due_day(self, exercise: Exercise) -> date:
        """Return when an exercise is due. For a new one that is `date.max`, so it sorts last."""
        memory = self._memories.get(_position(exercise.problem.board))
        return memory.due if memory else date.max

    def due(self) -> list[Exercise]:
        """Return all that is due, whatever it came from, as it was last set."""
        self._catch_up()
        today, days = now().date(), {key: self._memories[key].due for key in self._exercises}
        due = sorted((key for key in days if days[key] <= today), key=days.__getitem__)
        try:
            return [Exercise.from_json(self._exercises[key]) for key in due]
        except ValueError as error:
            raise ValueError(f"{self._name}: {error}") from None

    def summary(self) -> tuple[int, str]:
        """Return how many positions are due today, and a sentence on what is due next."""
        self._catch_up()
        days, today = [memory.due for memory in self._memories.values()], now().date()
        if not days:
            return 0, "Nothing has been practised yet."
        day = max(today, min(days))
        count = sum(each <= day for each in days)
        due = f"{count:,} position{' is' if count == 1 else 's are'} due"
        if day == today:
            return count, f"{due} today."
        return 0, f"Nothing is due today. {due} on {day}."

    def add(self, exercise: Exercise, attempt: Attempt) -> None:
        """Put an attempt on the disk."""
        board = exercise.problem.board
        key, turn = _position(board), board.canonical_symmetry()
        with self._locked():
            ending, moment = self._catch_up(), now()
            card = _after(self._memories.get(key), attempt.correct, moment.date())
            entry = {
                "time": moment.isoformat(timespec="seconds"),
                "position": key,
                "move": attempt.move and board._move(attempt.move).transformed(turn).notation,
                "correct": attempt.correct,
                "loss": attempt.loss,
                "due": card.due.date().isoformat(),
                "fsrs": [int(card.state), card.stability, card.difficulty],
            }
            # Through JSON and back, so that it compares with what was read.
            if (stored := json.loads(json.dumps(exercise.to_json()))) != self._exercises.get(key):
                entry["exercise"] = stored
            lines = [entry] if self._has_version else [{_FIRST_KEY: _VERSION}, entry]
            self._write(ending + "".join(f"{json.dumps(line)}\n" for line in lines))

    def _forget(self) -> None:
        self._memories: dict[str, _Memory] = {}
        self._exercises: dict[str, dict[str, Any]] = {}
        self._bytes_read, self._lines_read, self._has_version = 0, 0, False
        self._last_bytes = b""

    def _catch_up(self) -> str:
        """Read what is new in the file. Return what must be written to end its last line."""
        if not self._path.exists():
            self._forget()
            return ""
        with self._path.open("rb") as file:
            start = file.readline(_LONGEST_FIRST_LINE).decode("utf-8-sig", "replace")
            if not _START.startswith(start.partition(_CUT_OFF)[0][: len(_START)]):
                advice = "give a new file's name, or save it as UTF-8 if an editor changed that"
                raise ValueError(f"{self._name} is not a practice log: {advice}")
            file.seek(self._bytes_read - len(self._last_bytes))
            if file.read(len(self._last_bytes)) != self._last_bytes:
                # An editor, or a program that syncs folders, has written the file anew.
                self._forget()
                file.seek(0)
            new = file.read()
        # Whatever an editor made of the ends of lines, each byte stays in its place.
        data = new.replace(b"\r\n", b" \n").replace(b"\r", b"\n")
        *lines, rest = data.decode("utf-8-sig", "replace").split("\n")
        for number, line in enumerate(lines, self._lines_read + 1):
            if not self._take(line) and line.strip() and not line.rstrip().endswith(_CUT_OFF):
                raise ValueError(f"line {number} of {self._name} is damaged: delete that line")
        whole = new[: data.rfind(b"\n") + 1]
        self._bytes_read += len(whole)
        self._last_bytes = (self._last_bytes + whole)[-_BYTES_COMPARED:]
        self._lines_read += len(lines)
        return rest and ("\n" if self._take(rest) else f"{_CUT_OFF}\n")

    def _take(self, line: str) -> bool:
        """Take in a line, and return whether it is whole."""
        try:
            entry = json.loads(line)
            if _FIRST_KEY not in entry:
                key, (state, stability, difficulty) = str(entry["position"]), entry["fsrs"]
                last, due = date.fromisoformat(entry["time"][:10]), date.fromisoformat(entry["due"])
                if state not in (1, 2, 3) or not (stability > 0 and difficulty > 0):
                    return False
                self._memories[key] = _Memory(last, due, state, stability, difficulty)
                if "exercise" in entry:
                    self._exercises[key] = entry["exercise"]
                return True
            version = entry[_FIRST_KEY]
        except _DAMAGE:
            return False
        if version != _VERSION:
            raise ValueError(
                f"{self._name} is a log of version {version}: it needs a newer roundel"
            )
        self._has_version = True
        return True

    def _locked(self) -> AbstractContextManager[object]:
        if not HAS_PROCESSES:
            return nullcontext()
        # A browser has no other writers, and so no need of this package.
        from filelock import FileLock

        return FileLock(self._path.with_name(f".{self._path.name}.lock"), timeout=_LOCK_SECONDS)

    def _write(self, text: str) -> None:
        try:
            with self._path.open("ab") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._name)) from None


def _position(board: OthelloBoard) -> str:
    return board.transformed(board.canonical_symmetry()).to_obf()


def _after(memory: _Memory | None, is_correct: bool, today: date) -> "Card":
    """Return fsrs's card of a position after one more attempt."""
    from fsrs import Card, Rating, Scheduler, State

    def start_of(day: date) -> datetime:
        # Practice goes by the calendar, so that last night was a day ago.
        return datetime.combine(day, time(), timezone.utc)

    # A card without an id sleeps, to take a new one from the clock.
    card = Card(card_id=0)
    if memory:
        card.state, card.last_review = State(memory.state), start_of(memory.last)
        card.stability, card.difficulty = memory.stability, memory.difficulty
    # With one step of no length, a miss stays due until it is solved.
    steps = [timedelta(0)]
    scheduler = Scheduler(learning_steps=steps, relearning_steps=steps, enable_fuzzing=False)
    rating = Rating.Good if is_correct else Rating.Again
    return scheduler.review_card(card, rating, start_of(today))[0]
