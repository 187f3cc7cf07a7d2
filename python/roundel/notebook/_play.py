"""The board to play on."""

import inspect
import io
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from roundel._engine.hints import hint_depth, score_moves_with_book
from roundel._engine.search import Engine
from roundel._native import IllegalMoveError, OthelloBoard, OthelloMove
from roundel._othello.play import add_closing_passes, play_turn, with_clock
from roundel._othello.types import Bot, MoveLike
from roundel._othello.values import Player
from roundel._support.checks import check_board, check_bot
from roundel.notebook._assets import read_assets
from roundel.notebook._board import ClickableBoard, Message, fingerprint, score_marks, sendable
from roundel.notebook._game import InteractiveGame
from roundel.svg import _drawing
from roundel.svg._drawing import DEFAULT_SIZE, check_size

_HINT_SECONDS = 2
_LONGEST_PRINTS = 10_000


class BoardWidget(ClickableBoard):
    """A board to play on with the mouse or the keyboard.

    It shares `board`, or starts a new game. `opponent` is any bot; without one, people play both
    sides. `play_as` is the person's side against a bot: by default the side to move. `size` is the
    width in pixels.
    """

    __module__ = "roundel.notebook"

    _esm = read_assets("board.js", "play.js")
    _css = read_assets("controls.css", "board.css")

    def __init__(
        self,
        board: OthelloBoard | None = None,
        *,
        opponent: Bot | None = None,
        play_as: Player | str | None = None,
        size: int = DEFAULT_SIZE,
    ) -> None:
        board = OthelloBoard() if board is None else check_board(board)
        person = board.current_player if play_as is None else _read_side(play_as)
        if opponent is not None:
            check_bot("opponent", opponent)
        self._game = InteractiveGame(board, opponent, person)
        super().__init__(check_size(size))
        self._let_bot_move()

    @property
    def board(self) -> OthelloBoard:
        """The live board. Changes that a cell makes to it show when the cell ends."""
        return self._game.board

    def play(self, move: MoveLike) -> None:
        """Play a move as a click would, and let the bot answer. An illegal move raises."""
        if self._game.is_bots_turn():
            raise IllegalMoveError(f"it is the bot's turn, as {self.board.current_player}")
        self.board.apply_move(move)
        self._let_bot_move()

    def hint(self) -> None:
        """Write the engine's score on each possible move, and highlight the best ones."""
        scored = []
        try:
            self._show(busy=True)
            scored = score_moves_with_book(
                Engine(), self.board, depth=hint_depth(self.board), time=_HINT_SECONDS
            )
        finally:
            self._show(**score_marks(scored))

    def undo(self) -> None:
        """Take back a person's last disc and all that followed, or with none, the last new game."""
        self._game.undo()
        self._show()

    def new_game(self) -> None:
        """Take back every move, and let the bot begin if it is first. `undo` brings them back."""
        self._game.restart()
        self._let_bot_move()

    def refresh(self) -> None:
        """Show changes to `board` now, without waiting for the cell to end."""
        if self._scene["game"] != fingerprint(self.board):
            self._show()

    def __repr__(self) -> str:
        return f"<BoardWidget: {_drawing.status(self.board)}>"

    def _after_cell(self, _result: object) -> None:
        self.refresh()

    def _answer(self, message: Message) -> None:
        # No cell is running, so what the bot prints would be lost.
        with redirect_stdout(prints := io.StringIO()), redirect_stderr(prints):
            self._act(message)
        if text := prints.getvalue():
            self._scene = self._scene | {"prints": sendable(text[-_LONGEST_PRINTS:])}

    def _act(self, message: Message) -> None:
        name = message["action"]
        # A move made while the bot was thinking was meant for a position that is gone.
        is_stale = self._game.bot is not None and message["game"] != fingerprint(self.board)
        if is_stale and name in ("play", "pass"):
            self.refresh()
        elif name == "play":
            if self._game.is_persons_turn() and self.board.is_legal(message["index"]):
                self.play(message["index"])
        elif action := self._actions().get(name):
            action()

    def _actions(self) -> dict[str, Callable[[], None]]:
        """Return what each button does, for those that can be pressed now."""
        game, actions = self._game, {}
        if game.is_bots_turn():
            actions["resume"] = self._let_bot_move
        if game.is_persons_turn() and self.board.is_legal(OthelloMove.PASS):
            actions["pass"] = lambda: self.play(OthelloMove.PASS)
        elif game.is_persons_turn():
            actions["hint"] = self.hint
        if game.can_undo():
            actions["undo"] = self.undo
        if self.board.get_move_history():
            actions["new"] = self.new_game
        return actions

    def _let_bot_move(self) -> None:
        error = ""
        try:
            if self._game.is_bots_turn():
                self._show(busy=True)
                self._game.play_bots_turn()
            add_closing_passes(self.board)
        except (Exception, SystemExit) as failure:
            error = _explain(failure)
        finally:
            # Also after Ctrl-C, or the page would wait for ever.
            self._show(error=error)

    def _show(self, *, busy: bool = False, error: str = "", **marks: Any) -> None:
        board, names = self.board, self._game.names()
        playable = self._game.is_persons_turn() and not busy
        self._scene = self._draw(board, names, playable=playable, **marks) | {
            "game": fingerprint(self.board),
            "actions": [] if busy else list(self._actions()),
            "busy": busy,
            "error": error,
            "prints": "",
        }
        self._keep_still(board, names)


def _read_side(side: Player | str) -> Player:
    if isinstance(side, Player):
        return side
    if not isinstance(side, str):
        raise TypeError(f"play_as must be a Player or a string, not {type(side).__name__}")
    if side.upper() not in Player.__members__:
        raise ValueError(f"play_as must be 'black' or 'white', not {side!r}")
    return Player[side.upper()]


def _explain(failure: BaseException) -> str:
    """Describe a bot's failure, with the part of the traceback that is the bot's."""
    ours = {__file__, inspect.getfile(InteractiveGame)}
    ours |= {inspect.getfile(play_turn), inspect.getfile(with_clock)}
    frames = [f for f in traceback.extract_tb(failure.__traceback__) if f.filename not in ours]
    lines = traceback.format_exception_only(failure) + traceback.format_list(frames[-5:])
    return sendable(f"The bot failed to move.\n{''.join(lines)}")
