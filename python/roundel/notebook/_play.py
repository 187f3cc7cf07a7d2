"""The board to play on."""

from __future__ import annotations

import io
from contextlib import redirect_stderr, redirect_stdout

from roundel._boards.game import InteractiveGame
from roundel._boards.model import Json, read_side
from roundel._boards.play import LONGEST_PRINTS, PlayModel
from roundel._native import OthelloBoard
from roundel._othello.types import Bot, MoveLike
from roundel._othello.values import Player
from roundel._support.checks import check_board, check_bot
from roundel.notebook._board import ClickableBoard
from roundel.svg._drawing import DEFAULT_SIZE, check_size, status


class BoardWidget(ClickableBoard[PlayModel]):
    """A board to play on with the mouse or the keyboard.

    - `board`: any board, which is shared and not copied. By default it is a new game.
    - `opponent`: any bot. Without one, people play both sides.
    - `play_as`: the person's side against a bot, as a `Player`, "black" or "white". By default it
      is the side to move.
    - `size`: the width in pixels, from 16 to 10,000.

    Move with the arrows or type a square, and play with Enter or Space. Ctrl+Z is Undo, and Turn
    shows the board from the other side. Keys stay in a widget, Shift+Enter too: only Ctrl+S reaches
    the notebook, and Escape leaves the board. Screen readers get the discs, the score and the turn.

    In a notebook, a bot that moves first waits until the widget is shown or used, or its cell ends.
    The board says so if its kernel has stopped, or is silent for two seconds.
    """

    __module__ = "roundel.notebook"

    def __init__(
        self,
        board: OthelloBoard | None = None,
        *,
        opponent: Bot | None = None,
        play_as: Player | str | None = None,
        size: int = DEFAULT_SIZE,
    ) -> None:
        board = OthelloBoard() if board is None else check_board(board)
        person = board.current_player if play_as is None else read_side("play_as", play_as)
        if opponent is not None:
            check_bot("opponent", opponent)
        model = PlayModel(InteractiveGame(board, opponent, person), has_threads=False)
        super().__init__("play", model, check_size(size))
        # In a notebook, a bot that begins waits until the board shows, is used, or the cell ends.
        self._has_begun = False
        if not self._shell:
            self._begin()

    @property
    def board(self) -> OthelloBoard:
        """The live board. Changes that a cell makes to it show when the cell ends."""
        return self._begin().position().board

    def play(self, move: MoveLike) -> None:
        """Play a move as a click would, and let the bot answer.

        An illegal click does nothing, but here an illegal move raises `IllegalMoveError`.
        """
        self._begin().play(move)
        self._finish()

    def hint(self) -> None:
        """Write the engine's score on each possible move, and highlight the best ones.

        A score is the final margin to expect for the side to move, after at most two seconds. A
        whole number is exact, as it is from 20 empty squares if the time suffices.
        """
        self._begin().hint()
        self._finish()

    def undo(self) -> None:
        """Take back the person's last move, and the bot's answer to it.

        If the person has not moved since `new_game`, this brings the old game back.
        """
        self._begin().undo()
        self._finish()

    def new_game(self) -> None:
        """Take back every move, and let the bot begin if it is first. `undo` brings them back."""
        self._begin().new_game()
        self._finish()

    def refresh(self) -> None:
        """Show changes to `board` now, without waiting for the cell to end."""
        if (scene := self._begin().scene())["game"] != self._scene["game"]:
            self._show(scene)

    def __repr__(self) -> str:
        return f"<BoardWidget: {status(self._model.position().board)}>"

    def _begin(self) -> PlayModel:
        if not self._has_begun:
            self._has_begun = True
            self._finish()
        return self._model

    def _ipython_display_(self) -> None:
        super()._ipython_display_()
        self._begin()

    def _after_cell(self, _result: object) -> None:
        self.refresh()

    def _answer(self, message: Json) -> None:
        # A cell is doing the work that the page asks about.
        if message["action"] in ("hello", "news"):
            return
        # No cell is running, so what the bot prints would be lost.
        with redirect_stdout(prints := io.StringIO()), redirect_stderr(prints):
            self._model.handle(message)
            self._finish()
        if text := prints.getvalue()[-LONGEST_PRINTS:]:
            self._scene = self._scene | {"prints": text.encode(errors="replace").decode()}
