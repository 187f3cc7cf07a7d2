import copy
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain

import pytest

import roundel
from roundel import OthelloBoard, Symmetry
from roundel._support.bar import Bar
from tests.support.arena import IS_EMULATED
from tests.support.helpers import THIRTEEN_PASSES, assert_obeys_ctrl_c

np = pytest.importorskip("numpy")

from roundel.batch import Samples, self_play, to_legal_mask, to_observation  # noqa: E402

RECIPES = {
    "random": {"games": 300},
    "engine": {"games": 70, "depth": 2, "score_depth": 1},
}


def play(games, seed=7, **settings):
    return Samples.concatenate(self_play(games, seed=seed, **settings))


def boards_of(samples):
    """The board of each row, replayed from the moves."""
    for game in np.unique(samples.games):
        board = OthelloBoard()
        for move in samples.moves[samples.games == game]:
            yield board.copy()
            board.apply_move(move)


def assert_rows_are_true(samples):
    for row, board in enumerate(boards_of(samples)):
        assert board.outcome() is None
        assert np.array_equal(samples.observations[row], to_observation(board))
        assert np.array_equal(samples.legal_mask[row], to_legal_mask(board))
        assert samples.players[row] == board.current_player
        if row + 1 == len(samples) or samples.games[row + 1] != samples.games[row]:
            board.apply_move(samples.moves[row])
            game = samples[samples.games == samples.games[row]]
            assert (game.margins * game.players == board.outcome().margin).all()
    assert np.array_equal(samples.results, np.sign(samples.margins))


def test_random_games_are_whole_and_true():
    samples = play(60)
    assert_rows_are_true(samples)
    assert samples.scores is None
    assert 64 in samples.moves
    assert set(samples.results) == {-1, 0, 1}


def test_a_seed_keeps_its_games():
    samples = play(3)
    assert repr(samples) == "<Samples of 182 positions>"
    assert samples.moves[:8].tolist() == [44, 45, 37, 43, 34, 29, 20, 42]
    assert play(10)[:182] == samples


def test_games_differ_within_and_between_seeds():
    runs = [play(30, seed) for seed in (0, 1, None, None)]
    assert (
        len({run.moves[run.games == game].tobytes() for run in runs for game in range(30)}) == 120
    )


def test_chunks_hold_whole_games_in_order():
    chunks = self_play(1300, chunk_size=600)
    expected = [list(range(first, min(first + 600, 1300))) for first in (0, 600, 1200)]
    assert [np.unique(chunk.games).tolist() for chunk in chunks] == expected


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        distributed = pytest.importorskip("distributed")
        pool = distributed.Client(processes=False, n_workers=1, dashboard_address=None)
    elif request.param == "processes":
        pool = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
    else:
        pool = ThreadPoolExecutor(2)
    with pool:
        yield pool


@pytest.mark.parametrize("settings", RECIPES.values(), ids=RECIPES)
def test_the_executor_does_not_change_the_data(settings, executor):
    assert play(**settings, executor=executor) == play(**settings)


@pytest.mark.parametrize("settings", RECIPES.values(), ids=RECIPES)
@pytest.mark.parametrize(("workers", "chunk_size"), [(1, 1), (3, 7), (8, 1_000_000)])
def test_workers_and_chunks_do_not_change_the_data(settings, workers, chunk_size):
    assert play(**settings, workers=workers, chunk_size=chunk_size) == play(**settings)


@pytest.mark.parametrize(("depth", "score_depth"), [(2, 2), (1, 3), (2, None)])
def test_the_engine_plays_after_a_random_opening(depth, score_depth):
    samples = play(4, depth=depth, score_depth=score_depth, random_plies=6)
    assert_rows_are_true(samples)
    engine, at_random = roundel.Engine(threads=1, hash_mb=16), play(4)
    for game in range(4):
        ours, random = (run.moves[run.games == game] for run in (samples, at_random))
        assert ours[:6].tolist() == random[:6].tolist()
    for row, board in enumerate(boards_of(samples)):
        if len(board.get_move_history()) >= 6:
            assert samples.moves[row] == engine.search(board, depth=depth).move.index
        if score_depth:
            assert samples.scores[row] == np.float32(engine.search(board, depth=score_depth).score)
    assert (samples.scores is None) == (score_depth is None)


def test_scores_near_the_end_are_the_margins_of_perfect_play():
    samples = play(6, depth=4, score_depth=4)
    late = samples[samples.observations.sum(axis=(1, 2, 3)) >= 60]
    assert len(late) >= 12
    assert np.array_equal(late.scores, late.margins)


def test_asking_for_scores_does_not_change_the_games():
    assert replace(play(3, score_depth=1), scores=None) == play(3)


def assert_workers_end():
    for thread in threading.enumerate():
        if thread.name.startswith("roundel-batch"):
            thread.join(20)
            assert not thread.is_alive()


@pytest.mark.parametrize("settings", [{}, {"depth": 60}], ids=["random", "engine"])
def test_obeys_ctrl_c(settings):
    assert_obeys_ctrl_c(lambda: sum(map(len, self_play(10**9, **settings))))
    assert_workers_end()


