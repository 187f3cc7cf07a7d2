"""Loads an entrant in the process that plays one game for it."""

import linecache
import os
import pickle
import sys
import tempfile
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from roundel._tournament.isolation.packing import Entrant, Parcel
from roundel.bots._files import BotFile, forget_modules, prefer_modules_in


def load_entrant(entrant: Entrant, hand_in: str | None, temporary: str | None) -> Any:
    """Return the bot, or a context manager that gives it. The paths are those of a private copy."""
    sys.setrecursionlimit(entrant.recursion_limit)
    if not (entrant.file and hand_in and temporary):
        assert entrant.code
        return _open(entrant.code)
    adapter = entrant.code and _open_and_hide(entrant.code)
    path = Path(hand_in)
    folder = path if path.is_dir() else path.parent
    os.chdir(folder)
    os.environ.update(PWD=str(folder), TMPDIR=temporary, TEMP=temporary, TMP=temporary)
    tempfile.tempdir = None
    if not adapter:
        return BotFile(path, entrant.file.name).load()
    prefer_modules_in([folder], but=path)
    sys.path.insert(0, str(folder))
    return adapter(path)


def _open(parcel: Parcel) -> Any:
    """Unpickle the teacher's code, in the surroundings that it came from."""
    # On another machine, these folders may not exist.
    sys.path[:0] = parcel.import_path
    with suppress(OSError):
        os.chdir(parcel.folder)
    for filename, lines in parcel.sources.items():
        linecache.cache[filename] = (0, None, lines, filename)
    # The teacher's folder gets no `__pycache__` from a game.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    loaded = pickle.loads(parcel.pickled)
    sys.dont_write_bytecode = before
    return loaded


def _open_and_hide(parcel: Parcel) -> Any:
    """Return the adapter, and leave none of the teacher's modules for the student to import."""
    own_folders = [folder for folder in parcel.import_path if folder not in sys.path]
    before = set(sys.modules)
    adapter = _open(parcel)
    for folder in parcel.import_path:
        sys.path.remove(folder)
    new = [name for name in sys.modules.keys() - before if "." not in name]
    forget_modules({name for name in new if PathFinder.find_spec(name, own_folders)})
    return adapter
