"""The bots of `roundel tournament`, and their names."""

import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from roundel._othello.types import Bot
from roundel._support.files import BACKUP_ENDING
from roundel.bots._files import BotFile
from roundel.bots._folders import (
    contents,
    imported_by_others,
    is_one_bot,
    is_part_of_a_project,
    may_be_hand_in,
)
from roundel.bots._names import parse_bot

_Entry = tuple[str, Bot | BotFile]


@dataclass(frozen=True)
class EntryReader:
    """Turns the command's words into bots."""

    # The teacher's own files, which are no hand-ins even if they lie among them.
    teachers_files: Collection[Path]
    # With an adapter, a file of any kind may be a hand-in.
    has_adapter: bool = False

    def read(self, words: list[str], taken: Collection[str] = ()) -> dict[str, Bot | BotFile]:
        """Return the bots by name. Folders tell files of one name apart, and numbers the rest."""
        entries = [entry for word in words for entry in self._entries(word)]
        uses = Counter(name for name, _ in entries)
        bots: dict[str, Bot | BotFile] = {}
        for name, bot in entries:
            if uses[name] > 1 and isinstance(bot, BotFile):
                name = f"{bot.path.parent.name}/{name}"
            used = {*bots, *taken}
            candidates = (name, *(f"{name} ({number + 2})" for number in range(len(used))))
            bots[next(candidate for candidate in candidates if candidate not in used)] = bot
        return bots

    def _entries(self, text: str) -> list[_Entry]:
        if os.path.isdir(text) and not is_one_bot(Path(text)):
            return self._class_in(Path(text))
        name, equals, rest = text.partition("=")
        if equals and name and ":" not in name and not os.path.exists(text):
            return [(name, parse_bot(rest))]
        bot = BotFile(Path(os.path.abspath(text))) if os.path.isdir(text) else parse_bot(text)
        # The name goes on a page for the class, so an engine's command loses its folders.
        short = re.sub(r"(?<=[\s:])\S*[/\\]", "", text)[:60]
        return [(bot.title if isinstance(bot, BotFile) else short, bot)]

    def _class_in(self, folder: Path) -> list[_Entry]:
        """Return a folder's hand-ins, and say now wherever it is unclear who is a student."""
        paths = [path for path in contents(folder) if not self._is_teachers(path)]
        hand_ins = [path for path in paths if self.has_adapter or may_be_hand_in(path)]
        if not hand_ins:
            raise ValueError(f"there are no hand-ins in {folder}")
        files = [BotFile(Path(os.path.abspath(path))) for path in hand_ins]
        uses = Counter(file.title for file in files)
        _say(
            f"these are no programs, folders or archives, and get no row in {folder}",
            [path for path in paths if path not in hand_ins],
        )
        _say(
            f"{folder} is taken as a class (NAME={folder} is one student), though it holds",
            list(filter(is_part_of_a_project, hand_ins)),
        )
        _say(
            "these count as students, so the hand-ins that import them will not find them",
            [
                path
                for path in imported_by_others(hand_ins)
                if path.stem not in sys.stdlib_module_names
            ],
        )
        _say(
            "these may be from one student, and each gets a row",
            [file.path for file in files if uses[file.title] > 1],
        )
        return [
            (file.title if uses[file.title] == 1 and file.title.strip() else file.path.name, file)
            for file in files
        ]

    def _is_teachers(self, path: Path) -> bool:
        original = re.sub(f"{BACKUP_ENDING}$", "", os.path.realpath(path))
        return original in map(os.path.realpath, self.teachers_files)


def _say(doubt: str, paths: list[Path]) -> None:
    if paths:
        warnings.warn(f"{doubt}: {', '.join(path.name for path in paths)}", stacklevel=1)