def test_leaving_early_stops_the_work():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments):
            self.tasks += 1
            return super().submit(*arguments)

    with Counting(1) as pool:
        assert len(next(self_play(10**12, chunk_size=10, workers=1, executor=pool))) > 500
        assert pool.tasks < 10
        assert pool.submit(int).result() == 0
    next(self_play(10**12))
    assert_workers_end()


def test_a_task_that_a_shutdown_cancels_is_not_waited_for():
    released = threading.Event()

    class ClosingWhileBusy(ThreadPoolExecutor):
        def submit(self, *arguments):
            super().submit(released.wait)
            future = super().submit(*arguments)
            self.shutdown(wait=False, cancel_futures=True)
            released.set()
            return future

    with pytest.raises(CancelledError):
        play(1, executor=ClosingWhileBusy(1))


def test_the_memory_of_a_search_does_not_limit_games_without_a_model():
    assert play(100, simulations=10**6) == play(100)


def test_a_half_used_iterator_does_not_hold_up_the_exit():
    script = """
from dataclasses import replace
from concurrent.futures import ThreadPoolExecutor
from roundel.batch import self_play

class EndlessAfterOne(ThreadPoolExecutor):
    def submit(self, play, task, flag):
        return super().submit(replace(play, depth=60 if task.numbers[0] else 1), task, flag)

chunks = self_play(9, depth=1, chunk_size=1, executor=EndlessAfterOne(1))
next(chunks)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=100)


@pytest.mark.parametrize("progress", [True, False])
def test_progress_counts_games(progress, terminal, monkeypatch):
    monkeypatch.setattr("roundel._support.bar.Bar", partial(Bar, mininterval=0))
    play(700, chunk_size=300, progress=progress)
    assert ("700/700" in terminal.readouterr().err) == progress


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("games", 0, ValueError),
        ("games", 10**30, ValueError),
        ("games", 1e6, TypeError),
        ("seed", -1, ValueError),
        ("depth", 0, ValueError),
        ("score_depth", True, TypeError),
        ("random_plies", -1, ValueError),
        ("chunk_size", 0, ValueError),
        ("workers", 0, ValueError),
        ("executor", "threads", TypeError),
    ],
)
def test_bad_arguments_are_named_at_once(name, value, error):
    with pytest.raises(error, match=f"^{name} must"):
        self_play(**{"games": 1, name: value})


def test_turned_samples_are_true_games():
    samples = play(4)
    # These are the symmetries that keep the start as it is.
    keep_start = [0, Symmetry.ROTATE_180, Symmetry.FLIP_DIAGONAL, Symmetry.FLIP_ANTIDIAGONAL]
    turned = samples.transformed(np.array(keep_start)[samples.games])
    assert_rows_are_true(turned)
    assert turned != samples


def test_rows_are_picked_from_every_array():
    samples = play(2)
    scored = replace(samples, scores=np.arange(len(samples), dtype=np.float32))
    assert scored[[5, 2]].scores.tolist() == [5, 2]
    assert Samples.concatenate([scored[:7], scored[7], scored[8:]]) == scored != samples
    with pytest.raises(ValueError, match="some of the chunks have scores"):
        Samples.concatenate([samples, scored])
    with pytest.raises(ValueError, match="moves must have shape"):
        replace(samples, moves=samples.moves[1:])
    with pytest.raises(TypeError, match="scores must be an array of float32"):
        replace(samples, scores=np.zeros(len(samples)))


def test_joined_runs_keep_their_games_apart():
    first, second = play(3, seed=1), play(2, seed=2)
    runs = [first, first[:0], second, Samples.from_games([THIRTEEN_PASSES]), second[:1]]
    expected = [*first.games, *second.games + 3, *[5] * len(runs[3]), 3]
    assert Samples.concatenate(runs).games.tolist() == expected
    assert second.games[0] == 0
    in_chunks = chain(self_play(3, seed=1, chunk_size=2), self_play(2, seed=2, chunk_size=1))
    joined = Samples.concatenate(in_chunks)
    assert joined == Samples.concatenate([first, second])
    assert Samples.concatenate([joined, play(1)]).games[-1] == 5


def test_the_rows_of_one_run_keep_their_games_however_they_are_cut():
    chunks = list(self_play(4, seed=1, chunk_size=2))
    parts = [
        chunks[1],
        chunks[0][:9],
        chunks[0].transformed(1),
        pickle.loads(pickle.dumps(chunks[1])),
    ]
    assert Samples.concatenate(parts).games.tolist() == [
        game for part in parts for game in part.games
    ]


def test_samples_survive_pickle_and_copy():
    samples = play(2)
    assert pickle.loads(pickle.dumps(samples)) == copy.deepcopy(samples) == samples
    assert b"roundel.batch._" not in pickle.dumps(samples)


FORK = """
import os
from roundel.batch import self_play
def play():
    return list(self_play(8, seed=1, depth=1, workers=2, progress=False))
before = play()
if os.fork() == 0:
    os._exit(7 if play() == before else 1)
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.skipif(IS_EMULATED, reason="QEMU aborts when a forked child starts a thread")
def test_a_forked_child_can_play():
    assert subprocess.check_output([sys.executable, "-c", FORK], timeout=60).strip() == b"7"
