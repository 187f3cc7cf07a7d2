"""Turns a bot into bytes that another process can load."""

import functools
import io
import linecache
import marshal
import os
import pkgutil
import sys
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from roundel.bots._files import BotFile

# The generators behind `from random import choice` and its like. A copy would miss the game's seed.
_SHARED_GENERATORS = {"random": "_inst", "numpy.random.mtrand": "_rand"}
_CACHED_FUNCTION = type(functools.cache(len))


@dataclass(frozen=True)
class Entrant:
    """A pickled bot, and what it needs of the surroundings that it came from."""

    name: str
    pickled: bytes
    # The lines of the script or the notebook cells that the bot came from, for tracebacks.
    sources: dict[str, list[str]]
    import_path: list[str]
    folder: str
    recursion_limit: int


def pack(name: str, bot: object) -> Entrant:
    """Pickle a callable or the path of a bot's file or folder, or raise an error that names it."""
    if isinstance(bot, os.PathLike) and not isinstance(bot, BotFile):
        if not Path(bot).exists():
            raise FileNotFoundError(f"bot {name!r}: there is no file {os.fspath(bot)!r}")
        bot = BotFile(Path(bot).absolute())
    if isinstance(bot, type):
        raise TypeError(f"bot {name!r} is a class: enter an instance, such as {bot.__name__}()")
    if not callable(bot) and not isinstance(bot, BotFile):
        raise TypeError(f"bot {name!r} must be callable or a Path, not {type(bot).__name__}")
    file = io.BytesIO()
    pickler = _Pickler(file)
    try:
        pickler.dump(bot)
    except Exception as error:
        raise TypeError(
            f"bot {name!r} cannot be sent to a process of its own: {error}. Let it open files, "
            "locks and connections when it is called, or enter the Path of a file that defines it"
        ) from error
    finally:
        for module in pickler.copied_modules:
            cloudpickle.unregister_pickle_by_value(module)
    import_path = [os.path.abspath(entry) for entry in sys.path]
    limit = sys.getrecursionlimit()
    return Entrant(name, file.getvalue(), pickler.sources, import_path, os.getcwd(), limit)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also copes with modules that were loaded from a path, and with `functools.cache`."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.sources: dict[str, list[str]] = {}
        self.copied_modules: list[ModuleType] = []
        self._importable = {"__main__": False}

    def reducer_override(self, value: Any) -> Any:
        for module, name in _SHARED_GENERATORS.items():
            if value is getattr(sys.modules.get(module), name, self):
                return pkgutil.resolve_name, (f"{module}:{name}",)
        if isinstance(value, ModuleType):
            self._copy_unless_importable(value.__name__)
        elif isinstance(value, type | FunctionType):
            self._copy_unless_importable(value.__module__)
        elif isinstance(value, _CACHED_FUNCTION) and self._copy_unless_importable(value.__module__):
            return _cache, (value.__wrapped__, value.cache_parameters())
        elif isinstance(value, CodeType):
            # cloudpickle would drop the file's name, and tracebacks would show no source.
            self.sources[value.co_filename] = linecache.getlines(value.co_filename)
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)

    def _copy_unless_importable(self, name: str) -> bool:
        """Return whether the module's contents must travel in the pickle, and see that they do."""
        if name not in self._importable:
            module = sys.modules.get(name)
            self._importable[name] = module is not None and _can_be_imported(module)
            registered = name in cloudpickle.list_registry_pickle_by_value()
            if module and not self._importable[name] and not registered:
                cloudpickle.register_pickle_by_value(module)
                self.copied_modules.append(module)
        return not self._importable[name]


def _can_be_imported(module: ModuleType) -> bool:
    """Return whether a new process would find this module under its name."""
    package = module.__name__.partition(".")[0]
    spec = next(filter(None, (each.find_spec(package, None) for each in sys.meta_path)), None)
    if spec is None:
        return False
    file = getattr(module, "__file__", None)
    if package != module.__name__ or not (file and spec.has_location and spec.origin):
        return True
    return os.path.realpath(str(file)) == os.path.realpath(spec.origin)


def _cache(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
