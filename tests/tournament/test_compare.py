"""`compare`, and the statistic that it shares with Elo intervals and `batch.match`."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from roundel import OthelloBoard, compare, play_game
from roundel._othello.shares import share_of
from roundel._tournament.compare import LOOKS, SEQUENTIAL_DEVIATIONS, is_settled
from roundel.bots import GreedyBot, RandomBot
from roundel.records import read_games
from tests.support.arena import play
from tests.support.classroom import FIRST, write_files
from tests.support.helpers import run_roundel


class Game:
    """Stands for a board, of which the statistic asks only whether it repeats another."""

    def __init__(self, rng):
        self.moves = rng.random()

    def root(self):
        return self

    def to_obf(self):
        return ""

    def to_transcript(self):
        return self.moves


def pair(rng, share, lopsided):
    """Some openings are won by whoever has Black. The others go by strength."""
    if rng.random() < lopsided:
        return [(Game(rng), 1.0), (Game(rng), 0.0)]
    return [(Game(rng), float(rng.random() < share)) for _ in range(2)]


@pytest.mark.parametrize(
    ("share", "lopsided", "repeats"), [(0.5, 0, 1), (0.5, 0.5, 1), (0.7, 0.2, 1), (0.5, 0, 5)]
)
def test_the_interval_holds_the_true_share_95_times_in_100(share, lopsided, repeats):
    rng, truth, hits = random.Random(1), lopsided / 2 + (1 - lopsided) * share, 0
    for _ in range(1000):
        low, high = share_of([pair(rng, share, lopsided) for _ in range(50)] * repeats).interval()
        hits += low <= truth <= high
    assert 930 <= hits <= 975


def test_the_sequential_test_tells_equal_bots_apart_5_times_in_100():
    rng, hits = random.Random(1), 0
    for _ in range(300):
        pairs, earlier = [], None
        for count in LOOKS:
            pairs += [pair(rng, 0.5, 0) for _ in range(count - len(pairs))]
            if is_settled(share := share_of(pairs), earlier):
                break
            earlier = share
        low, high = share.interval(SEQUENTIAL_DEVIATIONS)
        hits += low <= 0.5 <= high
    assert 0.92 <= hits / 300 <= 0.98


def test_two_games_that_repeat_leave_the_elo_intervals_wide():
    bots = {"a": GreedyBot(), "b": lambda board: board.get_possible_moves()[0]}
    once, often = (play(bots, games=games).standings[0] for games in (2, 20))
    assert often.elo_high - often.elo_low >= once.elo_high - once.elo_low > 400


def test_the_games_are_those_of_play_game_and_add_up():
    def first(board):
        return board.get_possible_moves()[0]

    openings = ["f5d6", "f5f6", "f5f4"]
    result = compare(first, "greedy", games=6, openings=iter(openings))
    starts = list(map(OthelloBoard.from_transcript, openings))
    sides = [(first, GreedyBot()), (GreedyBot(), first)]
    games = [play_game(*bots, board=start) for start in starts for bots in sides]
    assert [game.board().to_transcript() for game in result.games] == [
        g.to_transcript() for g in games
    ]
    margins = [game.outcome().margin * (-1) ** number for number, game in enumerate(games)]
    assert result.points == pytest.approx(sum((m > 0) + (m == 0) / 2 for m in margins) / 6)
    assert result.elo == pytest.approx(400 * math.log10(result.points / (1 - result.points)))
    assert (result.low < result.points < result.high, result.is_decided) == (True, False)


def test_a_clear_difference_is_decided_early_on_any_workers_and_from_a_journal(tmp_path):
    options = {"seed": 1, "journal": tmp_path / "journal"}
    result = compare(RandomBot(), "engine:depth=2", workers=1, **options)
    assert (result.is_decided, result.high < 0.5, len(result.games)) == (True, True, 20)
    assert str(result).startswith("The second bot is stronger.")
    assert compare(RandomBot(), "engine:depth=2", **options).seconds == result.seconds
    with ThreadPoolExecutor(2) as executor:
        assert compare(RandomBot(), "engine:depth=2", seed=1, executor=executor) == result


def test_games_that_only_repeat_end_the_test_undecided():
    result = compare("greedy", "greedy", openings=None)
    assert (result.points, result.is_decided, len(result.games)) == (0.5, False, 30)


def test_the_command_counts_forfeits_as_losses_and_refuses_a_bot_that_does_not_load(tmp_path):
    write_files(tmp_path, {"old.py": FIRST, "new.py": "bot = lambda board: 'a1'", "typo.py": "("})
    done = run_roundel("compare", "new.py", "old.py", "--games=4", "--save=g.pgn", cwd=tmp_path)
    assert (done.returncode, len(list(read_games(tmp_path / "g.pgn")))) == (0, 4)
    assert "The first took 0.0% " in done.stdout
    assert "first forfeited 4 games" in done.stdout
    done = run_roundel("compare", "old.py", "typo.py", cwd=tmp_path)
    assert (done.returncode, "the second bot does not load" in done.stderr) == (1, True)
