"""What the study widget adds to its model: a tree and a board that cells share."""

import threading

import pytest

from roundel import Engine, notebook
from tests.notebook.test_widget import press, scene
from tests.support.boards import jobs, wait_until
from tests.support.helpers import random_board
from tests.support.pictures import assert_shows, highlighted, parse


@pytest.fixture
def study():
    widgets = []

    def make(game):
        widgets.append(notebook.StudyWidget(game, engine=Engine(threads=1, hash_mb=4)))
        return widgets[-1]

    yield make
    for widget in widgets:
        widget.close()


def test_the_tree_and_the_board_are_live(study):
    widget = study("f5d6")
    board = widget.board
    board.undo_last_move()
    board.apply_move("f6")
    assert str(widget.tree) == "1. f5 d6 (1... f6)"
    widget.tree.mainline()[0].children[1].remove()
    widget.refresh()
    assert (widget.board is board, board.to_transcript()) == (True, "f5")
    assert_shows(parse(scene(widget)["picture"]), board)


def test_a_cell_that_moves_the_board_gets_no_verdict_on_the_old_picture(study):
    widget = study(random_board(2, 20))
    wait_until(lambda: press(widget, "news") is not None and scene(widget)["verdicts"])
    move = widget._model._analyst.review.decisive
    for action in ("start", *["forward"] * move.number):
        press(widget, action)
    before = widget.board.copy()
    widget.board.undo_last_move()
    widget._on_message(widget, {"action": "news"}, [])
    assert scene(widget)["choice"] is None
    assert_shows(parse(scene(widget)["picture"]), before)
    widget.refresh()
    assert highlighted(parse(scene(widget)["picture"])) == {move.best.notation}


def test_finds_are_sent_only_in_answer_to_the_page(study, monkeypatch):
    widget, senders = study(random_board(1, 3, size=4)), []

    def note_sender(*_, **__):
        senders.append(threading.current_thread())

    widget.observe(note_sender)
    monkeypatch.setattr(widget, "_send", note_sender)
    press(widget, "start")
    wait_until(lambda: not jobs())
    assert not scene(widget)["verdicts"]
    press(widget, "news")
    assert scene(widget)["verdicts"]
    assert not scene(widget)["working"]
    assert set(senders) == {threading.current_thread()}


def test_closing_stops_the_engine(study):
    press(widget := study(random_board(1, 24)), "hello")
    assert jobs()
    widget.close()
    wait_until(lambda: not jobs())
    assert widget.board == random_board(1, 24)
