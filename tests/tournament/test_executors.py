"""Tournaments on executors, a real Dask cluster among them."""

import multiprocessing
import os
import random
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from roundel.bots import MctsBot, RandomBot
from tests.support.arena import assert_all_end, is_running, play, posix_only, wait_until

BOTS = {
    "seeded": RandomBot(1),
    "search": MctsBot(10),
    "lambda": eval("lambda board: random.choice(board.get_possible_moves())", {"random": random}),
}


@pytest.fixture(scope="module")
def expected():
    return play(BOTS, games=4, openings="balanced")


def spawned_pool(workers):
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("make", [ThreadPoolExecutor, spawned_pool])
def test_any_executor_gives_the_same_games(expected, make):
    with make(2) as executor:
        assert play(BOTS, games=4, openings="balanced", executor=executor) == expected


class Unreliable(ThreadPoolExecutor):
    """Loses the tasks whose numbers it is given."""

    def __init__(self, losses):
        super().__init__(1)
        self.losses, self.count = losses, 0

    def submit(self, task):
        self.count += 1
        return super().submit(self.fail if self.count in self.losses else task)

    def fail(self):
        raise ConnectionError("the worker is gone")


def test_a_lost_task_is_played_again(expected):
    with Unreliable({1, 4, 7}) as executor:
        assert play(BOTS, games=4, openings="balanced", executor=executor) == expected


def test_an_executor_that_breaks_for_good_does_not_take_the_finished_games_with_it():
    with Unreliable(range(2, 99)) as executor, pytest.warns(RuntimeWarning, match="worker is gone"):
        result = play(BOTS, executor=executor)
    assert (len(result.games), result.unplayed, result.interrupted) == (2, 4, False)
    assert "Cut short after 2 of 6 games" in str(result)
    with Unreliable(range(99)) as executor, pytest.raises(ConnectionError):
        play(BOTS, executor=executor)


@posix_only
def test_dask_gives_the_same_games_though_a_worker_is_lost(tmp_path):
    distributed = pytest.importorskip("distributed", reason="it needs the dask extra")
    (pids := tmp_path / "pids").mkdir()
    trap = tmp_path / "trap"

    def bot(board):
        while trap.exists():
            (pids / str(os.getpid())).touch()
            time.sleep(0.05)
        return random.choice(board.get_possible_moves())

    bots = {"bot": bot, "seeded": RandomBot(1), "unseeded": RandomBot()}
    expected = play(bots, games=4)
    trap.touch()
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        ThreadPoolExecutor(1) as background,
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            local_directory=tmp_path / "dask",
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            **loopback,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers = list(client.run(os.getpid).values())
        running = background.submit(play, bots, games=4, executor=client)
        try:
            # Both workers are in the middle of a game.
            wait_until(lambda: len(list(pids.iterdir())) == 2)
            stuck = [path.name for path in pids.iterdir()]
            os.kill(workers[0], 9)
            wait_until(lambda: not all(map(is_running, stuck)))
        finally:
            trap.unlink()
        assert running.result(timeout=200) == expected
    assert_all_end(pids)
