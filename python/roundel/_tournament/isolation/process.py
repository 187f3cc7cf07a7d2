"""The referee's end of the conversation with a bot's process, which `host.py` describes."""

import json
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from roundel._native import OthelloBoard
from roundel._protocols.child import Child, describe_exit
from roundel._tournament.isolation.packing import Entrant
from roundel._tournament.isolation.watchdog import OWN_PROCESS_GROUP, Watchdog, kill_group

_HOST = (
    "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; "
    "from roundel._tournament.isolation.host import main; main()"
)
_OUR_FILES = (os.path.join("isolation", "host.py"), os.path.join("_othello", "clock.py"))
# Libraries get one thread: that is fair to all bots, and only a host with one thread can fork.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
# A fixed hash seed gives sets of strings the same order on every worker.
_REPEATABLE = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}
# A plot in a notebook that was handed in must not open a window and wait.
_NO_WINDOWS = {"MPLBACKEND": "Agg"}
# Free-threaded Python would set a gigabyte aside at its start, on top of a bot's memory limit.
_NO_RESERVE = {"MIMALLOC_ARENA_RESERVE": "0"}

# A bot's time is measured in its own process, so an answer may still be on its way at the limit.
_TIME_TO_ARRIVE = 0.05
_TIME_TO_TIDY_UP = 2.0
_TIME_TO_DUMP_STACK = 0.5
_STACK_LINES = 120


class BotFailure(Exception):
    """The bot has lost this game by its own fault."""

    def __init__(self, reason: str, traceback: str = "", *, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.traceback, self.timed_out = reason, traceback, timed_out


@dataclass
class Clock:
    """One bot's limits for a game, and the seconds that it has used."""

    per_game: float
    per_move: float
    used: float = 0.0


class BotProcess:
    """One bot's host. Its methods raise `BotFailure`, or whatever `check` does while they wait."""

    def __init__(self, entrant: Entrant, watchdog: Watchdog, check: Callable[[], None]) -> None:
        self.entrant = entrant
        self._watchdog, self._check = watchdog, check
        command = [sys.executable, "-u", "-c", _HOST, *map(os.path.abspath, sys.path)]
        environment = {**_ONE_THREAD, **os.environ, **_REPEATABLE, **_NO_WINDOWS, **_NO_RESERVE}
        self._host = Child(command, env=environment, **OWN_PROCESS_GROUP)
        self._watchdog.watch(self._host.process.pid)
        self._loaded = self._forks = self._playing = False
        self._fork: int | None = None
        self._moves_known = 0
        self._stack_dump: list[str] = []
        # What loading printed counts as part of every game, whichever host plays it.
        self._loading_output = ""

    @property
    def is_reusable(self) -> bool:
        return self._forks and not self._playing and self._host.process.poll() is None

    def load(self, seed: int, seconds: float, memory_mb: int | None) -> None:
        """Have the host load its bot, unless it has."""
        if not self._loaded:
            self._host.send(pickle.dumps((self.entrant, seed, memory_mb)))
            self._forks = self._expect("loaded", seconds, _overran(seconds, "to load"))[0]
            self._loaded, self._loading_output = True, self._host.take_output()

    def start_game(self, seed: int, root: OthelloBoard, seconds: float) -> None:
        """Have a fresh copy of the bot get ready to play from `root`."""
        self._playing, self._moves_known, self._stack_dump = True, 0, []
        self._send("game", seed, root.to_obf())
        (pid,) = self._expect("started", seconds, _overran(seconds, "to start"))
        if self._forks:
            self._fork = pid
            self._watchdog.watch(pid)
        self._send("enter")
        self._expect("ready", seconds, _overran(seconds, "to start"))

    def ask(self, board: OthelloBoard, clock: Clock) -> int:
        """Return the index of the bot's move, and charge its time to the clock."""
        history, left = board.get_move_history(), clock.per_game - clock.used
        if left < clock.per_move:
            limit, if_late = left, _overran(clock.per_game, "for the game")
        else:
            limit, if_late = clock.per_move, _overran(clock.per_move, "for a move")
        new_moves = (move.index for move in history[self._moves_known :])
        self._send("moves", (left, clock.per_move), *new_moves)
        self._moves_known = len(history) + 1
        start, patience = time.monotonic(), limit + _TIME_TO_ARRIVE
        try:
            index, seconds = self._expect("move", patience, if_late)
        except BotFailure:
            clock.used += min(time.monotonic() - start, patience)
            raise
        clock.used += seconds
        if seconds > limit:
            raise BotFailure(if_late, timed_out=True)
        return int(index)

    def end_game(self) -> str:
        """Let the bot tidy up, stop all that the game started, and return what the bot printed."""
        if self._playing:
            self._send("end")
            self._await_end(_TIME_TO_TIDY_UP)
        if self._playing and self._fork:
            kill_group(self._fork)
            self._await_end(_TIME_TO_TIDY_UP)
        return self._loading_output + self._host.take_output()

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
            raise BotFailure(*contents)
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
        return "".join(f"{line}\n" for line in lines)


def _overran(seconds: float, purpose: str) -> str:
    return f"took more than {seconds:g} s {purpose}"


def _parse(line: bytes) -> list[Any] | None:
    """Return the kind and the contents of a message, if the line is a whole one."""
    with suppress(ValueError):
        if isinstance(message := json.loads(line), list):
            return message
    return None
