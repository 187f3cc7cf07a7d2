"""Packs a callable, with the state of its modules, so that another process can play as it does."""

import dis
import functools
import hashlib
import io
import linecache
import marshal
import os
import pickle
import pkgutil
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from roundel.bots._runner.hand_ins import NoBot

# These are slow to import, have a global generator to seed, and are known to survive a fork.
_LIBRARIES = {"numpy": "numpy.random", "torch": "torch"}
# The generators behind `from random import choice` and its like. A copy would miss the game's seed.
_SHARED_GENERATORS = {"random": "_inst", "numpy.random.mtrand": "_rand"}
_CACHED_FUNCTION = type(functools.cache(len))
_FUNCTION_PARTS = ("__code__", "__defaults__", "__kwdefaults__")
ROUNDEL = str(Path(__file__).parents[2]) + os.sep
_PYTHON = os.path.dirname(os.__file__) + os.sep
_CHUNK = 1 << 20


class _Setting(NamedTuple):
    """An attribute of one of the user's modules, or of a class or a function in it."""

    # As in "module:Class".
    owner: str
    name: str
    # The value's pickle, or the name of its type if it has none.
    state: bytes | str


@dataclass(frozen=True)
class Parcel:
    """A pickled callable, and what it needs of the surroundings that it came from."""

    pickled: bytes
    # Stands for its code and data. It is the same in every run of a script.
    digest: str
    import_path: list[str]
    # Which of `_LIBRARIES` it is likely to use.
    libraries: frozenset[str]
    # The lines of the script or the notebook cells that it came from, for tracebacks.
    sources: dict[str, list[str]] = field(default_factory=dict)
    settings: list[_Setting] = field(default_factory=list)
    folder: str = field(default_factory=os.getcwd)

    def open(self, course: Path | None) -> Any:
        """Return the callable, in the process that is to play. The course's modules stay as is."""
        # On another machine, these folders may not exist.
        sys.path[:0] = self.import_path
        with suppress(OSError):
            os.chdir(self.folder)
        for filename, lines in self.sources.items():
            linecache.cache[filename] = (0, None, lines, filename)
        # The teacher's folder gets no `__pycache__` from a game.
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        for setting in self.settings:
            module = import_module(setting.owner.partition(":")[0])
            if not (course and Path(module.__file__ or "").is_relative_to(course)):
                _restore(setting)
        loaded = pickle.loads(self.pickled)
        sys.dont_write_bytecode = before
        return loaded


def pack(what: str, function: object) -> Parcel:
    """Return the parcel of a callable, or raise an error that calls it `what`."""
    if not callable(function):
        raise TypeError(f"{what} must be callable or a Path, not {type(function).__name__}")
    try:
        pickler = _Pickler()
        pickled = pickler.dumps(function)
    except Exception as error:
        raise TypeError(
            f"{what} cannot be sent to a process of its own: {error}. Let it open files, "
            "locks and connections when it is called, or give the Path of a file that defines it"
        ) from error
    settings, digests = _settings_of(pickler.modules)
    digest = hashlib.sha256(_StablePickler().dumps([function, digests]))
    libraries = libraries_named_in(pickled)
    known = {*sys.stdlib_module_names, "roundel", "cloudpickle"}
    for name in sorted(name for name in pickler.modules if name.partition(".")[0] not in known):
        digest.update(digest_of(Path(getattr(sys.modules[name], "__file__", None) or "")).encode())
        # A module that travels by its name may have imported any library that is here.
        libraries |= {module for name, module in _LIBRARIES.items() if name in sys.modules}
    import_path = [os.path.abspath(entry) for entry in sys.path]
    return Parcel(pickled, digest.hexdigest(), import_path, libraries, pickler.sources, settings)


def pack_adapter_file(path: Path) -> Parcel:
    """Return the parcel of the `adapter` that a file defines."""
    source = path.read_bytes()
    pickled = pickle.dumps(_AdapterFile(source, str(path)))
    return Parcel(pickled, digest_of(path), [str(path.parent)], libraries_named_in(source))


