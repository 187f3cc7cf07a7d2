import copy
import pickle
import random

import pytest

from roundel import OthelloBoard, OthelloMove, play_game
from roundel.bots import EngineBot, GreedyBot, MctsBot, RandomBot
from tests.support.helpers import BLACK_MUST_PASS, assert_obeys_ctrl_c, random_board

BY_CHANCE = [
    RandomBot,
    lambda seed=None: MctsBot(20, seed=seed),
    lambda seed=None: EngineBot(2, seed=seed),
]
BOTS = [GreedyBot, lambda: EngineBot(depth=2), lambda: EngineBot(time=0.001), *BY_CHANCE]


def transcript(bot):
    return play_game(bot, bot).to_transcript()


def after(board, move):
    board = board.copy()
    board.apply_move(move)
    return board


def minimax(board):
    if outcome := board.outcome():
        return outcome.margin * board.current_player
    return max(-minimax(after(board, move)) for move in board.get_possible_moves())


def wins(make_bot, make_other, games):
    """How many games the first bot wins, with each colour in turn."""
    total = 0
    for seed in range(games):
        sign = -1 if seed % 2 else 1
        black, white = [make_bot(seed), make_other(seed)][::sign]
        total += play_game(black, white, board=random_board(seed, 4)).outcome().margin * sign > 0
    return total


@pytest.mark.parametrize("make", BOTS)
def test_bots_pass_when_they_must_and_leave_the_board_alone(make):
    assert make()(OthelloBoard.from_obf(BLACK_MUST_PASS)) == OthelloMove.PASS
    board = random_board(1, 20)
    assert make()(board) in board.get_possible_moves()
    assert board.get_move_history() == random_board(1, 20).get_move_history()
    with pytest.raises(ValueError, match="finished"):
        make()(random_board(1))
    with pytest.raises(TypeError, match="OthelloBoard"):
        make()("f5")


@pytest.mark.parametrize("make", BY_CHANCE)
def test_a_seed_repeats_the_games_and_a_used_bot_pickles_with_its_state(make):
    bot = make(5)
    first = transcript(bot)
    copies = [pickle.loads(pickle.dumps(bot)), copy.deepcopy(bot)]
    second = transcript(bot)
    assert transcript(make(5)) == first != second
    assert transcript(make(6)) != first
    assert [transcript(each) for each in copies] == [second, second]


@pytest.mark.parametrize("make", BY_CHANCE)
def test_unseeded_bots_follow_the_random_module(make):
    random.seed(3)
    first, second = transcript(make()), transcript(make())
    random.seed(3)
    assert transcript(make()) == first != second


@pytest.mark.parametrize(
    "text",
    [
        "GreedyBot()",
        "RandomBot(seed=1)",
        "MctsBot(playouts=5, time=0.5)",
        "EngineBot(level=3, seed=2)",
        "EngineBot(depth=4, threads=None)",
    ],
)
def test_the_repr_can_be_pasted_back(text):
    assert repr(pickle.loads(pickle.dumps(eval(text)))) == text


def test_a_stored_bot_still_opens():
    stored = b"croundel.bots\nEngineBot\n)\x81(K\x01}Vlevel\nK\x08sN}tb."
    bot, board = pickle.loads(stored), random_board(2, 20)
    assert bot(board) == EngineBot(8)(board)
    with pytest.raises(ValueError, match="newer"):
        pickle.loads(stored.replace(b"(K\x01", b"(K\x02"))


def test_the_greedy_bot_flips_the_most():
    for seed in range(20):
        board = random_board(seed, 30)
        flips = {
            move: sum(each.count for each in after(board, move).get_move_history()[-1].flip_sets)
            for move in board.get_possible_moves()
        }
        assert flips[GreedyBot()(board)] == max(flips.values())


def test_tree_search_beats_random_play():
    assert wins(lambda seed: MctsBot(200, seed=seed), RandomBot, 10) >= 9


@pytest.mark.parametrize("level", [8, 9, 10])
def test_the_top_levels_play_the_last_moves_perfectly(level):
    for seed in range(6):
        board = random_board(seed, 53)
        assert -minimax(after(board, EngineBot(level)(board))) == minimax(board)


@pytest.mark.parametrize(("weak", "strong"), [(1, 4), (4, 7)])
def test_higher_levels_are_stronger(weak, strong):
    bots = [lambda seed, level=level: EngineBot(level, seed=seed) for level in (strong, weak)]
    assert wins(*bots, 20) >= 14


@pytest.mark.parametrize("level", [3, 4, 5])
def test_no_level_from_3_up_is_wiped_out_by_the_greedy_bot(level):
    for seed in range(40):
        assert play_game(GreedyBot(), EngineBot(level, seed=seed)).outcome().white > 0


@pytest.mark.parametrize("level", range(3, 10))
def test_a_move_that_looks_good_and_loses_every_disc_is_not_played(level):
    # After f7 and g8, White has one disc, which Black takes whatever White plays.
    board = OthelloBoard.from_transcript("d3e3f3c3b3e2f5e6f6c5e1f4b6c6d6c4g3d7d8")
    assert OthelloMove("f7") not in {EngineBot(level, seed=seed)(board) for seed in range(20)}


@pytest.mark.parametrize("settings", [{"level": 8}, {"level": 9}, {"time": 0.01}])
def test_seeds_make_the_top_levels_vary_between_equal_moves(settings):
    # By symmetry, the four first moves are equal.
    assert len({EngineBot(**settings, seed=seed)(OthelloBoard()) for seed in range(12)}) > 1


@pytest.mark.parametrize("seed", [None, 1])
def test_play_without_a_time_limit_repeats(seed):
    first, second = (play_game(EngineBot(8, seed=seed), GreedyBot()) for _ in range(2))
    assert first.to_transcript() == second.to_transcript()


def test_random_play_sometimes_beats_level_1():
    assert wins(RandomBot, lambda seed: EngineBot(1, seed=seed + 100), 40) >= 6


def test_tree_search_obeys_its_time_and_ctrl_c():
    assert MctsBot(time=0.01)(OthelloBoard()) in OthelloBoard().get_possible_moves()
    assert_obeys_ctrl_c(lambda: MctsBot(10**9)(OthelloBoard()))


@pytest.mark.parametrize(
    ("make", "error", "word"),
    [
        (lambda: RandomBot(-1), ValueError, "seed"),
        (lambda: RandomBot("1"), TypeError, "seed"),
        (lambda: MctsBot(0), ValueError, "playouts"),
        (lambda: MctsBot(10**30), ValueError, "playouts"),
        (lambda: MctsBot(time=float("nan")), ValueError, "time"),
        (lambda: EngineBot(11), ValueError, "level"),
        (lambda: EngineBot(2.5), TypeError, "level"),
        (lambda: EngineBot(3, depth=3), ValueError, "not both"),
        (lambda: EngineBot(depth=0), ValueError, "depth"),
        (lambda: EngineBot(threads=0), ValueError, "threads"),
    ],
)
def test_bad_settings_are_named(make, error, word):
    with pytest.raises(error, match=word):
        make()
