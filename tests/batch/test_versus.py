import copy
import random
import warnings
from contextlib import closing
from functools import partial

import pytest

from roundel import IllegalMoveError, InvalidMoveError, Player, play_game
from roundel.bots import EngineBot, GreedyBot, RandomBot

np = pytest.importorskip("numpy")
gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from roundel.batch import to_board, to_observation  # noqa: E402
from roundel.env import versus  # noqa: E402


def students_bot(board):
    return random.choice(board.get_possible_moves())


def first_move(board):
    return board.get_possible_moves()[0]


def finish(game):
    """Play the first legal action to the end, and return the last step and the moves."""
    while not (step := game.step(game.action_masks().argmax()))[2]:
        assert step[1] == 0
    return step, game.board.to_transcript()


@pytest.mark.parametrize("play_as", [None, *Player])
@pytest.mark.parametrize(
    "opponent", [GreedyBot(), RandomBot(), RandomBot(seed=1), EngineBot(3), students_bot], ids=repr
)
def test_passes_gymnasiums_own_checker(opponent, play_as):
    spec = gymnasium.envs.registration.EnvSpec("Othello-v0", "roundel.env:versus")
    spec.kwargs = {"opponent": opponent, "play_as": play_as}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(spec).unwrapped)


@pytest.mark.parametrize("side", Player)
def test_a_game_is_the_one_that_the_bots_would_play(side):
    game = versus(GreedyBot(), play_as=side)
    observation, info = game.reset()
    assert (to_board(observation, side), info["player"]) == (game.board, side)
    assert game.action_space.sample(info["action_mask"]) in game.board.legal_squares(side)
    (observation, reward, _, truncated, _), transcript = finish(game)
    expected = play_game(*[first_move, GreedyBot()][::side])
    assert (transcript, truncated) == (expected.to_transcript(), False)
    assert reward == side * expected.outcome().winner
    assert np.array_equal(observation, to_observation(expected)[:: side * expected.current_player])


@pytest.mark.parametrize("opponent", [RandomBot(), RandomBot(seed=1), students_bot], ids=repr)
def test_a_seed_repeats_a_run_of_games_and_leaves_random_alone(opponent):
    game, state = versus(opponent), random.getstate()

    def run(seed):
        seeds = [seed, *[None] * 7]
        return [(game.reset(seed=each)[1]["player"], finish(game)[1]) for each in seeds]

    first = run(1)
    assert first == run(1) != run(2)
    assert (len(set(first)), {side for side, _ in first}) == (8, set(Player))
    assert random.getstate() == state


def test_a_built_in_bot_never_seeds_random(monkeypatch):
    monkeypatch.delattr(random, "seed")
    game = versus(RandomBot())
    transcripts = [(game.reset(seed=1), finish(game))[1][1] for _ in range(2)]
    assert transcripts[0] == transcripts[1]


def test_the_games_against_a_seeded_bot_depend_on_both_seeds():
    def transcript(bots_seed, seed):
        game = versus(RandomBot(seed=bots_seed), play_as=Player.BLACK)
        game.reset(seed=seed)
        return finish(game)[1]

    assert len({transcript(bots_seed, seed) for bots_seed in (1, 2) for seed in range(4)}) == 8


def test_a_copy_goes_on_as_the_original_does():
    game = versus(students_bot)
    game.reset(seed=1)
    assert finish(copy.deepcopy(game))[1] == finish(game)[1]


def test_an_illegal_action_loses_and_what_is_no_action_is_refused():
    game = versus(GreedyBot(), play_as=Player.BLACK)
    with pytest.raises(ValueError, match="call reset"):
        game.step(19)
    game.reset()
    with pytest.raises(InvalidMoveError):
        game.step(65)
    _, reward, terminated, _, info = game.step(0)
    assert (reward, terminated) == (-1, True)
    assert info["error"].startswith("a1 flips nothing")
    with pytest.raises(ValueError, match="call reset"):
        game.step(19)


def test_the_opponents_fault_is_not_the_agents():
    game = versus(lambda board: "a1", play_as=Player.BLACK)
    game.reset()
    with pytest.raises(IllegalMoveError, match="White's bot"):
        game.step(19)
    with pytest.raises(ValueError, match="call reset"):
        game.step(18)


@pytest.mark.parametrize("kind", ["SyncVectorEnv", "AsyncVectorEnv"])
@pytest.mark.parametrize("settings", [{}, {"autoreset_mode": "SameStep"}], ids=len)
def test_a_vector_of_environments_always_has_actions_to_draw(kind, settings):
    if settings:
        pytest.importorskip("gymnasium", minversion="1.1", reason="1.0 has no autoreset_mode")
    makers = [partial(versus, RandomBot(), size=4)] * 2
    rng, endings = np.random.default_rng(1), 0
    with closing(getattr(gymnasium.vector, kind)(makers, **settings)) as games:
        _, info = games.reset(seed=1)
        for _ in range(40):
            assert np.array_equal(games.call("action_masks"), info["action_mask"])
            actions = [rng.choice(np.flatnonzero(mask)) for mask in info["action_mask"]]
            _, _, terminated, _, info = games.step(np.array(actions))
            endings += terminated.sum()
            assert "error" not in info | info.get("final_info", {})
    assert endings >= 6
