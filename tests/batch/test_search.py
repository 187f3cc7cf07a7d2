import random

import pytest

from roundel import Engine, OthelloBoard, play_game, tournament
from roundel.bots import GreedyBot, ModelBot, RandomBot
from tests.support.helpers import BLACK_MUST_PASS, assert_obeys_ctrl_c

np = pytest.importorskip("numpy")

from roundel.batch import advance, to_board, to_legal_mask, to_observation, tree_search  # noqa: E402
from roundel.batch._search import gumbel_noise  # noqa: E402
from tests.support.models import knows_nothing, opinionated, random_samples  # noqa: E402
from tests.support.reference import gumbel  # noqa: E402

START = [to_observation(OthelloBoard())]


@pytest.mark.parametrize("simulations", [1, 5, 32, 100])
def test_agrees_with_a_naive_search(simulations):
    observations = random_samples(3, seed=simulations).observations[::5]
    found = tree_search(observations, opinionated, simulations=simulations, seed=7)
    noise = gumbel_noise(np.random.default_rng(7), (len(observations), 65))
    for row, observation in enumerate(observations):
        action, policy, value = gumbel.search(
            to_board(observation), opinionated, simulations, noise[row]
        )
        assert (found.actions[row], found.values[row]) == (action, pytest.approx(value, abs=1e-5))
        assert found.policies[row] == pytest.approx(policy, abs=1e-3)


@pytest.mark.parametrize("noise", [0, 3])
def test_noise_scales_the_gumbel_draws(noise):
    observations = random_samples(1).observations[::3]
    found = tree_search(observations, opinionated, simulations=8, noise=noise, seed=7)
    draws = noise * gumbel_noise(np.random.default_rng(7), found.policies.shape)
    for board, action, row in zip(map(to_board, observations), found.actions, draws, strict=True):
        assert action == gumbel.search(board, opinionated, 8, row)[0]


def test_a_model_bot_plays_its_best_unless_it_is_given_noise():
    boards = [to_board(each) for each in random_samples(1).observations]
    best = [gumbel.search(board, opinionated, 4, np.zeros(65))[0] for board in boards]

    def moves(**settings):
        return [ModelBot(opinionated, simulations=4, **settings)(board).index for board in boards]

    assert moves() == moves(seed=1) == best != moves(noise=1, seed=1)


@pytest.mark.parametrize(
    ("noise", "error"), [(-1, ValueError), (np.nan, ValueError), ("1", TypeError)]
)
def test_bad_noise_is_named(noise, error):
    with pytest.raises(error, match=r"^noise must"):
        tree_search(START, opinionated, simulations=1, noise=noise)
    with pytest.raises(error, match=r"^noise must"):
        ModelBot(opinionated, noise=noise)


def test_with_no_knowledge_it_finds_the_proven_wins_of_small_endgames():
    data, engine = random_samples(150), Engine(threads=1, hash_mb=1)
    endgames = data.observations[data.observations.sum(axis=(1, 2, 3)) >= 59]
    found = tree_search(endgames, knows_nothing, simulations=1000, seed=1)
    had_to_choose = 0
    for board, action in zip(map(to_board, endgames), found.actions, strict=True):
        scores = {each.move.index: each.score for each in engine.score_moves(board)}
        if max(scores.values()) > 0 >= min(scores.values()):
            had_to_choose += 1
            assert scores[action] > 0, board.to_obf()
    assert had_to_choose > 40


def test_the_model_gets_a_round_of_live_leaves_at_a_time():
    observations, sizes = random_samples(2).observations, []

    def model(leaves, legal_mask):
        boards = [to_board(leaf) for leaf in leaves]
        assert not any(board.outcome() for board in boards)
        assert np.array_equal(legal_mask, [to_legal_mask(board) for board in boards])
        assert (leaves.dtype, legal_mask.dtype) == (np.int8, bool)
        sizes.append(len(leaves))
        answer = opinionated(leaves, legal_mask)
        leaves[:], legal_mask[:] = 1, False
        return answer

    found = tree_search(observations, model, simulations=12, seed=1)
    assert (len(sizes), max(sizes)) == (13, len(observations))
    assert found == tree_search(observations, opinionated, simulations=12, seed=1)


