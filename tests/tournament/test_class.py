"""Clocks, memory, fixed opponents, and bots that never play."""

import math
import mmap
import pickle
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from roundel import Forfeit, Player, TournamentResult, review
from roundel.bots import GreedyBot, RandomBot
from roundel.notebook import replay
from roundel.records import read_games, write_games
from tests.support.arena import IS_NATIVE_LINUX, against_random, none_loads, play

limits_memory = pytest.mark.skipif(
    not IS_NATIVE_LINUX, reason="memory_mb needs Linux, without QEMU"
)


def stub(board):
    return None


def tells_the_time(board, time_left):
    print(time_left)
    time.sleep(0.01)
    return board.get_possible_moves()[0]


def times_told(**options):
    result = against_random(tells_the_time, **options)
    return list(map(float, result.prints["bot"][0].split())), result


def test_time_left_is_the_nearer_of_the_two_limits():
    assert set(times_told()[0]) == {math.inf}
    assert set(times_told(time_per_game=600, time_per_move=30)[0]) == {30}


def test_the_clock_runs_down_by_what_the_result_keeps():
    told, result = times_told(time_per_game=600, time_per_move=1000)
    assert (told[0], told) == (600, sorted(set(told), reverse=True))
    assert result.seconds["bot"][0] > 600 - told[-1] >= 0.01 * (len(told) - 1)
    for row in result.standings:
        assert row.seconds == round(sum(result.seconds[row.name].values()), 3)
    assert pickle.loads(pickle.dumps(result)).seconds == result.seconds


@pytest.mark.parametrize("nap", [0.1, 600], ids=["bit by bit", "in mid-move"])
def test_a_bot_that_runs_out_of_time_forfeits(nap):
    result = against_random(lambda board: time.sleep(nap) or GreedyBot()(board), time_per_game=0.5)
    reason = "took more than 0.5 s for the game"
    assert [(each.name, each.reason) for each in result.forfeits] == [("bot", reason)] * 2
    assert all(seconds > 0.5 for seconds in result.seconds["bot"].values())


@limits_memory
@pytest.mark.parametrize("piece", [10**10, 10**6, 100], ids=["at once", "in blocks", "in crumbs"])
def test_a_bot_that_needs_too_much_memory_forfeits_that_game_alone(piece):
    def bot(board, hoard=[]):  # noqa: B006
        while board.current_player is Player.WHITE:
            hoard.append(bytearray(piece))
        return len(bytearray(30 << 20)) and board.get_possible_moves()[0]

    result = against_random(bot, games=4, memory_mb=50, workers=1)
    expected = [(game, "bot", "needed more than 50 MB of memory") for game in (1, 3)]
    assert [(each.game, each.name, each.reason) for each in result.forfeits] == expected


