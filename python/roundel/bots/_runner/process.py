"""The `Runner`, and the caller's end of the conversation that `host.py` describes."""

import ast
import json
import math
import os
import pickle
import re
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from roundel._native import OthelloBoard
from roundel._protocols.child import Child, describe_exit
from roundel._support.checks import needs_packages
from roundel.bots._runner.copies import Copies, Copy
from roundel.bots._runner.hand_ins import BotFile, HandIn, NoBot, is_notebook, is_python, read_cells
from roundel.bots._runner.host import Job, seal, unseal
from roundel.bots._runner.loading import SHELL, Place
from roundel.bots._runner.packing import Parcel, libraries_named_in
from roundel.bots._runner.watchdog import OWN_PROCESS_GROUP, Watchdog, kill_group

# Roundel is imported from wherever the caller found it. After that, only what is installed is on
# the path, and none of the caller's own folders.
_START = (
    "import sys; installed = list(filter(None, sys.path)); sys.path[:] = sys.argv[1:]; "
    "from roundel.bots._runner.host import main; sys.path[:] = installed; del sys.argv[1:]; main()"
)
_OUR_FILES = (os.path.join("_runner", "host.py"), os.path.join("_othello", "play.py"))
# What Jupyter makes of a magic or a shell line, when it exports a notebook.
_EXPORTED = re.compile(rb"get_ipython\(\)\.(run_line_magic|run_cell_magic|magic|system|getoutput)")
# Libraries get one thread: that is fair to all bots, and only a host with one thread can fork.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_ENVIRONMENT = {
    # A fixed hash seed gives sets of strings the same order on every worker.
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    # A plot in a notebook that was handed in must not open a window and wait.
    "MPLBACKEND": "Agg",
    # Free-threaded Python would set a gigabyte aside at its start, on top of a bot's memory limit.
    "MIMALLOC_ARENA_RESERVE": "0",
}
# Each takes three file descriptors, and its libraries' memory.
_MAX_IDLE_HOSTS = 64

# A bot's time is measured in its own process, so an answer may still be on its way at the limit.
_TIME_TO_ARRIVE = 0.05
_TIME_TO_TIDY_UP = 2.0
# A host's own start is no bot's doing, so it is not held to the bots' limit.
_TIME_TO_START = 120.0
_TIME_TO_DUMP_STACK = 0.5
_STACK_LINES = 120
_REASON_LIMIT = 300


@dataclass(frozen=True)
class Entrant:
    """A hand-in, whose `code` is its adapter if it has one, or else a bot that is only `code`."""

    file: BotFile | None
    code: Parcel | None
    course: Path | None = None
    # Whether it is one of Roundel's bots, and runs no code of the user's.
    is_ours: bool = False
    recursion_limit: int = field(default_factory=sys.getrecursionlimit)


class BotFailure(Exception):
    """The bot has lost this game by its own fault. `error` is what it raised, sealed."""

    def __init__(
        self, reason: str, traceback: str = "", error: str = "", *, timed_out: bool = False
    ) -> None:
        super().__init__(reason)
        self.reason, self.traceback = reason[:_REASON_LIMIT], traceback
        self.error, self.timed_out = error, timed_out


@dataclass
class GameClock:
    """One bot's limits for a game, and the seconds that it has used."""

    per_game: float = math.inf
    per_move: float = math.inf
    used: float = 0.0


def list_hand_in(entrant: Entrant, course: HandIn | None, scratch: Path) -> HandIn:
    """Return the files that an entrant plays with, or raise `NoBot`."""
    assert entrant.file
    hand_in = HandIn(entrant.file, scratch)
    if not entrant.code:
        hand_in.find_bot(course)
    if course:
        hand_in.add_data_of(course)
    return hand_in


def libraries_for(hand_in: HandIn) -> frozenset[str]:
    """Return what a host should import for a hand-in. Raise now if IPython is sorely missed."""
    libraries, needs_shell = frozenset[str](), False
    for name in filter(is_python, hand_in.code()):
        libraries |= libraries_named_in(source := hand_in.files[name].read_bytes())
        needs_shell |= not is_notebook(name) and bool(_EXPORTED.search(source))
    if hand_in.main and is_notebook(hand_in.main):
        needs_shell |= bool(find_spec("IPython")) or not _is_plain(hand_in.files[hand_in.main])
    if not needs_shell:
        return libraries
    with needs_packages("ipython"):
        import_module("IPython.core.inputtransformer2")
    return libraries | {SHELL}


def _is_plain(notebook: Path) -> bool:
    """Return whether a notebook is only Python. Loading a damaged one will say what is wrong."""
    try:
        with suppress(NoBot):
            for cell in read_cells(notebook).values():
                ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


