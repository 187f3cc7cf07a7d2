"""The console on other boards."""

import io

import pytest

from roundel import OthelloBoard, Player
from roundel._console.screen import Screen
from tests.support.console import play
from tests.support.helpers import random_board, run_roundel


def test_a_game_for_the_fewest_discs_is_typed_to_its_end():
    game = random_board(1, size=(4, 12), fewest_wins=True)
    typed = "".join(f"{move.notation}\n" for move in game.get_move_history())
    done = run_roundel("play", "--size", "4x12", "--fewest-wins", stdin=typed)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("The fewest discs win. Type a move such as (0, 5) or f1,")
    assert f"Transcript: {game.to_transcript()}\n" in done.stdout
    assert done.stdout.endswith(f". {min(Player, key=game.count)} wins.\n")


@pytest.mark.parametrize(("size", "words"), [("5", "size 5x5"), ("6x", "such as 6 or 4x6")])
def test_a_bad_size_is_a_usage_error(size, words):
    done = run_roundel("play", "--size", size)
    assert done.returncode == 2
    assert words in done.stderr


def test_a_bots_index_counts_on_its_board():
    def by_index(board):
        return board.get_possible_moves()[0].index

    _, (opening,) = play(board=OthelloBoard(4), black=by_index, white=by_index)
    assert "Black plays (0, 1), or b1." in opening


def test_a_refusal_is_in_the_terms_of_the_board():
    _, (_, beyond, illegal, _) = play("k1", "9 9", board=OthelloBoard(10))
    assert "give a square from a1 to j10" in beyond
    assert illegal.startswith("Sorry, (9, 9) flips nothing for Black; (3, 4), (4, 3), (5, 6)")


def test_the_terminal_lines_up_numbers_of_two_digits(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    lines = Screen(io.StringIO()).draw(OthelloBoard((10, 12)).after("h6")).splitlines()
    assert [lines[0], lines[6], *lines[-2:]] == [
        "    a  b  c  d  e  f  g  h  i  j  k  l",
        " 6  .  .  .  .  .  B  B [B] .  .  .  .  5",
        "10  .  .  .  .  .  .  .  .  .  .  .  .  9",
        "    0  1  2  3  4  5  6  7  8  9  10 11",
    ]