@limits_memory
@pytest.mark.parametrize(("megabytes", "forfeits"), [(20, 0), (80, 2)])
def test_mapped_memory_counts(megabytes, forfeits):
    def bot(board, hoard=[]):  # noqa: B006
        if not hoard:
            hoard.append(mmap.mmap(-1, megabytes << 20))
            hoard[0][:: mmap.PAGESIZE] = b"x" * (len(hoard[0]) // mmap.PAGESIZE)
        return board.get_possible_moves()[0]

    reasons = [each.reason for each in against_random(bot, memory_mb=50).forfeits]
    assert reasons == ["needed more than 50 MB of memory"] * forfeits


@limits_memory
@none_loads
def test_loading_counts_towards_the_memory(tmp_path):
    (tmp_path / "big.py").write_text("table = bytearray(60 << 20)\n")
    forfeit = against_random(tmp_path / "big.py", memory_mb=50).forfeits[0]
    assert forfeit.reason == "needed more than 50 MB of memory while loading"


def test_each_bot_plays_the_fixed_opponents_and_nobody_else():
    bots = {"a": GreedyBot(), "b": RandomBot(), "c": stub}
    against = {"x": RandomBot(), "y": GreedyBot()}
    result = play(bots, against=against, games=4)
    pairs = [pair for bot in bots for other in against for pair in ((bot, other), (other, bot))]
    assert Counter((game.black, game.white) for game in result.games) == dict.fromkeys(pairs, 2)
    assert {row.name: row.wins + row.draws + row.losses for row in result.standings} == (
        dict.fromkeys(bots, 8)
    )
    assert result.cross_table()["c"] == {"x": 0, "y": 0}
    assert "Points against" in (heading := str(result).splitlines()[5])
    assert heading.split()[-2:] == ["x", "y"]
    with ThreadPoolExecutor(2) as executor:
        assert play(bots, against=against, games=4, executor=executor) == result
    alone = play({"b": RandomBot()}, against=against, games=4)
    assert alone.cross_table() == {"b": result.cross_table()["b"]}


def test_a_bot_that_never_placed_a_disc_earns_nothing():
    result = play({"a": stub, "b": stub, "good": GreedyBot()}, openings=["f5d6"])
    rows = [(row.name, row.points, row.wins, row.losses) for row in result.standings]
    assert rows == [("good", 4, 4, 0), ("a", 0, 0, 4), ("b", 0, 0, 4)]
    assert result.cross_table()["a"] == {"b": 0, "good": 0}
    assert "a never placed a disc, so it earns nothing." in str(result)


@pytest.mark.parametrize(("bot", "points"), [(GreedyBot(), 2), (stub, 0)])
@none_loads
def test_only_a_bot_that_can_play_beats_one_that_does_not_load(tmp_path, bot, points):
    (tmp_path / "typo.py").write_text("def bot(")
    result = play({"bot": bot, "typo": tmp_path / "typo.py"})
    assert [forfeit.name for forfeit in result.forfeits] == ["typo"] * 2
    assert result.standings[0].points == points


@pytest.mark.parametrize("make_executor", [nullcontext, ThreadPoolExecutor])
def test_a_fixed_opponent_that_does_not_load_stops_the_run(tmp_path, make_executor):
    (tmp_path / "typo.py").write_text("def bot(")
    against = {"good": GreedyBot(), "typo": tmp_path / "typo.py"}
    refusal = pytest.raises(
        ValueError, match="opponent 'typo' does not load: it raised SyntaxError"
    )
    with make_executor() as executor, refusal:
        play(
            {"bot": lambda board: (tmp_path / "played").touch()}, against=against, executor=executor
        )
    assert not (tmp_path / "played").exists()


def test_the_notes_give_each_reason():
    reasons = ["raised KeyError: 0", "hung", *(f"raised KeyError: {key}" for key in range(6))]
    forfeits = [Forfeit(game, "a", reason, "") for game, reason in enumerate([*reasons, "hung"])]
    assert str(TournamentResult([], [], forfeits, {}, 1)).splitlines()[4:] == [
        "a forfeited 9 games. In the first it raised KeyError: 0",
        "  In 1 more it did the same",
        "  In 2 more it hung",
        "  In 1 more it raised KeyError: 1",
        "  In 1 more it raised KeyError: 2",
        "  In 3 more it raised KeyError, with other details",
    ]


@pytest.mark.parametrize("suffix", ["pgn", "ggf", "sgf"])
@pytest.mark.filterwarnings("ignore::roundel.records.RecordWarning")
def test_a_forfeit_shows_in_the_replay_and_the_review_of_a_saved_game(tmp_path, suffix):
    write_games(tmp_path / f"games.{suffix}", against_random(stub).games)
    at_once, later = read_games(tmp_path / f"games.{suffix}")
    assert "Black forfeits" in replay(at_once).to_html()
    assert "White forfeits" in replay(later)._repr_svg_()
    assert "Black forfeited the game, so White won." in str(review(at_once))
    reviewed = review(later, depth=2)
    assert reviewed.decisive is None
    assert "White forfeited the game" in reviewed._repr_html_()
