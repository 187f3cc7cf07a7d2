"""`GtpBot` and `NBoardBot`, against real engines and against broken ones."""

import os
import pickle
import sys
from pathlib import Path

import pytest

from roundel import OthelloBoard, play_game
from roundel.bots import ExternalEngineError, GreedyBot, GtpBot, NBoardBot, RandomBot
from tests.support.arena import RHINO, against_random, is_running, needs_rhino
from tests.support.helpers import (
    BLACK_MUST_PASS,
    THIRTEEN_PASSES,
    assert_obeys_ctrl_c,
    random_board,
)

FAKE_ENGINE = """
import os, sys, time
open("pid", "w").write(str(os.getpid()))
for line in sys.stdin:
    word = line.split()[0]
    if word in ("go", "genmove"):
        {on_move}
    print("pong 1" if word == "ping" else "=\\n", flush=True)
"""
both_protocols = pytest.mark.parametrize("kind", [GtpBot, NBoardBot])


def fake(kind, folder, on_move, **options):
    return kind([sys.executable, "-c", FAKE_ENGINE.format(on_move=on_move)], cwd=folder, **options)


def assert_follows_a_game_of_many_passes(bot):
    board = OthelloBoard()
    for move in OthelloBoard.from_transcript(THIRTEEN_PASSES).get_move_history():
        assert bot(board) in board.get_possible_moves()
        board.apply_move(move)


@pytest.fixture
def rhino():
    with GtpBot([RHINO, "-l", "1", "-b", "0", "-e", "4", "-w", "4"]) as bot:
        yield bot


@needs_rhino
def test_grhino_plays_whole_games_with_either_colour_and_with_passes(rhino):
    games = [play_game(rhino, RandomBot(seed)) for seed in range(3)]
    games += [play_game(RandomBot(seed), rhino) for seed in range(3)]
    games.append(play_game(rhino, rhino))
    assert any(move.is_pass for game in games for move in game.get_move_history()[:-2])
    assert sum(game.get_value() for game in games[:3]) > 0
    assert sum(game.get_value() for game in games[3:6]) < 0
    assert_follows_a_game_of_many_passes(rhino)


@needs_rhino
def test_a_used_grhino_pickles_and_enters_a_tournament(rhino):
    board = random_board(1, 10)
    move = rhino(board)
    with pickle.loads(pickle.dumps(rhino)) as twin:
        assert twin(board) == move
    result = against_random(rhino, games=4, openings="balanced")
    assert (result.standings[0].name, result.forfeits) == ("bot", [])


@needs_rhino
def test_gtp_cannot_set_up_a_position(rhino):
    board = OthelloBoard.from_obf(random_board(1, 10).to_obf())
    with pytest.raises(ValueError, match="standard start"):
        rhino(board)


@pytest.mark.skipif("ROUNDEL_EDAX" not in os.environ, reason="ROUNDEL_EDAX does not name an Edax")
def test_edax_plays_over_nboard(tmp_path):
    edax = Path(os.environ["ROUNDEL_EDAX"])
    files = ["-eval-file", edax.parent / "data" / "eval.dat", "-book-file", tmp_path / "book.dat"]
    command = [edax, "-nboard", "-n", "1", "-l", "1", "-book-usage", "off", *files]
    with NBoardBot(command, depth=2) as bot:
        assert play_game(bot, RandomBot(1)).is_finished()
        assert play_game(bot, bot, board=OthelloBoard.from_obf(BLACK_MUST_PASS)).is_finished()
        assert_follows_a_game_of_many_passes(bot)


@pytest.mark.parametrize(("kind", "protocol"), [(GtpBot, "gtp"), (NBoardBot, "nboard")])
def test_our_own_server_plays_as_its_bot_does(kind, protocol):
    with kind([sys.executable, "-m", "roundel", "serve", "greedy", "--protocol", protocol]) as bot:
        for seed in range(3):
            assert play_game(RandomBot(seed), bot) == play_game(RandomBot(seed), GreedyBot())
        assert_follows_a_game_of_many_passes(bot)


@both_protocols
@pytest.mark.parametrize(
    ("on_move", "words"),
    [
        ("sys.exit('no weights')", "exited with status 1 after .*no weights"),
        ("print('=== a1' if word == 'go' else '= a1')", "'a1', which is not a possible move"),
        ("print('=== ?' if word == 'go' else '= ?')", "not a possible move"),
    ],
)
def test_an_engine_that_dies_or_talks_nonsense_is_an_error(kind, tmp_path, on_move, words):
    with pytest.raises(ExternalEngineError, match=words):
        fake(kind, tmp_path, on_move)(OthelloBoard())


