"""The referee's end of the conversation with a bot's process, which `host.py` describes."""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from roundel._native import OthelloBoard
from roundel._protocols.child import describe_exit
from roundel._tournament.isolation.copies import Copy
from roundel._tournament.isolation.watchdog import OWN_PROCESS_GROUP, Watchdog, kill_group
from roundel._tournament.schedule import Rules, board_to_json
from roundel.bots._process import start_python

_OUR_FILES = (os.path.join("isolation", "host.py"), os.path.join("_othello", "clock.py"))
# Libraries get one thread: that is fair to all bots, and only a host with one thread can fork.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
# A fixed hash seed gives sets of strings the same order on every worker.
_REPEATABLE = {"PYTHONHASHSEED": "0"}
# Free-threaded Python would set a gigabyte aside at its start, on top of a bot's memory limit.
_NO_RESERVE = {"MIMALLOC_ARENA_RESERVE": "0"}

# A bot's time is measured in its own process, so an answer may still be on its way at the limit.
_TIME_TO_ARRIVE = 0.05
_TIME_TO_TIDY_UP = 2.0
# A host's own start is no bot's doing, so it is not held to the bots' limit.
_TIME_TO_START = 120.0
_TIME_TO_DUMP_STACK = 0.5
_STACK_LINES = 120
_REASON_LIMIT = 300


class BotFailure(Exception):
    """The bot has lost this game by its own fault."""

    def __init__(self, reason: str, traceback: str = "", *, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.traceback, self.timed_out = reason, traceback, timed_out


@dataclass
class GameClock:
    """One bot's limits for a game, and the seconds that it has used."""

    per_game: float
    per_move: float
    used: float = 0.0


class Host:
    """A process for bots to play in, one game at a time, which has imported `libraries`.

    Its methods raise `BotFailure`, or whatever `check` does while they wait.
    """

    def __init__(
        self, libraries: frozenset[str], watchdog: Watchdog, check: Callable[[], None]
    ) -> None:
        self.libraries = libraries
        self._watchdog, self._check = watchdog, check
        environment = {**_ONE_THREAD, **os.environ, **_REPEATABLE, **_NO_RESERVE}
        self._host = start_python(
            "roundel._tournament.isolation.host", environment, **OWN_PROCESS_GROUP
        )
        self._watchdog.watch(self._host.process.pid)
        self._forks = self._playing = False
        self._fork: int | None = None
        self._copy: Copy | None = None
        self._moves_known = 0
        self._stack_dump: list[str] = []
        self._send("import", *sorted(libraries))

    @property
    def is_reusable(self) -> bool:
        return self._forks and not self._playing and self._host.process.poll() is None

    def start_game(
        self, entrant: Path, copy: Copy | None, seed: int, rules: Rules, root: OthelloBoard
    ) -> None:
        """Have a fresh process load the pickled entrant, and get ready to play from `root`."""
        self._copy, too_slow = copy, _overran(_TIME_TO_START, "to start")
        if not self._forks:
            (self._forks,) = self._expect("imported", _TIME_TO_START, too_slow)
        # What the libraries printed is no bot's.
        self._host.take_output()
        self._playing, self._moves_known, self._stack_dump = True, 0, []
        self._send("game")
        (pid,) = self._expect("started", _TIME_TO_START, too_slow)
        if self._forks:
            self._fork = pid
            self._watchdog.watch(pid)
        paths = (str(copy.hand_in), str(copy.temporary)) if copy else (None, None)
        self._send("load", str(entrant), seed, rules.memory_mb, *paths, board_to_json(root))
        self._expect("ready", rules.time_to_load, _overran(rules.time_to_load, "to load"))

    def ask(self, moves: list[str], clock: GameClock) -> str:
        """Return the bot's move after these, and charge its time to the clock."""
        left = clock.per_game - clock.used
        if left < clock.per_move:
            limit, if_late = left, _overran(clock.per_game, "for the game")
        else:
            limit, if_late = clock.per_move, _overran(clock.per_move, "for a move")
        self._send("moves", (left, clock.per_move), *moves[self._moves_known :])
        self._moves_known = len(moves) + 1
        start, patience = time.monotonic(), limit + _TIME_TO_ARRIVE
        try:
            move, seconds = self._expect("move", patience, if_late)
        except BotFailure:
            clock.used += min(time.monotonic() - start, patience)
            raise
        clock.used += seconds
        if seconds > limit:
            raise BotFailure(if_late, timed_out=True)
        return str(move)

    def end_game(self) -> str:
        """Let the bot tidy up, stop all that the game started, and return what the bot printed."""
        if self._playing:
            self._send("end")
            self._await_end(_TIME_TO_TIDY_UP)
        if self._playing and self._fork:
            kill_group(self._fork)
            self._await_end(_TIME_TO_TIDY_UP)
        return self._without_paths(self._host.take_output())

    def close(self) -> None:
        """Kill the host and all that it started."""
        for leader in filter(None, (self._fork, self._host.process.pid)):
            kill_group(leader)
            self._watchdog.forget(leader)
        self._host.close()

    def _send(self, *request: object) -> None:
        self._host.send(f"{json.dumps(request)}\n".encode())

    def _receive(self, deadline: float) -> list[Any]:
        """Return the next message. Other lines are the stack of a bot that crashed or hung."""
        while True:
            try:
                line = self._host.read_line(deadline, self._check)
            except EOFError:
                self._playing = False
                return ["ended", self._host.process.wait()]
            if message := _parse(line):
                if message[0] == "ended":
                    self._game_has_ended()
                return message
            if line and len(self._stack_dump) < _STACK_LINES:
                self._stack_dump.append(line.decode(errors="replace"))

    def _expect(self, wanted: str, seconds: float, if_late: str) -> list[Any]:
        try:
            kind, *contents = self._receive(time.monotonic() + seconds)
        except TimeoutError:
            self._stop_the_bot()
            raise BotFailure(if_late, self._stack(), timed_out=True) from None
        if kind == wanted:
            return contents
        if kind == "failed":
            reason, stack = map(self._without_paths, contents)
            raise BotFailure(reason[:_REASON_LIMIT], stack)
        raise BotFailure(describe_exit(contents[0]), self._stack())

    def _stop_the_bot(self) -> None:
        """Kill a bot that is out of time, after asking it where it is stuck."""
        leader = self._fork or self._host.process.pid
        if sys.platform != "win32":
            with suppress(ProcessLookupError):
                os.kill(leader, signal.SIGUSR1)
            if self._await_end(_TIME_TO_DUMP_STACK):
                return
        kill_group(leader)

    def _await_end(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        with suppress(TimeoutError):
            while self._receive(deadline)[0] != "ended":
                pass
            return True
        return False

    def _game_has_ended(self) -> None:
        if self._fork:
            self._watchdog.forget(self._fork)
        self._playing, self._fork = False, None

    def _stack(self) -> str:
        """Return the dumped stack, down to where the host called the bot."""
        lines = takewhile(lambda line: not any(f in line for f in _OUR_FILES), self._stack_dump)
        return self._without_paths("".join(f"{line}\n" for line in lines))

    def _without_paths(self, text: str) -> str:
        return self._copy.without_paths(text) if self._copy else text


def _overran(seconds: float, purpose: str) -> str:
    return f"took more than {seconds:g} s {purpose}"


def _parse(line: bytes) -> list[Any] | None:
    """Return the kind and the contents of a message, if the line is a whole one."""
    with suppress(ValueError):
        if isinstance(message := json.loads(line), list):
            return message
    return None
