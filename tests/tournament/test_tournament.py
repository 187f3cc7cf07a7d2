"""Schedules, openings, standings and tables."""

import copy
import math
import pickle
import random
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest

from roundel import Engine, Forfeit, OthelloBoard, Standing, play_game, tournament
from roundel._tournament.schedule import choose_openings, round_robin
from roundel._tournament.scores import rate
from roundel.bots import GreedyBot, RandomBot
from roundel.records import read_games, write_games
from tests.support.arena import against_random, play, transcripts
from tests.support.helpers import BLACK_MUST_PASS, DRAW_WITH_EMPTY_SQUARES, random_board


def first(board):
    return board.get_possible_moves()[0]


@pytest.fixture(scope="module")
def bots():
    return {
        "first": lambda board: board.get_possible_moves()[0],
        "last": lambda board: board.get_possible_moves()[-1],
        "greedy": GreedyBot(),
        "<b>\x1b[2J": lambda board: {}["<i>\x1b"],
    }


@pytest.fixture(scope="module")
def result(bots):
    return play(bots, games=4, openings=["f5d6", "f5f6e6"])


def test_the_games_are_those_of_play_game(bots, result):
    expected = [
        (black, white, play_game(bots[black], bots[white], board=start).to_transcript())
        for black, white in permutations(["first", "last", "greedy"], 2)
        for start in map(OthelloBoard.from_transcript, ["f5d6", "f5f6e6"])
    ]
    forfeited = {forfeit.game for forfeit in result.forfeits}
    played = [game for index, game in enumerate(transcripts(result)) if index not in forfeited]
    assert sorted(played) == sorted(expected)


def test_standings_add_up(result):
    points = Counter()
    for game in result.games:
        share = (1 + (game.result > 0) - (game.result < 0)) / 2
        points.update({game.black: share, game.white: 1 - share})
    assert {row.name: row.points for row in result.standings} == dict(points)
    assert [row.points for row in result.standings] == sorted(points.values(), reverse=True)
    assert {name: sum(row.values()) for name, row in result.cross_table().items()} == dict(points)
    for row in result.standings:
        assert row.wins + row.draws + row.losses == 12
        assert row.elo_low < row.elo < row.elo_high
    assert [row.forfeits for row in result.standings] == [0, 0, 0, 12]


def test_a_draw_is_half_a_point():
    moves = OthelloBoard.from_transcript(DRAW_WITH_EMPTY_SQUARES).get_move_history()

    def follow(board):
        return moves[len(board.get_move_history())]

    standings = play({"a": follow, "b": follow}).standings
    assert [(row.points, row.draws, row.elo) for row in standings] == [(1, 2, 1500)] * 2


def test_names_and_reasons_stay_text(result):
    assert "\x1b" not in str(result) + result._repr_html_()
    assert "<b>\\x1b[2J forfeited 12 games. In the first it raised KeyError" in str(result)
    assert "&lt;b&gt;" in result._repr_html_()
    assert "<i>" not in result._repr_html_()
    assert repr(result) == "<TournamentResult: 4 bots, 24 games, 12 forfeited>"


def test_a_result_pickles_under_public_names(result):
    assert pickle.loads(pickle.dumps(result)) == copy.deepcopy(result) == result
    assert b"roundel._" not in pickle.dumps(result)


def test_a_stored_result_still_opens():
    stored = (
        b"croundel\nTournamentResult\n)\x81}(Vstandings\n(croundel\nStanding\n)\x81}(Vname\nVa\n"
        b"Vpoints\nF0.5\nVwins\nK\x00Vdraws\nK\x01Vlosses\nK\x01Vforfeits\nK\x01Velo\nF1400.0\n"
        b"Velo_low\nF1300.0\nVelo_high\nF1500.0\nublVgames\n]Vforfeits\n(croundel\nForfeit\n)\x81}("
        b"Vgame\nK\x00Vname\nVa\nVreason\nVr\nVtraceback\nVt\nublVprints\n}Vseed\nK\x07ub."
    )
    result = pickle.loads(stored)
    assert result.standings == [Standing("a", 0.5, 0, 1, 1, 1, 1400, 1300, 1500)]
    assert (result.forfeits, result.seed, result.unplayed) == ([Forfeit(0, "a", "r", "t")], 7, 0)
    assert (result.seconds, result.standings[0].seconds) == ({}, None)


@pytest.mark.parametrize("suffix", ["pgn", "ggf", "sgf"])
@pytest.mark.filterwarnings("ignore::roundel.records.RecordWarning")
def test_games_can_be_saved_with_their_forfeits(result, tmp_path, suffix):
    write_games(tmp_path / f"games.{suffix}", result.games)
    read = read_games(tmp_path / f"games.{suffix}")
    assert [(g.board(), g.result) for g in read] == [(g.board(), g.result) for g in result.games]