@both_protocols
@pytest.mark.parametrize("on_move", ["time.sleep(600)", "while True: print('status busy')"])
def test_an_engine_that_never_answers_is_an_error(kind, tmp_path, on_move):
    with pytest.raises(ExternalEngineError, match=r"did not answer within 0\.3 s"):
        fake(kind, tmp_path, on_move, timeout=0.3)(OthelloBoard())


@both_protocols
def test_ctrl_c_ends_the_engine_and_the_bot_still_works(kind, tmp_path):
    on_move = (
        "time.sleep(600 * os.path.exists('slow')); print('=== f5' if word == 'go' else '= f5')"
    )
    (tmp_path / "slow").touch()
    with fake(kind, tmp_path, on_move) as bot:
        assert_obeys_ctrl_c(lambda: bot(OthelloBoard()))
        assert not is_running((tmp_path / "pid").read_text())
        (tmp_path / "slow").unlink()
        assert bot(OthelloBoard()).notation == "f5"
    assert not is_running((tmp_path / "pid").read_text())


@both_protocols
def test_a_bad_command_is_named(kind):
    with pytest.raises(ExternalEngineError, match="no-such-engine could not be started") as caught:
        kind("no-such-engine --level 3")(OthelloBoard())
    assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args
    with pytest.raises(TypeError, match="command"):
        kind(["engine", 3])
    with pytest.raises(ValueError, match="command"):
        kind("")


def test_a_gtp_engine_is_told_of_the_games_clock_and_may_ignore_it(tmp_path):
    script = (
        "import sys\nfor line in sys.stdin:\n    open('heard', 'a').write(line)\n"
        "    print('?' if 'time' in line else '= f5', flush=True)"
    )
    with GtpBot([sys.executable, "-c", script], cwd=tmp_path) as bot:
        bot(OthelloBoard())
        assert "time" not in (tmp_path / "heard").read_text()
        assert bot(OthelloBoard(), time_left=100).notation == "f5"
    heard = (tmp_path / "heard").read_text()
    assert "time_settings 80 0 0\ntime_left black 80 0\ngenmove black" in heard


def test_an_nboard_engine_goes_only_as_deep_as_its_clock_allows(tmp_path):
    # Its second search goes on until it is pinged.
    on_move = "n = globals().get('n', 0) + 1; print('=== F5' if n != 2 else 'status thinking')"
    with fake(NBoardBot, tmp_path, on_move, depth=20, timeout=20) as bot:
        assert [bot(OthelloBoard(), time_left=10).notation for _ in range(2)] == ["f5"] * 2


@both_protocols
def test_a_served_bot_gets_the_clock(kind, tmp_path):
    (tmp_path / "mine.py").write_text(
        "def bot(board, time_left):\n    return 'f5' if time_left == 80 else 'd3'"
    )
    protocol = "gtp" if kind is GtpBot else "nboard"
    command = [sys.executable, "-m", "roundel", "serve", "mine.py", "--protocol", protocol]
    with kind(command, cwd=tmp_path) as bot:
        assert bot(OthelloBoard(), time_left=100).notation == "f5"


def test_a_gtp_engine_is_told_of_each_change_of_size():
    with GtpBot([sys.executable, "-m", "roundel", "serve", "greedy", "--protocol", "gtp"]) as bot:
        for board in map(OthelloBoard, (6, 8, 4, 10, 16)):
            expected = play_game(GreedyBot(), RandomBot(1), board=board.copy())
            assert play_game(bot, RandomBot(1), board=board) == expected


@pytest.mark.parametrize(
    ("kind", "board", "words"),
    [
        (GtpBot, OthelloBoard((4, 6)), "only for square boards, not 4x6"),
        (GtpBot, OthelloBoard(fewest_wins=True), "fewest discs win"),
        (NBoardBot, OthelloBoard(6), "NBoard protocol is only for the standard 8x8 game"),
    ],
)
def test_a_board_that_the_protocol_cannot_hold_is_refused_before_the_engine_starts(
    kind, board, words
):
    with pytest.raises(ValueError, match=words):
        kind("no-such-program")(board)
