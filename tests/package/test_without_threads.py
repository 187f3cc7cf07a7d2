"""What Roundel does where Python has no threads or processes, as in a browser."""

import sys

import pytest

from roundel import Engine, OthelloBoard, bots, play_game, tournament
from tests.support.helpers import DRAW_WITH_EMPTY_SQUARES


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (lambda _: tournament({"a": bots.GreedyBot(), "b": bots.GreedyBot()}), "tournament"),
        (bots.load, "loaded from a file"),
        (lambda _: play_game(bots.GtpBot("engine"), bots.GreedyBot()), "outside engine"),
    ],
)
def test_what_needs_a_process_says_so(monkeypatch, tmp_path, start, name):
    monkeypatch.setattr("roundel._support.runtime.HAS_PROCESSES", False)
    (path := tmp_path / "bot.py").write_text("bot = lambda board: board.get_possible_moves()[0]")
    with pytest.raises(OSError, match=f"{name} needs a process, and Python in a browser cannot"):
        start(path)


def test_the_caller_does_the_work_of_a_batch(monkeypatch):
    batch = pytest.importorskip("roundel.batch", exc_type=ImportError)
    usual = list(batch.self_play(5, seed=1, depth=1, chunk_size=2, workers=2))
    monkeypatch.setattr("roundel._support.executors.HAS_THREADS", False)
    monkeypatch.delattr("threading.Thread.start")
    assert list(batch.self_play(5, seed=1, depth=1, chunk_size=2, progress=False)) == usual


def test_an_engine_that_asks_for_threads_gets_the_same_result():
    board = OthelloBoard.from_transcript(DRAW_WITH_EMPTY_SQUARES[:84])
    assert Engine(threads=4).solve(board).score == Engine(threads=1).solve(board).score


@pytest.mark.skipif(sys.maxsize > 2**32, reason="needs 32-bit addresses")
def test_sizes_beyond_32_bits_are_refused():
    with pytest.raises(ValueError, match="hash_mb must be from 1 to 2047, not 4096"):
        Engine(hash_mb=4096)
    batch = pytest.importorskip("roundel.batch", exc_type=ImportError)
    with pytest.raises(ValueError, match="n must be from 0 to 35791394"):
        batch.random_games(10**8)
    starts = batch.OthelloBatch(32).observe().observations
    with pytest.raises(MemoryError, match="too little memory"):
        batch.tree_search(starts, print, simulations=1_000_000)
