"""Every progress bar shows on a terminal, and none where standard error is redirected."""

import threading
import time

import pytest

import roundel
from roundel import circle_markers, review, study
from roundel._cli import main
from roundel._support.runtime import HAS_THREADS
from roundel._support.terminal import progress_bar
from roundel.records import GameRecord, Problem

GAME = "e6f4e3f6g5d6e7f5c5"


def with_batch(call):
    return lambda: call(pytest.importorskip("roundel.batch", exc_type=ImportError))


def match(batch):
    from tests.support.models import knows_nothing

    batch.match(knows_nothing, knows_nothing, games=2, simulations=1)


LONG_WORK = {
    "circle_markers": lambda: circle_markers(9, 10**6, progress=True),
    "roundel circle": lambda: main(["circle", "9", "1e6"]),
    "review": lambda: review(GAME, depth=1),
    "Book.build": lambda: study.Book.build([GAME], min_games=1, depth=1),
    "Database": lambda: study.Database([GAME]),
    "report": lambda: study.report(GameRecord(roundel.OthelloBoard(), black="a"), player="a"),
    "puzzle_sheet": lambda: study.puzzle_sheet(Problem(roundel.OthelloBoard(), {})),
    "self_play": with_batch(lambda batch: list(batch.self_play(1))),
    "random_games": with_batch(lambda batch: batch.random_games(1)),
    "score_positions": with_batch(
        lambda batch: batch.score_positions([batch.to_observation(roundel.OthelloBoard())], depth=1)
    ),
    "match": with_batch(match),
}
each_work = pytest.mark.parametrize("work", LONG_WORK.values(), ids=LONG_WORK)


@each_work
def test_a_terminal_gets_a_bar(work, terminal):
    work()
    assert "\r" in terminal.readouterr().err


@each_work
def test_a_log_gets_none(work, capsys, monkeypatch):
    monkeypatch.setattr("roundel._support.terminal._DELAY_SECONDS", 0)
    work()
    assert capsys.readouterr().err == ""


@pytest.mark.skipif(not HAS_THREADS, reason="needs threads")
@pytest.mark.timeout(60)
def test_a_bar_shows_during_one_long_step_and_is_cleared(terminal, monkeypatch):
    monkeypatch.setattr("roundel._support.terminal._DELAY_SECONDS", 0.05)
    with progress_bar(desc="Slow", total=1) as bar:
        shown = ""
        while "Slow" not in shown:
            time.sleep(0.01)
            with bar.get_lock():
                shown += terminal.readouterr().err
    assert terminal.readouterr().err.isspace()


@pytest.mark.skipif(not HAS_THREADS, reason="needs threads")
def test_a_closed_bar_leaves_no_timer(terminal, monkeypatch):
    monkeypatch.setattr("roundel._support.terminal._DELAY_SECONDS", 600)
    before = set(threading.enumerate())
    with progress_bar(total=1):
        [timer] = [t for t in set(threading.enumerate()) - before if type(t) is threading.Timer]
    timer.join(30)
    assert not timer.is_alive()
