"""Bots that live in Python files, notebooks and students' folders."""

import importlib.util
import inspect
import linecache
import os
import sys
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from roundel._othello.types import Bot
from roundel.bots._folders import is_notebook, main_file
from roundel.bots._notebooks import read_cells


@dataclass(frozen=True)
class BotFile:
    """A bot in a file or a folder that has not been run yet."""

    path: Path
    name: str | None = None

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self._with_name(str(self.path))

    @property
    def title(self) -> str:
        """What to call the bot."""
        return self._with_name(self.path.name if self.path.is_dir() else self.path.stem)

    def _with_name(self, text: str) -> str:
        return f"{text}:{self.name}" if self.name else text

    def main(self) -> Path:
        """Return the file to run."""
        return main_file(self.path) if self.path.is_dir() else self.path

    def _move_in(self, main: Path) -> None:
        """Let this process find what lies beside the bot."""
        if self.path.is_dir() or is_notebook(main):
            os.chdir(main.parent)
        # Among other people's files, the folder goes last, so that they cannot hide a library.
        sys.path.insert(0 if self.path.is_dir() else len(sys.path), str(main.parent))

    def load(self) -> Bot:
        """Run the file, and return `name`, or else `bot`, or else its only public function."""
        main = self.main()
        module = self._run(main)
        name = self.name or "bot"
        if not self.name and not hasattr(module, name):
            functions = [
                name
                for name, value in vars(module).items()
                if inspect.isfunction(value)
                and value.__module__ == module.__name__
                and not name.startswith("_")
            ]
            name = functions[0] if len(functions) == 1 else name
        bot: Bot | None = getattr(module, name, None)
        if bot is None or not callable(bot) or inspect.isclass(bot):
            raise ValueError(f"{main.name} has no function {name}(board)")
        return bot

    def _run(self, main: Path) -> ModuleType:
        # The module gets a private name, as the file may well be called random.py.
        loader = SourceFileLoader("_roundel_bot", str(main))
        spec = importlib.util.spec_from_file_location(loader.name, main, loader=loader)
        assert spec
        module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
        self._move_in(main)
        if not is_notebook(main):
            exec(loader.source_to_code(main.read_bytes(), str(main)), vars(module))
            return module
        vars(module)["display"] = print
        for name, code in read_cells(main).items():
            linecache.cache[name] = (0, None, code.splitlines(keepends=True), name)
            exec(loader.source_to_code(code, name), vars(module))
        return module
