"""The Go Text Protocol, version 2, as Othello programs use it: a client, and a server.

Unlike Go, they have a column I and count rows from the top, as Quarry does.
"""

import math
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from inspect import signature

from roundel._native import OthelloBoard, OthelloMove, __version__
from roundel._othello.play import BotResigned, Clock, can_place_disc
from roundel._othello.types import TimedBot
from roundel._othello.values import Player
from roundel._protocols.client import Client, Resigned, whole_seconds
from roundel._protocols.notation import read_move
from roundel._support.terminal import printable

_COLOURS = {"b": Player.BLACK, "black": Player.BLACK, "w": Player.WHITE, "white": Player.WHITE}


class GtpClient(Client):
    """Sends only the moves that are new to the engine."""

    # The moves that the engine has on its board, if we know them.
    _moves: list[OthelloMove] | None = None
    _size = 8

    @staticmethod
    def check(board: OthelloBoard) -> None:
        if board.fewest_wins:
            raise ValueError("GTP cannot tell an engine that the fewest discs win")
        if board.rows != board.cols:
            raise ValueError(f"GTP is only for square boards, not {board.rows}x{board.cols}")
        if board.root() != OthelloBoard(board.rows):
            raise ValueError("a GTP engine needs a game from the standard start, not a set-up one")

    def greet(self) -> None:
        self._command(f"boardsize {self._size}")

    def ask(self, board: OthelloBoard, clock: Clock) -> str:
        if board.rows != self._size:
            self._size, self._moves = board.rows, None
            self.greet()
        history, known = board.get_move_history(), self._moves
        if known is None or known != history[: len(known)]:
            self._command("clear_board")
            known = []
        for ply, move in enumerate(history[len(known) :], start=len(known)):
            # Some engines must be told of a pass. Others have made it already, and refuse it.
            self._command(f"play {_colour(ply)} {move.notation}", may_be_refused=move.is_pass)
        colour = _colour(len(history))
        if clock.for_game < math.inf:
            seconds = whole_seconds(clock)
            if not known:
                # Here, 0 would mean that there is no limit.
                self._command(f"time_settings {seconds or 1} 0 0", may_be_refused=True)
            self._command(f"time_left {colour} {seconds} 0", may_be_refused=True)
        answer = self._command(f"genmove {colour}")
        if answer.lower() == "resign":
            raise Resigned(f"{self._name} resigned")
        with suppress(ValueError):
            self._moves = [*history, read_move(answer)]
        return answer

    def _command(self, request: str, *, may_be_refused: bool = False) -> str:
        self.send(request)
        while not (reply := self.read()).startswith(("=", "?")):
            pass
        if reply.startswith("?") and not may_be_refused:
            raise self.error(f"answered {reply[:80]!r}")
        return reply[1:].strip()


def _colour(ply: int) -> str:
    return "white" if ply % 2 else "black"


class _Clocks:
    """Main time, and then `stones` moves in each `period` of overtime. Without times, no limit."""

    def __init__(self, main: float = 0, period: float = 0, stones: float = 0) -> None:
        self._overtime_per_move = period / stones if stones else 0
        # A period without stones is how GTP says that there is no limit.
        self._is_unlimited = bool(period and not stones)
        seconds = max(main, self._overtime_per_move)
        self._start = math.inf if self._is_unlimited else seconds or math.inf
        self.reset()

    def reset(self) -> None:
        """Begin a new game."""
        self.left = dict.fromkeys(Player, self._start)

    def set(self, player: Player, seconds: float, stones: float = 0) -> None:
        """Set a player's time, which is main time unless `stones` moves are due within it."""
        if not self._is_unlimited:
            self.left[player] = seconds if stones else max(seconds, self._overtime_per_move)


