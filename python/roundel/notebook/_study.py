"""The board to study a game on."""

from __future__ import annotations

import os

from roundel._boards.model import shared_engine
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

    - `game`: a tree, which is shared, or else a board, a record, a problem, a text or a file.
    - `database`: a `Database`, or the games or files to make one of.
    - `engine`: the engine that works in the background. By default it has half of the cores.
    - `size`: the width of the board in pixels, from 16 to 10,000.

    The numbers on the squares are the final margin for the side to move, and those with a decimal
    are estimates. They come from the book, or from a search that deepens to 18 moves. From 26 empty
    squares they are proven, if that takes under 30 seconds. The graph and the marks on the moves
    come from a review of the main line, and do not deepen. Where the board shows the review's
    scores, the Scores button brings back its own.

    Undo (Ctrl+Z) takes back up to 200 changes, and Redo (Ctrl+Y) makes them again. A game of the
    database opens as its file has it, but one from WTHOR is turned like the board. Download gives
    the game alone, as PGN if the name ends so and otherwise as SGF.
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
        engine = shared_engine(-(-usable_cores() // 2)) if engine is None else check_engine(engine)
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
