"""Bots that live in Python files, notebooks and students' folders."""

import importlib.util
import inspect
import os
import sys
from collections.abc import Collection
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from itertools import takewhile
from pathlib import Path
from types import ModuleType

from roundel._othello.types import Bot
from roundel.bots._folders import is_python, main_file, working_folder
from roundel.bots._notebooks import NoBot, is_notebook, run_cells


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

    def load(self, scratch: Path | None = None) -> Bot:
        """Run the file, and return its bot. This process is the bot's from then on.

        A notebook's `%%writefile` writes into `scratch`, or else into the working folder.
        """
        main = main_file(self.path) if self.path.is_dir() else self.path
        if not is_python(main) and main.suffix:
            raise NoBot(f"{main.name} is no Python file, notebook or zip file")
        top = self.path if self.path.is_dir() else main.parent
        folders = [folder for folder in main.parents if folder.is_relative_to(top)]
        if self.path.is_dir():
            os.chdir(working_folder(top))
            prefer_modules_in(folders, but=main)
        elif is_notebook(main):
            os.chdir(top)
        sys.path[:0] = map(str, filter(None, (scratch, *folders)))
        # The last of the folders is the top of the path, and so is no package.
        packages = takewhile(lambda folder: (folder / "__init__.py").exists(), folders[:-1])
        module = _new_module(main, [package.name for package in packages][::-1])
        if is_notebook(main):
            run_cells(main, vars(module), scratch or Path.cwd())
        else:
            exec(compile(main.read_bytes(), main, "exec", dont_inherit=True), vars(module))
        name = self.name or _name_of_bot(module)
        bot: Bot | None = getattr(module, name, None)
        if bot is None or not callable(bot) or inspect.isclass(bot):
            raise NoBot(f"{main.name} has no function {name}(board)")
        return bot


def prefer_modules_in(folders: list[Path], but: Path | None = None) -> None:
    """Let a student's `queue.py`, say, be imported although Roundel has imported Python's."""
    files = (path for folder in folders for path in folder.glob("*.py") if path != but)
    forget_modules({path.stem for path in files} - {"__main__", "roundel"})


def forget_modules(names: Collection[str]) -> None:
    """Make the next import of these modules, or of their parts, search the path again."""
    for module in [module for module in sys.modules if module.partition(".")[0] in names]:
        del sys.modules[module]


def _new_module(file: Path, packages: list[str]) -> ModuleType:
    # The module gets a private name, as the file may well be called random.py.
    loader = SourceFileLoader(".".join([*packages, "_roundel_bot"]), str(file))
    spec = importlib.util.spec_from_file_location(loader.name, file, loader=loader)
    assert spec
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    return module


def _name_of_bot(module: ModuleType) -> str:
    """Return "bot", or in a file without it, the only public function that could be one."""
    names = [
        name
        for name, value in vars(module).items()
        if inspect.isfunction(value)
        and value.__module__ == module.__name__
        and not name.startswith(("_", "test"))
        and inspect.signature(value).parameters
    ]
    return names[0] if len(names) == 1 and not hasattr(module, "bot") else "bot"
