"""The process that bots play in. `process.py` is the other end.

A host imports some libraries, but never a bot. Where forking is safe, each game is played in a fork
that loads its bot anew. Elsewhere the host plays one game itself. Roundel's own bots leave nothing
behind, so a host that is kept for them plays every game itself, and saves the cost of forking.

    caller                    host or fork
    import OURS MODULE ...    imported LASTS
    game                      started PID
    load JOB                  ready FILE ...                     the modules that it imported
    board BOARD
    turn TIMES VERBATIM MOVES answer SECONDS MOVE FAULT ANSWER   with the moves that are new
    end                       ended STATUS                       also unasked, when a fork dies

Each message is a JSON list on a line of its own. JOB, BOARD, ANSWER and ERROR are sealed pickles.
OURS says whether the host is for Roundel's bots, and LASTS whether it can play many games.
TIMES are the seconds left for the game and for the move. FAULT says why an answer is no MOVE.
`failed REASON TRACEBACK ERROR` can take the place of any answer.
"""

import base64
import faulthandler
import gc
import io
import json
import os
import pickle
import re
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any, NoReturn

from roundel._native import IllegalMoveError, InvalidMoveError, OthelloBoard
from roundel._othello.play import ClockedBot, with_clock
from roundel._protocols.child import claim_standard_streams
from roundel._protocols.client import Resigned
from roundel.bots._runner.hand_ins import NoBot
from roundel.bots._runner.loading import (
    Place,
    is_left_behind,
    load_bot,
    modules_after,
    newest_module,
    seed_global_generators,
    seed_new_generators,
)
from roundel.bots._runner.packing import ROUNDEL, users_file
from roundel.bots._runner.watchdog import end_children_with_this_process

RESIGNED = "resigned"
_TEXT_LIMIT = 10_000
_SEALED_LIMIT = 100_000
_LEFT_BEHIND = "(a lone file plays without the files beside it)"
_SHELL_FILE = re.compile(r"[/\\](IPython[/\\]|_runner[/\\]shell\.py)")


@dataclass(frozen=True)
class Job:
    """What a process needs in order to load a bot."""

    # The file with the pickled parcel of the bot, or of a hand-in's adapter.
    parcel: Path | None
    place: Place | None
    course: Path | None
    seed: int
    memory_mb: int | None
    recursion_limit: int
    is_ours: bool


def seal(value: object) -> str:
    """Return a pickle as text for a message."""
    return base64.b64encode(pickle.dumps(value)).decode()


def unseal(text: str) -> Any:
    """Return what was sealed."""
    return pickle.loads(base64.b64decode(text))


class _PlainPickler(pickle.Pickler):
    """Refuses the bot's own classes and its libraries', which the caller may not have."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            package = value.__module__.partition(".")[0]
            if package != "roundel" and package not in sys.stdlib_module_names:
                raise pickle.PicklingError
        return NotImplemented


def _seal_if_plain(value: object) -> str:
    with suppress(Exception):
        _PlainPickler(pickled := io.BytesIO()).dump(value)
        if pickled.tell() < _SEALED_LIMIT:
            return base64.b64encode(pickled.getvalue()).decode()
    return ""


class _Channel:
    """The pipes to the caller, out of the way of the bot's own reading and printing."""

    def __init__(self) -> None:
        self.requests, self.replies = claim_standard_streams()
        # The one process that may send.
        self.owner = os.getpid()
        self.memory: _MemoryLimit | None = None

    def receive(self) -> list[Any]:
        request: list[Any] = json.loads(self.requests.readline().decode() or os._exit(0))
        return request

    def send(self, *message: object) -> None:
        if os.getpid() != self.owner:
            # The bot forked, and its copy came back here too.
            os._exit(0)
        # The first line break ends whatever a fork was writing when it was killed.
        self.replies.write(f"\n{json.dumps(message)}\n".encode())
        self.replies.flush()

    def report(self, error: BaseException, when: str, place: Place | None) -> None:
        # The bot's game is over, and the report needs memory too.
        if self.memory:
            self.memory.lift()
        reason, stack = f"raised {type(error).__name__}{when}", _bots_traceback(error)
        sealed = _seal_if_plain(error)
        with suppress(Exception):
            reason += f": {error}" if str(error) else ""
            sealed = sealed or _seal_if_plain(RuntimeError(repr(error)))
        if isinstance(error, NoBot):
            reason, stack = error.as_reason(), ""
        elif isinstance(error, Resigned):
            reason, stack = RESIGNED, ""
        elif self.memory and isinstance(error, MemoryError):
            reason = f"needed more than {self.memory.megabytes} MB of memory{when}"
        elif is_left_behind(error, place):
            reason, stack = f"{reason} {_LEFT_BEHIND}", f"{stack}{_LEFT_BEHIND}\n"
        self.send("failed", reason[:_TEXT_LIMIT], stack[-_TEXT_LIMIT:], sealed)


