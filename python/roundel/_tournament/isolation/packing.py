"""Turns a bot or an adapter into something that another process can load."""

import functools
import io
import linecache
import marshal
import os
import pickle
import pkgutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from roundel.bots._files import BotFile
from roundel.bots._loading import LoadedBot
from roundel.bots._notebooks import NoBot

# These are slow to import, have a global generator to seed, and are known to survive a fork.
_LIBRARIES = {"numpy": "numpy.random", "torch": "torch"}
# The generators behind `from random import choice` and its like. A copy would miss the game's seed.
_SHARED_GENERATORS = {"random": "_inst", "numpy.random.mtrand": "_rand"}
_CACHED_FUNCTION = type(functools.cache(len))


@dataclass(frozen=True)
class Parcel:
    """A pickled callable, and what it needs of the surroundings that it came from."""

    pickled: bytes
    # The lines of the script or the notebook cells that it came from, for tracebacks.
    sources: dict[str, list[str]]
    import_path: list[str]
    folder: str
    # Which of `_LIBRARIES` it is likely to use.
    libraries: frozenset[str]


@dataclass(frozen=True)
class Entrant:
    """A hand-in, whose `code` is its adapter if it has one, or else a bot that is only `code`."""

    file: BotFile | None
    code: Parcel | None
    recursion_limit: int = field(default_factory=sys.getrecursionlimit)


def libraries_named_in(code: bytes) -> frozenset[str]:
    """Return the modules that are worth importing ahead of this code."""
    return frozenset(module for name, module in _LIBRARIES.items() if name.encode() in code)


def file_of(bot: object) -> BotFile | None:
    """Return the hand-in that a bot was entered as, unless it is a plain callable."""
    if isinstance(bot, LoadedBot):
        return bot.file
    if isinstance(bot, BotFile):
        return bot
    return BotFile(Path(os.path.abspath(bot))) if isinstance(bot, os.PathLike) else None


def pack(name: str, bot: object, adapter: Parcel | None = None) -> Entrant:
    """Return a callable or the path of a hand-in as an entrant, or raise an error that names it."""
    if file := file_of(bot):
        if not os.path.lexists(file.path):
            raise FileNotFoundError(f"bot {name!r}: there is no file {str(file.path)!r}")
        return Entrant(file, adapter)
    if isinstance(bot, type):
        raise TypeError(f"bot {name!r} is a class: enter an instance, such as {bot.__name__}()")
    return Entrant(None, _parcel(f"bot {name!r}", bot))


def pack_adapter(adapter: object) -> Parcel:
    """Return the parcel of a function, or of the path of a file that defines `adapter`."""
    if not isinstance(adapter, Path):
        return _parcel("adapter", adapter)
    source = adapter.read_bytes()
    pickled = pickle.dumps(_AdapterFile(source, str(adapter)))
    return Parcel(pickled, {}, [str(adapter.parent)], os.getcwd(), libraries_named_in(source))


@dataclass
class _AdapterFile:
    """Unpickles as the `adapter` that the file defines. The file runs anew each time."""

    source: bytes
    filename: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_adapter_file, (self.source, self.filename)


def _run_adapter_file(source: bytes, filename: str) -> object:
    module = sys.modules["_roundel_adapter"] = ModuleType("_roundel_adapter")
    module.__file__ = filename
    exec(compile(source, filename, "exec", dont_inherit=True), vars(module))
    if not callable(adapter := getattr(module, "adapter", None)):
        raise NoBot(f"{Path(filename).name} has no function adapter(hand_in)")
    return adapter


def _parcel(what: str, function: object) -> Parcel:
    if not callable(function):
        raise TypeError(f"{what} must be callable or a Path, not {type(function).__name__}")
    try:
        pickler = Pickler()
        pickled = pickler.dumps(function)
    except Exception as error:
        raise TypeError(
            f"{what} cannot be sent to a process of its own: {error}. Let it open files, "
            "locks and connections when it is called, or give the Path of a file that defines it"
        ) from error
    libraries = libraries_named_in(pickled)
    # A module that travels by its name may have imported any library that is here.
    if pickler.imported_modules():
        libraries |= {module for name, module in _LIBRARIES.items() if name in sys.modules}
    import_path = [os.path.abspath(entry) for entry in sys.path]
    return Parcel(pickled, pickler.sources, import_path, os.getcwd(), libraries)


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also copes with modules that were loaded from a path, and with `functools.cache`."""

    def __init__(self) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self.sources: dict[str, list[str]] = {}
        self._copied_modules: list[ModuleType] = []
        self._importable = {"__main__": False}

    def dumps(self, value: object) -> bytes:
        try:
            self.dump(value)
        finally:
            for module in self._copied_modules:
                cloudpickle.unregister_pickle_by_value(module)
        return self._file.getvalue()

    def imported_modules(self) -> list[ModuleType]:
        """Return the modules that the pickle names, other than Python's and Roundel's."""
        known = {*sys.stdlib_module_names, "roundel", "cloudpickle"}
        names = (name for name, is_importable in self._importable.items() if is_importable)
        return [sys.modules[name] for name in names if name.partition(".")[0] not in known]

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
                self._copied_modules.append(module)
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