def test_a_pass_and_a_finished_game_need_no_care():
    won = OthelloBoard.from_transcript("e6f4e3f6g5d6e7f5c5")
    boards = [OthelloBoard.from_obf(BLACK_MUST_PASS), won]
    observations = [*map(to_observation, boards), to_observation(won)[::-1]]
    found = tree_search(observations, knows_nothing, simulations=8)
    assert (found.actions.tolist(), found.policies[:, 64].tolist()) == ([64] * 3, [1] * 3)
    assert found.values[1:].tolist() == [-1, 1]
    assert advance(observations, found.actions).done.tolist() == [False, True, True]
    assert tree_search(np.zeros((0, 2, 8, 8)), print, simulations=1).policies.shape == (0, 65)


def test_a_seed_repeats_and_the_noise_follows_the_prior():
    def model(observations, legal_mask):
        logits, values = knows_nothing(observations, legal_mask)
        logits[:, 19] = np.log(3)
        return logits, values

    first, again, other = (
        tree_search(START * 4000, model, simulations=4, seed=seed) for seed in (1, 1, 2)
    )
    assert first == again != other
    assert np.mean(first.actions == 19) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("logit", [-np.inf, -1e38, 3e38])
def test_extreme_logits_still_give_legal_moves(logit):
    def model(observations, legal_mask):
        logits, values = opinionated(observations, legal_mask)
        logits[:, ::2] = logit
        return logits, values

    data = random_samples(3)
    found = tree_search(data.observations, model, simulations=40, seed=1)
    assert data.legal_mask[np.arange(len(data)), found.actions].all()
    assert (found.policies * data.legal_mask).sum(axis=1) == pytest.approx(1)


LOGITS, VALUES = np.zeros((1, 65)), np.zeros(1)


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (None, TypeError, r"must return \(logits, values\), not NoneType"),
        ((LOGITS, VALUES, 0), TypeError, "not a tuple of 3"),
        ((VALUES, LOGITS), ValueError, r"logits must have shape \(1, 65\), not \(1,\)"),
        ((LOGITS, VALUES[None]), ValueError, r"values must have shape \(1,\), not \(1, 1\)"),
        ((LOGITS * np.nan, VALUES), ValueError, "logits must be finite or -inf, but one is NaN"),
        ((LOGITS + np.inf, VALUES), ValueError, "but one is inf"),
        ((LOGITS, VALUES * np.nan), ValueError, "values must be from -1 to 1, but one is NaN"),
        ((LOGITS, VALUES - 12), ValueError, "but one is -12"),
        ((LOGITS, ["good"]), TypeError, "values must be numbers"),
        (([[0], [0, 0]], VALUES), TypeError, "logits cannot be read as an array"),
    ],
)
def test_a_wrong_answer_is_explained(answer, error, message):
    with pytest.raises(error, match=message):
        tree_search(START, lambda *_: answer, simulations=2)


def test_the_models_own_error_comes_through():
    with pytest.raises(ZeroDivisionError):
        tree_search(START, lambda *_: 1 / 0, simulations=2)


def test_too_much_memory_is_refused_before_the_model_is_called():
    with pytest.raises(ValueError, match=r"1,000 positions with 1,000,000 .* too much memory"):
        tree_search(START * 1000, lambda *_: 1 / 0, simulations=10**6)


def test_ctrl_c_stops_a_search_that_no_longer_needs_the_model():
    data = random_samples(30)
    endgames = data.observations[data.observations.sum(axis=(1, 2, 3)) == 59][:30]
    assert_obeys_ctrl_c(lambda: tree_search(endgames, knows_nothing, simulations=10**6))


def test_a_model_bot_repeats_with_a_seed_or_with_the_random_module():
    def game(seed):
        return play_game(
            ModelBot(opinionated, simulations=2, noise=1, seed=seed), GreedyBot()
        ).to_transcript()

    assert game(1) == game(1) != game(2)
    random.seed(1)
    first, second = game(None), game(None)
    random.seed(1)
    assert first == game(None) != second


def test_a_model_bot_enters_a_tournament():
    def counts_corners(observations, legal_mask):
        corners = observations[:, :, ::7, ::7].sum(axis=(2, 3))
        return np.zeros(legal_mask.shape), np.tanh(corners[:, 0] - corners[:, 1])

    bot = ModelBot(counts_corners, simulations=24)
    assert repr(bot) == "ModelBot(counts_corners, simulations=24)"
    result = tournament({"model": bot, "random": RandomBot()}, games=10, seed=1, progress=False)
    assert (result.standings[0].name, list(result.forfeits)) == ("model", [])
