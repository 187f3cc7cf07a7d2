"""`load`, and bots from files that run in this process."""

import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from roundel._native import OthelloBoard
from roundel._othello.clock import with_clock
from roundel._othello.types import Bot, MoveLike
from roundel.bots._files import BotFile
from roundel.bots._names import parse_bot


def load(name_or_path: str | os.PathLike[str]) -> Bot:
    """Return the bot that the command line would make of this.

    That is a built-in bot such as "engine:3", an outside engine such as "gtp:COMMAND", a Python
    file or a notebook with or without ":FUNCTION", or one student's folder. Files are run now, in
    this process, and whatever they raise reaches the caller.
    """
    if isinstance(name_or_path, os.PathLike):
        name_or_path = os.path.abspath(os.path.expanduser(name_or_path))
    if not isinstance(name_or_path, str):
        kind = type(name_or_path).__name__
        raise TypeError(f"name_or_path must be a string or a path, not {kind}")
    bot = parse_bot(name_or_path)
    return LoadedBot(bot) if isinstance(bot, BotFile) else bot


load.__module__ = "roundel.bots"


class LoadedBot:
    """A file's bot, which has its folder and its helper modules only while it runs.

    So two students can each have a `helpers.py`. A pickle holds only the path.
    """

    def __init__(self, file: BotFile) -> None:
        self._file, self.__name__ = file, file.title
        self._main = file.main()
        self._modules: dict[str, ModuleType] = {}
        self._import_path, self._folder = sys.path.copy(), os.getcwd()
        # The caller may have a `helpers` of its own too.
        helpers = self._main.parent.glob("*.py") if file.path.is_dir() else ()
        self._helpers = {path.stem for path in helpers} - {"__main__", *sys.stdlib_module_names}
        with self._at_home():
            self._bot = file.load()
        self._timed = with_clock(self._bot)

    def __call__(
        self,
        board: OthelloBoard,
        time_left: float = math.inf,
        *,
        game_time_left: float | None = None,
    ) -> MoveLike:
        with self._at_home():
            return self._timed(
                board, time_left if game_time_left is None else game_time_left, time_left
            )

    def __enter__(self) -> "LoadedBot":
        if isinstance(self._bot, AbstractContextManager):
            with self._at_home():
                self._bot.__enter__()
        return self

    def __exit__(self, *exception: Any) -> None:
        if isinstance(self._bot, AbstractContextManager):
            with self._at_home():
                self._bot.__exit__(*exception)

    def __reduce__(self) -> tuple[Callable[[str], Bot], tuple[str]]:
        return load, (str(self._file),)

    def __repr__(self) -> str:
        return f"bots.load({str(self._file)!r})"

    @contextmanager
    def _at_home(self) -> Iterator[None]:
        import_path, folder = sys.path.copy(), os.getcwd()
        names = self._helpers | self._modules.keys()
        hidden = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        others = set(sys.modules)
        sys.modules.update(self._modules)
        try:
            sys.path[:] = self._import_path
            os.chdir(self._folder)
            yield
        finally:
            own = list(filter(self._is_own, sys.modules.keys() - others))
            self._modules = {name: sys.modules.pop(name) for name in own}
            sys.modules.update(hidden)
            self._import_path, self._folder = sys.path.copy(), os.getcwd()
            sys.path[:] = import_path
            os.chdir(folder)

    def _is_own(self, name: str) -> bool:
        """Return whether a module, or the package that it is part of, lies beside the bot."""
        top = sys.modules.get(name.partition(".")[0])
        places = [*getattr(top, "__path__", ()), getattr(top, "__file__", None)]
        return any(place and Path(place).parent == self._main.parent for place in places)
