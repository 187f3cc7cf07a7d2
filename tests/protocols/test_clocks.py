"""Playing within a clock."""

import math

import pytest

from roundel import OthelloBoard, Player
from roundel._engine.search import Engine
from roundel._othello.play import seconds_for_move
from roundel._protocols.gtp import GtpServer
from roundel._protocols.nboard import NBoardServer
from tests.support.helpers import THIRTEEN_PASSES, run_roundel


@pytest.mark.parametrize("seconds", [1, 60, 900])
@pytest.mark.parametrize("player", Player)
def test_the_shares_of_a_game_fit_its_clock_even_with_many_passes(seconds, player):
    board, left = OthelloBoard(), seconds
    for move in OthelloBoard.from_transcript(THIRTEEN_PASSES).get_move_history():
        if board.current_player == player and not move.is_pass:
            left -= seconds_for_move(board, left)
        board.apply_move(move)
    assert 0 < left < seconds / 2


def test_most_of_a_clock_goes_to_the_moves_that_cannot_be_solved_at_once():
    board, left = OthelloBoard(), 60
    while len(board.empty_squares()) > 16:
        if board.current_player == Player.BLACK:
            left -= seconds_for_move(board, left)
        board.apply_move(board.get_possible_moves()[-1])
    assert 60 / 10 < left < 60 / 6


def test_no_limit_and_no_time():
    assert seconds_for_move(OthelloBoard(), math.inf) == math.inf
    assert 0 < seconds_for_move(OthelloBoard(), -5) < 0.01


def times_given(make_server, commands):
    times = []

    def bot(board, time_left):
        times.append(time_left)
        return board.get_possible_moves()[0]

    make_server(bot).serve(iter(commands))
    return times


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([], math.inf),
        (["time_settings 0 1 0"], math.inf),
        (["time_settings 0 1 0", "time_left b 0 0"], math.inf),
        (["time_left b 17 0"], 17),
        (["time_settings 300 0 0"], 300),
        (["time_settings 0 60 20"], 3),
        (["time_settings 300 0 0", "time_left b 17 0", "time_left w 5 0"], 17),
        (["time_settings 300 60 20", "time_left black 1 1"], 1),
        (["time_settings 300 0 0", "time_left b 17 0", "clear_board"], 300),
        (["time_settings 300 0 0", "time_left b nan 0", "time_settings x 0 0"], 300),
    ],
)
def test_gtp_keeps_the_clock(commands, expected):
    times = times_given(lambda bot: GtpServer(bot, "", len), [*commands, "genmove b"])
    assert times == [expected]


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        ("", math.inf),
        ("TI[0]", math.inf),
        ("TI[1.01:02:03]", 90_123 - 2),
        ("TB[1:00]TW[5:00]", 60 - 2),
        ("TI[1:00/5/2:00]B[f5/1/10.5]W[d6//3]", 60 - 10.5 - 2 + 2 * 5),
        ("TI[1//30]", 1 - 2 + 30),
        ("TI[1]", 1 - 2 + 120),
        ("TI[1/5/0]", 0),
        ("TI[5//7]B[f5//11]W[d6]", 0),
    ],
)
def test_nboard_keeps_the_clock(game, expected):
    moves = ["move c3/0/2", "move d3//7"] if "B[f5" in game else ["move f5//2", "move d6//7"]
    commands = [f"set game (;GM[Othello]{game};)", *moves, "go"]
    times = times_given(lambda bot: NBoardServer(bot, "", len, Engine(), 1), commands)
    assert times == [expected]


@pytest.mark.parametrize(
    ("protocol", "commands", "reply"),
    [
        ("gtp", "time_settings 1 0 0\ngenmove b", "= "),
        ("nboard", "set depth 60\nset game (;GM[Othello]TI[1];)\ngo", "=== "),
    ],
)
def test_the_clock_ends_a_search_that_would_take_an_hour(protocol, commands, reply):
    done = run_roundel("serve", "--protocol", protocol, "--time", 3600, stdin=commands)
    assert done.stdout.split(reply)[-1][:2] in ("D3", "C4", "F5", "E6")
