"""Lists of moves are reused for speed, which nobody must be able to tell."""

import inspect
import sys

import pytest

from roundel import OthelloBoard, OthelloMove
from tests.support.helpers import random_board

OPENING_MOVES = [OthelloMove(name) for name in ("d3", "c4", "f5", "e6")]


def test_lists_that_are_kept_never_change():
    boards = [random_board(seed, plies=seed % 60) for seed in range(300)]
    lists = [board.get_possible_moves() for board in boards]
    assert len({id(moves) for moves in lists}) == len(lists)
    for board, moves in zip(boards, lists, strict=True):
        assert [move.index for move in moves] == [i for i in range(65) if board.is_legal(i)]


def test_a_list_that_only_an_iterator_holds_never_changes():
    moves = iter(OthelloBoard().get_possible_moves())
    for seed in range(50):
        random_board(seed)
    assert list(moves) == OPENING_MOVES


@pytest.mark.parametrize(
    "spoil", [list.clear, list.pop, list.reverse, lambda moves: moves.append(moves)]
)
def test_what_was_done_to_a_dropped_list_never_shows(spoil):
    for _ in range(5):
        spoil(OthelloBoard().get_possible_moves())
        assert OthelloBoard().get_possible_moves() == OPENING_MOVES


def test_a_finalizer_may_ask_for_moves_while_a_list_is_refilled():
    seen = []

    class Stowaway:
        def __del__(self):
            seen.append(OthelloBoard().get_possible_moves())

    for _ in range(20):
        OthelloBoard().get_possible_moves()[1] = Stowaway()
        assert OthelloBoard().get_possible_moves() == OPENING_MOVES
    assert seen
    assert all(moves == OPENING_MOVES for moves in seen)


def test_no_references_leak():
    move = OthelloMove("d3")
    before = sys.getrefcount(move)
    for seed in range(300):
        random_board(seed)
    assert abs(sys.getrefcount(move) - before) < 2 * 65


def test_the_fast_methods_are_ordinary_methods():
    board = OthelloBoard()
    board.apply_move(move=OthelloMove("d3"))
    assert list(inspect.signature(board.apply_move).parameters) == ["move"]
    assert board.undo_last_move.__doc__.startswith("Take back")
    for call in (board.apply_move, lambda: OthelloBoard.undo_last_move("a board")):
        with pytest.raises(TypeError):
            call()
