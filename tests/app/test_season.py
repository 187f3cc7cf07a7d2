"""The app's report without a browser."""

import json

import pytest

from roundel import OthelloBoard
from roundel._app import App
from roundel._app.folder import UserFolder
from roundel._app.report import ReportModel
from roundel._engine.search import Engine
from roundel.records import GameRecord, write_games
from roundel.study import report
from tests.support.app import Tab
from tests.support.files import link
from tests.support.helpers import random_board

START = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O"
BOARD = OthelloBoard.from_transcript(f"{START};f1h1c5b4a1")
GAMES = [GameRecord(BOARD, white="Ada Bot", date=str(year)) for year in range(2020, 2025)]
ASKED = {"name": "club.pgn", "player": "bot", "repertoire": "lines.pgn"}


@pytest.fixture
def folder(tmp_path):
    write_games(tmp_path / "club.pgn", GAMES)
    line = GameRecord(OthelloBoard.from_transcript(f"{START};h1"), white="Ada Bot", date="2024")
    write_games(tmp_path / "lines.pgn", line)
    return UserFolder(tmp_path)


def page_of(games, folder):
    return report(games, player="bot", repertoire=folder.root / "lines.pgn").to_html()


def test_the_report_is_that_of_python_and_outlasts_the_server(folder):
    tab = Tab(App(folder))
    scene = tab.scene("report", "start", **ASKED | {"name": ".", "since": "2022"})
    assert scene["report"]["page"] == page_of(GAMES[2:], folder)
    assert Tab(App(folder), tab.id).scene("report") == scene


def test_a_game_on_another_board_is_in_the_report(folder):
    small = GameRecord(random_board(1, size=4), white="Ada Bot")
    write_games(folder.root / "small.pgn", small)
    scene = Tab(App(folder)).scene("report", "start", **ASKED | {"name": "."})
    assert scene["report"]["page"] == page_of([*GAMES, small], folder)


def test_without_threads_it_goes_a_game_at_a_time_and_can_be_stopped(folder, monkeypatch):
    monkeypatch.setattr("roundel._support.executors.HAS_THREADS", False)
    monkeypatch.setattr("roundel._boards.work.threading.Thread", None)
    monkeypatch.setattr(
        "roundel._boards.work.Worker.__init__.__kwdefaults__", {"has_thread": False}
    )
    model, again = (ReportModel(folder=folder, engine=Engine()) for _ in range(2))
    model.handle({"action": "start", **ASKED})
    scenes = [model.handle({"action": "news"}) for _ in range(3)]
    assert [scene["progress"] for scene in scenes] == [{"done": n, "total": 5} for n in range(3)]
    again.restore(json.loads(json.dumps(model.state())))
    assert again.handle({"action": "news"}) == scenes[0]
    assert model.handle({"action": "stop"})["report"]["page"] == page_of(GAMES[:2], folder)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"player": "zed"}, 'no game has a player named "zed"'),
        ({"since": "2030"}, 'the filters leave no games of "Ada Bot"'),
        ({"until": "last"}, '"last" is not a year'),
        ({"name": "../club.pgn"}, "outside the folder"),
        ({"repertoire": "../lines.pgn"}, "outside the folder"),
    ],
)
def test_a_report_that_cannot_be_made_says_why(folder, settings, cause):
    scene = Tab(App(folder)).scene("report", "start", **ASKED | settings)
    assert (cause in scene["notice"], scene["report"]) == (True, None)


def test_a_log_that_leads_outside_the_folder_is_not_written(folder, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "log"
    link(folder.root / "practice.jsonl", outside)
    tab = Tab(App(folder))
    tab.scene("train", "start", kind="file", name="lines.pgn")
    assert "outside the folder" in tab.scene("train", "reveal")["due"]["text"]
    assert not list(outside.parent.iterdir())
