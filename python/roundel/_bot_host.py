"""The process that a tournament's bot lives in. `_tournament/seat.py` is the other end.

The host loads its bot once. Where forking is safe, it plays each game in a fork, so that every game
starts from the same state however slow the loading was. Elsewhere it plays one game itself.

    referee              host or fork
    (the pickled bot)    loaded FORKS
    game SEED OBF SIDE   started PID
    enter                ready
    moves INDEX ...      INDEX               for each turn, with the moves that are new
    end                  ended STATUS        also unasked, when a fork dies

Requests are lines of words. Answers are JSON arrays, one a line, but a move is a bare number, which
is quicker. `failed REASON TRACEBACK` can take the place of any answer.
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
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import Any, NoReturn

from roundel._native import IllegalMoveError, InvalidMoveError, OthelloBoard, OthelloMove
from roundel._standard_streams import claim_standard_streams
from roundel._types import Bot

_REASON_LIMIT = 300
_TRACEBACK_LIMIT = 10_000


class _Referee:
    """The line to the referee, out of the way of the bot's own reading and printing."""

    def __init__(self) -> None:
        self.requests, self.replies = claim_standard_streams()
        self.speaker = os.getpid()

    def listen(self) -> list[str]:
        return self.requests.readline().decode().split() or os._exit(0)

    def say(self, *message: object) -> None:
        # The first line break ends whatever a fork was writing when it was killed.
        self.write(f"\n{json.dumps(message)}\n".encode())

    def write(self, data: bytes) -> None:
        if os.getpid() != self.speaker:
            # The bot forked, and its copy came back here too.
            os._exit(0)
        self.replies.write(data)
        self.replies.flush()

    def report(self, error: BaseException, when: str = "") -> None:
        details = traceback.TracebackException.from_exception(error)
        details.stack[:] = [frame for frame in details.stack if frame.filename != __file__]
        reason = f"raised {type(error).__name__}{when}"
        with suppress(Exception):
            reason += f": {error}" if str(error) else ""
        self.say("failed", reason[:_REASON_LIMIT], "".join(details.format())[-_TRACEBACK_LIMIT:])


def main() -> NoReturn:
    """Load a bot, and play games until the referee hangs up."""
    referee = _Referee()
    _prepare_for_the_worst(referee)
    entrant, seed = pickle.load(referee.requests)
    try:
        bot = _load(entrant, seed)
    except BaseException as error:
        referee.report(error, " while loading")
        referee.listen()
        os._exit(1)
    gc.freeze()
    forks = _can_fork()
    referee.say("loaded", forks)
    spare = _Fork(referee, bot) if forks else None
    while True:
        kind, *words = referee.listen()
        # Anything else was meant for a fork that died before it could read it.
        if kind == "game" and spare:
            playing = spare
            playing.start(words)
            spare = _Fork(referee, bot)
            referee.say("ended", playing.wait())
        elif kind == "game":
            _play(referee, bot, words)
            referee.say("ended", 0)


def _prepare_for_the_worst(referee: _Referee) -> None:
    """Tell the referee where a crash or a hang happens, and be the first to go if memory ends."""
    faulthandler.enable(referee.replies, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, referee.replies, all_threads=False, chain=True)
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as preference:
        preference.write("1000")


def _load(entrant: dict[str, Any], seed: str) -> Bot:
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
    _seed(seed)
    return bot


def _seed(seed: str) -> None:
    random.seed(seed)
    number = random.getrandbits(32)
    with suppress(KeyError, AttributeError):
        sys.modules["numpy"].random.seed(number)
    with suppress(KeyError, AttributeError):
        sys.modules["torch"].manual_seed(number)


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


class _Fork:
    """A copy of the host for one game. Forking is slow, so it is made during the game before."""

    def __init__(self, referee: _Referee, bot: Bot) -> None:
        waiting_end, self._starting_end = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                os.close(self._starting_end)
                self._play_when_told(waiting_end, referee, bot)
            finally:
                os._exit(0)
        os.close(waiting_end)

    def start(self, game: list[str]) -> None:
        with suppress(OSError), open(self._starting_end, "wb") as pipe:
            pipe.write(" ".join(game).encode())

    def wait(self) -> int:
        """Return the exit status, after killing whatever the game left running."""
        _, status = os.waitpid(self._pid, 0)
        with suppress(OSError):
            os.killpg(self._pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(status)

    @staticmethod
    def _play_when_told(waiting_end: int, referee: _Referee, bot: Bot) -> None:
        game = os.read(waiting_end, 1 << 16).decode().split()
        os.close(waiting_end)
        # Until now it was in the host's group, and would have died with it.
        if game:
            os.setpgid(0, 0)
            referee.speaker = os.getpid()
            _play(referee, bot, game)


def _play(referee: _Referee, bot: Bot, game: list[str]) -> None:
    seed, *position = game
    referee.say("started", os.getpid())
    # No code of the bot's runs until the referee knows whom to kill.
    if referee.listen() != ["enter"]:
        return
    try:
        _seed(seed)
        with ExitStack() as stack:
            if isinstance(bot, AbstractContextManager):
                stack.enter_context(bot)
            referee.say("ready")
            _answer_turns(referee, bot, OthelloBoard.from_obf(" ".join(position)))
    except BaseException as error:
        referee.report(error)


def _answer_turns(referee: _Referee, bot: Bot, board: OthelloBoard) -> None:
    while (request := referee.listen())[0] == "moves":
        for index in request[1:]:
            board.apply_move(int(index))
        answer = bot(board.copy())
        try:
            board.apply_move(answer)
        except (InvalidMoveError, IllegalMoveError) as error:
            kind = "an illegal" if isinstance(error, IllegalMoveError) else "an invalid"
            referee.say("failed", f"made {kind} move: {error}", "")
        else:
            referee.write(b"%d\n" % OthelloMove(answer).index)
