"""The bots of `roundel tournament`, and their names."""

import os
import warnings
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from roundel._othello.types import Bot
from roundel.bots._files import BotFile
from roundel.bots._folders import contents, hand_ins, is_one_bot
from roundel.bots._names import parse_bot

_Entry = tuple[str, Bot | BotFile]


def read_entries(words: list[str], taken: Collection[str] = ()) -> dict[str, Bot | BotFile]:
    """Return the bots by name. Folders tell files of one name apart, and numbers anything else."""
    entries = [entry for word in words for entry in _entries(word)]
    uses = Counter(name for name, _ in entries)
    bots: dict[str, Bot | BotFile] = {}
    for name, bot in entries:
        if uses[name] > 1 and isinstance(bot, BotFile):
            name = f"{bot.path.parent.name}/{name}"
        used = {*bots, *taken}
        candidates = (name, *(f"{name} ({number + 2})" for number in range(len(used))))
        bots[next(candidate for candidate in candidates if candidate not in used)] = bot
    return bots


def _entries(text: str) -> list[_Entry]:
    if os.path.isdir(text) and not is_one_bot(Path(text)):
        return [(file.title, file) for file in _class_in(Path(text))]
    name, equals, rest = text.partition("=")
    if equals and name and ":" not in name and not os.path.exists(text):
        return [(name, parse_bot(rest))]
    bot = BotFile(Path(os.path.abspath(text))) if os.path.isdir(text) else parse_bot(text)
    return [(bot.title if isinstance(bot, BotFile) else text[:60], bot)]


def _class_in(folder: Path) -> list[BotFile]:
    if not (bots := hand_ins(folder)):
        raise ValueError(f"there are no Python files or notebooks in {folder}")
    if others := ", ".join(path.name for path in contents(folder) if path not in bots):
        warnings.warn(f"passed over what is no bot in {folder}: {others}", stacklevel=1)
    return [BotFile(path.absolute()) for path in bots]
