"""The console's `save` and `load`."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roundel._native import OthelloBoard
from roundel._othello.games import pick_game
from roundel._support.terminal import printable
from roundel.records import GameRecord, RecordWarning, read_games
from roundel.records._formats import format_of_suffix
from roundel.records._writing import save_games

_QUOTES = ('""', "''", "\u201c\u201d", "\u2018\u2019")
_NUMBERED = re.compile(r"(.*\S)\s+([0-9]{1,9})")


def save(typed: str, board: OthelloBoard, loaded: GameRecord | None) -> str:
    """Write the game to the file that `typed` names, and return what to say."""
    path = _path("save", typed)
    # The names and headers of a loaded game stay with it for as long as it is the same game.
    game = loaded if loaded and GameRecord(loaded.board()) == GameRecord(board) else board
    backups: list[str] = []
    with _collecting_warnings() as notes:
        save_games(path, [game], format=_format(path), on_backup=backups.append)
    done = "; ".join([f"Saved {path}", *backups]) + "."
    return "\n".join(map(printable, [done, *notes]))


def load(typed: str) -> tuple[GameRecord, str]:
    """Read the game that `typed` names, as FILE or FILE NUMBER. Return it and what to say."""
    path, number = _path("load", typed), 1
    if (numbered := _NUMBERED.fullmatch(typed)) and not os.path.exists(path):
        typed, number = numbered[1], int(numbered[2])
        path = _path("load", typed)
    with _collecting_warnings() as notes:
        record, has_more = pick_game(read_games(path), number, str(path))
    players = f": {record.black or '?'} against {record.white or '?'}"
    which = f"game {number} of " if has_more or number > 1 else ""
    done = f"Loaded {which}{path}{players[:130] if record.black or record.white else ''}."
    advice = f" For the next, type: load {typed} {number + 1}" if has_more else ""
    return record, "\n".join(map(printable, [done + advice, *notes]))


@contextmanager
def _collecting_warnings() -> Iterator[list[str]]:
    """Collect warnings, as sentences to say after the work is done."""
    notes: list[str] = []
    with warnings.catch_warnings():
        warnings.simplefilter("always", RecordWarning)
        warnings.showwarning = lambda message, *_, **__: notes.append(f"Note: {message}.")
        yield notes


def _path(command: str, typed: str) -> Path:
    """Read a file name as it is typed, quoted, or dragged onto a terminal."""
    if len(typed) > 1 and typed[0] + typed[-1] in _QUOTES:
        typed = typed[1:-1]
    elif os.name == "posix":
        typed = re.sub(r"\\([ '\"()&\[\]])", r"\1", typed)
    if not typed:
        raise ValueError(f"{command} needs a file name, as in {command} game.txt")
    name = os.path.expanduser(typed)
    # A tilde that was not expanded is part of the name, and must not be expanded later.
    return Path(os.path.abspath(name) if name.startswith("~") else name)


def _format(path: Path) -> str:
    try:
        return format_of_suffix(path)
    except ValueError:
        return "transcripts"
