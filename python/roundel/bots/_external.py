"""Bots that ask another program for their moves."""

import os
import shlex
import shutil
import subprocess
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from roundel._native import OthelloBoard, OthelloMove
from roundel._protocols.child import Child, describe_exit
from roundel._protocols.notation import ggf, read_move
from roundel._support.checks import check_integer, check_seconds
from roundel.bots._base import BuiltInBot

if TYPE_CHECKING:
    from typing_extensions import Self

_Path = str | os.PathLike[str]
_DEFAULT_TIMEOUT = 60.0
# Debian installs engines here, and leaves it off the PATH of many accounts.
_GAMES_FOLDER = "/usr/games"
_TIME_TO_QUIT = 0.5


class ExternalEngineError(RuntimeError):
    """An outside engine did not start, died, fell silent, or gave an answer that makes no sense."""

    __module__ = "roundel.bots"


class _Connection:
    """A running engine."""

    def __init__(self, command: list[str], cwd: str | None, timeout: float) -> None:
        self._name = os.path.basename(command[0])
        self._timeout = timeout
        self._request = ""
        self._deadline = 0.0
        program = command[0]
        if program == self._name:
            program = shutil.which(program) or shutil.which(program, path=_GAMES_FOLDER) or program
        try:
            self._child = Child([program, *command[1:]], cwd=cwd)
        except OSError as error:
            raise ExternalEngineError(f"{self._name} could not be started: {error}") from None
        self.kill = weakref.finalize(self, self._child.close)
        # The moves that the engine has on its board, if we know them.
        self.moves: list[OthelloMove] | None = None

    def is_running(self) -> bool:
        return self._child.process.poll() is None

    def send(self, request: str) -> None:
        self._request, self._deadline = request, time.monotonic() + self._timeout
        self._child.send(f"{request}\n".encode())

    def read(self) -> str:
        try:
            if time.monotonic() > self._deadline:
                raise TimeoutError
            return self._child.read_line(self._deadline).decode(errors="replace").strip()
        except TimeoutError:
            raise self.error(f"did not answer within {self._timeout:g} s") from None
        except EOFError:
            raise self.error(describe_exit(self._child.process.wait())) from None

    def error(self, what_it_did: str) -> ExternalEngineError:
        message = f"{self._name} {what_it_did} after {self._request!r}"
        if last_words := self._child.take_output().strip()[-300:]:
            message += f"; it printed {last_words!r}"
        return ExternalEngineError(message)

    def quit(self) -> None:
        try:
            self.send("quit")
            with suppress(subprocess.TimeoutExpired):
                self._child.process.wait(_TIME_TO_QUIT)
        finally:
            self.kill()


class _ExternalBot(BuiltInBot):
    """Starts its engine when it is needed, and again after any failure."""

    _helper: _Connection | None = None

    def __init__(
        self, command: _Path | Sequence[_Path], cwd: _Path | None, timeout: float, **more: Any
    ) -> None:
        timeout = check_seconds("timeout", timeout)
        if not isinstance(cwd, str | os.PathLike | None):
            raise TypeError(f"cwd must be a string or a path, not {type(cwd).__name__}")
        super().__init__(
            command=_words(command),
            cwd=None if cwd is None else os.fspath(cwd),
            timeout=None if timeout == _DEFAULT_TIMEOUT else timeout,
            **more,
        )

    def close(self) -> None:
        """End the engine's process. Another move would start a new one."""
        engine, self._helper = self._helper, None
        if engine:
            engine.quit()

    def __enter__(self) -> "Self":
        self._helper = self._take_engine()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _take_engine(self) -> _Connection:
        """Return a running engine, which the caller hands back if it is still in step with us."""
        engine, self._helper = self._helper, None
        if engine and engine.is_running():
            return engine
        timeout = self._settings.get("timeout", _DEFAULT_TIMEOUT)
        engine = _Connection(self._settings["command"], self._settings.get("cwd"), timeout)
        try:
            self._greet(engine)
        except BaseException:
            engine.kill()
            raise
        return engine

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove]) -> OthelloMove:
        engine = self._take_engine()
        try:
            answer = self._ask(engine, board)
            with suppress(ValueError):
                if (move := read_move(answer)) in moves:
                    self._helper = engine
                    return move
            raise engine.error(f"answered {answer[:80]!r}, which is not a possible move,")
        except BaseException:
            engine.kill()
            raise

    def _greet(self, engine: _Connection) -> None:
        raise NotImplementedError

    def _ask(self, engine: _Connection, board: OthelloBoard) -> str:
        raise NotImplementedError


