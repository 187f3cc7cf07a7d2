"""Weeks of practice with a log, which go the same way in the terminal, the widget and the app."""

import io
import json

import pytest

from roundel import OthelloBoard, Symmetry, notebook
from roundel._boards.folder import Folder
from roundel._boards.train import TrainModel
from roundel._cli import main
from roundel.records import GameRecord, Problem, write_games, write_problems
from roundel.study import puzzle_sheet, puzzles
from tests.support.boards import Page

START = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O"
GAME = GameRecord(OthelloBoard.from_transcript(f"{START};f1h1c5b4a1"), white="Ada")
EASY, HARD = OthelloBoard.from_obf(START), OthelloBoard.from_transcript(f"{START};f1h1")
LOG = "practice.jsonl"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_problems("set.obf", [Problem(EASY, {}), Problem(HARD, {})])


class Logging(Folder):
    log_name = LOG


def app(**settings):
    (page := Page(TrainModel(folder=Logging()))).press("start" if settings else "hello", **settings)
    page.settle()
    return page


def answer(page, square):
    assert page["question"]
    page.click(square)
    page.settle()
    page.press("next")


def answer_all(page, squares):
    for square in squares:
        answer(page, square)
    assert page["tally"].startswith(("Done", "There is nothing"))


def in_the_app(answers, source):
    answer_all(app(kind="file", name=source) if source else app(kind="due"), answers)


def in_the_widget(answers, source):
    pytest.importorskip("anywidget", reason="the widget needs the notebook extra")
    answer_all(Page(notebook.TrainerWidget(source, log=LOG)._model), answers)


def in_the_terminal(answers, source):
    with pytest.MonkeyPatch.context() as patch:
        # One answer too many is never read, unless one question too many is asked.
        patch.setattr("sys.stdin", io.StringIO("\n".join([*answers, "answer", ""])))
        assert main(["puzzles", *filter(None, [source]), "--log", LOG]) == 0


def attempts():
    with open(LOG) as log:
        return [json.loads(line) for line in log][1:]


@pytest.mark.parametrize("source", ["set.obf", None])
@pytest.mark.parametrize("sit", [in_the_terminal, in_the_widget, in_the_app])
def test_a_missed_position_comes_back_sooner(sit, source, clock):
    sit(["h1", "c5", "a1"], "set.obf")
    days = {"h1": [], "a1": []}
    for day in range(1, 43):
        clock.advance(days=1)
        latest, before = {each["position"]: each for each in attempts()}, len(attempts())
        due = [
            square
            for each, square in sorted(zip(latest.values(), days, strict=True), key=when)
            if each["due"] <= str(clock.time.date())
        ]
        sit(due, source)
        assert [each["correct"] for each in attempts()[before:]] == [True] * len(due)
        for square in due:
            days[square].append(day)
    assert days["a1"][0] < days["h1"][0]
    assert len(days["a1"]) > len(days["h1"]) >= 2


def when(pair):
    return pair[0]["due"]


def test_one_log_serves_all_three_and_a_turned_position(clock, capsys):
    in_the_terminal(["h1", "c5", "quit"], "set.obf")
    assert capsys.readouterr().out.endswith("1 position is due today.\n")
    assert app()["due"] == {"count": 1, "text": "1 position is due today."}
    turned = [board.transformed(Symmetry.ROTATE_180) for board in (EASY, HARD)]
    write_problems("turned.obf", [Problem(board, {}) for board in turned])
    in_the_widget(["h8"], "turned.obf")
    assert app(kind="file", name="set.obf")["tally"] == (
        "There is nothing to practise. Nothing is due today. 1 position is due on 2030-03-02."
    )


def test_the_app_sets_first_what_is_due_and_goes_on_logging_after_a_restart(clock):
    write_games("club.pgn", GAME)
    page = app(kind="faults", name="club.pgn")
    answer(page, "h1")
    again = Page(TrainModel(folder=Logging()))
    again.model.restore(page.stored())
    again.press("hello")
    answer(again, "c5")
    clock.advance(days=9)
    assert app(kind="faults", name="club.pgn").board == HARD
    assert app(kind="mistakes", name="club.pgn")["tally"] == "0 of 1 solved."


def test_the_app_practises_without_a_log_that_it_cannot_use(tmp_path):
    (tmp_path / LOG).write_text("My notes")
    answer_all(page := app(kind="file", name="set.obf"), ["h1", "a1"])
    assert page["due"]["text"].startswith("Your answers are not logged")
    assert (tmp_path / LOG).read_text() == "My notes"


def test_the_apps_sheet_is_that_of_python():
    write_games("club.pgn", GAME)
    (page := app(kind="puzzles", name="club.pgn")).press("sheet")
    page.ask_until(lambda: "download" in page.scene)
    assert page["download"] == {"name": "puzzles.html", "text": puzzle_sheet(puzzles(GAME))}
    page.press("news")
    assert "download" not in page.scene
