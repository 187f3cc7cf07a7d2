"""The process that a tournament's bots play in. `process.py` is the other end.

A host imports some libraries, but never a bot. Where forking is safe, each game is played in a fork
that loads its bot anew. Elsewhere the host plays one game itself.

    referee                       host or fork
    import MODULE ...             imported FORKS
    game                          started PID
    load ENTRANT SEED ... BOARD   ready
    moves TIMES MOVE ...          move MOVE SECONDS  for each turn, with the moves that are new
    end                           ended STATUS       also unasked, when a fork dies

Each message is a JSON list on a line of its own. ENTRANT is the file of a pickle. TIMES are the
seconds left for the game and for the move. `failed REASON TRACEBACK` can take the place of any
answer.
"""

import faulthandler
import gc
import json
import linecache
import os
import pickle
import re
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NoReturn

from roundel._native import IllegalMoveError, InvalidMoveError, OthelloBoard
from roundel._othello.play import with_clock
from roundel._othello.types import Bot
from roundel._protocols.child import claim_standard_streams
from roundel._tournament.isolation.packing import Entrant, Parcel
from roundel._tournament.isolation.watchdog import end_children_with_this_process
from roundel._tournament.schedule import board_from_json
from roundel.bots._chance import seed_global_generators, seed_new_generators
from roundel.bots._files import BotFile, forget_modules, prefer_modules_in
from roundel.bots._notebooks import NoBot
from roundel.bots._process import bots_traceback

_TEXT_LIMIT = 10_000


class _Channel:
    """The pipes to the referee, out of the way of the bot's own reading and printing."""

    def __init__(self) -> None:
        self.requests, self.replies = claim_standard_streams()
        # The one process that may send.
        self.owner = os.getpid()
        self.memory: _MemoryLimit | None = None

    def receive(self) -> list[Any]:
        request: list[Any] = json.loads(self.requests.readline() or os._exit(0))
        return request

    def send(self, *message: object) -> None:
        if os.getpid() != self.owner:
            # The bot forked, and its copy came back here too.
            os._exit(0)
        # The first line break ends whatever a fork was writing when it was killed.
        self.replies.write(f"\n{json.dumps(message)}\n".encode())
        self.replies.flush()

    def fail(self, reason: str, stack: str = "") -> None:
        self.send("failed", reason[:_TEXT_LIMIT], stack[-_TEXT_LIMIT:])

    def report(self, error: BaseException, when: str, is_lone_file: bool) -> None:
        # The bot's game is over, and the report needs memory too.
        if self.memory:
            self.memory.lift()
        if isinstance(error, NoBot):
            self.fail(error.as_reason())
            return
        reason = f"raised {type(error).__name__}{when}"
        with suppress(Exception):
            reason += f": {error}" if str(error) else ""
        if is_lone_file and isinstance(error, ModuleNotFoundError | FileNotFoundError):
            reason += " (a lone file plays without the files beside it)"
        if self.memory and isinstance(error, MemoryError):
            reason = f"needed more than {self.memory.megabytes} MB of memory{when}"
        self.fail(reason, bots_traceback(error))


def main() -> NoReturn:
    """Import the libraries, and play games until the referee hangs up."""
    end_children_with_this_process()
    channel = _Channel()
    _dump_stack_on_crash_or_hang(channel)
    # If memory runs out, Linux then kills a bot and not the tournament.
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as preference:
        preference.write("1000")
    for module in channel.receive()[1:]:
        # A bot that needs the library will meet the same error, and report it.
        with suppress(Exception):
            import_module(module)
    # A library may set itself up when it is first seeded, which would otherwise recur in each fork.
    seed_global_generators(0)
    # A collection in a fork would otherwise copy all that was imported, on the bot's clock.
    gc.freeze()
    forks = _can_fork()
    channel.send("imported", forks)
    while True:
        # Anything else was meant for a fork that died before it had read it all.
        if (channel.requests.readline() or os._exit(0)) != b'["game"]\n':
            continue
        if not forks:
            _play(channel)
        channel.send("ended", _play_in_a_fork(channel) if forks else 0)


def _dump_stack_on_crash_or_hang(channel: _Channel) -> None:
    """Send the stack after a crash, or on the SIGUSR1 that a bot gets when it is out of time."""
    faulthandler.enable(channel.replies, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, channel.replies, all_threads=False, chain=True)


