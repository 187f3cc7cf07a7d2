"""Finds the bots in a folder: one student's, or those of a whole class."""

import re
from contextlib import suppress
from pathlib import Path

from roundel.bots._notebooks import read_cells

_SUFFIXES = (".py", ".ipynb")
_DEFINES_BOT = re.compile(r"^(def bot\b|bot\s*[=:])", re.MULTILINE)
_IMPORT = re.compile(r"^\s*(?:from (\w+)|import (.*))", re.MULTILINE)


def contents(folder: Path) -> list[Path]:
    """Return what a folder holds, but for hidden and private names such as `__pycache__`."""
    return sorted(path for path in folder.iterdir() if path.name[0] not in "._")


def is_notebook(path: Path) -> bool:
    """Return whether this is the name of a Jupyter notebook."""
    return path.suffix.lower() == ".ipynb"


def main_file(folder: Path) -> Path:
    """Return the file of a student's folder that has the bot. None of them is run."""
    files = _sources(folder)
    for name in ("bot.py", "bot.ipynb"):
        if named := [path for path in files if path.name.lower() == name]:
            return named[0]
    defining = [path for path in files if _DEFINES_BOT.search(_code(path))] or files
    candidates = _not_imported(defining)
    if len(candidates) == 1:
        return candidates[0]
    if not files:
        raise ValueError(f"{folder.name} holds no Python file or notebook")
    names = ", ".join(path.name for path in defining)
    raise ValueError(f"the bot in {folder.name} could be any of {names}: call its file bot.py")


def hand_ins(folder: Path) -> list[Path]:
    """Return the files and folders of a class. A package that its files import is no student's."""
    paths = list(filter(_holds_code, contents(folder)))
    programs = _not_imported(paths)
    return [path for path in paths if path.is_file() or path in programs]


def is_one_bot(folder: Path) -> bool:
    """Return whether a folder has only a file called bot and its helpers, and so is no class."""
    programs = _not_imported(list(filter(_holds_code, contents(folder))))
    return [path.name.lower() for path in programs] in (["bot.py"], ["bot.ipynb"])


def _holds_code(path: Path) -> bool:
    return bool(_sources(path)) if path.is_dir() else _is_source(path)


def _is_source(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and path.is_file()


def _sources(folder: Path) -> list[Path]:
    """Return a folder's files of code. An unpacked archive often has them one folder down."""
    paths = contents(folder)
    files = list(filter(_is_source, paths))
    folders = [path for path in paths if path.is_dir() and not path.is_symlink()]
    return _sources(folders[0]) if not files and len(folders) == 1 else files


def _not_imported(paths: list[Path]) -> list[Path]:
    imported = {
        name
        for path in paths
        for groups in _IMPORT.findall(_code(path))
        for name in re.findall(r"\w+", " ".join(groups))
        if name != path.stem
    }
    return [path for path in paths if is_notebook(path) or path.stem not in imported]


def _code(path: Path) -> str:
    """Return a file's code, to search for names. Loading it will report what is wrong with it."""
    with suppress(OSError, ValueError):
        if is_notebook(path):
            return "\n".join(read_cells(path).values())
        return path.read_text("utf-8-sig", "replace")
    return ""
