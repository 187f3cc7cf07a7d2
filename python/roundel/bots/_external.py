"""Bots that ask another program for their moves."""

from __future__ import annotations

import math
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import Clock
from roundel._protocols.client import DEFAULT_TIMEOUT, Client
from roundel._protocols.gtp import GtpClient
from roundel._protocols.nboard import NBoardClient
from roundel._protocols.notation import read_move
from roundel._support.checks import check_integer, check_seconds
from roundel.bots._base import BuiltInBot
from roundel.records._sources import PathLike

if TYPE_CHECKING:
    from typing_extensions import Self


class _ExternalBot(BuiltInBot):
    """Starts its engine when it is needed, and again after any failure."""

    _client_class: type[Client]
    _helper: Client | None = None

    def __init__(
        self,
        command: PathLike | Sequence[PathLike],
        cwd: PathLike | None,
        timeout: float,
        **more: Any,
    ) -> None:
        timeout = check_seconds("timeout", timeout)
        if not isinstance(cwd, str | os.PathLike | None):
            raise TypeError(f"cwd must be a string or a path, not {type(cwd).__name__}")
        super().__init__(
            command=_words(command),
            cwd=None if cwd is None else os.fspath(cwd),
            timeout=None if timeout == DEFAULT_TIMEOUT else timeout,
            **more,
        )

    def close(self) -> None:
        """End the engine's process. Another move would start a new one."""
        engine, self._helper = self._helper, None
        if engine:
            engine.quit()

    def __enter__(self) -> Self:
        self._helper = self._take_engine()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _take_engine(self) -> Client:
        """Return a running engine, which the caller hands back if it is still in step with us."""
        engine, self._helper = self._helper, None
        if engine and engine.is_running():
            return engine
        engine = self._client_class(**self._settings)
        try:
            engine.greet()
        except BaseException:
            engine.kill()
            raise
        return engine

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        self._client_class.check(board)
        engine = self._take_engine()
        try:
            # Told of a limit for each move, an engine would use it all, whatever its level.
            answer = engine.ask(board, clock if clock.for_game < math.inf else Clock())
            with suppress(ValueError):
                if (move := read_move(answer)) in moves:
                    self._helper = engine
                    return move
            raise engine.error(f"answered {answer[:80]!r}, which is not a possible move,")
        except BaseException:
            engine.kill()
            raise


class GtpBot(_ExternalBot):
    """Another program that speaks the Go Text Protocol, as in `GtpBot("gtp-rhino -l 3")`.

    - `command`: the program and its arguments. A string is split as a shell would split it, but no
      shell runs.
    - `cwd`: the folder that it runs in.
    - `timeout`: the seconds that it has for each answer.

    The program starts on `with` or at the first move, and again after a failure. It ends after
    `with` or on `close`. If it dies, gives an impossible move or does not answer in time, the bot
    raises `ExternalEngineError`. If it resigns, it loses the game in a tournament and in
    `roundel play`, and elsewhere the bot raises that error.

    The board may be any square one, and has a column I, as in Quarry. GTP cannot set up a position,
    or say that the fewest discs win. The program is told of each pass, and may refuse to hear it.

    With a clock for the game, the program is told that it has 80% of its real time. One that
    ignores this, as GRhino does, can lose on time.
    """

    __module__ = "roundel.bots"
    _client_class = GtpClient

    def __init__(
        self,
        command: PathLike | Sequence[PathLike],
        *,
        cwd: PathLike | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        super().__init__(command, cwd, timeout)


class NBoardBot(_ExternalBot):
    """Another program that speaks the NBoard protocol, as in `NBoardBot("edax -nboard", depth=8)`.

    `depth` is how many moves it looks ahead, from 1 to 60. The other arguments, the program's start
    and end, and the errors are as for `GtpBot`. The protocol is only for 8x8, where the most discs
    win.

    With a clock for the game, the program is told that it has 80% of its real time. Most programs
    heed only the depth, so it is also asked at one depth after another, up to `depth`, until the
    move's share of the time is used.
    """

    __module__ = "roundel.bots"
    _client_class = NBoardClient

    def __init__(
        self,
        command: PathLike | Sequence[PathLike],
        *,
        depth: int = 8,
        cwd: PathLike | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        super().__init__(command, cwd, timeout, depth=check_integer("depth", depth, 1, 60))


def _words(command: PathLike | Sequence[PathLike]) -> list[str]:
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