class Contestant:
    """An entrant on this machine: its parcel, its files, and what its hosts should import."""

    def __init__(self, entrant: Entrant, course: Copies | None, scratch: Path) -> None:
        self.entrant, self.course = entrant, course
        self.libraries = libraries_for(course.hand_in) if course else frozenset()
        self.parcel: Path | None = None
        self.copies: Copies | None = None
        # Why it loses all its games without another try.
        self.failure: BotFailure | None = None
        self.has_loaded = False
        if entrant.code:
            self.parcel = Path(tempfile.mkdtemp(dir=scratch), "parcel")
            self.parcel.write_bytes(pickle.dumps(entrant.code))
            self.libraries |= entrant.code.libraries
        if entrant.file:
            try:
                hand_in = list_hand_in(entrant, course.hand_in if course else None, scratch)
            except NoBot as error:
                self.failure = BotFailure(error.as_reason(), error=seal(error))
            else:
                self.copies = Copies(hand_in, scratch)
                self.libraries |= libraries_for(hand_in)

    def place_in(self, copy: Copy) -> Place:
        """Return where the hand-in's parts are within a copy."""
        assert self.copies
        assert self.entrant.file
        hand_in, file = self.copies.hand_in, self.entrant.file
        return Place(
            hand_in=copy.folder / (hand_in.lone or ""),
            working_folder=copy.folder / hand_in.working_folder,
            temporary=copy.temporary,
            main=copy.folder / hand_in.main if hand_in.main else None,
            function=file.function,
            origin=file.path.parent if hand_in.lone else None,
        )


class _Kind(NamedTuple):
    """What a host has imported, and whether it is kept for Roundel's own bots."""

    libraries: frozenset[str]
    is_for_our_bots: bool


class Runner:
    """Lends hosts and copies to games, from any number of threads, and keeps them in between.

    `check` is called now and then while a game waits for a bot, and may raise to end the wait.
    """

    def __init__(self, check: Callable[[], None] = lambda: None) -> None:
        self._check = check
        self._lock = threading.Lock()
        self._idle: list[Host] = []
        self._courses: dict[Path, Copies] = {}
        self._watchdog = Watchdog()

    def enter(self, entrant: Entrant) -> Contestant:
        """Get an entrant ready to play here."""
        scratch, course = self._watchdog.scratch, entrant.course
        if course and course not in self._courses:
            self._courses[course] = Copies(HandIn(BotFile(course), scratch), scratch)
        return Contestant(entrant, self._courses[course] if course else None, scratch)

    @contextmanager
    def host_for(self, bot: Contestant) -> Iterator["Host"]:
        """Give a host on which to start one game of the bot, or raise `BotFailure`."""
        if bot.failure:
            raise bot.failure
        with ExitStack() as borrowed:
            copy = borrowed.enter_context(bot.copies.borrow()) if bot.copies else None
            course = borrowed.enter_context(bot.course.borrow()) if bot.course else None
            host = self._take_host(_Kind(bot.libraries, bot.entrant.is_ours))
            borrowed.callback(self._release, host)
            host.bot, host.copy, host.course = bot, copy, course
            yield host

    def close(self) -> None:
        """End every process, and delete the copies."""
        try:
            for host in self._idle:
                host.close()
        finally:
            self._watchdog.close()

    def _take_host(self, kind: _Kind) -> "Host":
        with self._lock:
            host = next((idle for idle in self._idle if idle.kind == kind), None)
            if host:
                self._idle.remove(host)
        if host and host.is_reusable:
            return host
        if host:
            host.close()
        return Host(kind, self._watchdog, self._check)

    def _release(self, host: "Host") -> None:
        with self._lock:
            if host.is_reusable and len(self._idle) < _MAX_IDLE_HOSTS:
                self._idle.append(host)
                return
        host.close()


