"""The board to study a game on."""

import os

from roundel._boards.study import StudyModel
from roundel._engine.search import Engine, check_engine
from roundel._native import OthelloBoard
from roundel._othello.games import GameLike
from roundel._support.runtime import usable_cores
from roundel.notebook._board import ClickableBoard
from roundel.records import GameTree, Problem
from roundel.records._given import Games
from roundel.study import Database
from roundel.svg._drawing import DEFAULT_SIZE, check_size, status


class StudyWidget(ClickableBoard[StudyModel]):
    """An analysis board, with the moves, their graph, the engine's scores and a database.

    `game` is a tree, which is shared, or else a board, a record, a problem, a text or a file.
    `database` is a `Database`, or what makes one. `engine` works in the background, and by default
    has half of the cores. `size` is the width of the board in pixels.
    """

    __module__ = "roundel.notebook"

    def __init__(
        self,
        game: GameLike | Problem | os.PathLike[str] | None = None,
        *,
        database: Database | Games | None = None,
        engine: Engine | None = None,
        size: int = DEFAULT_SIZE,
    ) -> None:
        size = check_size(size)
        engine = Engine(threads=-(-usable_cores() // 2)) if engine is None else check_engine(engine)
        database = database if isinstance(database, Database | None) else Database(database)
        super().__init__("study", StudyModel(game, database=database, engine=engine), size)

    @property
    def tree(self) -> GameTree:
        """The live tree. Changes that a cell makes to it show when the cell ends."""
        return self._model.caught_up().tree

    @property
    def board(self) -> OthelloBoard:
        """The live board, at the move on show. Moves that a cell plays on it join the tree."""
        return self._model.caught_up().board

    def refresh(self) -> None:
        """Show changes to `tree` and `board` now, without waiting for the cell to end."""
        with self._model.lock:
            self._model.caught_up()
            self._show(self._model.scene())

    def __repr__(self) -> str:
        return f"<StudyWidget: {status(self.board)}>"

    def _after_cell(self, _result: object) -> None:
        self.refresh()
