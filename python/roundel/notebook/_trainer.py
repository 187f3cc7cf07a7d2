"""The board to practise on."""

from collections.abc import Callable
from functools import partial

from roundel import svg
from roundel._engine.review import report
from roundel._engine.search import Engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.values import Player
from roundel.notebook._assets import read_assets
from roundel.notebook._board import ClickableBoard, Message, Names, fingerprint, sendable
from roundel.study._exercises import Attempt, Exercise, Feedback, Source, exercises_of, judge
from roundel.svg._drawing import DEFAULT_SIZE, check_size


class TrainerWidget(ClickableBoard):
    """Sets positions, says what each answer was worth, and brings back the ones that were missed.

    `source` is problems or their file, a review whose faults are to be bettered, a tree whose lines
    are to be played, or a list of these. `play_as` keeps the positions of a side, or of the player
    of a name; a tree is by default drilled for its first mover. `size` is the width in pixels.
    """

    __module__ = "roundel.notebook"

    _esm = read_assets("board.js", "panels.js", "trainer.js")
    _css = read_assets("controls.css", "board.css", "panels.css", "trainer.css")

    def __init__(
        self, source: Source, *, play_as: Player | str | None = None, size: int = DEFAULT_SIZE
    ) -> None:
        size = check_size(size)
        self._exercises = exercises_of(source, play_as)
        self._engine, self._results = Engine(), list[Attempt]()
        super().__init__(size)
        self._start()

    @property
    def results(self) -> list[Attempt]:
        """The live list of every answer so far."""
        return self._results

    def __repr__(self) -> str:
        return f"<TrainerWidget: {self._tally()}>"

    def _start(self) -> None:
        # The first is on show. One that is solved leaves, and one that is missed goes to the end.
        self._waiting = list(self._exercises)
        self._missed: set[Exercise] = set()
        self._next()

    def _answer(self, message: Message) -> None:
        if message["action"] == "play":
            board, index = self._board(), message["index"]
            # The second click of a double click is no answer to the next question.
            is_meant = message["game"] == fingerprint(board)
            if self._is_asking() and is_meant and board.is_legal(index):
                self._judge(board._move(index))
        elif action := self._actions().get(message["action"]):
            action()

    def _actions(self) -> dict[str, Callable[[], None]]:
        if self._is_asking():
            return {"reveal": partial(self._judge, None)}
        if self._waiting:
            return {"next": self._next}
        return {"again": self._start} if self._exercises else {}

    def _is_asking(self) -> bool:
        return self._current is not None and self._feedback is None

    def _board(self) -> OthelloBoard:
        return self._current.problem.board if self._current else OthelloBoard()

    def _next(self, praise: str = "") -> None:
        self._current = self._waiting[0] if self._waiting else None
        self._feedback: Feedback | None = None
        self._show(praise)

    def _judge(self, move: OthelloMove | None) -> None:
        exercise = self._waiting[0]
        self._feedback = feedback = judge(exercise, move, self._engine)
        self._results.append(feedback.attempt)
        del self._waiting[0]
        if not feedback.attempt.correct:
            self._missed.add(exercise)
            self._waiting.append(exercise)
        elif move and exercise.is_drill and self._follow(exercise.problem.board.after(move)):
            return self._next(feedback.text)
        self._show(feedback.text)

    def _follow(self, board: OthelloBoard) -> bool:
        """Put the rest of the line that was chosen first. Return whether it goes on."""
        played = board.get_move_history()

        def follows(exercise: Exercise) -> bool:
            other = exercise.problem.board
            is_later = other.get_move_history()[: len(played)] == played
            is_new = exercise not in self._missed
            return exercise.is_drill and is_new and is_later and other.root() == board.root()

        self._waiting.sort(key=follows, reverse=True)
        return bool(self._waiting) and follows(self._waiting[0])

    def _tally(self) -> str:
        total, solved = len(self._exercises), len(self._exercises) - len(self._waiting)
        if not total:
            return "There is nothing to practise."
        if not self._waiting:
            return f"Done: {total - len(self._missed):,} of {total:,} right at the first try."
        again = len(self._missed.intersection(self._waiting))
        return f"{solved:,} of {total:,} solved" + f", {again:,} to come back" * bool(again) + "."

    def _show(self, text: str) -> None:
        exercise, feedback, board = self._current, self._feedback, self._board()
        game = exercise.problem.game if exercise else None
        names = (game.black, game.white) if game else (None, None)
        self._scene = self._draw(board, names, playable=self._is_asking()) | {
            "game": fingerprint(board),
            "frames": self._frames(feedback, board, names) if feedback else [],
            "question": exercise.question() if exercise else "",
            "origin": sendable(exercise.origin()) if exercise else "",
            "feedback": text,
            "isMissed": bool(feedback and not feedback.attempt.correct),
            "tally": self._tally(),
            "solved": 1 - len(self._waiting) / (len(self._exercises) or 1),
            "actions": list(self._actions()),
        }
        self._keep_still(board, names)

    def _frames(self, feedback: Feedback, board: OthelloBoard, names: Names) -> list[str]:
        """Draw the position with both moves' scores, and then each move of the line."""
        frames = [report.picture(feedback.comparison, board, names, self._size)]
        for move in feedback.line:
            board = board.after(move)
            if not move.is_pass:
                frames.append(svg.board(board, size=self._size, hints=False, names=names))
        return list(map(str, frames))
