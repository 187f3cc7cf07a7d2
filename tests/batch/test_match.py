import functools
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from roundel import Engine, IllegalMoveError, OthelloBoard, play_game, review
from roundel.bots import EngineBot, GreedyBot, ModelBot, RandomBot
from tests.support.helpers import assert_obeys_ctrl_c

np = pytest.importorskip("numpy")

from roundel.batch import match  # noqa: E402
from tests.support.models import knows_nothing, opinionated  # noqa: E402


def played(opponent, model=opinionated, **settings):
    return match(model, opponent, **{"games": 8, "simulations": 4, "seed": 1} | settings)


def opening_of(game, plies, size=8):
    return OthelloBoard.from_moves(game.board().get_move_history()[:plies], size=size)


def first_move(board):
    return board.get_possible_moves()[0]


@pytest.mark.parametrize(("size", "plies"), [(8, 8), (6, 6), ((4, 6), 4)], ids=str)
@pytest.mark.parametrize("opponent", [knows_nothing, first_move])
def test_the_games_are_those_that_model_bots_play_one_by_one(opponent, size, plies):
    rival = ModelBot(opponent, simulations=4) if opponent is knows_nothing else opponent
    bots = {"model": ModelBot(opinionated, simulations=4), "opponent": rival}
    result, points = played(opponent, size=size), 0
    for game in result.games:
        start = opening_of(game, plies, size)
        expected = play_game(bots[game.black], bots[game.white], board=start)
        assert game.board().get_move_history() == expected.get_move_history()
        assert game.result == expected.outcome().margin
        winner = game.black if game.result > 0 else game.white
        points += 0.5 if game.result == 0 else winner == "model"
    assert (len(result.games), result.points) == (8, points / 8)


def test_each_opening_is_even_and_new_and_played_with_both_colours():
    games = played(GreedyBot(), games=20, batch_size=3).games
    openings = [opening_of(game, 8) for game in games]
    assert openings[::2] == openings[1::2]
    assert [game.black for game in games] == ["model", "opponent"] * 10
    assert len({board.canonical_key() for board in openings}) == 10
    engine = Engine(threads=1, hash_mb=1)
    assert all(abs(engine.search(board, depth=6).score) <= 2 for board in openings)


def test_a_review_does_not_judge_the_moves_of_the_opening():
    game = played(GreedyBot(), games=2, size=6).games[0]
    assert game.headers == {"GivenMoves": "6"}
    moves = review(game, depth=1, exact_empties=0, progress=False).moves
    assert [move.given for move in moves[:7]] == [True] * 6 + [False]


def test_a_model_takes_exactly_half_from_itself_and_pairs_that_are_all_even_leave_little_doubt():
    result = played(opinionated, games=100, simulations=1)
    assert repr(result) == "<MatchResult: 50.0% (47.3% to 52.7%) of the points in 100 games>"


def test_losing_every_game_still_leaves_doubt():
    # Wilson's interval for 0 of 5 is in every table.
    result = played(EngineBot(depth=4), games=10, simulations=1)
    assert (result.points, result.low, round(result.high, 4)) == (0, 0, 0.4345)


def test_games_that_repeat_do_not_narrow_the_interval():
    few, many = (played(opinionated, size=4, games=games) for games in (20, 200))
    assert (len(many.games), many.low, many.high) == (200, few.low, few.high)


def test_only_the_seed_decides_a_match_and_random_is_left_alone():
    state = random.getstate()
    assert played(RandomBot()) == played(RandomBot()) != played(RandomBot(), seed=2)
    assert played(knows_nothing) == played(knows_nothing, batch_size=3)
    unseeded = played(RandomBot(), seed=None)
    assert played(RandomBot(), seed=unseeded.seed) == unseeded
    assert random.getstate() == state


@pytest.mark.parametrize("opponent", [RandomBot(), knows_nothing, first_move])
def test_random_goes_its_own_way_during_a_match(opponent):
    drawn = []

    def model(observations, legal_mask):
        drawn.append(random.random())
        return opinionated(observations, legal_mask)

    random.seed(5)
    played(opponent, model, games=2)
    undisturbed = random.Random(5)
    assert [*drawn, random.random()] == [undisturbed.random() for _ in range(len(drawn) + 1)]


def test_matches_on_two_threads_do_not_disturb_each_other():
    in_step = threading.Barrier(2, timeout=60)

    def model(observations, legal_mask):
        in_step.wait()
        return opinionated(observations, legal_mask)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: played(RandomBot(), model, games=2), range(2))
    assert first == second == played(RandomBot(), games=2)


def test_both_models_get_batches_on_the_callers_thread():
    def watched(calls):
        def model(observations, legal_mask):
            calls.add((threading.get_ident(), len(observations)))
            return knows_nothing(observations, legal_mask)

        return model

    ours, theirs = set(), set()
    played(watched(theirs), watched(ours), games=14, batch_size=5)
    for calls in (ours, theirs):
        assert {thread for thread, _ in calls} == {threading.get_ident()}
        assert max(rows for _, rows in calls) == 5


class Module:
    """A network of PyTorch is called in this way."""

    def __call__(self, *arguments, **settings):
        return knows_nothing(*arguments)


@pytest.mark.parametrize(
    ("opponent", "plain"),
    [
        (lambda board, time_left: first_move(board), first_move),
        (lambda board, depth=3, *, game_time_left, **_: first_move(board), first_move),
        (functools.partial(lambda depth, board: first_move(board), 3), first_move),
        (functools.wraps(first_move)(lambda *given: first_move(*given)), first_move),
        (functools.partial(lambda weights, x, mask: knows_nothing(x, mask), 3), knows_nothing),
        (Module(), knows_nothing),
    ],
)
def test_a_bot_needs_one_argument_besides_its_clock(opponent, plain):
    assert played(opponent, games=2) == played(plain, games=2)


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"games": 7}, ValueError, "games must be even"),
        ({"size": 10}, ValueError, "up to 8 by 8"),
        ({"games": 200, "simulations": 10**6}, ValueError, "too much memory"),
        ({"opponent": GreedyBot}, TypeError, r"not a class: try GreedyBot\(\)"),
        ({"model": GreedyBot()}, TypeError, "model must take observations and masks"),
        ({"opponent": lambda board: "d4"}, IllegalMoveError, "White's bot|Black's bot"),
        ({"opponent": lambda x, mask: (mask, mask)}, ValueError, "model's values must have"),
    ],
)
def test_what_is_wrong_is_named(settings, error, message):
    with pytest.raises(error, match=message):
        played(**{"opponent": GreedyBot()} | settings)


def test_ctrl_c():
    assert_obeys_ctrl_c(lambda: played(opinionated, games=20_000, simulations=1000))