def libraries_named_in(code: bytes) -> frozenset[str]:
    """Return the modules that are worth importing ahead of this code."""
    return frozenset(module for name, module in _LIBRARIES.items() if name.encode() in code)


def digest_of(path: Path) -> str:
    """Return a file's SHA-256, or "" if it is no file."""
    if not path.is_file():
        return ""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
    return digest.hexdigest()


def users_file(module: object) -> str | None:
    """Return a module's Python file, unless it is Python's, Roundel's or an installed package's."""
    file = getattr(module, "__dict__", {}).get("__file__")
    if not isinstance(file, str) or not file.endswith(".py") or file.startswith((ROUNDEL, _PYTHON)):
        return None
    return None if "site-packages" in file or "dist-packages" in file else file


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


def _settings_of(modules: set[str]) -> tuple[list[_Setting], list[bytes]]:
    """Return the settings of the user's modules that these lead to, and digests of their values.

    A bot's process imports those modules afresh, which would lose a `my_module.DEPTH = 5`.
    """
    settings, digests, seen, waiting = [], [], set[str](), set(modules)
    opened: set[int] = set()
    while waiting := waiting - seen:
        seen.add(name := min(waiting))
        module = sys.modules[name]
        if hasattr(module, "__path__") and not getattr(module, "__file__", None):
            # A folder without `__init__.py` has no attributes but its modules.
            waiting |= {part for part in list(sys.modules) if part.startswith(f"{name}.")}
        attributes = list(_attributes(module, f"{name}:")) if users_file(module) else []
        for owner, attribute, value in attributes:
            pickler = _SettingPickler()
            settings.append(_Setting(owner, attribute, state := pickler.state_of(value)))
            if isinstance(state, bytes):
                digests.append(hashlib.sha256(_StableSettingPickler().dumps(value)).digest())
                waiting |= pickler.modules
            elif _is_users_object(value) and id(value) not in opened:
                # One lock in it must not keep its other attributes from travelling.
                opened.add(id(value))
                attributes += _attributes(value, _path_of(owner, attribute))
    return settings, digests


def _is_users_object(value: object) -> bool:
    return hasattr(value, "__dict__") and bool(users_file(sys.modules.get(type(value).__module__)))


def _path_of(owner: str, name: str) -> str:
    return f"{owner}{name}" if owner.endswith(":") else f"{owner}.{name}"


def _attributes(owner: Any, path: str) -> Iterator[tuple[str, str, Any]]:
    """Yield what a script may have set on a module, and on the classes and functions it defines."""
    if isinstance(owner, FunctionType):
        yield from ((path, name, getattr(owner, name)) for name in _FUNCTION_PARTS)
    for name, value in list(vars(owner).items()):
        is_special = name.startswith("_") and name.endswith("_")
        # Each game seeds its own generators.
        is_generator = isinstance(value, random.Random) or "numpy.random" in type(value).__module__
        if not is_special and not is_generator:
            yield path, name, value
        inner = _path_of(path, name)
        is_defined = isinstance(value, type | FunctionType)
        if is_defined and f"{value.__module__}:{value.__qualname__}" == inner:
            yield from _attributes(value, inner)


