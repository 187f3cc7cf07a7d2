"""How bots are named, `load`, and the bots that it makes of files."""

from __future__ import annotations

import math
import os
import random
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from roundel._native import OthelloBoard
from roundel._othello.games import as_board
from roundel._othello.types import Bot, MoveLike
from roundel._support.checks import check_board
from roundel._support.files import check_path
from roundel._support.runtime import check_processes
from roundel.bots._base import GreedyBot, RandomBot
from roundel.bots._engine import EngineBot
from roundel.bots._external import GtpBot, NBoardBot
from roundel.bots._mcts import MctsBot
from roundel.bots._runner.hand_ins import BotFile
from roundel.bots._runner.host import unseal
from roundel.bots._runner.packing import Parcel, pack, pack_adapter_file
from roundel.bots._runner.process import BotFailure, Entrant, Host, Runner

Adapter: TypeAlias = Callable[[Path], object] | str | os.PathLike[str] | None
"""A function that makes a bot of a hand-in's path, or a file that defines one as `adapter`."""
Course: TypeAlias = str | os.PathLike[str] | None
"""A folder or a file with a course's own modules and data."""

FORMS = (
    "FILE.py[:FUNCTION], FILE.ipynb[:FUNCTION], a student's FOLDER or FILE.zip, adapted:FILE, "
    "random, greedy, mcts[:PLAYOUTS], engine[:LEVEL], engine:depth=N, engine:time=SECONDS, "
    "gtp:COMMAND or nboard:COMMAND"
)
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
# How to read each setting. The first is that of a bare number.
_MCTS_SETTINGS = {"playouts": int, "time": float, "seed": int}
_ENGINE_SETTINGS = {
    "level": int,
    "depth": int,
    "time": float,
    "threads": int,
    "seed": int,
    "book": _TRUTHS.__getitem__,
}


class NoSuchBot(ValueError):
    """A name is in none of the `FORMS`."""


def load(
    name_or_path: str | os.PathLike[str], *, adapter: Adapter = None, course: Course = None
) -> Bot:
    """Return the bot that a name or a path stands for, as on the command line.

    `name_or_path` is one of these:

    - `random`, `greedy`, `mcts[:PLAYOUTS]` or `engine[:LEVEL]` is a built-in bot. The last two also
      take any arguments of their class, as in `engine:time=0.05,book=no`.
    - `gtp:COMMAND` or `nboard:COMMAND` is an outside engine.
    - `FILE.py` or `FILE.ipynb` is the file's `bot`, or else its only public function that takes an
      argument and is no test. Add `:FUNCTION` to name another function.
    - `FOLDER` or `FILE.zip` is a bot with helper modules and data files.

    `adapter` and `course` are those of `tournament`, so a student can try a hand-in as it will be
    graded.

    ## How a file is run

    A file is loaded at once, in a process of its own. Whatever it prints or raises reaches the
    caller. The process lasts until the bot is discarded or a `with` block ends, but with an adapter
    each game gets a new one. The rest of these rules hold in tournaments and commands too.

    - The bot's working folder is a private copy of its own files. A lone file is copied alone.
    - The copy leaves out hidden folders, virtual environments, and links that lead to no file. In a
      zip file, a link must stay inside it.
    - A hand-in may have 20,000 files, and a zip file may unpack to 500 MB.
    - Code under `if __name__ == "__main__":` does not run, and standard input is empty.
    - The random numbers of `random`, NumPy and PyTorch are seeded, in a tournament anew for each
      game.
    - Numerical libraries get one thread, unless `OMP_NUM_THREADS` and its like say otherwise.
    - If the bot is a context manager, it is entered while it loads, and so off the clock.

    IPython runs a notebook, or a script that was exported from one. Shell commands, installs,
    `%matplotlib` and `%timeit` are turned off, and each prints that it was not run. A notebook that
    is only Python runs without IPython too.

    ## Which file of a folder has the bot

    Among the Python files and notebooks, each of these steps narrows the choice, unless it would
    leave no file. If several are left at the end, that is an error.

    - Leave out tests.
    - Keep the files that are called `bot.py` or `bot.ipynb`, or that define `bot`.
    - Keep those nearest the top of the folder.
    - Prefer `bot.py`, then `bot.ipynb`, and then a file that is not also the course's.

    A folder with no code of its own and a single subfolder or zip file stands for that.
    """
    if isinstance(name_or_path, os.PathLike):
        name_or_path = os.path.abspath(os.path.expanduser(name_or_path))
    if not isinstance(name_or_path, str):
        kind = type(name_or_path).__name__
        raise TypeError(f"name_or_path must be a string or a path, not {kind}")
    bot = parse_bot(name_or_path)
    if isinstance(bot, BotFile):
        return LoadedBot(bot, adapter, course)
    # A built-in bot needs neither, but a mistake in them is still named.
    pack_adapter(adapter)
    check_course(course)
    return bot


