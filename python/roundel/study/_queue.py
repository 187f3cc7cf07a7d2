"""The order in which exercises are set, in the terminal, the widget and the app."""

from collections.abc import Iterable

from roundel._native import OthelloBoard
from roundel.study._exercises import Attempt, Exercise
from roundel.study._log import PracticeLog


class Queue:
    """Sets each exercise once, and then the missed ones until they are solved.

    Every answer goes into the `log`, if there is one.
    """

    def __init__(self, exercises: Iterable[Exercise] = (), log: PracticeLog | None = None) -> None:
        self.log = log
        self.exercises, self.attempts = list(exercises), list[Attempt]()
        self.restart()

    def restart(self) -> None:
        """Set them all again."""
        self.unasked, self.to_repeat = list(self.exercises), list[Exercise]()
        self.missed: set[Exercise] = set()

    def add(self, exercise: Exercise) -> None:
        """Take one that was found later."""
        self.exercises.append(exercise)
        self.unasked.append(exercise)

    def first(self) -> Exercise | None:
        """Return the one to set now, or None if all are solved."""
        return next(iter(self.unasked or self.to_repeat), None)

    def record(self, exercise: Exercise, attempt: Attempt) -> bool:
        """Take an answer. If it was right and its line goes on, put that first and return True."""
        self.attempts.append(attempt)
        (self.to_repeat if exercise in self.missed else self.unasked).remove(exercise)
        if not attempt.correct:
            self.missed.add(exercise)
            self.to_repeat.append(exercise)
        if self.log:
            self.log.add(exercise, attempt)
        if attempt.correct and attempt.move and exercise.is_drill:
            return self._follow(exercise.problem.board.after(attempt.move))
        return False

    def solved(self) -> int:
        """Count those that need not come back."""
        return len(self.exercises) - len(self.unasked) - len(self.to_repeat)

    def first_tries(self) -> str:
        """Say how many of those that were asked were right at once."""
        asked = len(self.exercises) - len(self.unasked)
        return f"{asked - len(self.missed):,} of {asked:,} right at the first try."

    def _follow(self, board: OthelloBoard) -> bool:
        played = board.get_move_history()

        def follows(exercise: Exercise) -> bool:
            other = exercise.problem.board
            is_later = other.get_move_history()[: len(played)] == played
            return exercise.is_drill and is_later and other.root() == board.root()

        self.unasked.sort(key=follows, reverse=True)
        return bool(self.unasked) and follows(self.unasked[0])
