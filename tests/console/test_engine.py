"""The engine in the console: hints, and an opponent."""

import re

import pytest

from roundel import OthelloBoard
from tests.support.console import play
from tests.support.helpers import BLACK_MUST_PASS, random_board, run_roundel
from tests.support.reference import othello as naive


def test_a_hint_is_a_possible_move_and_changes_nothing():
    board, replies = play("f5", "hint")
    assert re.fullmatch(
        r"Hint: \(\d, \d\), or (f4|d6|f6)\. Expect about \S+ discs for you.", replies[2]
    )
    assert board.to_transcript() == "f5"


@pytest.mark.parametrize("seed", range(3))
def test_a_hint_near_the_end_is_exact(seed):
    start = random_board(seed, 55)
    position = naive.Position.from_obf(start.to_obf())
    _, replies = play("hint", board=start)
    hint = re.fullmatch(
        r"Hint: \((\d), (\d)\), .* Best play ends at (\S+) discs for you.", replies[1]
    )
    row, col, score = map(int, hint.groups())
    assert score == position.minimax() == -position.after((row, col)).minimax()


def test_the_hint_may_be_to_pass():
    assert play("hint", board=OthelloBoard.from_obf(BLACK_MUST_PASS))[1][1].startswith(
        "Hint: pass."
    )


def test_the_engine_answers_and_undo_goes_back_to_the_person():
    done = run_roundel("play", "--white", "engine", "--level", 2, stdin="f5\nundo\nshowHistory\n")
    assert (done.returncode, done.stdout.count("White plays")) == (0, 1)
    assert done.stdout.endswith("No moves have been played.\n> \n")


def test_the_engine_opens_as_black():
    done = run_roundel("--black", "engine")
    assert done.stdout.index("Black plays") < done.stdout.index("\n> ")


def test_a_seed_repeats_a_whole_game_of_the_engine_against_itself():
    words = ["--black", "engine", "--white", "engine", "--level", 1, "--seed"]
    first, again, other = (run_roundel(*words, seed).stdout for seed in (1, 1, 2))
    assert "Final score" in first
    assert first == again != other


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--white engine --level 0", "level must be from 1 to 10"),
        ("--white engine --level 11", "level must be from 1 to 10"),
        ("--level 3", "need --black engine or --white engine"),
        ("--white robot", "--white takes human or a bot"),
    ],
)
def test_bad_usage(words, cause):
    done = run_roundel(*words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
