"""What the clients of both protocols share: another program's process, and its failures."""

import math
import os
import shutil
import subprocess
import time
import weakref
from contextlib import suppress

from roundel._native import OthelloBoard
from roundel._othello.play import Clock
from roundel._protocols.child import Child, describe_exit
from roundel._support.runtime import check_processes

DEFAULT_TIMEOUT = 60.0
# Debian installs engines here, and leaves it off the PATH of many accounts.
_GAMES_FOLDER = "/usr/games"
_TIME_TO_QUIT = 0.5
# An engine plans to use all the time that it is told of, and its answers take time to arrive.
_SHARE_OF_THE_CLOCK = 0.8


class ExternalEngineError(RuntimeError):
    """An outside engine did not start, died, fell silent, or gave an answer that makes no sense."""

    __module__ = "roundel.bots"


class Resigned(ExternalEngineError):
    """An outside engine gave up. Whoever keeps the score counts that as its loss."""


class Client:
    """A running engine. A subclass for each protocol says how to talk to it."""

    def __init__(
        self, command: list[str], cwd: str | None = None, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        check_processes("an outside engine")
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

    @staticmethod
    def check(board: OthelloBoard) -> None:
        """Raise ValueError if the protocol cannot hold this game."""
        raise NotImplementedError

    def greet(self) -> None:
        """Make the engine ready to play."""
        raise NotImplementedError

    def ask(self, board: OthelloBoard, clock: Clock) -> str:
        """Return the engine's move for a board, as it wrote it."""
        raise NotImplementedError

    def is_running(self) -> bool:
        return self._child.process.poll() is None

    def send(self, request: str) -> None:
        self._request, self._deadline = request, time.monotonic() + self._timeout
        self._child.send(f"{request}\n".encode())

    def read(self, give_up_at: float = math.inf) -> str:
        """Return the next line, or raise TimeoutError at the `time.monotonic` time given."""
        deadline = min(self._deadline, give_up_at)
        try:
            if time.monotonic() > deadline:
                raise TimeoutError
            return self._child.read_line(deadline).decode(errors="replace").strip()
        except TimeoutError:
            if give_up_at < self._deadline:
                raise
            raise self.error(f"did not answer within {self._timeout:g} s") from None
        except EOFError:
            raise self.error(describe_exit(self._child.process.wait())) from None

    def error(self, what_it_did: str) -> ExternalEngineError:
        message = f"{self._name} {what_it_did} after {self._request!r}"
        if printed := self._child.take_output().strip()[-300:]:
            message += f"; it printed {printed!r}"
        return ExternalEngineError(message)

    def quit(self) -> None:
        try:
            self.send("quit")
            with suppress(subprocess.TimeoutExpired):
                self._child.process.wait(_TIME_TO_QUIT)
        finally:
            self.kill()


def whole_seconds(clock: Clock) -> int:
    """Return the time to tell an engine of."""
    return int(min(clock) * _SHARE_OF_THE_CLOCK)