def _can_fork() -> bool:
    """A fork loses other threads and shares child processes, and macOS's libraries break in it."""
    if sys.platform != "linux":
        return False
    with suppress(ChildProcessError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return False
    with suppress(OSError):
        return len(os.listdir("/proc/self/task")) == 1
    return False


def _play_in_a_fork(channel: _Channel) -> int:
    """Return the fork's exit status, after killing whatever the game left running."""
    pid = os.fork()
    if pid == 0:
        try:
            os.setpgid(0, 0)
            _play(channel)
        finally:
            os._exit(0)
    # Until it is reaped, its number cannot pass to another process.
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _play(channel: _Channel) -> None:
    channel.owner = os.getpid()
    channel.send("started", channel.owner)
    # No code of the bot's runs until the referee knows whom to kill.
    kind, *request = channel.receive()
    if kind != "load":
        return
    pickle_file, seed, memory_mb, hand_in, temporary, start = request
    entrant = pickle.loads(Path(pickle_file).read_bytes())
    when, is_lone_file = " while loading", bool(hand_in) and os.path.isfile(hand_in)
    try:
        if memory_mb:
            channel.memory = _MemoryLimit(memory_mb)
        seed_global_generators(seed)
        seed_new_generators(seed ^ 2)
        with ExitStack() as entered:
            bot = _load_entrant(entrant, hand_in, temporary)
            if isinstance(bot, AbstractContextManager):
                given = entered.enter_context(bot)
                bot = given if callable(given) else bot
            if not callable(bot):
                raise NoBot(f"the adapter returned {type(bot).__name__}, and not a bot")
            # Loading may have imported a library, or given it the same seed for every game.
            seed_global_generators(seed ^ 1)
            when = ""
            _answer_turns(channel, bot, board_from_json(start))
    except BaseException as error:
        channel.report(error, when, is_lone_file)


def _answer_turns(channel: _Channel, bot: Bot, board: OthelloBoard) -> None:
    timed = with_clock(bot)
    channel.send("ready")
    while (request := channel.receive())[0] == "moves":
        _, times, *new_moves = request
        for move in new_moves:
            board.apply_move(move)
        start = time.perf_counter()
        answer = timed(board.copy(), *times)
        seconds = time.perf_counter() - start
        if channel.memory:
            channel.memory.check()
        try:
            board.apply_move(answer)
        except (InvalidMoveError, IllegalMoveError) as error:
            kind = "an illegal" if isinstance(error, IllegalMoveError) else "an invalid"
            channel.fail(f"made {kind} move: {error}")
        else:
            channel.send("move", board._move(answer).notation, seconds)


def _load_entrant(entrant: Entrant, hand_in: str | None, temporary: str | None) -> Any:
    """Return the bot, or a context manager that gives it. The paths are those of a private copy."""
    sys.setrecursionlimit(entrant.recursion_limit)
    if not (entrant.file and hand_in and temporary):
        assert entrant.code
        return _open(entrant.code)
    adapter = entrant.code and _open_and_hide(entrant.code)
    path = Path(hand_in)
    folder = path if path.is_dir() else path.parent
    os.chdir(folder)
    os.environ.update(PWD=str(folder), TMPDIR=temporary, TEMP=temporary, TMP=temporary)
    tempfile.tempdir = None
    if not adapter:
        return BotFile(path, entrant.file.name).load()
    prefer_modules_in([folder], but=path)
    sys.path.insert(0, str(folder))
    return adapter(path)


def _open(parcel: Parcel) -> Any:
    """Unpickle the teacher's code, in the surroundings that it came from."""
    # On another machine, these folders may not exist.
    sys.path[:0] = parcel.import_path
    with suppress(OSError):
        os.chdir(parcel.folder)
    for filename, lines in parcel.sources.items():
        linecache.cache[filename] = (0, None, lines, filename)
    # The teacher's folder gets no `__pycache__` from a game.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    loaded = pickle.loads(parcel.pickled)
    sys.dont_write_bytecode = before
    return loaded


def _open_and_hide(parcel: Parcel) -> Any:
    """Return the adapter, and leave none of the teacher's modules for the student to import."""
    own_folders = [folder for folder in parcel.import_path if folder not in sys.path]
    before = set(sys.modules)
    adapter = _open(parcel)
    for folder in parcel.import_path:
        sys.path.remove(folder)
    new = [name for name in sys.modules.keys() - before if "." not in name]
    forget_modules({name for name in new if PathFinder.find_spec(name, own_folders)})
    return adapter


class _MemoryLimit:
    """Makes allocations fail once the process has grown by so much."""

    def __init__(self, megabytes: int) -> None:
        if sys.platform != "linux":
            raise OSError("memory_mb needs Linux")
        import resource

        self.megabytes: int = megabytes
        self._most: int = _in_use() + (megabytes << 20)
        before = _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        soft = self._most if hard == resource.RLIM_INFINITY else min(self._most, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
        self.lift: Callable[[], None] = partial(resource.setrlimit, resource.RLIMIT_DATA, before)

    def check(self) -> None:
        """Raise if shared memory, such as `mmap`'s, has passed the limit. Linux lets it."""
        if _in_use() > self._most:
            raise MemoryError


def _in_use() -> int:
    sizes = re.findall(rb"(?:VmData|RssShmem):\s*(\d+) kB", Path("/proc/self/status").read_bytes())
    return sum(map(int, sizes)) << 10
