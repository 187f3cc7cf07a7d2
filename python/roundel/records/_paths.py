"""The files that a path stands for: itself, a folder's, those of a pattern, or those of a list."""

import errno
import glob
import os
import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

from roundel._native import holds_game
from roundel._support.files import BACKUP_SUFFIX
from roundel.records._formats import SUFFIXES
from roundel.records._sources import is_name_table, is_not_games

PathLike: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = PathLike | Iterable[PathLike]

_SUFFIXES = (*SUFFIXES, ".obf", ".scr", ".json", ".gz", ".bz2", ".xz", ".zip")
_FILE_NAME = re.compile(r"\S*[/\\]\S*|.*\.[A-Za-z]{2,4}|[^\s\d]{1,60}")


class File(NamedTuple):
    """A file to read."""

    path: Path
    # Whether it was found in a folder or by a pattern, and so may be something other than games.
    is_member: bool


def find_files(paths: Paths) -> list[File]:
    """Return the files in order. A missing one is an error now, and not when its turn comes."""
    if isinstance(paths, str | bytes | os.PathLike) or not isinstance(paths, Iterable):
        return list(_files_at(paths))
    files = [file for path in paths for file in _files_at(path)]
    # A shell hands over WTHOR's tables of names along with its games.
    return [file for file in files if not is_name_table(file.path.name)] or files


def _files_at(given: PathLike) -> Iterator[File]:
    # To pathlib, an empty name is the working folder.
    if given == "":
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), given)
    path = Path(os.path.expanduser(given))
    is_pattern = not os.path.lexists(path) and any(sign in str(path) for sign in "*?[")
    if not is_pattern and not path.is_dir():
        path.stat()
        return iter([File(path, is_member=False)])
    # A file can be reached twice: through a link, or with "**" by itself and through its folder.
    seen: set[str] = set()
    files = [file for match in _matches(path) for file in _files_under(match, seen)]
    # The old files that commands keep would give the same games again.
    found = [file for file in files if file.suffix != BACKUP_SUFFIX or path.suffix == BACKUP_SUFFIX]
    if not found:
        cause = "No file matches the pattern" if is_pattern else "No files of games in the folder"
        raise FileNotFoundError(errno.ENOENT, cause, str(path))
    return (File(file, is_member=True) for file in found)


def _matches(pattern: Path) -> list[Path]:
    """Return what a pattern matches. A part that is the name of something stands for itself."""
    found = [Path(pattern.anchor)]
    for part in pattern.parts[bool(pattern.anchor) :]:
        found = [match for folder in found for match in _matches_in(folder, part)]
    return found


def _matches_in(folder: Path, part: str) -> list[Path]:
    if os.path.lexists(folder / part):
        return [folder / part]
    names = sorted(glob.glob(part, root_dir=folder, recursive=True))
    return [folder] * (part == "**") + [folder / name for name in names]


def _files_under(path: Path, seen: set[str]) -> Iterator[Path]:
    if (real := os.path.realpath(path)) in seen:
        return
    if path.is_dir():
        seen.add(real)
        for entry in sorted(path.iterdir()):
            if not is_not_games(f"{entry.name}/-"):
                yield from _files_under(entry, seen)
    # A link that leads nowhere may have been games, so it is an error. Pipes are passed over.
    elif not is_not_games(path.name) and stat.S_ISREG(path.stat().st_mode):
        seen.add(real)
        yield path


def names_a_file(text: str) -> bool:
    """Return whether a text is meant as a path, where it could also be a game."""
    return exists(text) or looks_like_file_name(text)


def exists(name: str) -> bool:
    """Return whether a file or a folder has this name, or matches it as a pattern."""
    # A lone star is more likely the side to move, or the result of a game, than every file.
    is_pattern = looks_like_file_name(name) and bool(re.search(r"[./\\]", name))
    return os.path.exists(name) or (is_pattern and bool(_matches(Path(os.path.expanduser(name)))))


def looks_like_file_name(text: str) -> bool:
    """Return whether a text ends as a file of games does, or is like a path and holds no game."""
    is_like_path = bool(_FILE_NAME.fullmatch(text))
    return is_like_path and (text.lower().endswith(_SUFFIXES) or not holds_game(text))
