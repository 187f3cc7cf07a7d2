"""Bots that live in Python files."""

import importlib.util
import inspect
import sys
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from roundel._othello.types import Bot


@dataclass(frozen=True)
class BotFile:
    """A bot in a file that has not been run yet."""

    path: Path
    name: str | None = None

    def __fspath__(self) -> str:
        return str(self.path)

    def load(self) -> Bot:
        """Run the file, and return `name`, or else `bot`, or else its only public function."""
        module = self._run()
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
            raise ValueError(f"{self.path.name} has no function {name}(board)")
        return bot

    def _run(self) -> ModuleType:
        # The module gets a private name, as the file may well be called random.py.
        loader = SourceFileLoader("_roundel_bot", str(self.path))
        spec = importlib.util.spec_from_file_location(loader.name, self.path, loader=loader)
        assert spec
        module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
        # The folder goes last, so that a neighbouring file cannot hide a library.
        sys.path.append(str(self.path.parent))
        exec(loader.source_to_code(self.path.read_bytes(), str(self.path)), vars(module))
        return module
