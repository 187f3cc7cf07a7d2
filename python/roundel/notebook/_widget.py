"""The board that can be clicked. Python keeps the game and draws it; widget.js reports clicks."""

import inspect
import traceback
from collections.abc import Callable
from typing import Any

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell

from roundel import svg
from roundel._engine.hints import hint_depth
from roundel._engine.search import Engine
from roundel._native import IllegalMoveError, OthelloBoard, OthelloMove
from roundel._othello.clock import with_clock
from roundel._othello.play import add_closing_passes, choose_move
from roundel._othello.types import Bot, MoveLike
from roundel._othello.values import Player
from roundel._support.checks import check_board, check_bot
from roundel.notebook._assets import read_asset
from roundel.notebook._game import InteractiveGame
from roundel.svg import _othello
from roundel.svg._markup import DEFAULT_SIZE, check_size

_HINT_SECONDS = 2


class BoardWidget(anywidget.AnyWidget):
    """A board to play on with the mouse or the keyboard.

    It shares `board`, or starts a new game. `opponent` is any bot; without one, people play both
    sides. `play_as` is the person's side against a bot: by default the side to move. `size` is the
    width in pixels.
    """

    __module__ = "roundel.notebook"

    _esm = read_asset("widget.js")
    _css = read_asset("controls.css") + read_asset("widget.css")
    # All that the page shows, in one piece so that it is never half changed.
    _scene = traitlets.Dict().tag(sync=True)
    _shell: InteractiveShell | None = None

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
        self._size = check_size(size)
        super().__init__()
        self.on_msg(self._on_message)
        self._shell = get_ipython()
        if self._shell:
            self._shell.events.register("post_run_cell", self._after_cell)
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
            scored = Engine().score_moves(
                self.board, depth=hint_depth(self.board), time=_HINT_SECONDS
            )
        finally:
            self._show(
                labels={a.move: format(a.score, "+d" if a.exact else "+.1f") for a in scored},
                highlight=[a.move for a in scored if a.score == scored[0].score],
            )

    def undo(self) -> None:
        """Take back the last disc that a person placed, if there is one, and all that followed."""
        self._game.take_back(self._game.plies_to_undo())
        self._show()

    def new_game(self) -> None:
        """Take back every move, and let the bot begin if it is first."""
        self._game.take_back(len(self.board.get_move_history()))
        self._let_bot_move()

    def refresh(self) -> None:
        """Show changes to `board` now, without waiting for the cell to end."""
        if self._scene["game"] != self._fingerprint():
            self._show()

    def close(self) -> None:
        """Take the widget off the page. Its board stays usable."""
        shell, self._shell = self._shell, None
        if shell:
            shell.events.unregister("post_run_cell", self._after_cell)
        super().close()

    def __repr__(self) -> str:
        return f"<BoardWidget: {_othello.status(self.board)}>"

    def _after_cell(self, _result: object) -> None:
        self.refresh()

    def _on_message(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        # A click made while the bot was thinking was meant for a position that is gone.
        if self._game.bot is not None and message["game"] != self._fingerprint():
            self.refresh()
        elif message["action"] == "play":
            if self._game.is_persons_turn() and self.board.is_legal(message["index"]):
                self.play(message["index"])
        elif action := self._actions().get(message["action"]):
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
        if game.plies_to_undo():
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

    def _fingerprint(self) -> str:
        """Return a text that changes whenever the game does."""
        return f"{self.board.to_transcript()} {len(self.board.get_move_history())}"

    def _show(self, *, busy: bool = False, error: str = "", **marks: Any) -> None:
        board = self.board
        playable = self._game.is_persons_turn() and not busy
        picture = svg.board(
            board, size=self._size, hints=playable, names=self._game.names(), **marks
        )
        self._scene = {
            "game": self._fingerprint(),
            "picture": str(picture),
            "size": self._size,
            "grid": {"left": _othello.LEFT, "top": _othello.TOP, "side": _othello.SIDE},
            "summary": _othello.describe(board),
            "discs": [str(board[square] or "empty").lower() for square in _othello.SQUARES],
            "possible": [move.index for move in board.get_possible_moves() if playable],
            "actions": [] if busy else list(self._actions()),
            "busy": busy,
            "error": error,
        }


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
    ours |= {inspect.getfile(choose_move), inspect.getfile(with_clock)}
    frames = [f for f in traceback.extract_tb(failure.__traceback__) if f.filename not in ours]
    lines = traceback.format_exception_only(failure) + traceback.format_list(frames[-5:])
    return f"The bot failed to move.\n{''.join(lines)}".encode(errors="replace").decode()
