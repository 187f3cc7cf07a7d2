"""The trainer's model, as the app uses it. tests/notebook has the answers and their order."""

from functools import partial

import pytest

from roundel import OthelloBoard, Symmetry
from roundel._boards.study import StudyModel
from roundel._boards.train import TrainModel
from roundel.records import GameRecord, GameTree, write_games

START = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O"
GAME = GameRecord(OthelloBoard.from_transcript(f"{START};f1h1c5b4a1"), black="a", white="bot b")


@pytest.fixture
def train(open_page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_games("club.pgn", [GAME, GAME.replace(black="c", white="d")])
    write_games("lines.pgn", GameTree("1. f5 d6 2. c3 d3 3. c4"))
    return partial(open_page, TrainModel)


def answer(page, square):
    page.click(square)
    page.settle()
    return page["feedback"]


@pytest.mark.parametrize(
    ("settings", "tally", "task"),
    [
        ({"kind": "puzzles"}, "0 of 1 solved.", "Find the only move that wins."),
        ({"kind": "faults", "player": "bot b"}, "0 of 2 solved.", "Find a better move."),
        ({"kind": "faults", "player": "black"}, "There is nothing to practise.", ""),
        ({"kind": "file", "name": "lines.pgn"}, "0 of 3 solved.", "Play your line."),
    ],
)
def test_exercises_are_found_in_the_background(train, threads, settings, tally, task):
    (page := train()).press("start", **{"name": "club.pgn"} | settings)
    assert page["tally"] == "Looking for positions…"
    page.settle()
    assert (page["tally"], page["notice"]) == (tally, "")
    assert page["question"].endswith(task)


@pytest.mark.parametrize(("kind", "count"), [("puzzles", 1), ("faults", 2)])
def test_a_game_in_two_files_is_practised_once(train, kind, count):
    write_games("copy.pgn", GAME.replace(board=GAME.board().transformed(Symmetry.ROTATE_180)))
    (page := train()).press("start", kind=kind, name="c*.pgn", player="bot b")
    page.settle()
    assert page["tally"] == f"0 of {count} solved."


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"name": "gone.pgn"}, "gone.pgn"), ({"player": "z"}, '"z"'), ({"kind": "x"}, "kind")],
)
def test_a_source_that_cannot_be_read_says_why(train, threads, settings, cause):
    (page := train()).press("start", **{"kind": "faults", "name": "club.pgn"} | settings)
    page.settle()
    assert cause in page["notice"]


def test_from_a_review_to_its_faults_and_back(train, open_page):
    study, page = open_page(StudyModel, GAME), train()
    page.press((message := study["links"]["train"]).pop("action"), **message)
    page.settle()
    assert page["links"] == {}
    assert answer(page, "h1") == "Right: h1 is worth +6."
    study.press((message := page["links"]["study"]).pop("action"), **message)
    assert (study.board, study.model.caught_up().tree.record()) == (page.board, GAME)


def test_practice_is_restored_with_what_was_solved_and_missed(train, threads):
    (page := train()).press("start", kind="faults", name="club.pgn", player="white")
    unfinished = page.stored()
    page.settle()
    assert train(state=unfinished).settle() == page.board.to_transcript()
    answer(page, "a1")
    page.press("next")
    again = train(state=page.stored())
    assert again.scene == page.scene
    for square in ("a1", "h1"):
        assert answer(again, square).startswith("Right")
        again.press("next")
    assert again["tally"] == "Done: 1 of 2 right at the first try."