class Host:
    """A process for bots to play in, one game at a time.

    Its methods raise `BotFailure`, or whatever `check` does while they wait.
    """

    # Whose game it is lent to, and the copies that go with that.
    bot: Contestant
    copy: Copy | None
    course: Copy | None

    def __init__(self, kind: _Kind, watchdog: Watchdog, check: Callable[[], None]) -> None:
        self.kind = kind
        self._watchdog, self._check = watchdog, check
        command = [sys.executable, "-u", "-c", _START, *map(os.path.abspath, sys.path)]
        environment = {**_ONE_THREAD, **os.environ, **_ENVIRONMENT}
        self._host = Child(command, env=environment, **OWN_PROCESS_GROUP)
        self._watchdog.watch(self._host.process.pid)
        self._lasts = self.is_playing = False
        self._fork: int | None = None
        self._moves_known: int | None = None
        self._stack_dump: list[str] = []
        self._send("import", kind.is_for_our_bots, *sorted(kind.libraries))

    @property
    def is_reusable(self) -> bool:
        return self._lasts and not self.is_playing and self._host.process.poll() is None

    def start_game(
        self, seed: int, time_to_load: float = math.inf, memory_mb: int | None = None
    ) -> list[str]:
        """Have a fresh process load the bot. Return the user's modules that it got elsewhere."""
        bot, too_slow = self.bot, _overran(_TIME_TO_START, "to start")
        if not self._lasts:
            (self._lasts,) = self._expect("imported", _TIME_TO_START, too_slow)
        # What the libraries printed is no bot's.
        self._host.take_output()
        self.is_playing, self._moves_known, self._stack_dump = True, None, []
        self._send("game")
        (pid,) = self._expect("started", _TIME_TO_START, too_slow)
        if self._lasts and not self.kind.is_for_our_bots:
            self._fork = pid
            self._watchdog.watch(pid)
        place = bot.place_in(self.copy) if self.copy else None
        course = self.course.folder if self.course else None
        recursion_limit, is_ours = bot.entrant.recursion_limit, bot.entrant.is_ours
        job = Job(bot.parcel, place, course, seed, memory_mb, recursion_limit, is_ours)
        self._send("load", seal(job))
        try:
            files = self._expect("ready", time_to_load, _overran(time_to_load, "to load"))
        except BotFailure as failure:
            # It would hold up each of its games for the whole time to load.
            if failure.timed_out and not bot.has_loaded:
                bot.failure = failure
            raise
        bot.has_loaded, scratch = True, str(self._watchdog.scratch)
        return sorted(
            file for file in files if os.path.isabs(file) and not file.startswith(scratch)
        )

    def ask(self, board: OthelloBoard, clock: GameClock) -> str:
        """Return the bot's move for the next turn of its game, and charge its time to the clock."""
        left = clock.per_game - clock.used
        if left < clock.per_move:
            limit, if_late = left, _overran(clock.per_game, "for the game")
        else:
            limit, if_late = clock.per_move, _overran(clock.per_move, "for a move")
        history = board.get_move_history()
        if self._moves_known is None:
            self._send("board", seal(board))
            self._moves_known = len(history)
        new_moves = [move.notation for move in history[self._moves_known :]]
        self._send("turn", (left, clock.per_move), False, new_moves)
        self._moves_known = len(history) + 1
        start, patience = time.monotonic(), limit + _TIME_TO_ARRIVE
        try:
            seconds, move, fault, _ = self._expect("answer", patience, if_late)
        except BotFailure:
            clock.used += min(time.monotonic() - start, patience)
            raise
        clock.used += seconds
        if seconds > limit:
            raise BotFailure(if_late, timed_out=True)
        if fault:
            raise BotFailure(fault)
        return str(move)

    def consult(self, board: OthelloBoard, for_game: float, for_move: float) -> Any:
        """Return the bot's own answer for any board. It is told of the times, and not held to them.

        An answer of a class that only the bot has comes as the move that it means.
        """
        self._send("board", seal(board))
        self._send("turn", (for_game, for_move), True, [])
        _, move, fault, answer = self._expect("answer", math.inf, "")
        if fault and not answer:
            raise BotFailure(fault, error=seal(ValueError(f"the bot {fault}")))
        return unseal(answer) if answer else board._move(move)

    def take_prints(self) -> str:
        """Return what the bot has printed since the last call."""
        return self._without_paths(self._host.take_output())

    def end_game(self) -> str:
        """Let the bot tidy up, stop all that the game started, and return what the bot printed."""
        if self.is_playing:
            self._send("end")
            self._await_end(_TIME_TO_TIDY_UP)
        if self.is_playing and self._fork:
            kill_group(self._fork)
            self._await_end(_TIME_TO_TIDY_UP)
        return self.take_prints()

    def kill_bot(self) -> None:
        """Kill the bot's process, whatever it is doing."""
        kill_group(self._fork or self._host.process.pid)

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
                self.is_playing = False
                return ["ended", self._host.process.wait()]
            if not line:
                continue
            if message := _parse(line):
                if message[0] == "ended":
                    self._game_has_ended()
                return message
            if len(self._stack_dump) < _STACK_LINES:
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
            reason, stack, error = contents
            raise BotFailure(self._without_paths(reason), self._without_paths(stack), error)
        raise BotFailure(describe_exit(contents[0]), self._stack())

    def _stop_the_bot(self) -> None:
        """Kill a bot that is out of time, after asking it where it is stuck."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError):
                os.kill(self._fork or self._host.process.pid, signal.SIGUSR1)
            if self._await_end(_TIME_TO_DUMP_STACK):
                return
        self.kill_bot()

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
        self.is_playing, self._fork = False, None

    def _stack(self) -> str:
        """Return the dumped stack, down to where the host called the bot."""
        lines = takewhile(lambda line: not any(f in line for f in _OUR_FILES), self._stack_dump)
        return self._without_paths("".join(f"{line}\n" for line in lines))

    def _without_paths(self, text: str) -> str:
        for copy in filter(None, (self.copy, self.course)):
            text = copy.without_paths(text)
        return text


def _overran(seconds: float, purpose: str) -> str:
    return f"took more than {seconds:g} s {purpose}"


def _parse(line: bytes) -> list[Any] | None:
    """Return the kind and the contents of a message, if the line is a whole one."""
    with suppress(ValueError):
        if isinstance(message := json.loads(line.decode()), list):
            return message
    return None