@pytest.mark.parametrize("size", [2, 3, 6, 31])
def test_every_pair_plays_each_opening_with_both_colours(size):
    names = [f"bot-{number}" for number in range(size)]
    fixtures = round_robin(names, [random_board(1, 2), random_board(2, 4)])
    games = sorted((game.black, game.white, game.round) for game in fixtures)
    assert games == sorted((*pair, round) for pair in permutations(names, 2) for round in (0, 1))


def test_default_openings_are_seeded_even_and_distinct():
    openings = choose_openings("balanced", 20, 1, OthelloBoard())
    assert openings == choose_openings("balanced", 20, 1, OthelloBoard())
    assert openings != choose_openings("balanced", 20, 2, OthelloBoard())
    assert len({board.canonical_key() for board in openings}) == 20
    engine = Engine(threads=1, hash_mb=1)
    assert all(abs(engine.search(board, depth=6).score) <= 2 for board in openings)


def test_a_tournament_without_a_seed_can_be_repeated():
    bots = {"a": RandomBot(), "b": RandomBot()}
    result = tournament(bots)
    assert tournament(bots, seed=result.seed) == result


def test_openings_come_from_xot(corpus):
    path = corpus / "xot" / "openingssmall.txt"
    result = against_random(GreedyBot(), games=6, openings=path)
    starts = Counter(transcript[:16] for _, _, transcript in transcripts(result))
    assert list(starts.values()) == [2, 2, 2]
    assert set(starts) <= set(path.read_text().split())


def test_games_can_start_from_a_set_up_position_with_a_pass(tmp_path):
    (tmp_path / "starts.obf").write_text(f"{BLACK_MUST_PASS};\n")
    result = play({"a": GreedyBot(), "b": GreedyBot()}, openings=tmp_path / "starts.obf")
    expected = play_game(GreedyBot(), GreedyBot(), board=OthelloBoard.from_obf(BLACK_MUST_PASS))
    assert [game.board().to_transcript() for game in result.games] == [expected.to_transcript()] * 2


def test_a_long_match_gives_the_textbook_difference_and_interval():
    strong, weak = rate([[0, 7500], [2500, 0]])
    assert strong.elo - weak.elo == pytest.approx(400 * math.log10(3), abs=0.2)
    error = 400 / math.log(10) / math.sqrt(10_000 * 0.75 * 0.25)
    assert strong.high - strong.low == pytest.approx(1.96 * error, abs=0.2)


def test_the_intervals_hold_the_true_ratings_19_times_in_20():
    rng, truth, hits = random.Random(1), [1300, 1450, 1500, 1750], []
    for _ in range(200):
        points = [[0] * 4 for _ in truth]
        for a, b in list(permutations(range(4), 2)) * 10:
            won = rng.random() < 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
            points[a][b] += won
            points[b][a] += not won
        hits += [r.low <= elo <= r.high for r, elo in zip(rate(points), truth, strict=True)]
    assert 0.92 < sum(hits) / len(hits) < 0.98


def test_perfect_scores_have_finite_ratings_in_order():
    ratings = [r.elo for r in rate([[1000 * (a < b) for b in range(8)] for a in range(8)])]
    assert ratings == sorted(set(ratings), reverse=True)
    assert sum(ratings) / 8 == pytest.approx(1500, abs=0.1)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"bots": [first, first]}, TypeError, "dict"),
        ({"bots": {"a": first}}, ValueError, "from 2"),
        ({"bots": {"a": first, 2: first}}, TypeError, "name"),
        ({"bots": {"a": first, " ": first}}, ValueError, "name"),
        ({"bots": {"a": first, "b": "f5"}}, TypeError, "'b' must be callable"),
        ({"bots": {"a": first, "b": RandomBot}}, TypeError, r"RandomBot\(\)"),
        ({"bots": {"a": first, "b": Path("absent.py")}}, FileNotFoundError, "absent.py"),
        ({"games": 3}, ValueError, "even"),
        ({"games": 10**20}, ValueError, "games"),
        ({"games": 2.0}, TypeError, "games"),
        ({"time_per_move": 0}, ValueError, "time_per_move"),
        ({"time_per_game": 0}, ValueError, "time_per_game"),
        ({"memory_mb": 0}, ValueError, "memory_mb"),
        ({"against": {}}, ValueError, "against must hold from 1"),
        ({"against": {"b": first}}, ValueError, "'b' is in both"),
        ({"seed": -1}, ValueError, "seed"),
        ({"workers": 0}, ValueError, "workers"),
        ({"executor": 4}, TypeError, "executor"),
        ({"openings": []}, ValueError, "empty"),
        ({"openings": 8}, TypeError, "openings"),
        ({"openings": "absent.txt"}, FileNotFoundError, "absent.txt"),
        ({"openings": [DRAW_WITH_EMPTY_SQUARES]}, ValueError, "opening 1 is a finished game"),
    ],
)
def test_bad_arguments_are_named(options, error, words):
    with pytest.raises(error, match=words):
        tournament(**{"bots": {"a": first, "b": first}, **options})