def _restore(setting: _Setting) -> None:
    """Set an attribute as the caller had it. One that is so already must stay the same object."""
    owner, name, state = pkgutil.resolve_name(setting.owner), setting.name, setting.state
    fresh = getattr(owner, name) if name in _FUNCTION_PARTS else vars(owner).get(name, ...)
    if _SettingPickler().state_of(fresh) == state:
        return
    if isinstance(state, str):
        full_name = _path_of(setting.owner, name).replace(":", ".")
        raise NoBot(f"{full_name} was set to a {state}, which cannot be sent to another process")
    setattr(owner, name, pickle.loads(state))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also copes with modules that were loaded from a path, and with `functools.cache`."""

    def __init__(self) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self.sources: dict[str, list[str]] = {}
        # Those that the pickle names, or that its code imports.
        self.modules: set[str] = set()
        self._copied_modules: list[ModuleType] = []
        self._importable: dict[str, bool] = {}

    def dumps(self, value: object) -> bytes:
        try:
            self.dump(value)
        finally:
            for module in self._copied_modules:
                cloudpickle.unregister_pickle_by_value(module)
        return self._file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        for module, name in _SHARED_GENERATORS.items():
            if value is getattr(sys.modules.get(module), name, self):
                return pkgutil.resolve_name, (f"{module}:{name}",)
        if isinstance(value, CodeType):
            self.modules.update(filter(_can_be_imported, _imported_by(value)))
            # cloudpickle would drop the file's name, and tracebacks would show no source.
            self.sources[value.co_filename] = linecache.getlines(value.co_filename)
            # marshal's bytes depend on who else holds an object, and nobody holds a copy's.
            copy = marshal.loads(marshal.dumps(value))
            return marshal.loads, (marshal.dumps(copy),)
        if not isinstance(value, ModuleType | type | FunctionType | _CACHED_FUNCTION):
            return super().reducer_override(value)
        module = value.__name__ if isinstance(value, ModuleType) else value.__module__
        is_importable = self._import_or_copy(module)
        if isinstance(value, _CACHED_FUNCTION) and not is_importable:
            return _cache, (value.__wrapped__, value.cache_parameters())
        reduced = super().reducer_override(value)
        # A lambda or a local class is copied with the globals that it uses, and needs no import.
        if is_importable and reduced is NotImplemented:
            self.modules.add(module)
        return reduced

    def _import_or_copy(self, name: str) -> bool:
        """Return whether a module can be imported, and else see that its contents travel."""
        if name not in self._importable:
            self._importable[name] = _can_be_imported(name)
            is_copied = name in ("__main__", *cloudpickle.list_registry_pickle_by_value())
            if name in sys.modules and not (self._importable[name] or is_copied):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                self._copied_modules.append(sys.modules[name])
        return self._importable[name]


class _SettingPickler(_Pickler):
    """Lets a lambda or a decorator's function keep the globals of its module, and not a copy."""

    def state_of(self, value: object) -> bytes | str:
        try:
            return self.dumps(value)
        except Exception:
            return type(value).__name__

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if not isinstance(value, FunctionType) or reduced is NotImplemented:
            return reduced
        if not _can_be_imported(module := value.__globals__.get("__name__", "")):
            return reduced
        self.modules.add(module)
        make, (code, _, *rest), (attributes, parts), *setter = reduced
        state = attributes, parts | {"__globals__": {}}
        return make, (code, _GlobalsOf(module), *rest), state, *setter


@dataclass
class _GlobalsOf:
    module: str

    def __reduce__(self) -> tuple[Any, ...]:
        return vars, (sys.modules[self.module],)


class _StablePickler(_Pickler):
    """Leaves out what differs from run to run. Its pickles cannot be loaded."""

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, CodeType):
            # A notebook's cell has a new file name in each kernel.
            return value.co_code, value.co_consts, value.co_names
        if type(value) in (set, frozenset):
            return sorted(value, key=repr)
        # Equal strings would otherwise be pickled differently if they are not one object.
        return value.encode(errors="surrogatepass") if type(value) is str else None

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented:
            # cloudpickle gives each class that it copies a random number.
            return tuple, ([value.__qualname__, value.__bases__],), *reduced[2:]
        return reduced


class _StableSettingPickler(_StablePickler, _SettingPickler):
    """Does both."""


def _imported_by(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "IMPORT_NAME")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _imported_by(inner)


def _can_be_imported(name: str) -> bool:
    """Return whether a new process would find, under this name, the module that is loaded here."""
    if name == "__main__" or name not in sys.modules:
        return False
    package = name.partition(".")[0]
    spec = next(filter(None, (each.find_spec(package, None) for each in sys.meta_path)), None)
    if spec is None:
        return False
    file = getattr(sys.modules[name], "__file__", None)
    if package != name or not (file and spec.has_location and spec.origin):
        return True
    return os.path.realpath(str(file)) == os.path.realpath(spec.origin)


def _cache(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
