import copy
import pickle
import warnings

import pytest

from roundel import IllegalMoveError, InvalidMoveError, OthelloBoard
from tests.support.helpers import DRAW_WITH_EMPTY_SQUARES, THIRTEEN_PASSES

np = pytest.importorskip("numpy")
pettingzoo_tests = pytest.importorskip("pettingzoo.test")

from roundel.batch import OthelloBatch  # noqa: E402
from roundel.env import OthelloEnv, env  # noqa: E402


def started(seed=None, **settings):
    game = env(**settings)
    game.reset(seed=seed)
    return game


@pytest.mark.parametrize("make", [env, OthelloEnv])
def test_passes_pettingzoos_own_tests(make):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        # Older versions say this of any observation that has an action mask.
        warnings.filterwarnings("ignore", "Observation (space for each agent|is not a NumPy array)")
        pettingzoo_tests.api_test(make(), num_cycles=200)
    pettingzoo_tests.seed_test(make)
    pettingzoo_tests.render_test(make)


@pytest.mark.parametrize(
    ("transcript", "blacks_reward"),
    [(DRAW_WITH_EMPTY_SQUARES, 0), (THIRTEEN_PASSES, -1), ("e6f4e3f6g5d6e7f5c5", 1)],
)
def test_a_game_is_that_of_a_batch(transcript, blacks_reward):
    moves = OthelloBoard.from_transcript(transcript).get_move_history()[:-2]
    game, batch = started(), OthelloBatch(1)
    step = batch.reset()
    for ply, move in enumerate(moves):
        mover, waiter = f"player_{ply % 2}", f"player_{1 - ply % 2}"
        seen, *rest = game.last()
        assert (game.agent_selection, rest) == (mover, [0, False, False, {}])
        assert np.array_equal(seen["observation"], step.observations[0])
        assert np.array_equal(seen["action_mask"], step.legal_mask[0])
        assert np.array_equal(game.observe(waiter)["observation"], step.observations[0, ::-1])
        assert not game.observe(waiter)["action_mask"].any()
        game.step(np.int64(move.index))
        step = batch.step([move])
    rewards = {}
    for agent in game.agent_iter():
        seen, rewards[agent], terminated, _, _ = game.last()
        assert terminated
        assert np.flatnonzero(seen["action_mask"]).tolist() == [64]
        game.step(None)
    assert rewards == {"player_0": blacks_reward, "player_1": -blacks_reward}
    assert game.board.is_finished()
    assert game.board.to_transcript() == transcript


@pytest.mark.parametrize(
    ("action", "error"),
    [(0, IllegalMoveError), (64, IllegalMoveError), (65, InvalidMoveError), (None, TypeError)],
)
def test_a_bad_action_changes_nothing(action, error):
    game = started()
    with pytest.raises(error):
        game.step(action)
    assert (game.agent_selection, game.board) == ("player_0", OthelloBoard())


def test_the_seed_fixes_sampled_actions():
    def samples(seed):
        game = started(seed)
        return [game.action_space(agent).sample() for agent in game.agents * 10]

    assert samples(1) == samples(1) != samples(2)


def test_rendering(capsys):
    games = {mode: started(render_mode=mode) for mode in ("human", "ansi", "rgb_array")}
    for game in games.values():
        game.step("f5")
    text = str(OthelloBoard.from_transcript("f5"))
    assert games["ansi"].render() == text
    assert text in capsys.readouterr().out
    centres = games["rgb_array"].render()[24::48, 24::48]
    assert np.argwhere(centres.max(axis=2) < 50).tolist() == [[3, 4], [4, 3], [4, 4], [4, 5]]
    assert np.argwhere(centres.min(axis=2) > 200).tolist() == [[3, 3]]
    with pytest.warns(UserWarning, match="render_mode"):
        started().render()
    with pytest.raises(ValueError, match="render_mode must"):
        env(render_mode="svg")


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_is_independent(clone):
    game = started()
    game.step("f5")
    twin = clone(game)
    twin.step("d6")
    game.board.apply_move("f6")
    assert [each.board.to_transcript() for each in (game, twin)] == ["f5", "f5d6"]
