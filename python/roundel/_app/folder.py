"""The user's folder, outside which the app reads and writes nothing, and the part that lists it."""

import base64
import os
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from roundel._boards.folder import Folder
from roundel._boards.model import Json
from roundel._support.files import replacing
from roundel._support.terminal import quote
from roundel.bots._runner.hand_ins import MAIN_FILES, has_bot, is_environment, is_python
from roundel.records._entries import collecting_warnings
from roundel.records._given import FILE_SUFFIXES, distinct_in, looks_like_file_name
from roundel.records._reading import Reader
from roundel.records._sources import (
    PathLike,
    Source,
    Sources,
    is_name_table,
    is_not_games,
    sources_in_file,
)
from roundel.study import Database

LARGEST_FILE = 32 << 20
# The working folder may be a whole home.
_MOST_ENTRIES = 5_000


class UserFolder(Folder):
    """What is in a folder and its subfolders, but for hidden files and links that lead outside."""

    log_name = "practice.jsonl"

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise ValueError(f"there is no folder {root}")
        self.root = Path(os.path.realpath(root))
        self._lock = threading.Lock()
        self._database: Database | None = None
        self._database_files: list[tuple[Path, int, int]] = []
        self.database_notes: list[str] = []

    def describe(self) -> str:
        """Say where the files are."""
        return f"These are in {self.root}."

    def inside(self, path: Path) -> Path:
        """Return where a path leads, unless that is outside the folder."""
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self.root):
            raise ValueError(f"{quote(path.name)} is outside the folder")
        return real

    def path(self, name: str) -> Path:
        """Return a file or a subfolder, which need not exist."""
        # On Windows, merely asking after another machine's path would log in to it.
        if not Path(os.path.abspath(self.root / name.strip())).is_relative_to(self.root):
            raise ValueError(f"{quote(name)} is outside the folder")
        path = self.inside(self.root / name.strip())
        if any(part.startswith(".") for part in path.relative_to(self.root).parts):
            raise ValueError(f"{quote(name)} is hidden")
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise ValueError(f"{quote(name)} is not an ordinary file")
        # WTHOR's tables of names are read and written along with its games.
        if ".wtb" in path.name.lower():
            for table in filter(is_name_table, os.listdir(path.parent)):
                self.inside(path.with_name(table))
        return path

    def name_of(self, path: PathLike) -> str:
        """Return a path as the page shows it."""
        return Path(os.path.relpath(self.root / path, self.root)).as_posix()

    def names_a_file(self, text: str) -> bool:
        """Return whether typed text is a name, without looking at any disk."""
        return looks_like_file_name(text.strip())

    def sources(self, name: str) -> Sources:
        """Return what a file holds, or the files of games in a subfolder."""
        if (path := self.path(name)).is_file():
            return self._sources_in([path], is_member=False)
        if not path.is_dir():
            raise ValueError(f"the folder has no file {quote(name)}")
        return self._sources_in(self.game_files(path))

    def database(self) -> Database | None:
        """Return the folder's standard games. They are read again once a file has changed."""
        with self._lock:
            paths = self.game_files(self.root)
            files = [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths]
            if files != self._database_files:
                reader = Reader(on_error="skip", standard_for="the database")
                # They are for the list of files, and would only be in the way on a board.
                with collecting_warnings() as self.database_notes:
                    games = distinct_in(self._sources_in(paths), reader.games)
                    self._database = Database(games, progress=False) or None
                self._database_files = files
            return self._database

    def game_files(self, folder: Path) -> list[Path]:
        """Return the files that are named as files of games or problems are."""
        return [path for path in self._files(folder) if _may_hold_games(path.name)]

    def bot_files(self) -> list[Path]:
        """Return each file that defines `bot`. A subfolder's bot.py stands for the subfolder."""
        files = (path for path in self._files(self.root) if is_python(path))
        return [
            path.parent if path.name in MAIN_FILES and path.parent != self.root else path
            for path in files
            if has_bot(path, path.name)
        ]

    def can_add(self, name: str) -> bool:
        """Return whether the page may add such a file. It may add no program."""
        return _may_hold_games(name) or is_name_table(name)

    def add(self, name: str, data: bytes) -> Path:
        """Put a file into the folder. If another has its name, it gets a number."""
        if not self.can_add(name):
            raise ValueError(f"{quote(name)} is not named as a file of games is, such as club.pgn")
        stem, dot, suffixes = Path(name).name.partition(".")
        names = (f"{stem}{f'-{number}' * (number > 1)}{dot}{suffixes}" for number in count(1))
        free = (p for p in map(self.path, names) if not p.exists() or p.read_bytes() == data)
        if not (path := next(free)).exists():
            with replacing(path) as file:
                file.write(data)
        return path

    def _files(self, folder: Path) -> list[Path]:
        return sorted(
            path for path in islice(self._entries(folder), _MOST_ENTRIES) if path.is_file()
        )

    def _entries(self, folder: Path) -> Iterator[Path]:
        """Yield the nearest first. A link is left out: what it leads to is here too, or outside."""
        waiting = deque([folder])
        while waiting:
            with suppress(OSError):
                for path in sorted(waiting.popleft().iterdir()):
                    if not (path.name.startswith(".") or self._is_link(path)):
                        yield path
                        if os.path.isdir(path) and not is_environment(path):
                            waiting.append(path)

    def _is_link(self, path: Path) -> bool:
        # Unlike `is_symlink`, this knows the junctions of Windows.
        return Path(os.path.realpath(path)) != path

    def _sources_in(self, paths: Iterable[Path], is_member: bool = True) -> Sources:
        for path in paths:
            yield from map(self._confined, sources_in_file(path, is_member))

    def _confined(self, source: Source) -> Source:
        def neighbours(endings: tuple[str, ...]) -> list[Source]:
            return [
                each for each in source.neighbours(endings) if not self._is_link(Path(each.name))
            ]

        return replace(source, name=self.name_of(source.name), neighbours=neighbours)


def _may_hold_games(name: str) -> bool:
    unpacked = re.sub(r"\.(gz|bz2|xz)$", "", name.lower())
    return unpacked.endswith(FILE_SUFFIXES) and not is_not_games(name)


class FilesModel:
    """Lists the folder, adds to it, and hands out its files and what its database has."""

    def __init__(self, folder: UserFolder) -> None:
        self._folder = folder

    def handle(self, message: Json) -> Json:
        """Return what was asked for, or else the list."""
        folder = self._folder
        match message:
            case {"action": "add", "name": str(name), "data": str(data)}:
                return {"name": folder.name_of(folder.add(name, base64.b64decode(data)))}
            case {"action": "read", "name": str(name)}:
                if not folder.can_add(name):
                    raise ValueError(f"{quote(name)} is not a file of games")
                return {"data": base64.b64encode(folder.path(name).read_bytes()).decode()}
            # On a disk, that is left to the user's own tools, which can undo it.
            case {"action": "remove", "name": str(name)} if not folder.is_lasting:
                folder.path(name).unlink()
            case {"action": "database"}:
                database = folder.database()
                return {
                    "players": sorted(database._core.players) if database else [],
                    "count": len(database or ()),
                    "notes": folder.database_notes,
                }
        return {
            "games": list(map(folder.name_of, folder.game_files(folder.root))),
            "bots": list(map(folder.name_of, folder.bot_files())),
            "place": folder.describe(),
            "canRemove": not folder.is_lasting,
        }
