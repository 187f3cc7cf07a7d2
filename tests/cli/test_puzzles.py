"""`roundel puzzles`."""

import pytest

from roundel import OthelloBoard
from roundel.records import GameRecord, read_problems, write_games
from roundel.study import puzzles
from tests.support.helpers import run_roundel

ENDING = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O;f1h1c5b4a1"
GAME = GameRecord(OthelloBoard.from_transcript(ENDING), black="bot-a", white="bot-b\x1b")


@pytest.fixture
def command(tmp_path):
    write_games(tmp_path / "club.sgf", GAME)
    return lambda *words, stdin="": run_roundel("puzzles", *words, stdin=stdin, cwd=tmp_path)


def test_a_missed_puzzle_is_refuted_and_comes_back(command):
    done = command("club.sgf", stdin="\nh8\nwhat\nc5\nanswer\nA1\n")
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert r"Puzzle 1. Move 3, bot-a against bot-b\x1b." in lines
    starts = [
        line.split()[0]
        for line in lines
        if line.startswith(("Sorry", "No:", "The", "Once", "Right"))
    ]
    assert starts == ["Sorry,", "Sorry,", "No:", "Once", "The", "Once", "Right:"]
    assert lines[-1] == "0 of 1 right at the first try."


def test_problems_are_saved_and_set_from_their_file(command, tmp_path):
    (tmp_path / "set.obf").write_text("old")
    assert command("club.sgf", "--save", "set.obf").stdout == "Saved 1 problem.\n"
    assert list(read_problems(tmp_path / "set.obf")) == list(puzzles(GAME))
    assert (tmp_path / "set.obf.bak").read_text() == "old"
    assert command("set.obf", stdin="a1\n").stdout.endswith("1 of 1 right at the first try.\n")


def test_a_player_who_missed_nothing_has_no_puzzles(command):
    assert "There are no puzzles" in command("club.sgf", "--player", "bot-a").stdout


def test_the_games_are_never_the_output(command):
    assert "must end with .obf" in command("club.sgf", "--save", "club.sgf").stderr
