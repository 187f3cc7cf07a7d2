"""What differs on the static site, whose worker.js keeps the folder in the browser's storage."""

from pathlib import Path

from roundel._app import App
from roundel._app.folder import UserFolder
from roundel._othello.types import Bot
from roundel.bots._runner.hand_ins import is_python
from roundel.bots._runner.loading import run_main_file


class BrowserFolder(UserFolder):
    """A folder that goes when the browser's data is cleared."""

    is_lasting = False

    def describe(self) -> str:
        """Say where the files are."""
        return "These are only in this browser, and go if its data is cleared. Download them too."

    def saved(self, path: Path) -> str:
        """Begin the sentence that tells of a save."""
        return (
            f"This is only kept in this browser, so download it too. It is in {self.name_of(path)}"
        )

    def can_add(self, name: str) -> bool:
        """Take bots too, which have no other way in, and no way out of the browser."""
        return super().can_add(name) or is_python(Path(name))

    def bot(self, name: str) -> Bot:
        """Run a bot's file in this process, as there can be no other."""
        bot: Bot = run_main_file(self.path(name), None, [self.root])
        return bot


def start(root: str) -> App:
    """Return the app of a folder."""
    return App(BrowserFolder(Path(root)))