class GtpServer:
    """Answers commands. A forced pass may be announced or left out, as programs do both."""

    def __init__(self, bot: TimedBot, name: str, say: Callable[[str], None]) -> None:
        self._bot, self._say = bot, say
        self._board = OthelloBoard()
        self._clocks = _Clocks()
        # The board before each command that changed it, for `undo`.
        self._earlier: list[OthelloBoard] = []
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: printable(name),
            "version": lambda: __version__,
            "known_command": lambda command: str(command in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "list_games": lambda: "Othello",
            "set_game": self._set_game,
            "boardsize": self._boardsize,
            "clear_board": self._clear_board,
            "komi": lambda komi: None,
            "time_settings": self._time_settings,
            "time_left": self._time_left,
            "play": self._play,
            "genmove": self._genmove,
            "reg_genmove": lambda colour: self._choose(colour).notation.upper(),
            "undo": self._undo,
            "final_score": self._final_score,
            "showboard": lambda: f"\n{self._board}",
            "quit": lambda: None,
        }

    def serve(self, lines: Iterable[str]) -> None:
        """Answer each line, until `quit`."""
        for line in lines:
            words = line.partition("#")[0].lower().split()
            number = words.pop(0) if words and words[0].isdecimal() else ""
            if not words and not number:
                continue
            try:
                self._say(f"={number} {self._obey(*words) or ''}\n")
            except BotResigned:
                self._say(f"={number} resign\n")
            except ValueError as error:
                self._say(f"?{number} {printable(str(error))}\n")
            if words == ["quit"]:
                return

    def _obey(self, name: str = "", *arguments: str) -> str | None:
        if name not in self._commands:
            raise ValueError("unknown command")
        command = self._commands[name]
        if len(arguments) != len(signature(command).parameters):
            raise ValueError("syntax error")
        return command(*arguments)

    def _set_game(self, game: str) -> None:
        if game not in ("othello", "reversi"):
            raise ValueError("unsupported game")

    def _boardsize(self, size: str) -> None:
        try:
            self._board = OthelloBoard(int(size))
        except ValueError:
            raise ValueError("unacceptable size") from None
        self._clear_board()

    def _clear_board(self) -> None:
        self._board, self._earlier = self._board.root(), []
        self._clocks.reset()

    def _time_settings(self, main: str, period: str, stones: str) -> None:
        self._clocks = _Clocks(*map(_number, (main, period, stones)))

    def _time_left(self, colour: str, seconds: str, stones: str) -> None:
        self._clocks.set(_player(colour), _number(seconds), _number(stones))

    def _play(self, colour: str, vertex: str) -> None:
        try:
            move = self._board._move(read_move(vertex))
        except ValueError:
            raise ValueError("syntax error") from None
        self._apply(colour, move)

    def _genmove(self, colour: str) -> str:
        player, start = _player(colour), time.monotonic()
        move = self._choose(colour)
        self._apply(colour, move)
        # The other side need not tell us the time before each move.
        self._clocks.set(player, self._clocks.left[player] - (time.monotonic() - start))
        return move.notation.upper()

    def _choose(self, colour: str) -> OthelloMove:
        board = self._board_for(colour)
        if not can_place_disc(board):
            return OthelloMove.PASS
        return self._bot(board, self._clocks.left[board.current_player])

    def _apply(self, colour: str, move: OthelloMove) -> None:
        board = self._board_for(colour)
        if board.is_legal(move):
            board.apply_move(move)
        elif not (move.is_pass and board.outcome()):
            raise ValueError("illegal move")
        self._earlier.append(self._board)
        self._board = board

    def _board_for(self, colour: str) -> OthelloBoard:
        """Return a copy of the board on which it is this colour's turn, if the game goes on."""
        board = self._board.copy()
        if board.current_player is not _player(colour) and not board.outcome():
            if not board.is_legal("pass"):
                raise ValueError(f"illegal move: it is {board.current_player}'s turn")
            board.apply_move("pass")
        return board

    def _undo(self) -> None:
        if not self._earlier:
            raise ValueError("cannot undo")
        self._board = self._earlier.pop()

    def _final_score(self) -> str:
        if not (outcome := self._board.outcome()):
            raise ValueError("cannot score")
        return f"{outcome.winner.name[0]}+{abs(outcome.margin)}" if outcome.winner else "0"


def _player(colour: str) -> Player:
    if colour not in _COLOURS:
        raise ValueError("syntax error")
    return _COLOURS[colour]


def _number(text: str) -> float:
    """Read a time or a count. A clock that has run out may be sent as less than zero."""
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError("syntax error")
    return max(number, 0)
