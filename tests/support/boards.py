"""Drives a board's model as its page does."""

import json
import threading
import time

import pytest

from roundel import Engine
from roundel._boards.train import to_study
from roundel._othello.games import as_record, placements
from roundel.records import Problem


class Page:
    """Keeps a model's last scene, and sends it messages through JSON."""

    def __init__(self, model):
        self.model, self.scene = model, model.scene()

    def __getitem__(self, key):
        return self.scene[key]

    @property
    def board(self):
        return self.model.position().board

    def press(self, *actions, **details):
        for action in actions:
            message = {"action": action, "game": self["game"], **details}
            self.scene = self.model.handle(json.loads(json.dumps(message)))
        return self.board.to_transcript()

    def click(self, *squares):
        return [self.press("play", index=self.board._move(each).index) for each in squares][-1]

    def ask_until(self, condition):
        def has_arrived():
            if not condition():
                assert self["working"], "the page would stop asking too early"
                self.press("news")
            return condition()

        wait_until(has_arrived)

    def settle(self):
        self.ask_until(lambda: not self["working"])
        return self.board.to_transcript()

    def stored(self):
        return json.loads(json.dumps(self.model.state()))


def open_at(game, discs):
    """Return the message that opens a game after so many of its moves."""
    record = as_record(game)
    boards = [*(board.copy() for board, _ in placements(record.board())), record.board()]
    return to_study(Problem(boards[discs], {}, record))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def jobs():
    return [thread for thread in threading.enumerate() if thread.name == "roundel-board"]


@pytest.fixture(params=["threads", "no threads"])
def threads(request, monkeypatch):
    """Run a test also as in a browser, where starting a thread is an error."""
    if request.param == "no threads":
        monkeypatch.setattr("roundel._boards.model.HAS_THREADS", False)
        monkeypatch.setattr("roundel._boards.work.threading.Thread", None)


@pytest.fixture
def open_page():
    """Gives what makes the page of a new model, which is closed after the test."""
    models = []

    def make(kind, *arguments, state=None, **options):
        models.append(kind(*arguments, engine=Engine(threads=1, hash_mb=4), **options))
        if state:
            models[-1].restore(state)
        return Page(models[-1])

    yield make
    for model in models:
        model.close()