class GtpBot(_ExternalBot):
    """An engine that speaks the Go Text Protocol, as in `GtpBot(["gtp-rhino", "-l", "3"])`.

    It runs in the folder `cwd`, and has `timeout` seconds for each answer. Use `with` or `close()`
    to end its process. The game must come from the standard start, as GTP cannot set up a board.
    """

    __module__ = "roundel.bots"

    def __init__(
        self,
        command: _Path | Sequence[_Path],
        *,
        cwd: _Path | None = None,
        timeout: float = _DEFAULT_TIMEOUT,
    ) -> None:
        super().__init__(command, cwd, timeout)

    def _greet(self, engine: _Connection) -> None:
        self._command(engine, "boardsize 8")

    def _ask(self, engine: _Connection, board: OthelloBoard) -> str:
        if board.root() != OthelloBoard():
            raise ValueError("a GTP engine needs a game from the standard start, not a set-up one")
        history, known = board.get_move_history(), engine.moves
        if known is None or known != history[: len(known)]:
            self._command(engine, "clear_board")
            known = []
        for ply, move in enumerate(history[len(known) :], start=len(known)):
            # Some engines must be told of a pass. Others have made it already, and refuse it.
            request = f"play {_colour(ply)} {move.notation}"
            self._command(engine, request, may_be_refused=move.is_pass)
        answer = self._command(engine, f"genmove {_colour(len(history))}")
        with suppress(ValueError):
            engine.moves = [*history, read_move(answer)]
        return answer

    @staticmethod
    def _command(engine: _Connection, request: str, *, may_be_refused: bool = False) -> str:
        engine.send(request)
        while not (reply := engine.read()).startswith(("=", "?")):
            pass
        if reply.startswith("?") and not may_be_refused:
            raise engine.error(f"answered {reply[:80]!r}")
        return reply[1:].strip()


class NBoardBot(_ExternalBot):
    """An engine that speaks the NBoard protocol, as in `NBoardBot(["edax", "-nboard"], depth=8)`.

    It runs in the folder `cwd`, and has `timeout` seconds for each answer. Use `with` or `close()`
    to end its process.
    """

    __module__ = "roundel.bots"

    def __init__(
        self,
        command: _Path | Sequence[_Path],
        *,
        depth: int = 8,
        cwd: _Path | None = None,
        timeout: float = _DEFAULT_TIMEOUT,
    ) -> None:
        super().__init__(command, cwd, timeout, depth=check_integer("depth", depth, 1, 60))

    def _greet(self, engine: _Connection) -> None:
        engine.send("nboard 2")
        engine.send(f"set depth {self._settings['depth']}")
        engine.send("ping 1")
        while engine.read().split() != ["pong", "1"]:
            pass

    def _ask(self, engine: _Connection, board: OthelloBoard) -> str:
        engine.send(f"set game {ggf(board)}")
        engine.send("go")
        while not (reply := engine.read()).startswith("==="):
            pass
        return reply[3:].strip()


def _colour(ply: int) -> str:
    return "white" if ply % 2 else "black"


def _words(command: _Path | Sequence[_Path]) -> list[str]:
    """Return a program and its arguments. No shell is involved."""
    if isinstance(command, str) and not os.path.isfile(command):
        posix = os.name == "posix"
        command = [word if posix else word.strip('"') for word in shlex.split(command, posix=posix)]
    elif isinstance(command, str | os.PathLike):
        command = [command]
    if not isinstance(command, list | tuple) or not all(
        isinstance(word, str | os.PathLike) for word in command
    ):
        raise TypeError("command must be a string, or a list of strings and paths")
    if not command:
        raise ValueError("command must name a program")
    program, *arguments = map(os.fspath, command)
    # A relative path means the same file whatever folder the engine runs in.
    return [os.path.abspath(program) if os.path.dirname(program) else program, *arguments]
