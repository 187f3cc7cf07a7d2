"""Every size of up to 8 by 8, against the naive reference."""

import pickle
import random
from itertools import product
from pathlib import Path

import pytest

from roundel import IllegalMoveError, InvalidMoveError, OthelloBoard, Symmetry, play_game
from roundel.bots import ModelBot, RandomBot
from tests.support.reference import othello as naive

np = pytest.importorskip("numpy")

from roundel.batch import (  # noqa: E402
    OthelloBatch,
    Samples,
    advance,
    read_samples,
    score_positions,
    self_play,
    to_board,
    to_legal_mask,
    to_observation,
    transform_actions,
    transform_observations,
    transform_policies,
    tree_search,
    write_samples,
)
from roundel.batch._search import gumbel_noise  # noqa: E402
from tests.support.models import knows_nothing, opinionated  # noqa: E402
from tests.support.reference import gumbel  # noqa: E402

PINNED = Path(__file__).parents[1] / "pinned"

each_size = pytest.mark.parametrize("size", list(product((4, 6, 8), repeat=2)), ids=str)


def planes(position):
    return [np.equal(position.grid, side).tolist() for side in (position.turn, -position.turn)]


def moves_by_action(position):
    return [*position.squares(), naive.PASS]


def mask(position):
    legal = position.moves()
    return [move in legal for move in moves_by_action(position)]


def after(position, action):
    return position.after(moves_by_action(position)[action])


def reward(position):
    """For the side that just moved."""
    return np.sign(-position.turn * position.margin()) if position.is_over() else 0


def played(games, size, **settings):
    return Samples.concatenate(self_play(games, size=size, seed=1, **settings))


@each_size
def test_a_batch_agrees_with_the_reference(size):
    batch, start = OthelloBatch(5, size=size, seed=1), naive.Position.start(*size)
    positions, endings = [start] * 5, 0
    for _ in range(size[0] * size[1] + 20):
        actions = batch.random_actions()
        step = batch.step(actions)
        for game, action in enumerate(actions):
            assert mask(positions[game])[action]
            position = after(positions[game], action)
            assert (step.done[game], step.rewards[game]) == (position.is_over(), reward(position))
            if step.done[game]:
                assert step.final_observations[game].tolist() == planes(position)
                assert batch.finished_board(game).to_rows() == position.grid
                position, endings = start, endings + 1
            assert step.observations[game].tolist() == planes(position)
            assert step.legal_mask[game].tolist() == mask(position)
            assert (step.players[game], batch.board(game).to_rows()) == (
                position.turn,
                position.grid,
            )
            positions[game] = position
    assert endings >= 5
    twin = pickle.loads(pickle.dumps(batch))
    assert twin.step(twin.random_actions()) == batch.step(batch.random_actions())


@each_size
def test_advance_agrees_with_the_reference_on_any_discs(size):
    rng = random.Random(1)
    for position in (naive.random_position(rng, size=size) for _ in range(25)):
        legal = mask(position)
        for action in np.flatnonzero(np.logical_not(legal)):
            with pytest.raises(IllegalMoveError):
                advance([planes(position)], [action])
        actions = np.flatnonzero(legal)
        step = advance([planes(position)] * len(actions), actions)
        children = [after(position, action) for action in actions]
        assert step.observations.tolist() == list(map(planes, children))
        assert step.legal_mask.tolist() == list(map(mask, children))
        assert step.done.tolist() == [child.is_over() for child in children]
        assert step.rewards.tolist() == [0 if legal[-1] else reward(child) for child in children]


@each_size
@pytest.mark.parametrize("settings", [{}, {"model": opinionated, "simulations": 2}], ids=len)
def test_samples_agree_with_the_reference_and_survive_a_file(size, settings, tmp_path):
    data = played(3, size, random_plies=2, **settings)
    for game in (data[data.games == number] for number in range(3)):
        position = naive.Position.start(*size)
        for row, action in enumerate(game.moves):
            assert game.observations[row].tolist() == planes(position)
            assert game.legal_mask[row].tolist() == mask(position)
            assert game.legal_mask[row, action]
            position = after(position, action)
        assert position.is_over()
        assert set(game.margins * game.players) == {position.margin()}
    write_samples(tmp_path / "samples.npz", data)
    assert list(read_samples(tmp_path / "samples.npz")) == [data]
    assert pickle.loads(pickle.dumps(data)) == data


@each_size
def test_the_engine_plays_and_labels_perfectly_near_the_end(size):
    data = played(2, size, depth=5, score_depth=5, random_plies=size[0] * size[1] - 12)
    empties = size[0] * size[1] - data.observations.sum(axis=(1, 2, 3))
    late = data[(empties <= 5) & ~data.random_plies]
    found = score_positions(late.observations, depth=5)
    positions = [naive.Position((own - other).tolist(), 1) for own, other in late.observations]
    exact = [position.minimax() for position in positions]
    assert len(exact) >= 4
    assert found.scores.tolist() == late.scores.tolist() == late.margins.tolist() == exact
    assert [-each.minimax() for each in map(after, positions, found.actions)] == exact


