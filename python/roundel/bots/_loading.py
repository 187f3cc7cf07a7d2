"""`load`, and the bots that it makes of files."""

import base64
import math
import os
import pickle
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from roundel._native import OthelloBoard
from roundel._othello.games import as_board
from roundel._othello.types import Bot, MoveLike
from roundel._protocols.child import Child, describe_exit
from roundel._support.checks import check_board
from roundel._support.runtime import check_processes
from roundel.bots._files import BotFile
from roundel.bots._names import parse_bot
from roundel.bots._process import start_python
from roundel.bots._resident import TIME_TO_EXIT


def load(name_or_path: str | os.PathLike[str]) -> Bot:
    """Return the bot that the command line would make of this.

    That is a built-in bot such as "engine:3", an outside engine such as "gtp:COMMAND", a Python
    file or a notebook with or without ":FUNCTION", or one student's folder or zip file. Files are
    run now, in a process of their own, and whatever they print or raise reaches the caller.

    In a folder, the bot is in the topmost file that is called bot.py or bot.ipynb or that defines
    `bot`. Tests do not count. Of several, it is the one called bot, or else the one that no other
    imports. A folder with no code of its own and one subfolder or zip file stands for that.

    A notebook with magics needs IPython. %time, %%time, %%capture, %%prun and %%writefile work, and
    other magics and shell lines are passed over.

    A bot can import the modules beside it. Folders and notebooks run in their own folder, and a
    lone Python file runs in the caller's.
    """
    if isinstance(name_or_path, os.PathLike):
        name_or_path = os.path.abspath(os.path.expanduser(name_or_path))
    if not isinstance(name_or_path, str):
        kind = type(name_or_path).__name__
        raise TypeError(f"name_or_path must be a string or a path, not {kind}")
    bot = parse_bot(name_or_path)
    return LoadedBot(bot) if isinstance(bot, BotFile) else bot


load.__module__ = "roundel.bots"


class BotTraceback(Exception):
    """The cause of an error that a bot raised: its traceback in the bot's own process."""


class LoadedBot:
    """A file's bot. It has a process to itself, so two students can each have a `helpers.py`.

    The process ends when the bot is discarded. A pickle holds only the path.
    """

    def __init__(self, file: BotFile) -> None:
        self.file, self.__name__ = file, file.title
        self._lock = threading.Lock()
        self._start()

    def __call__(
        self,
        board: OthelloBoard,
        time_left: float = math.inf,
        *,
        game_time_left: float | None = None,
    ) -> MoveLike:
        for_game = time_left if game_time_left is None else game_time_left
        # The bot's process does not know the caller's subclasses.
        plain = board if type(board) is OthelloBoard else as_board(check_board(board))
        move: MoveLike = self._call("move", plain, for_game, time_left)
        return move

    def __enter__(self) -> "LoadedBot":
        self._call("enter")
        return self

    def __exit__(self, *exception: object) -> None:
        if self._is_running():
            self._call("exit")

    def __reduce__(self) -> tuple[Callable[[str], Bot], tuple[str]]:
        return load, (str(self.file),)

    def __repr__(self) -> str:
        return f"bots.load({str(self.file)!r})"

    def _start(self) -> None:
        check_processes("a bot that is loaded from a file")
        self._child = start_python("roundel.bots._resident", dict(os.environ))
        self._owner, scratch = os.getpid(), Path(tempfile.mkdtemp(prefix="roundel-"))
        self._end = weakref.finalize(self, _end, self._child, scratch, self._owner)
        try:
            self._ask("load", self.file, scratch, random.getrandbits(32))
        except BaseException:
            self._end()
            raise

    def _is_running(self) -> bool:
        # A fork of the caller must not share the pipes.
        return self._end.alive and self._owner == os.getpid()

    def _call(self, method: str, *arguments: object) -> Any:
        with self._lock:
            if not self._is_running():
                self._start()
            return self._ask(method, *arguments)

    def _ask(self, method: str, *arguments: object) -> Any:
        child = self._child
        try:
            try:
                child.send(pickle.dumps((method, arguments)))
                reply = child.read_line(math.inf)
            finally:
                sys.stdout.write(child.take_output())
        except BaseException as stop:
            # After Ctrl-C, its late answer would be taken for that of the next request.
            child.process.kill()
            self._end()
            if isinstance(stop, EOFError):
                raise RuntimeError(f"{self!r} {describe_exit(child.process.wait())}") from None
            raise
        answer, error, stack = pickle.loads(base64.b64decode(reply))
        if error is not None:
            raise error from BotTraceback(f"\n{stack}")
        return answer


def _end(child: Child, scratch: Path, owner: int) -> None:
    if owner == os.getpid():
        # A bot may have files to flush, which it does at the end of its input.
        assert child.process.stdin
        child.process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(TIME_TO_EXIT)
        child.close()
        shutil.rmtree(scratch, ignore_errors=True)
