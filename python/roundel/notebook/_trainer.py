"""The board to practise on."""

from __future__ import annotations

import os

from roundel._boards.model import Json
from roundel._boards.train import TrainModel
from roundel._othello.values import Player
from roundel.notebook._board import ClickableBoard
from roundel.study._exercises import Attempt, Source, exercises_of
from roundel.study._log import PracticeLog
from roundel.study._queue import Queue
from roundel.svg._drawing import DEFAULT_SIZE, check_size


class TrainerWidget(ClickableBoard[TrainModel]):
    """Sets positions, says what each answer was worth, and brings back the ones that were missed.

    - `source`: problems, a review whose faults are to be bettered, a tree whose lines are to be
      played, a list of these, or a file of problems or of lines. Without one, all that is due in
      the `log` is set.
    - `play_as`: a side or a player's name, whose positions alone are set. By default a tree is
      drilled for the side that moves first in it.
    - `log`: a file that every answer is added to. With it, the positions that are due come first,
      then the new ones, and the rest are left out.
    - `size`: the width of the board in pixels, from 16 to 10,000.
    """

    __module__ = "roundel.notebook"

    def __init__(
        self,
        source: Source | None = None,
        *,
        play_as: Player | str | None = None,
        log: str | os.PathLike[str] | None = None,
        size: int = DEFAULT_SIZE,
    ) -> None:
        size, practice = check_size(size), None if log is None else PracticeLog(log)
        if source is not None:
            exercises = exercises_of(source, play_as)
            queue = Queue(practice.choose(exercises) if practice else exercises, practice)
        elif practice and play_as is None:
            queue = Queue(practice.due(), practice)
        else:
            raise TypeError("give a source, or only a log")
        super().__init__("train", TrainModel(queue, has_threads=False), size)

    @property
    def results(self) -> list[Attempt]:
        """The live list of every answer so far."""
        return self._model.queue.attempts

    def __repr__(self) -> str:
        return f"<TrainerWidget: {self._model.tally()}>"

    def _answer(self, message: Json) -> None:
        self._model.handle(message)
        self._finish()
