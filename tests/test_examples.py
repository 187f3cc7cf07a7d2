"""The worked examples of both games. They need nothing but Roundel and pytest."""

import pytest

from roundel import OthelloBoard, Player, circle_markers
from tests.support.console import play


@pytest.mark.parametrize("method", ["auto", "list", "deque", "vector"])
@pytest.mark.parametrize(
    ("players", "last", "high_score", "winner"),
    [
        (9, 25, 32, 5),
        (10, 1618, 8317, 10),
        (13, 7999, 146373, 12),
        (17, 1104, 2764, 16),
        (21, 6111, 54718, 5),
        (30, 5807, 37305, 20),
    ],
)
def test_circle_markers_scores(players, last, high_score, winner, method):
    result = circle_markers(players, last, method=method)
    assert (result.high_score, result.winner) == result == (high_score, winner)


def test_an_othello_move_flips_and_can_be_undone():
    board = OthelloBoard()
    assert list(map(str, board.get_possible_moves())) == ["(2, 3)", "(3, 2)", "(4, 5)", "(5, 4)"]
    board.apply_move((2, 3))
    assert (board[3, 3], board.get_value(), board.current_player) == (Player.BLACK, 3, Player.WHITE)
    board.undo_last_move()
    assert (board, board.get_value()) == (OthelloBoard(), 0)


def test_the_shortest_othello_game_ends_13_to_0_after_two_passes():
    board = OthelloBoard()
    for move in ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5", "pass"]:
        board.apply_move(move)
    assert not board.is_finished()
    board.apply_move("pass")
    assert board.is_finished()
    assert (board.count(Player.BLACK), board.count(Player.WHITE)) == (13, 0)


def test_an_othello_game_in_the_console():
    board, replies = play("move (2, 3)", "move (2, 2)", "showValue", "showHistory", "undo 100000")
    assert replies[3:5] == ["Value: 0", "White: (2, 2)\nBlack: (2, 3)"]
    assert board == OthelloBoard()