def _bots_traceback(error: BaseException) -> str:
    """Return an error's traceback without the calls of Roundel and IPython that led to the bot."""
    details = traceback.TracebackException.from_exception(error)
    details.stack[:] = [frame for frame in details.stack if not _SHELL_FILE.search(frame.filename)]
    while details.stack and details.stack[0].filename.startswith(ROUNDEL):
        del details.stack[0]
    return "".join(details.format())


def main() -> NoReturn:
    """Import the libraries, and play games until the caller hangs up."""
    end_children_with_this_process()
    channel = _Channel()
    _dump_stack_on_crash_or_hang(channel)
    # If memory runs out, Linux then kills a bot and not the tournament.
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as preference:
        preference.write("1000")
    _, is_for_our_bots, *libraries = channel.receive()
    for module in libraries:
        # A bot that needs the library will meet the same error, and report it.
        with suppress(Exception):
            import_module(module)
    # A library may set itself up when it is first seeded, which would otherwise recur in each fork.
    seed_global_generators(0)
    # A collection in a fork would otherwise copy all that was imported, on the bot's clock.
    gc.freeze()
    forks = not is_for_our_bots and _can_fork()
    channel.send("imported", forks or is_for_our_bots)
    while True:
        # Anything else was meant for a fork that died before it had read it all.
        if (channel.requests.readline() or os._exit(0)) != b'["game"]\n':
            continue
        if not forks:
            _play_here(channel)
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


def _play_here(channel: _Channel) -> None:
    """Play in this process, and take back what loading a bot has set."""
    import_path = sys.path.copy()
    _play(channel)
    sys.path[:] = import_path
    if channel.memory:
        channel.memory.lift()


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
    # No code of the bot's runs until the caller knows whom to kill.
    kind, *request = channel.receive()
    if kind != "load":
        return
    job: Job = unseal(request[0])
    parcel = pickle.loads(job.parcel.read_bytes()) if job.parcel else None
    sys.setrecursionlimit(job.recursion_limit)
    when, mark = " while loading", newest_module()
    try:
        if job.memory_mb:
            channel.memory = _MemoryLimit(job.memory_mb)
        seed_global_generators(job.seed)
        if not job.is_ours:
            seed_new_generators(job.seed ^ 2)
        with ExitStack() as entered:
            bot = load_bot(parcel, job.place, job.course)
            if isinstance(bot, AbstractContextManager):
                given = entered.enter_context(bot)
                bot = given if callable(given) else bot
            if not callable(bot):
                raise NoBot(f"the adapter returned {type(bot).__name__}, and not a bot")
            # Loading may have imported a library, or given it the same seed for every game.
            seed_global_generators(job.seed ^ 1)
            when, timed = "", with_clock(bot)
            files = (users_file(sys.modules[name]) for name in modules_after(mark))
            channel.send("ready", *filter(None, files))
            while (request := channel.receive())[0] != "end":
                if request[0] == "board":
                    board = unseal(request[1])
                    continue
                try:
                    _answer(channel, timed, board, *request[1:])
                except BaseException as error:
                    channel.report(error, when, job.place)
    except BaseException as error:
        channel.report(error, when, job.place)


def _answer(
    channel: _Channel,
    bot: ClockedBot,
    board: OthelloBoard,
    times: list[float],
    verbatim: bool,
    new_moves: list[str],
) -> None:
    for move in new_moves:
        board.apply_move(move)
    start = time.perf_counter()
    answer = bot(board.copy(), *times)
    seconds = time.perf_counter() - start
    if channel.memory:
        channel.memory.check()
    try:
        board.apply_move(answer)
    except (InvalidMoveError, IllegalMoveError) as error:
        kind = "an illegal" if isinstance(error, IllegalMoveError) else "an invalid"
        move, fault = "", f"made {kind} move: {error}"[:_TEXT_LIMIT]
    else:
        move, fault = board._move(answer).notation, ""
    channel.send("answer", seconds, move, fault, _seal_if_plain(answer) if verbatim else "")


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