load.__module__ = "roundel.bots"


def parse_bot(text: str) -> Bot | BotFile:
    """Return the bot that `text` names, in one of the `FORMS`."""
    kind, _, setting = text.partition(":")
    match kind.lower():
        case "random" if not setting:
            return RandomBot()
        case "greedy" if not setting:
            return GreedyBot()
        case "mcts":
            return MctsBot(**_settings(setting, _MCTS_SETTINGS))
        case "engine":
            return EngineBot(**_settings(setting, _ENGINE_SETTINGS))
        case "gtp":
            return GtpBot(setting)
        case "nboard":
            return NBoardBot(setting)
        case "adapted" if setting:
            return replace(_parse_file(setting), is_adapted=True)
    return _parse_file(text)


def _parse_file(text: str) -> BotFile:
    path, _, function = text.rpartition(":")
    if not (path and function.isidentifier()) or os.path.exists(text):
        path, function = text, ""
    path = os.path.expanduser(path)
    if not (os.path.isfile(path) or os.path.isdir(path)):
        raise NoSuchBot(f"{path!r} is not a file or a bot: give {FORMS}")
    return BotFile(Path(os.path.abspath(path)), function or None)


def _settings(text: str, readers: dict[str, Any]) -> dict[str, Any]:
    """Read "3", or settings such as "time=0.05,book=no"."""
    settings = {}
    for part in text.lower().split(",") if text else ():
        name, _, value = (word.strip() for word in part.rpartition("="))
        name = name or next(iter(readers))
        if name not in readers:
            raise ValueError(f"{name!r} is not a setting: choose from {', '.join(readers)}")
        try:
            settings[name] = readers[name](value)
        except (ValueError, KeyError):
            kind = {int: "a whole number", float: "a number"}.get(readers[name], "yes or no")
            raise ValueError(f"the {name} must be {kind}, not {value!r}") from None
    return settings


def pack_adapter(adapter: Adapter) -> Parcel | None:
    """Return the parcel of an adapter that is a function, or the path of a file with one."""
    if isinstance(adapter, str | os.PathLike):
        return pack_adapter_file(check_path("adapter", adapter).absolute())
    return None if adapter is None else pack("adapter", adapter)


def check_course(course: Course) -> Path | None:
    """Return the course's folder or file."""
    if course is None:
        return None
    path = check_path("course", course)
    if course == "" or not os.path.exists(path):
        raise FileNotFoundError(f"course: there is no file or folder {os.fspath(course)!r}")
    return Path(os.path.abspath(path))


def entrant_of(
    name: str, bot: object, adapter: Parcel | None, course: Path | None, *, is_fixed: bool = False
) -> Entrant:
    """Return a bot, its name or its path as the runner takes it, or raise an error that names it.

    A hand-in goes through the adapter, but a fixed opponent only if it asks to.
    """
    if isinstance(bot, str):
        try:
            bot = parse_bot(bot)
        except NoSuchBot as error:
            raise TypeError(f"bot {name!r} must be callable, a Path or a name: {error}") from None
    if isinstance(bot, LoadedBot):
        adapter, course = bot.entrant.code or adapter, bot.entrant.course or course
        bot = replace(bot.file, is_adapted=bool(bot.entrant.code))
    if isinstance(bot, os.PathLike):
        file = bot if isinstance(bot, BotFile) else BotFile(Path(os.path.abspath(bot)))
        if not os.path.lexists(file.path):
            raise FileNotFoundError(f"bot {name!r}: there is no file {str(file.path)!r}")
        if file.is_adapted and not adapter:
            raise ValueError(f"adapted:{file.path.name} needs an adapter")
        return Entrant(file, adapter if file.is_adapted or not is_fixed else None, course)
    if isinstance(bot, type):
        raise TypeError(f"bot {name!r} is a class: enter an instance, such as {bot.__name__}()")
    is_ours = type(bot) in (RandomBot, GreedyBot, MctsBot, EngineBot)
    return Entrant(None, pack(f"bot {name!r}", bot), is_ours=is_ours)


