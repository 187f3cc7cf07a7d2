"""The files that a path stands for: itself, a folder's, those of a pattern, or those of a list."""

import errno
import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

from roundel._native import holds_position
from roundel.records._formats.leftovers import SQUARE
from roundel.records._sources import is_name_table, is_not_games

PathLike: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = PathLike | Iterable[PathLike]

BACKUP_SUFFIX = ".bak"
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
    path = Path(os.path.expanduser(given))
    is_pattern = not os.path.lexists(path) and any(sign in str(path) for sign in "*?[")
    if not is_pattern and not path.is_dir():
        path.stat()
        return iter([File(path, is_member=False)])
    matches = map(Path, sorted(glob.glob(str(path), recursive=True))) if is_pattern else [path]
    # With "**", a file is matched both by itself and through its folder.
    files = dict.fromkeys(file for match in matches for file in _files_under(match))
    # The copies that `roundel convert` keeps would give the same games again.
    found = [file for file in files if file.suffix != BACKUP_SUFFIX or path.suffix == BACKUP_SUFFIX]
    if not found:
        cause = "No file matches the pattern" if is_pattern else "No files of games in the folder"
        raise FileNotFoundError(errno.ENOENT, cause, str(path))
    return (File(file, is_member=True) for file in found)


def _files_under(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        if path.is_file() and not is_not_games(path.name):
            yield path
        return
    for entry in sorted(path.iterdir()):
        # A link to a folder can lead round in a circle.
        if not (entry.is_dir() and (entry.is_symlink() or is_not_games(f"{entry.name}/-"))):
            yield from _files_under(entry)


def names_a_file(text: str) -> bool:
    """Return whether a text is meant as a path, where it could also be a game."""
    return exists(text) or looks_like_file_name(text)


def exists(name: str) -> bool:
    """Return whether a file or a folder has this name, or matches it as a pattern."""
    # A lone star is more likely the side to move, or the result of a game, than every file.
    is_pattern = bool(re.search(r"[./\\]", name)) and not holds_position(name)
    return os.path.exists(name) or (
        is_pattern and any(glob.iglob(os.path.expanduser(name), recursive=True))
    )


def looks_like_file_name(text: str) -> bool:
    """Return whether a text is more likely the name of a missing file than a game."""
    # Transcripts may have words around them, so "game-f5.txt" would otherwise be read as a move.
    # A pasted game may end in a web address, but its many squares tell it from a file name.
    is_game = len(SQUARE.findall(text)) >= 10 or holds_position(text)
    return bool(_FILE_NAME.fullmatch(text)) and not is_game
