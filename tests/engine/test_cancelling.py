"""Cancelling the engine's calls from another thread."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from roundel import Engine, OthelloBoard
from roundel._engine.search import CancellableEngine
from roundel._native import CancelFlag, Cancelled

ENDLESS_CALLS = {
    "solve": lambda engine: engine.solve(OthelloBoard()),
    "search": lambda engine: engine.search(OthelloBoard(), depth=60),
    "score_moves": lambda engine: engine.score_moves(OthelloBoard(), depth=60),
}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ENDLESS_CALLS)
def test_a_call_is_cancelled_and_the_engine_goes_on(name, threads):
    engine, flag = Engine(threads=threads, hash_mb=1), CancelFlag()
    threading.Timer(0.1, flag.set).start()
    with ThreadPoolExecutor(1) as pool, pytest.raises(Cancelled):
        pool.submit(ENDLESS_CALLS[name], CancellableEngine(engine, flag)).result()
    assert engine.search(OthelloBoard(), depth=8).depth == 8


def test_a_flag_changes_nothing_until_it_is_set_and_then_refuses_even_a_short_call():
    engine, flag, board = Engine(threads=1, hash_mb=1), CancelFlag(), OthelloBoard()
    cancellable = CancellableEngine(engine, flag)
    assert cancellable.search(board, depth=6).line == engine.search(board, depth=6).line
    flag.set()
    with pytest.raises(Cancelled):
        cancellable.search(board, depth=1)