@each_size
def test_the_search_agrees_with_a_naive_one(size):
    observations = played(2, size).observations[::5]
    found = tree_search(observations, opinionated, simulations=12, seed=7)
    noise = gumbel_noise(np.random.default_rng(7), found.policies.shape)
    for row, board in enumerate(map(to_board, observations)):
        action, policy, value = gumbel.search(board, opinionated, 12, noise[row])
        assert (found.actions[row], found.values[row]) == (action, pytest.approx(value, abs=1e-5))
        assert found.policies[row] == pytest.approx(policy, abs=1e-3)
    bot = ModelBot(opinionated, simulations=2)
    assert play_game(bot, RandomBot(seed=1), board=OthelloBoard(size)).is_finished()


@each_size
@pytest.mark.parametrize("symmetry", Symmetry, ids=lambda symmetry: symmetry.name)
def test_arrays_turn_as_the_reference_does(size, symmetry):
    data = played(1, size)[::4]
    if size[0] != size[1] and symmetry.name.endswith(("90", "270", "DIAGONAL")):
        with pytest.raises(ValueError, match="would swap the rows and columns"):
            data.transformed(symmetry)
        return
    turned = data.transformed(symmetry)
    for row, (mover, opponent) in enumerate(data.observations):
        position = naive.Position((mover - opponent).tolist(), naive.BLACK)
        image = position.transformed(symmetry.name)
        assert turned.observations[row].tolist() == planes(image)
        assert turned.legal_mask[row].tolist() == mask(image)
        next_image = after(position, data.moves[row]).transformed(symmetry.name)
        assert after(image, turned.moves[row]) == next_image


@each_size
def test_both_environments_pass_their_checkers(size):
    api_test = pytest.importorskip("pettingzoo.test").api_test
    check_env = pytest.importorskip("gymnasium.utils.env_checker").check_env
    from roundel.env import env, versus

    api_test(env(size=size), num_cycles=70)
    game = versus(RandomBot(), size=size, play_as=naive.BLACK, render_mode="rgb_array")
    check_env(game, skip_render_check=True)
    observation, info = game.reset()
    start = naive.Position.start(*size)
    assert (observation.tolist(), info["action_mask"].tolist()) == (planes(start), mask(start))
    assert game.render().shape == (48 * size[0], 48 * size[1], 3)
    assert pickle.loads(pickle.dumps(game)).action_space == game.action_space


def test_moves_and_errors_are_in_the_boards_own_numbers():
    batch = OthelloBatch(1, size=(4, 6))
    with pytest.raises(InvalidMoveError, match=r"game 0: 25 is not .* a pass is 24"):
        batch.step(np.array([25]))
    with pytest.raises(IllegalMoveError, match=r"action 6 is illegal: a2 .* c1, b2, e3 and d4"):
        batch.step([6])
    with pytest.raises(IllegalMoveError, match=r"action 24 \(pass\) .* c1, b2, e3 and d4"):
        advance(batch.observe().observations, [24])
    batch.step(["b2"])
    assert batch.board(0) == OthelloBoard((4, 6)).after(7)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: OthelloBatch(1, size=10), "up to 8 by 8, not 10x10"),
        (lambda: OthelloBatch(1, size=5), "must each be even"),
        (lambda: self_play(1, size=(4, 10)), "up to 8 by 8, not 4x10"),
        (lambda: to_observation(OthelloBoard(10)), "up to 8 by 8"),
        (lambda: to_legal_mask(OthelloBoard(fewest_wins=True)), "fewest discs win"),
        (lambda: ModelBot(knows_nothing)(OthelloBoard(6, fewest_wins=True)), "fewest discs win"),
        (lambda: Samples.from_games([OthelloBoard(fewest_wins=True)]), "fewest discs win"),
        (lambda: Samples.from_games([OthelloBoard(10)]), "up to 8 by 8"),
        (lambda: Samples.from_games([OthelloBoard(6), OthelloBoard()]), "game 1 is on 8x8"),
        (lambda: advance(np.zeros((1, 2, 10, 10)), [0]), "4, 6 or 8 rows"),
        (lambda: transform_observations(np.zeros((5, 5)), 0), "4, 6 or 8 rows"),
        (lambda: transform_policies(np.zeros(37), 0), "with a size of 8x8"),
        (lambda: transform_actions([37], 0, size=6), "from 0 to 36"),
        (
            lambda: Samples.concatenate([played(1, (4, 6)), played(1, (6, 4))]),
            "4x6 and some on 6x4",
        ),
    ],
)
def test_what_is_not_supported_says_so(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_first_file_and_pickle_of_a_small_board_still_open():
    data = Samples.concatenate(read_samples(PINNED / "samples-3.npz"))
    batch, pickled = pickle.loads((PINNED / "batch-2.pickle").read_bytes())
    assert data == pickled
    start = naive.Position.start(4, 6)
    assert data.observations[:2].tolist() == [planes(start), planes(after(start, 7))]
    assert data.legal_mask[:2].tolist() == [mask(start), mask(after(start, 7))]
    assert (data.games.tolist(), data.random_plies.tolist()) == ([0, 0, 1], [True, False, True])
    assert [batch.board(game).to_transcript() for game in (0, 1)] == [
        "4x6 -------XXX----XO-------- O;d1",
        "4x6 -------XXX----XO-------- O;b3",
    ]
