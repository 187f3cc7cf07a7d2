"""The app behind its page, the same on a server and in Pyodide: JSON in, JSON out.

Each tab of the browser has a model of its own for each part. Their states are kept in the folder,
as .roundel/TAB/PART.json.
"""

import json
import re
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from roundel._app.circle import CircleModel
from roundel._app.folder import LARGEST_FILE, FilesModel, UserFolder
from roundel._app.report import ReportModel
from roundel._boards.model import Json
from roundel._boards.play import PlayModel
from roundel._boards.study import StudyModel
from roundel._boards.train import TrainModel
from roundel._engine.search import Engine
from roundel._support.files import BACKUP_SUFFIX, write_text
from roundel._support.terminal import explain


class Model(Protocol):
    """What a part of the app is. Each method may be called from any thread."""

    def handle(self, message: Json) -> Json:
        """Act on a message of the page, and return all that the page is to show."""

    def state(self) -> Json:
        """Return what is to outlast the page, with a "version"."""

    def restore(self, state: Json) -> None:
        """Go on from a state, or raise `ValueError`."""

    def close(self) -> None:
        """Stop all work."""


# Each is called with `folder` and `engine`. Its script is page/NAME.js.
PARTS: dict[str, Callable[..., Model]] = {
    "play": PlayModel,
    "study": StudyModel,
    "train": TrainModel,
    "report": ReportModel,
    "circle": CircleModel,
}
_WORK_FOLDER = ".roundel"
_TAB = re.compile(r"[0-9a-f]{16}")


@dataclass
class _Part:
    model: Model
    # The state that its file has.
    stored: Json
    may_have_changed: bool = False


class App:
    """Answers the pages of one folder."""

    def __init__(self, folder: UserFolder) -> None:
        self._folder, self._files = folder, FilesModel(folder)
        self._engine = Engine(threads=None)
        self._tabs: dict[str, dict[str, _Part]] = {}
        self._lock, self._disk_lock = threading.Lock(), threading.Lock()
        # What went wrong with the stored work, until a page has been told.
        self._trouble = ""

    def answer(self, request: str | bytes) -> str:
        """Return the `result` of a request, and any `error`, which is a sentence."""
        try:
            answer = {"result": self._result(json.loads(request))}
        except (ValueError, OSError, RecursionError) as error:
            return json.dumps({"error": f"Sorry, {explain(error)}."})
        trouble, self._trouble = self._trouble, ""
        return json.dumps(answer | {"error": trouble})

    def store(self) -> None:
        """Write each state that has changed. The host calls this after each answer."""
        with self._disk_lock:
            for tab, parts in self._tabs.copy().items():
                for name, part in parts.copy().items():
                    if part.may_have_changed:
                        self._write(tab, name, part)

    def close(self) -> None:
        """Store all work, and stop it."""
        for tab in list(self._tabs):
            self._leave(tab)

    def _result(self, request: object) -> Json:
        match request:
            case {"arrive": str() | None as tab, "taken": list(taken)}:
                return {"tab": self._arrive(tab, taken), "largestFile": LARGEST_FILE}
            case {"leave": str(tab)}:
                self._leave(tab)
                return {}
            case {"part": "files", "message": dict(message)}:
                return self._files.handle(message)
            case {"tab": str(tab), "part": str(name), "message": dict(message)} if (
                _TAB.fullmatch(tab) and name in PARTS
            ):
                part = self._part(tab, name)
                scene = part.model.handle(message)
                part.may_have_changed = True
                return scene
        raise ValueError("that is not a request of the app")

    def _arrive(self, tab: str | None, taken: list[object]) -> str:
        """Give a page its own work again, or else the latest that no other page has open."""
        with self._lock:
            if not (tab and _TAB.fullmatch(tab)) or tab in taken:
                free = (each for each in self._stored_tabs() if each not in [*taken, *self._tabs])
                tab = next(free, secrets.token_hex(8))
            self._tabs.setdefault(tab, {})
            return tab

    def _stored_tabs(self) -> list[str]:
        """Return them by their last change, the latest first."""
        with suppress(OSError, ValueError):
            files = self._folder.inside(self._folder.root / _WORK_FOLDER).glob("*/*.json")
            latest_first = sorted(files, key=lambda file: -file.lstat().st_mtime_ns)
            return [file.parent.name for file in latest_first if _TAB.fullmatch(file.parent.name)]
        return []

    def _leave(self, tab: str) -> None:
        with self._lock:
            self.store()
            parts = self._tabs.pop(tab, {})
        for part in parts.values():
            part.model.close()

    def _part(self, tab: str, name: str) -> _Part:
        with self._lock:
            parts = self._tabs.setdefault(tab, {})
            if name not in parts:
                model = self._restored(tab, name)
                parts[name] = _Part(model, model.state())
            return parts[name]

    def _restored(self, tab: str, name: str) -> Model:
        model = PARTS[name](folder=self._folder, engine=self._engine)
        if (file := self._file(tab, name)).exists():
            try:
                model.restore(json.loads(file.read_bytes()))
            except ValueError as error:
                kept = file.replace(file.with_suffix(f".{secrets.token_hex(4)}{BACKUP_SUFFIX}"))
                self._trouble = (
                    f"Your earlier work cannot be opened, and is kept as "
                    f"{self._folder.name_of(kept)}: {error}."
                )
                model.close()
                return self._restored(tab, name)
        return model

    def _write(self, tab: str, name: str, part: _Part) -> None:
        part.may_have_changed = False
        if (state := part.model.state()) == part.stored:
            return
        try:
            (file := self._file(tab, name)).parent.mkdir(parents=True, exist_ok=True)
            write_text(file, json.dumps(state))
            part.stored = state
        except (OSError, ValueError) as error:
            self._trouble = f"Your work will not outlast this page: {explain(error)}."

    def _file(self, tab: str, name: str) -> Path:
        return self._folder.inside(self._folder.root / _WORK_FOLDER / tab / f"{name}.json")
