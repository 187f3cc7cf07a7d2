"""Where a board's files are."""

import os
from pathlib import Path

from roundel._boards.work import check_cancelled
from roundel._othello.types import Bot
from roundel.bots._loading import LoadedBot
from roundel.bots._runner.hand_ins import BotFile
from roundel.records._given import as_path, names_a_file
from roundel.records._reading import sources_at
from roundel.records._sources import Sources
from roundel.study import Database


class Folder:
    """The working folder, and whatever a path reaches from there.

    The models get at files only through this, so a subclass can confine them. It refuses a name
    with a `ValueError` or an `OSError`.
    """

    # Whether a file is still there tomorrow. If not, only a download counts as saving.
    is_lasting = True
    # The file that practice is logged in, if any.
    log_name: str | None = None

    def names_a_file(self, text: str) -> bool:
        """Return whether a typed text is a name, where it could also be a game."""
        return names_a_file(text)

    def sources(self, name: str) -> Sources:
        """Return what a file, a folder or a pattern holds."""
        return sources_at(as_path(name))

    def path(self, name: str) -> Path:
        """Return the one file or folder that a name stands for, which need not exist."""
        return Path(os.path.abspath(os.path.expanduser(name)))

    def name_of(self, path: str) -> str:
        """Return the name to offer for a real path."""
        return path.removeprefix(os.path.realpath(os.getcwd()) + os.sep)

    def saved(self, path: Path) -> str:
        """Return the start of the sentence that tells of a save."""
        return f"Saved to {path}"

    def database(self) -> Database | None:
        """Return the games to look positions up in. It may take long."""
        return None

    def bot(self, name: str) -> Bot:
        """Load the bot of a file or a folder. It may take long."""
        return FileBot(self.path(name))


class FileBot(LoadedBot):
    """A file's bot, which is killed when its job is cancelled, and keeps what it prints."""

    _check = staticmethod(check_cancelled)

    def __init__(self, path: Path) -> None:
        self.prints = ""
        super().__init__(BotFile(path), None, None)

    def _print(self, text: str) -> None:
        self.prints += text
