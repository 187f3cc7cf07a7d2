"""The process that a tournament's bot lives in. `seat.py` is the other end.

The host loads its bot once. Where forking is safe, it plays each game in a fork, so that every game
starts from the same state however slow the loading was. Elsewhere it plays one game itself.

    referee                    host or fork
    (the pickled bot)          loaded FORKS
    game SEED OBF SIDE [CORE]  started PID
    enter                      ready
    moves INDEX ...            INDEX           for each turn, with the moves that are new
    end                        ended STATUS    also unasked, when a fork dies

All of these are lines of words. `failed [REASON, TRACEBACK]`, with JSON after the first word, can
take the place of any answer.

A fork must copy every page of memory that it touches, and Python writes even to what it only reads.
That is most of the cost of isolation. So the host works out what it can beforehand, and a game that
goes well uses few builtins and no library code.
"""

import faulthandler
import gc
import json
import linecache
import os
import pickle
import random
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from operator import attrgetter
from typing import Any, NoReturn

from roundel._native import IllegalMoveError, InvalidMoveError, OthelloBoard, OthelloMove
from roundel._othello.types import Bot
from roundel._protocols.standard_streams import claim_standard_streams

_REASON_LIMIT = 300
_TRACEBACK_LIMIT = 10_000
# Where libraries keep the function that seeds their global generator.
_SEEDERS = {"random": "seed", "numpy": "random.seed", "torch": "manual_seed"}


class _Referee:
    """The line to the referee, out of the way of the bot's own reading and printing."""

    def __init__(self) -> None:
        self.requests, self.replies = claim_standard_streams()
        self.speaker = os.getpid()

    def listen(self) -> list[bytes]:
        return self.requests.readline().split() or os._exit(0)

    def listen_on(self, core: int | None) -> list[bytes]:
        """Wake up on the game's own core, and then be free to use any.

        Left to itself, Linux often wakes a bot beside another game's while a core stands idle.
        """
        if sys.platform != "linux" or core is None:
            return self.listen()
        allowed = os.sched_getaffinity(0)
        if core not in allowed:
            return self.listen()
        try:
            os.sched_setaffinity(0, (core,))
        except OSError:
            # Some sandboxes forbid it.
            return self.listen()
        request = self.listen()
        os.sched_setaffinity(0, allowed)
        return request

    def say(self, message: bytes) -> None:
        if os.getpid() != self.speaker:
            # The bot forked, and its copy came back here too.
            os._exit(0)
        self.replies.write(message)
        self.replies.flush()

    def fail(self, reason: str, stack: str = "") -> None:
        details = json.dumps([reason[:_REASON_LIMIT], stack[-_TRACEBACK_LIMIT:]])
        self.say(f"\nfailed {details}\n".encode())

    def report(self, error: BaseException, when: str = "") -> None:
        details = traceback.TracebackException.from_exception(error)
        details.stack[:] = [frame for frame in details.stack if frame.filename != __file__]
        reason = f"raised {type(error).__name__}{when}"
        with suppress(Exception):
            reason += f": {error}" if str(error) else ""
        self.fail(reason, "".join(details.format()))


def main() -> NoReturn:
    """Load a bot, and play games until the referee hangs up."""
    referee = _Referee()
    _prepare_for_the_worst(referee)
    entrant, seed = pickle.load(referee.requests)
    try:
        contestant = _Contestant(referee, _load(entrant, seed))
        contestant.seed(seed)
    except BaseException as error:
        referee.report(error, " while loading")
        referee.listen()
        os._exit(1)
    gc.freeze()
    forks = _can_fork()
    referee.say(b"loaded %d\n" % forks)
    while True:
        request = referee.listen()
        # Anything else was meant for a fork that died before it could read it.
        if request[0] != b"game":
            continue
        status = 0
        if forks:
            status = _play_in_a_fork(contestant, request)
        else:
            contestant.play(request)
        # The first line break ends whatever a fork was writing when it was killed.
        referee.say(b"\nended %d\n" % status)


def _prepare_for_the_worst(referee: _Referee) -> None:
    """Tell the referee where a crash or a hang happens, and be the first to go if memory ends."""
    faulthandler.enable(referee.replies, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, referee.replies, all_threads=False, chain=True)
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as preference:
        preference.write("1000")


def _load(entrant: dict[str, Any], seed: int) -> Bot:
    # On another machine, the folders of the tournament's own may not exist.
    sys.path += [entry for entry in entrant["import_path"] if entry not in sys.path]
    with suppress(OSError):
        os.chdir(entrant["folder"])
    sys.setrecursionlimit(entrant["recursion_limit"])
    for filename, lines in entrant["sources"].items():
        linecache.cache[filename] = (0, None, lines, filename)
    random.seed(seed)
    loaded = pickle.loads(entrant["pickled"])
    # A `BotFile`, and a `BuiltInBot`. Importing those for every bot would slow every fork.
    bot: Bot = loaded.load() if isinstance(loaded, os.PathLike) else loaded  # type: ignore[attr-defined]
    built_in = sys.modules.get("roundel.bots._base")
    if built_in and isinstance(bot, built_in.BuiltInBot):
        bot._preload()
    return bot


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


def _play_in_a_fork(contestant: "_Contestant", request: list[bytes]) -> int:
    """Return the fork's exit status, after killing whatever the game left running."""
    pid = os.fork()
    if pid == 0:
        try:
            os.setpgid(0, 0)
            contestant.play(request)
        finally:
            os._exit(0)
    # Until it is reaped, its number cannot pass to another process.
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


class _Contestant:
    """A loaded bot, ready to play."""

    def __init__(self, referee: _Referee, bot: Bot) -> None:
        self._referee, self._bot = referee, bot
        self._manager = bot if isinstance(bot, AbstractContextManager) else None
        self._seeders: list[Callable[[int], object]] = []
        for module, path in _SEEDERS.items():
            with suppress(KeyError, AttributeError):
                self._seeders.append(attrgetter(path)(sys.modules[module]))

    def seed(self, seed: int) -> None:
        for seeder in self._seeders:
            seeder(seed)

    def play(self, request: list[bytes]) -> None:
        referee = self._referee
        referee.speaker = os.getpid()
        referee.say(b"started %d\n" % referee.speaker)
        # No code of the bot's runs until the referee knows whom to kill.
        if referee.listen() != [b"enter"]:
            return
        try:
            _, seed, squares, side, *cores = request
            core = int(cores[0]) if cores else None
            self.seed(int(seed))
            board = OthelloBoard.from_obf(f"{squares.decode()} {side.decode()}")
            if self._manager is None:
                self._answer_turns(board, core)
            else:
                with self._manager:
                    self._answer_turns(board, core)
        except BaseException as error:
            referee.report(error)

    def _answer_turns(self, board: OthelloBoard, core: int | None) -> None:
        referee = self._referee
        referee.say(b"ready\n")
        while (request := referee.listen_on(core))[0] == b"moves":
            for index in request[1:]:
                board.apply_move(int(index))
            answer = self._bot(board.copy())
            try:
                board.apply_move(answer)
            except (InvalidMoveError, IllegalMoveError) as error:
                kind = "an illegal" if isinstance(error, IllegalMoveError) else "an invalid"
                referee.fail(f"made {kind} move: {error}")
            else:
                referee.say(b"%d\n" % OthelloMove(answer).index)
