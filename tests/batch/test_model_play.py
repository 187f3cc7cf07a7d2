import pickle
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import pytest

from tests.support.helpers import assert_obeys_ctrl_c

np = pytest.importorskip("numpy")

from roundel.batch import (  # noqa: E402
    Samples,
    advance,
    read_samples,
    score_positions,
    self_play,
    transform_policies,
    write_samples,
)
from tests.support.models import knows_nothing, opinionated  # noqa: E402

STORED = Path(__file__).parents[1] / "pinned" / "samples-2.npz"


def played(games=6, **settings):
    settings = {"model": opinionated, "simulations": 4, "seed": 1} | settings
    return Samples.concatenate(self_play(games, **settings))


@pytest.fixture(scope="module")
def samples():
    return played()


def test_the_rows_are_whole_games_with_a_policy_each(samples):
    step = advance(samples.observations, samples.moves)
    assert np.array_equal(step.observations[~step.done], samples.observations[1:][~step.done[:-1]])
    assert np.array_equal(step.rewards[step.done], samples.results[step.done])
    assert samples.games[step.done].tolist() == list(range(6))
    assert np.array_equal(samples.policies > 0, samples.legal_mask)
    assert samples.policies.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("random_plies", [0, 20])
def test_the_search_plays_after_the_random_plies(random_plies):
    def wants_low_squares(observations, legal_mask):
        return np.tile(-100.0 * np.arange(65), (len(legal_mask), 1)), np.zeros(len(legal_mask))

    data = played(1, model=wants_low_squares, random_plies=random_plies)
    lowest = data.legal_mask.argmax(axis=1)
    assert np.array_equal(data.policies.argmax(axis=1), lowest)
    assert np.array_equal(data.moves[random_plies:], lowest[random_plies:])
    assert np.array_equal(data.moves, lowest) == (random_plies == 0)


@pytest.mark.parametrize("player", [{}, {"model": None, "depth": 1}], ids=["model", "engine"])
def test_the_rows_of_the_random_plies_are_marked(player):
    data = played(2, random_plies=3, **player)
    for game in (data[data.games == number] for number in (0, 1)):
        assert np.flatnonzero(game.random_plies).tolist() == [0, 1, 2]
    assert not played(1, random_plies=0, **player).random_plies.any()


def test_without_noise_or_random_plies_every_game_is_the_same():
    for noise, different in [(0, 1), (1, 3)]:
        data = played(3, noise=noise, random_plies=0)
        assert len({bytes(data.moves[data.games == game]) for game in range(3)}) == different


def test_a_dask_cluster_is_sent_the_model_once(samples):
    distributed = pytest.importorskip("distributed")
    sent = []

    class Watching(distributed.Client):
        def submit(self, *arguments, **settings):
            sent.append(sum(len(each) for each in arguments if isinstance(each, bytes)))
            sent[-1] += len(pickle.dumps(arguments[0]))
            return super().submit(*arguments, **settings)

    ballast = np.zeros(100_000, np.uint8)
    with Watching(processes=False, n_workers=2, dashboard_address=None) as client:
        model = lambda *arrays: opinionated(*arrays[: len(ballast)])  # noqa: E731
        assert played(model=model, batch_size=1, executor=client) == samples
    assert [size > len(ballast) for size in sent] == [True] + [False] * 6


def test_only_the_seed_and_the_number_decide_a_game(samples):
    assert played(batch_size=2, workers=2) == played(chunk_size=4) == samples != played(seed=2)
    assert played(2) == samples[samples.games < 2]


@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, get_context("spawn"))]
)
def test_an_executor_takes_any_function(samples, pool):
    with pool(2) as executor:
        model = lambda *arrays: opinionated(*arrays)  # noqa: E731
        assert played(model=model, batch_size=3, executor=executor) == samples


def test_a_model_that_cannot_be_sent_is_refused_at_once():
    lock = threading.Lock()
    with ProcessPoolExecutor(1) as executor, pytest.raises(TypeError, match="cannot be sent"):
        self_play(1, model=lambda *_: lock, executor=executor)


def test_a_model_stays_on_the_callers_thread_and_gets_batches():
    calls = set()

    def model(observations, legal_mask):
        calls.add((threading.get_ident(), len(observations)))
        return knows_nothing(observations, legal_mask)

    played(model=model, batch_size=4)
    assert {thread for thread, _ in calls} == {threading.get_ident()}
    assert max(rows for _, rows in calls) == 4


def test_the_engine_can_score_a_models_games(samples):
    scores = score_positions(samples.observations, depth=2).scores
    assert played(score_depth=2) == replace(samples, scores=scores)


def test_what_cannot_work_is_refused_at_once():
    with pytest.raises(ValueError, match="or a model, not both"):
        self_play(1, model=opinionated, depth=2)
    with pytest.raises(ValueError, match="too much memory"):
        self_play(1000, model=opinionated, simulations=10**6)


@pytest.mark.parametrize("workers", [None, 2])
def test_ctrl_c(workers):
    assert_obeys_ctrl_c(lambda: played(10**6, simulations=1000, workers=workers))


def test_policies_go_wherever_their_rows_go(samples, tmp_path):
    turned = samples.transformed(3)[5:9]
    assert np.array_equal(turned.policies, transform_policies(samples.policies[5:9], 3))
    for data in (samples, replace(samples, scores=samples.margins)):
        write_samples(tmp_path / "samples.npz", data)
        assert list(read_samples(tmp_path / "samples.npz")) == [data]
        assert pickle.loads(pickle.dumps(data)) == data != replace(data, policies=None)
    with pytest.raises(ValueError, match="some of the chunks have policies and some have none"):
        Samples.concatenate([samples, replace(samples, policies=None)])


def test_the_first_files_with_policies_still_open():
    (data,) = read_samples(STORED)
    assert (data.moves.tolist(), data.scores, data.margins.tolist()) == ([37, 43], None, [6, -6])
    assert data.policies[data.legal_mask].tolist() == [0.125, 0.25, 0.5, 0.125, 0.25, 0.75, 0]


def test_every_file_is_written_as_version_3(samples, tmp_path):
    for data in (replace(samples, policies=None), samples):
        write_samples(tmp_path / "samples.npz", data)
        with np.load(tmp_path / "samples.npz") as archive:
            assert b'"version": 3' in archive["roundel.json"]
