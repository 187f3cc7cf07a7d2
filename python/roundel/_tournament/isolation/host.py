"""The process that a tournament's bot lives in. `process.py` is the other end.

The host loads its bot once. Where forking is safe, it plays each game in a fork, so that every game
starts from the same state however slow the loading was. Elsewhere it plays one game itself.

    referee                host or fork
    (the pickled bot)      loaded FORKS
    game SEED OBF          started PID
    enter                  ready
    moves TIMES INDEX ...  move INDEX SECONDS  for each turn, with the moves that are new
    end                    ended STATUS        also unasked, when a fork dies

Each message is a JSON list on a line of its own. TIMES are the seconds left for the game and for
the move. `failed REASON TRACEBACK` can take the place of any answer.
"""

import faulthandler
import gc
import json
import linecache
import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from operator import attrgetter
from typing import Any, NoReturn

from roundel._native import IllegalMoveError, InvalidMoveError, OthelloBoard
from roundel._othello.clock import with_clock
from roundel._othello.types import Bot
from roundel._protocols.standard_streams import claim_standard_streams
from roundel._tournament.isolation.memory import limit_memory
from roundel._tournament.isolation.packing import Entrant
from roundel.bots._files import BotFile

_REASON_LIMIT = 300
_TRACEBACK_LIMIT = 10_000
_OUR_FILES = (__file__, with_clock.__code__.co_filename, BotFile.load.__code__.co_filename)
# Where libraries keep the function that seeds their global generator.
_SEEDERS = {"random": "seed", "numpy": "random.seed", "torch": "manual_seed"}


class _Channel:
    """The pipes to the referee, out of the way of the bot's own reading and printing."""

    def __init__(self) -> None:
        self.requests, self.replies = claim_standard_streams()
        # The one process that may send.
        self.owner = os.getpid()
        self._memory_mb: int | None = None
        self._lift_limit: Callable[[], None] = lambda: None

    def limit_memory(self, megabytes: int) -> None:
        self._lift_limit, self._memory_mb = limit_memory(megabytes), megabytes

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
        self.send("failed", reason[:_REASON_LIMIT], stack[-_TRACEBACK_LIMIT:])

    def report(self, error: BaseException, when: str = "") -> None:
        # The bot's game is over, and the report needs memory too.
        self._lift_limit()
        details = traceback.TracebackException.from_exception(error)
        details.stack[:] = [frame for frame in details.stack if frame.filename not in _OUR_FILES]
        reason = f"raised {type(error).__name__}{when}"
        with suppress(Exception):
            reason += f": {error}" if str(error) else ""
        if self._memory_mb and isinstance(error, MemoryError):
            reason = f"needed more than {self._memory_mb} MB of memory{when}"
        self.fail(reason, "".join(details.format()))


def main() -> NoReturn:
    """Load a bot, and play games until the referee hangs up."""
    if sys.platform == "win32":
        from roundel._tournament.isolation.job import end_children_with_this_process

        end_children_with_this_process()
    channel = _Channel()
    _dump_stack_on_crash_or_hang(channel)
    # If memory runs out, Linux then kills a bot and not the tournament.
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as preference:
        preference.write("1000")
    entrant, seed, memory_mb = pickle.load(channel.requests)
    try:
        if memory_mb:
            channel.limit_memory(memory_mb)
        bot = _load(entrant, seed)
    except BaseException as error:
        channel.report(error, " while loading")
        channel.receive()
        os._exit(1)
    # A collection in a fork would otherwise copy all that the bot has loaded, on the bot's clock.
    gc.freeze()
    forks = _can_fork()
    channel.send("loaded", forks)
    while True:
        kind, *game = channel.receive()
        # Anything else was meant for a fork that died before it could read it.
        if kind != "game":
            continue
        status = 0
        if forks:
            status = _play_in_a_fork(channel, bot, *game)
        else:
            _play(channel, bot, *game)
        channel.send("ended", status)


def _dump_stack_on_crash_or_hang(channel: _Channel) -> None:
    """Send the stack after a crash, or on the SIGUSR1 that a bot gets when it is out of time."""
    faulthandler.enable(channel.replies, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, channel.replies, all_threads=False, chain=True)


def _load(entrant: Entrant, seed: int) -> Bot:
    # On another machine, the folders of the tournament's own may not exist.
    sys.path += [entry for entry in entrant.import_path if entry not in sys.path]
    with suppress(OSError):
        os.chdir(entrant.folder)
    sys.setrecursionlimit(entrant.recursion_limit)
    for filename, lines in entrant.sources.items():
        linecache.cache[filename] = (0, None, lines, filename)
    _seed_generators(seed)
    loaded = pickle.loads(entrant.pickled)
    bot: Bot = loaded.load() if isinstance(loaded, BotFile) else loaded
    # A library may set itself up when it is first seeded, which would otherwise recur in each fork.
    _seed_generators(seed)
    return bot


def _seed_generators(seed: int) -> None:
    """Seed the global generator of each library that has been imported."""
    for module, function in _SEEDERS.items():
        with suppress(KeyError, AttributeError):
            attrgetter(function)(sys.modules[module])(seed)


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


def _play_in_a_fork(channel: _Channel, bot: Bot, seed: int, start: str) -> int:
    """Return the fork's exit status, after killing whatever the game left running."""
    pid = os.fork()
    if pid == 0:
        try:
            os.setpgid(0, 0)
            _play(channel, bot, seed, start)
        finally:
            os._exit(0)
    # Until it is reaped, its number cannot pass to another process.
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _play(channel: _Channel, bot: Bot, seed: int, start: str) -> None:
    channel.owner = os.getpid()
    channel.send("started", channel.owner)
    # No code of the bot's runs until the referee knows whom to kill.
    if channel.receive() != ["enter"]:
        return
    try:
        _seed_generators(seed)
        with bot if isinstance(bot, AbstractContextManager) else nullcontext():
            _answer_turns(channel, bot, OthelloBoard.from_obf(start))
    except BaseException as error:
        channel.report(error)


def _answer_turns(channel: _Channel, bot: Bot, board: OthelloBoard) -> None:
    timed = with_clock(bot)
    channel.send("ready")
    while (request := channel.receive())[0] == "moves":
        _, times, *new_moves = request
        for index in new_moves:
            board.apply_move(index)
        start = time.perf_counter()
        answer = timed(board.copy(), *times)
        seconds = time.perf_counter() - start
        try:
            board.apply_move(answer)
        except (InvalidMoveError, IllegalMoveError) as error:
            kind = "an illegal" if isinstance(error, IllegalMoveError) else "an invalid"
            channel.fail(f"made {kind} move: {error}")
        else:
            channel.send("move", board._move(answer).index, seconds)
