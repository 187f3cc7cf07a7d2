"""Whose work a tab gets, how that is stored, and Circle Markers."""

import os
import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from roundel import CircleGame
from roundel._app import App
from roundel._app.folder import UserFolder
from roundel._support.runtime import HAS_THREADS
from tests.support.app import Tab

PINNED = Path(__file__).parents[1] / "pinned" / "app-1"


@pytest.fixture
def start(tmp_path):
    """Starts the app anew on the same folder. The one before gets no chance to store anything."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(App(UserFolder(tmp_path))))


def players(tab):
    return tab.scene("circle")["players"]


def test_each_tab_keeps_its_own_work(start, tmp_path):
    app = start()
    first, second = Tab(app), Tab(app)
    first.scene("circle", "start", players="5", last="100")
    os.utime(tmp_path / ".roundel" / first.id / "circle.json", (0, 0))
    second.scene("circle", "start", players="6", last="100")
    assert (players(first), players(second)) == ("5", "6")

    first.request(leave=first.id)
    reloaded, duplicate = Tab(app, first.id), Tab(app, first.id, taken=[first.id])
    assert (players(reloaded), players(duplicate)) == ("5", "9")

    app = start()
    assert [players(Tab(app)) for _ in range(3)] == ["6", "5", "9"]
    assert players(Tab(start(), taken=[second.id])) == "5"


def test_looking_stores_nothing(start, tmp_path):
    tab = Tab(start())
    for part in ("play", "train", "circle", "files"):
        tab.scene(part)
    assert not os.listdir(tmp_path)


def test_the_first_version_still_opens(start, tmp_path):
    shutil.copytree(PINNED, tmp_path / ".roundel" / "0123456789abcdef")
    tab = Tab(start())
    answers = {part: tab.ask(part) for part in ("play", "study", "train", "circle")}
    assert [answer["error"] for answer in answers.values()] == [""] * 4
    play, study, train, circle = (answer["result"] for answer in answers.values())
    assert (" f5d6 " in play["game"], play["settings"]["opponent"]) == (True, "person")
    assert (" f5f6 " in study["game"], study["comment"], study["unsaved"]) == (True, "Mine", True)
    assert (" f5d6 " in train["game"], train["tally"]) == (True, "1 of 2 solved.")
    assert (circle["last"], circle["caption"]) == ("1,618", "Player 1 places marker 1.")


@pytest.mark.parametrize("part", ["play", "study", "train", "circle"])
@pytest.mark.parametrize("stored", [b'{"version": 99}', b'{"version": 1}', b"[]", b'{"vers'])
def test_work_that_cannot_be_opened_is_kept_and_named(start, tmp_path, part, stored):
    (work := tmp_path / ".roundel" / "0123456789abcdef").mkdir(parents=True)
    (work / f"{part}.json").write_bytes(stored)
    answer = Tab(start()).ask(part)
    [kept] = work.iterdir()
    assert (kept.read_bytes(), kept.name in answer["error"]) == (stored, True)
    assert answer["result"]["picture"]


def test_the_page_is_told_if_work_cannot_be_stored(start, tmp_path):
    (tmp_path / ".roundel").write_text("in the way")
    tab = Tab(start())
    tab.ask("circle", "forward")
    assert tab.ask("circle")["error"].startswith("Your work will not outlast this page")


@pytest.mark.parametrize("tab", ["..", "../../x", "", "0123456789abcdef/.."])
def test_a_tab_is_no_path(start, tmp_path, tab):
    page = Tab(start(), tab)
    assert page.id != tab
    assert "result" not in page.request(tab=tab, part="circle", message={"action": "forward"})


def test_circle_markers_steps_and_scores(start):
    tab = Tab(start())
    scene = tab.scene("circle", "start", players="10", last="1,618")
    assert (scene["result"], len(scene["scores"])) == ("Player 10 wins with 8,317 points.", 10)
    assert scene["actions"] == ["forward", "score", "end"]
    scene = tab.scene("circle", "score")
    assert scene["caption"] == "Player 3 keeps marker 23 and takes 9, for 32 points."
    assert scene["picture"] == CircleGame(10, turn=23)._repr_svg_()
    assert tab.scene("circle", "end")["actions"] == ["first", "back"]


def test_circle_markers_names_bad_numbers(start):
    tab = Tab(start())
    assert "'many' is not a whole" in tab.ask("circle", "start", players="many", last="1")["error"]
    assert "players" in tab.ask("circle", "start", players="0", last="1")["error"]
    assert "Sorry, last" in tab.scene("circle", "start", players="2", last="1e30")["result"]


@pytest.mark.skipif(not HAS_THREADS, reason="needs a thread")
def test_a_long_game_can_be_stepped_through_and_stopped(start):
    tab = Tab(start())
    tab.ask("circle", "start", players="2", last="1e15")
    assert "The pictures end here." in tab.ask("circle", "end")["result"]["caption"]
    assert tab.scene("circle", "stop")["result"] == "Stopped."