class BotTraceback(Exception):
    """The cause of an error that a bot raised: its traceback in the bot's own process."""


class LoadedBot:
    """A file's bot, which plays as in a tournament. A pickle holds only what to load."""

    _host: Host
    _last_board: OthelloBoard | None

    def __init__(self, file: BotFile, adapter: Adapter, course: Course) -> None:
        self.file, self.__name__ = file, file.title
        self.entrant = entrant_of(file.title, file, pack_adapter(adapter), check_course(course))
        is_file = isinstance(adapter, str | os.PathLike)
        self._adapter = os.path.abspath(check_path("adapter", adapter)) if is_file else adapter
        self._lock = threading.Lock()
        self._start()

    def __call__(
        self,
        board: OthelloBoard,
        time_left: float = math.inf,
        *,
        game_time_left: float | None = None,
    ) -> MoveLike:
        for_move = float(time_left)
        for_game = for_move if game_time_left is None else float(game_time_left)
        # The bot's process does not know the caller's subclasses.
        board = as_board(check_board(board))
        with self._lock:
            if self.entrant.code and not self._goes_on_to(board):
                self._finish()
            if not self._is_running():
                self._start()
            with self._passing_on():
                move: MoveLike = self._host.consult(board, for_game, for_move)
            self._last_board = board
        return move

    def __enter__(self) -> LoadedBot:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._finish()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(load, adapter=self._adapter, course=self.entrant.course), (str(self.file),)

    def __repr__(self) -> str:
        return f"bots.load({str(self.file)!r})"

    @staticmethod
    def _check() -> None:
        """It is called while the bot is awaited. A subclass may raise, which kills the bot."""

    def _print(self, text: str) -> None:
        sys.stdout.write(text)

    def _start(self) -> None:
        check_processes("a bot that is loaded from a file")
        running, self._owner = ExitStack(), os.getpid()
        self._end = weakref.finalize(self, _close, running, self._owner)
        self._last_board = None
        try:
            runner = running.enter_context(closing(Runner(self._check)))
            contestant = runner.enter(self.entrant)
            if contestant.failure:
                raise self._error_of(contestant.failure)
            self.main_file = contestant.copies and contestant.copies.hand_in.main
            self._host = running.enter_context(runner.host_for(contestant))
            with self._passing_on():
                self._host.start_game(random.getrandbits(32))
            running.callback(self._host.end_game)
        except BaseException:
            self._end()
            raise

    def _is_running(self) -> bool:
        # A fork of the caller must not share the pipes.
        return self._end.alive and self._owner == os.getpid()

    def _goes_on_to(self, board: OthelloBoard) -> bool:
        """Return whether the board is a later turn of the same side, in the game last seen."""
        if (last := self._last_board) is None:
            return True
        known, history = last.get_move_history(), board.get_move_history()
        is_later = len(history) > len(known) and history[: len(known)] == known
        is_same_side = board.current_player is last.current_player
        return is_later and is_same_side and board.root() == last.root()

    def _finish(self) -> None:
        if self._is_running():
            self._print(self._host.end_game())
            self._end()

    @contextmanager
    def _passing_on(self) -> Iterator[None]:
        """Pass on what the bot prints or raises meanwhile."""
        try:
            try:
                yield
            finally:
                self._print(self._host.take_prints())
        except BotFailure as failure:
            if not self._host.is_playing:
                self._end()
            raise self._error_of(failure) from BotTraceback(f"\n{failure.traceback}")
        except BaseException:
            # After Ctrl-C, its late answer would be taken for that of the next request.
            self._host.kill_bot()
            self._end()
            raise

    def _error_of(self, failure: BotFailure) -> BaseException:
        """Return the bot's own error, or one that tells of it if it cannot be rebuilt here."""
        with suppress(Exception):
            error: BaseException = unseal(failure.error)
            return error
        return RuntimeError(f"{self!r} {failure.reason}")


def _close(running: ExitStack, owner: int) -> None:
    if owner == os.getpid():
        running.close()
