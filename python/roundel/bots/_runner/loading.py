"""Runs a bot's code, in the process that plays one game for it."""

import builtins
import importlib.util
import inspect
import os
import random
import sys
import tempfile
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import takewhile
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from roundel.bots._runner.hand_ins import NoBot, is_notebook, read_cells
from roundel.bots._runner.packing import Parcel

SHELL = "roundel.bots._runner.shell"
# Where libraries keep the function that seeds their global generator.
_SEEDERS = {"random": "seed", "numpy": "random.seed", "torch": "manual_seed"}


@dataclass(frozen=True)
class Place:
    """Where a hand-in is, within the private copy that one game has of it."""

    # What an adapter gets: the folder, or the lone file in it.
    hand_in: Path
    working_folder: Path
    temporary: Path
    # The file with the bot and the name of that, unless an adapter finds them.
    main: Path | None
    function: str | None
    # The folder that a lone file came from.
    origin: Path | None


def load_bot(code: Parcel | None, place: Place | None, course: Path | None) -> Any:
    """Return the bot, or a context manager that gives it. A hand-in's `code` is its adapter."""
    shared = _put_first(course) if course else set()
    if not place:
        assert code
        return code.open(course)
    mark = newest_module()
    adapter = code and code.open(course)
    # The student shares what the adapter has imported, and can import nothing else of its folder.
    shared |= set(modules_after(mark)) - sys.stdlib_module_names
    for folder in code.import_path if code else ():
        sys.path.remove(folder)
    os.chdir(place.working_folder)
    temporary = str(place.temporary)
    os.environ.update(PWD=os.getcwd(), TMPDIR=temporary, TEMP=temporary, TMP=temporary)
    tempfile.tempdir = None
    top = place.hand_in if place.hand_in.is_dir() else place.hand_in.parent
    inner = takewhile(lambda folder: folder != top, place.main.parents if place.main else ())
    folders = [*inner, top]
    own = {name for folder in folders for name in _modules_in(folder)} - shared
    _forget_modules(own - {(place.main or place.hand_in).stem})
    sys.path[:0] = map(str, [course, *folders] if course else folders)
    if SHELL in sys.modules:
        sys.modules[SHELL].serve_exported_scripts()
    if adapter:
        return adapter(place.hand_in)
    assert place.main
    return run_main_file(place.main, place.function, folders)


def newest_module() -> str:
    """Return a mark for `modules_after`."""
    return next(reversed(sys.modules))


def modules_after(mark: str) -> list[str]:
    """Return the modules imported since. To look at the others, a fork would copy their pages."""
    return list(takewhile(lambda name: name != mark, reversed(sys.modules)))


class _CourseFinder:
    """Finds the course's modules first, whatever a student or an adapter does to `sys.path`."""

    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = None if path else PathFinder.find_spec(name, [self._folder])
        # A folder without `__init__.py` may be mere data.
        return spec if spec and spec.origin else None


def _put_first(course: Path) -> set[str]:
    """Make the course's modules the ones that any import gets, and return their names."""
    _forget_modules(names := _modules_in(course))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _CourseFinder(course))
    sys.path.insert(0, str(course))
    return names


def _modules_in(folder: Path) -> set[str]:
    names = {name[:-3] for name in os.listdir(folder) if name.endswith(".py")}
    return names - {"__main__", "roundel"}


def _forget_modules(names: Collection[str]) -> None:
    """Let a student's `queue.py`, say, be imported although Roundel has imported Python's."""
    if any(name in sys.modules for name in names):
        for module in [module for module in sys.modules if module.partition(".")[0] in names]:
            del sys.modules[module]


def run_main_file(main: Path, function: str | None, folders: list[Path]) -> Any:
    """Run a file in this process, and return its bot. `folders` lead up from it."""
    # The last of the folders is the top of the path, and so is no package.
    packages = takewhile(lambda folder: (folder / "__init__.py").exists(), folders[:-1])
    # The module gets a private name, as the file may well be called random.py.
    name = ".".join([*reversed([package.name for package in packages]), "_roundel_bot"])
    loader = SourceFileLoader(name, str(main))
    spec = importlib.util.spec_from_file_location(name, main, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if not is_notebook(main):
        exec(compile(main.read_bytes(), main, "exec", dont_inherit=True), vars(module))
    elif SHELL in sys.modules:
        sys.modules[SHELL].run_cells(read_cells(main), module)
    else:
        vars(builtins)["display"] = print
        for title, cell in read_cells(main).items():
            exec(compile(cell, title, "exec", dont_inherit=True), vars(module))
    function = function or _name_of_bot(module)
    bot = getattr(module, function, None)
    is_entered = hasattr(bot, "__enter__")
    if not (callable(bot) or is_entered) or inspect.isclass(bot):
        raise NoBot(f"{main.name} has no function {function}(board)")
    return bot


def _name_of_bot(module: ModuleType) -> str:
    """Return "bot", or in a file without it, the only public function that could be one."""
    if hasattr(module, "bot"):
        return "bot"
    names = [
        name
        for name, value in vars(module).items()
        if inspect.isfunction(value)
        and value.__module__ == module.__name__
        and not name.startswith(("_", "test"))
        and inspect.signature(value).parameters
    ]
    return names[0] if len(names) == 1 else "bot"


def is_left_behind(error: BaseException, place: Place | None) -> bool:
    """Return whether a lone file misses a module or a file that lay beside it."""
    if not (place and place.origin):
        return False
    if isinstance(error, ModuleNotFoundError) and error.name:
        return bool(PathFinder.find_spec(error.name.partition(".")[0], [str(place.origin)]))
    if isinstance(error, FileNotFoundError) and isinstance(error.filename, str):
        with suppress(ValueError):
            name = (place.working_folder / error.filename).relative_to(place.working_folder)
            return os.path.exists(place.origin / name)
    return False


def seed_global_generators(seed: int) -> None:
    """Seed the global generator of each library that has been imported."""
    for module, function in _SEEDERS.items():
        with suppress(KeyError, AttributeError):
            attrgetter(function)(sys.modules[module])(seed)


def seed_new_generators(seed: int) -> None:
    """Give a seed to `random.Random()`, `numpy.random.default_rng()` and `seed()` from now on.

    Left without one, they would ask the operating system, and no game could be repeated. Neither
    library has a setting for that, so their functions are replaced, in this process alone.
    """
    seeds = random.Random(seed)

    def or_next(given: Any) -> Any:
        return seeds.getrandbits(32) if given is None else given

    if sys.platform != "win32":
        # A bot's own worker processes must not all draw the same numbers.
        os.register_at_fork(after_in_child=seeds.seed)
    # `Random()` calls its own `seed`, and the module's `seed` is that of one such generator.
    seed_one, seed_global = random.Random.seed, random.seed
    random.Random.seed = lambda self, a=None, version=2: seed_one(self, or_next(a), version)  # type: ignore[method-assign]
    random.seed = lambda a=None, version=2: seed_global(or_next(a), version)
    if numpy_random := sys.modules.get("numpy.random"):
        seed_numpy, default_rng = numpy_random.seed, numpy_random.default_rng
        vars(numpy_random).update(
            seed=lambda seed=None: seed_numpy(or_next(seed)),
            default_rng=lambda seed=None: default_rng(or_next(seed)),
        )
