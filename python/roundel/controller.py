"""The console game's controller: it reads commands, changes the board, and prints the view."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TextIO

from roundel._console import commands, screen, text
from roundel._engine.hints import hint_depth, search_with_book
from roundel._engine.search import Engine
from roundel._native import IllegalMoveError, OthelloBoard
from roundel._othello.play import play_turn, plies_back_to, with_clock
from roundel._othello.types import Bot
from roundel._othello.values import OthelloView, Player
from roundel._support.checks import check_board, check_bot
from roundel._support.terminal import explain

if TYPE_CHECKING:
    from roundel._console.files import GameFiles

__all__ = ["OthelloController"]


class OthelloController:
    """A game of Othello in the console.

    - `stdin`: the stream of commands. Without one they come from `input()`, which edits lines on a
      terminal and works in a notebook.
    - `stdout`: where everything is written, by default `sys.stdout`. Unless that is a terminal, the
      board is the plain one of `print(board)`.
    - `board`: the game goes on from a copy of this.
    - `black`, `white`: a bot, or None for a person.

    Letter case and spacing do not matter in a command. A line may have 10,000 characters, and one
    that starts with `#` is a comment.

    Against a bot, `undo` goes back as far as the person's turn. A `hint` is exact from 20 empty
    squares. `save` keeps a file's other games. A new file has the format of its suffix, or else
    holds a transcript. A loaded game keeps its players, its headers, and the notes on all the
    moves that were not undone.
    """

    def __init__(
        self,
        stdin: TextIO | None = None,
        stdout: TextIO | None = None,
        *,
        board: OthelloBoard | None = None,
        black: Bot | None = None,
        white: Bot | None = None,
    ) -> None:
        for name, stream, method in [("stdin", stdin, "readline"), ("stdout", stdout, "write")]:
            if stream is not None and not hasattr(stream, method):
                raise TypeError(f"{name} must be a text stream, not {type(stream).__name__}")
        self._stdin, self._stdout = stdin, sys.stdout if stdout is None else stdout
        is_terminal = getattr(self._stdout, "isatty", bool)()
        self._screen = screen.Screen(self._stdout) if is_terminal else None
        self._view = OthelloView(OthelloBoard() if board is None else check_board(board).copy())
        sides = {Player.BLACK: black, Player.WHITE: white}
        self._bots = {player: bot for player, bot in sides.items() if bot is not None}
        for player, bot in self._bots.items():
            check_bot(f"{player}'s bot", bot)
        # A game that was finished when it was loaded stays open, to be looked at and undone.
        self._stays_open = False
        # Each command takes the rest of its line, and returns its reply.
        self._commands: dict[str, Callable[[str], str]] = {
            "move": self._move,
            "undo": self._undo,
            "showBoard": self._show_board,
            "showValue": lambda _: f"Value: {self._board.get_value()}",
            "showHistory": lambda _: text.history(self._board),
            "hint": self._hint,
            "save": self._save,
            "load": self._load,
            "help": lambda _: text.HELP,
            "quit": self._quit,
        }

    @property
    def _board(self) -> OthelloBoard:
        return self._view.board

    def run(self) -> OthelloBoard:
        """Play until the game is finished, `quit` is typed or the input ends. Return the board."""
        if len(self._bots) < len(Player):
            self._say(text.welcome(self._board))
        self._show_board()
        with suppress(EOFError):
            while self._stays_open or not self._board.is_finished():
                if self._is_bots_turn():
                    self._let_bot_move()
                else:
                    self._ask_until_the_board_changes()
                self._show_board()
        return self._board

    def _say(self, message: str) -> None:
        if message:
            print(screen.wrap(message) if self._screen else message, file=self._stdout, flush=True)

    def _show_board(self, _: str = "") -> str:
        if self._screen:
            print(f"\n{self._screen.draw(self._board)}", file=self._stdout)
        self._say(text.under_the_board(self._board) if self._screen else text.turn(self._view))
        return ""

    def _is_bots_turn(self) -> bool:
        return self._board.current_player in self._bots and not self._board.is_finished()

    def _let_bot_move(self) -> None:
        player = self._board.current_player
        play_turn(with_clock(self._bots[player]), self._board)
        self._say(text.played(player, self._board.get_move_history()[-1]))

    def _ask_until_the_board_changes(self) -> None:
        view, history = self._view, self._board.get_move_history()
        while self._view is view and self._board.get_move_history() == history:
            self._say(self._obey(commands.read_line(self._stdin, self._stdout)))

    def _obey(self, line: str) -> str:
        if line.lstrip()[:1] in ("", "#"):
            return ""
        try:
            name, argument = commands.split_command(line, self._commands)
            return self._commands[name](argument)
        except (ValueError, OSError) as error:
            return text.refusal(explain(error))

    def _move(self, typed: str) -> str:
        if not typed:
            raise ValueError("move needs a square, as in move (2, 3) or move d3")
        try:
            self._board.apply_move(self._view.parse_move(typed))
        except IllegalMoveError as error:
            return text.refusal(text.in_notation_of(typed, str(error)))
        return ""

    def _undo(self, typed: str) -> str:
        count, length = commands.parse_undo_count(typed), len(self._board.get_move_history())
        stops = plies_back_to(set(Player).difference(self._bots), self._board)
        if not stops:
            raise ValueError(f"there is no move {'of yours ' if length else ''}to undo")
        for _ in range(next((back for back in stops if back >= count), stops[-1])):
            self._board.undo_last_move()
        self._stays_open = False
        return ""

    def _hint(self, _: str) -> str:
        if self._board.is_finished():
            raise ValueError("the game is over")
        return text.hint(search_with_book(Engine(), self._board, depth=hint_depth(self._board)))

    @cached_property
    def _files(self) -> GameFiles:
        # A game that needs no file starts sooner without the readers.
        from roundel._console.files import GameFiles

        return GameFiles()

    def _save(self, typed: str) -> str:
        return self._files.save(typed, self._board)

    def _load(self, typed: str) -> str:
        board, reply = self._files.load(typed)
        self._view = OthelloView(board)
        self._stays_open = self._board.is_finished()
        return reply

    def _quit(self, _: str) -> str:
        raise EOFError
