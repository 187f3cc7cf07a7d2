"""Finds the bot in a student's folder, without running anything."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from roundel.bots._notebooks import NoBot, is_notebook, parse, read_cells

MAX_FILES = 20_000
_MAIN_FILES = ("bot.py", "bot.ipynb")
_PYTHON = (".py", ".ipynb")
_OTHER_CODE = (".c", ".cc", ".cpp", ".cs", ".go", ".jar", ".java", ".js", ".rs")
_ARCHIVES = (".zip", ".7z", ".gz", ".rar", ".tar", ".tgz")
_DEFINES_BOT = re.compile(r"^(def bot\b|bot\s*[=:])", re.MULTILINE)
_TEST = re.compile(r"tests?(_.*)?|.*_tests?|conftest", re.IGNORECASE)


def contents(folder: Path) -> list[Path]:
    """Return what a folder holds, but for hidden and private names such as `__pycache__`."""
    return sorted(path for path in folder.iterdir() if path.name[0] not in "._")


def may_be_hand_in(path: Path) -> bool:
    """Return whether this is a folder, a program or an archive."""
    return path.is_dir() or path.suffix.lower() in (*_PYTHON, *_OTHER_CODE, *_ARCHIVES)


def is_python(path: Path) -> bool:
    """Return whether this is a Python file or a notebook."""
    return path.suffix.lower() in _PYTHON and path.is_file()


def is_test(name: str) -> bool:
    """Return whether this names a test, or a file or a folder of tests."""
    return bool(_TEST.fullmatch(name.removesuffix(".py")))


def is_part_of_a_project(path: Path) -> bool:
    """Return whether this is more likely part of one student's work than all of it."""
    return path.name.lower() in (*_MAIN_FILES, "src") or is_test(path.name)


def own_files(folder: Path) -> list[Path]:
    """Return a student's files and folders, each folder before what it holds.

    That leaves out links to folders, and what tools make: hidden folders such as `.git`, caches
    and virtual environments.
    """
    found: list[Path] = []
    waiting = [folder]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if path.is_dir() and not (path.is_symlink() or _is_made_by_a_tool(path)):
                waiting.append(path)
            elif not path.is_file():
                continue
            found.append(path)
            if len(found) > MAX_FILES:
                raise NoBot(f"{folder.name} holds more than {MAX_FILES:,} files")
    return found


def _is_made_by_a_tool(folder: Path) -> bool:
    is_hidden = folder.name[0] == "." or folder.name in ("__pycache__", "__MACOSX")
    return is_hidden or (folder / "pyvenv.cfg").exists()


def working_folder(folder: Path) -> Path:
    """Return where a student's bot runs. An unpacked archive often has it all one folder down."""
    inner = [path for path in contents(folder) if path.is_dir() and not path.is_symlink()]
    is_wrapper = len(inner) == 1 and not any(map(is_python, contents(folder)))
    return working_folder(inner[0]) if is_wrapper else folder


def main_file(folder: Path) -> Path:
    """Return the file of a student's folder that has the bot."""
    sources = [path for path in own_files(folder) if is_python(path) and path.name[0] not in "._"]
    if not sources:
        raise NoBot(f"{folder.name} holds no Python file or notebook")
    files = [
        path for path in sources if not any(map(is_test, path.relative_to(folder).parts))
    ] or sources
    files = [path for path in files if _has_bot(path)] or files
    depth = min(len(path.parts) for path in files)
    files = [path for path in files if len(path.parts) == depth]
    for name in _MAIN_FILES:
        files = [path for path in files if path.name.lower() == name] or files
    if len(files) == 1 or len(files := _not_imported(files) or files) == 1:
        return files[0]
    names = ", ".join(path.relative_to(folder).as_posix() for path in files)
    raise NoBot(f"the bot in {folder.name} could be any of {names}: call its file bot.py")


def is_one_bot(folder: Path) -> bool:
    """Return whether a folder's only code is a file called bot, its tests, and what is imported."""
    paths = [path for path in contents(folder) if not is_test(path.name)]
    if not any(path.name.lower() in _MAIN_FILES for path in paths):
        return False
    code = [path for path in paths if _holds_python(path) or path.suffix.lower() == ".zip"]
    return len(programs := _not_imported(code)) == 1 and programs[0].name.lower() in _MAIN_FILES


def imported_by_others(paths: list[Path]) -> list[Path]:
    """Return those of the files and folders that another of the files imports."""
    names = {name for path in paths for name in _imports(_code(path)) if name != path.stem}
    return [path for path in paths if path.stem in names and path.suffix.lower() in ("", ".py")]


def _not_imported(paths: list[Path]) -> list[Path]:
    imported = imported_by_others(paths)
    return [path for path in paths if path not in imported]


def _holds_python(path: Path) -> bool:
    return any(map(is_python, path.rglob("*"))) if path.is_dir() else is_python(path)


def _has_bot(path: Path) -> bool:
    return path.name.lower() in _MAIN_FILES or any(map(_DEFINES_BOT.search, _code(path)))


def _imports(pieces: Iterable[str]) -> Iterator[str]:
    for tree in filter(None, map(parse, pieces)):
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]
            elif isinstance(node, ast.Import | ast.ImportFrom):
                yield from (alias.name.partition(".")[0] for alias in node.names)


def _code(path: Path) -> Iterable[str]:
    """Return a file's text or a notebook's cells. Loading it will report what is wrong with it."""
    with suppress(OSError, ValueError):
        if is_python(path):
            if is_notebook(path):
                return read_cells(path).values()
            return [path.read_text("utf-8-sig", "replace")]
    return []
