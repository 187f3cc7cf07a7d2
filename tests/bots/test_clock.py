"""`time_left`, and the share of it that the built-in bots take."""

import functools
import io
import math

import pytest

from roundel import OthelloBoard, play_game
from roundel.bots import EngineBot, GreedyBot, MctsBot
from roundel.controller import OthelloController
from tests.support.arena import play


def test_a_bot_that_asks_gets_the_time_however_it_is_written():
    seen = []

    def plain(board, time_left):
        seen.append(time_left)
        return GreedyBot()(board)

    class Instance:
        def __call__(self, board, depth=3, *, time_left=1):
            return plain(board, time_left)

    def wrapped(wrapper):
        return functools.wraps(plain)(wrapper)

    for bot, expected in [
        (plain, math.inf),
        (Instance(), math.inf),
        (lambda board, time_left, /: plain(board, time_left), math.inf),
        (wrapped(lambda *args, **kwargs: plain(*args, **kwargs)), math.inf),
        (wrapped(lambda board: plain(board, 5)), 5),
        (functools.partial(plain, time_left=5), 5),
        (lambda board, depth=3, **more: plain(board, (depth, *more)), (3,)),
    ]:
        seen.clear()
        play_game(bot, GreedyBot())
        OthelloController(io.StringIO(), io.StringIO(), black=bot).run()
        assert set(seen) == {expected}


@pytest.mark.parametrize(
    ("time_left", "for_game", "seconds"),
    [
        (math.inf, None, 0.5),
        (3.2, None, (3.2 - 32 * 0.005) / (22 + 3)),
        (0, None, 0.001),
        (10, math.inf, 0.5),
        (0.1, 320, 0.065),
    ],
)
def test_the_engine_shares_out_only_the_games_clock(monkeypatch, time_left, for_game, seconds):
    limits = []

    def spy(engine, board, depth, time, seed):
        limits.append(time)
        return board.get_possible_moves()[0]

    monkeypatch.setattr("roundel.bots._engine.play_move", spy)
    EngineBot(book=False)(OthelloBoard(), time_left, game_time_left=for_game)
    assert limits == [pytest.approx(seconds)]


def test_a_tournament_tells_both_times_as_plain_numbers():
    def bot(board, game_time_left, time_left):
        print(type(time_left).__name__, time_left, game_time_left)
        return GreedyBot()(board)

    result = play({"a": bot, "b": GreedyBot()}, time_per_game=600, time_per_move=30)
    assert result.prints["a"][0].startswith("float 30.0 600.0\n")


def test_bots_that_would_think_for_hours_finish_within_the_clock():
    bots = {"engine": EngineBot(depth=60), "mcts": MctsBot(time=600)}
    assert not play(bots, time_per_game=2, workers=1).forfeits
