"""A report on a player in the app, where a click on a position studies it or practises it."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from roundel._boards.folder import Folder
from roundel._boards.model import Json
from roundel._boards.train import to_study
from roundel._boards.work import Worker
from roundel._engine.review import Review
from roundel._engine.search import Engine
from roundel._support.runtime import usable_cores
from roundel._support.terminal import explain, quote
from roundel.records import Problem
from roundel.records._given import distinct_in
from roundel.records._reading import Reader
from roundel.study._exercises import Exercise
from roundel.study._filters import Filter
from roundel.study._repertoire import Deviation, games_and_deviations
from roundel.study._report import Report, review_each, sum_up, views
from roundel.svg._drawing import data_url

_STATE_VERSION = 1


@dataclass
class _Draft:
    """A report that is under way."""

    player: str
    total: int
    left: list[Deviation] | None
    reviews: list[Review] = field(default_factory=list)

    def report(self) -> Report:
        """Return the report on the games so far."""
        games = {review.record for review in self.reviews}
        left = self.left and [each for each in self.left if each.game in games]
        return sum_up(self.player, self.reviews, left)


class ReportModel:
    """Reviews a game at a time. If it is stopped, it reports on those that are done."""

    def __init__(self, *, folder: Folder, engine: Engine) -> None:
        self._folder, self._lock, self._worker = folder, threading.Lock(), Worker(engine)
        self._settings: Json = {}
        self._draft: _Draft | None = None
        self._view: Json | None = None
        self._notes: list[str] = []

    def handle(self, message: Json) -> Json:
        """Obey a message, and return the scene."""
        with self._lock:
            match message.get("action"):
                case "start":
                    self._start(message)
                case "news":
                    self._collect()
                case "stop":
                    self._worker.cancel()
            if self._draft and not self._worker.is_busy:
                self._view = _view_of(self._draft.report()) if self._draft.reviews else None
                self._draft = None
            draft = self._draft
            return {
                "settings": self._settings,
                "working": self._worker.is_busy,
                "progress": draft and {"done": len(draft.reviews), "total": draft.total},
                "report": self._view,
                "notice": " ".join(self._notes),
            }

    def state(self) -> Json:
        """Return what was asked for, and the report once there is one."""
        with self._lock:
            work = {"settings": self._settings, "report": self._view}
            return {"version": _STATE_VERSION, "working": self._worker.is_busy} | work

    def restore(self, state: Json) -> None:
        """Go on from a `state`. A report that was under way begins again."""
        match state:
            case {"version": 1, "settings": dict(settings), "working": True}:
                self._start(settings)
            case {"version": 1, "settings": dict(settings), "report": dict() | None as view}:
                self._settings, self._view = settings, view
            case _:
                raise ValueError("it is damaged, or another version of Roundel stored it")

    def close(self) -> None:
        """Stop reviewing."""
        with self._lock:
            self._worker.cancel()

    def _start(self, message: Json) -> None:
        keys = "player", "name", "repertoire", "event", "since", "until", "programs"
        self._settings = {key: str(message.get(key, "")).strip() for key in keys}
        self._draft, self._view, self._notes = None, None, []
        self._worker.start(partial(_steps, self._settings, self._folder), self._take)

    def _take(self, found: _Draft | Review) -> None:
        if isinstance(found, _Draft):
            self._draft = found
        elif self._draft:
            self._draft.reviews.append(found)

    def _collect(self) -> None:
        try:
            self._notes += self._worker.advance()
        except (ValueError, OSError) as error:
            self._notes.append(f"Sorry, {explain(error)}.")


def _steps(settings: dict[str, str], folder: Folder, _: Engine) -> Iterator[_Draft | Review]:
    years = _year(settings["since"]), _year(settings["until"])
    conditions = Filter(settings["event"], *years, programs=settings["programs"] != "no")
    games = distinct_in(folder.sources(settings["name"]), Reader(on_error="skip").games)
    lines = settings["repertoire"]
    player, own, left = games_and_deviations(
        (game for _, game in conditions.apply(games, settings["player"])),
        settings["player"],
        Reader().trees(folder.sources(lines)) if lines else None,
    )
    yield _Draft(player, len(own), left)
    yield from review_each(own, usable_cores())


def _year(text: str) -> int | None:
    if text and not text.isdecimal():
        raise ValueError(f"{quote(text)} is not a year")
    return int(text) if text else None


def _view_of(report: Report) -> Json:
    parts = [
        {
            "heading": part.heading,
            "note": part.note,
            "table": part.table,
            "leftColumns": list(part.left_columns),
            "diagrams": [[data_url(picture), caption] for picture, caption in part.diagrams],
            "links": [_links(*position) for position in part.positions],
        }
        for part in views.parts(report)
    ]
    return {"title": views.title(report), "parts": parts, "page": report.to_html()}


def _links(problem: Problem, exercise: Exercise | None) -> Json:
    """Return the messages that a position's buttons send to the other parts."""
    train = exercise and {"action": "start", "kind": "exercise", "exercise": exercise.to_json()}
    return {"study": to_study(problem), "train": train}
