"""Turns a bot or an adapter into something that another process can load."""

import os
import pickle
import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from roundel._tournament.isolation.pickling import Pickler
from roundel.bots._files import BotFile
from roundel.bots._loading import LoadedBot
from roundel.bots._notebooks import NoBot

# These are slow to import, have a global generator to seed, and are known to survive a fork.
_LIBRARIES = {"numpy": "numpy.random", "torch": "torch"}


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
