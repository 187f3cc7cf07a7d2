"""`SquareSet` against Python's sets, and the board's sets against the naive reference."""

import operator
import random
from fractions import Fraction

import pytest

from roundel import (
    BoardPosition,
    IllegalMoveError,
    InvalidMoveError,
    OthelloBoard,
    OthelloMove,
    Player,
    SquareSet,
    svg,
)
from tests.support.helpers import BLACK_MUST_PASS, random_board
from tests.support.properties import given, st
from tests.support.reference import othello as naive

sets = st.sets(st.sampled_from(naive.SQUARES))
positions = st.integers().map(lambda seed: naive.random_position(random.Random(seed)))


def touching(squares):
    around = {(row + down, col + right) for row, col in squares for down, right in naive.DIRECTIONS}
    return around & set(naive.SQUARES)


def holding(position, disc):
    return {(row, col) for row, col in naive.SQUARES if position.grid[row][col] == disc}


@given(sets)
def test_a_set_holds_its_squares_in_order(squares):
    made = SquareSet(squares)
    assert (list(made), len(made), bool(made)) == (sorted(squares), len(squares), bool(squares))
    assert all(type(square) is BoardPosition for square in made)
    assert {square for square in naive.SQUARES if square in made} == squares
    assert int(made) == sum(1 << 8 * row + col for row, col in squares)
    assert len({made, SquareSet(int(made)), SquareSet(made), eval(repr(made))}) == 1
    assert set(~made) == set(naive.SQUARES) - squares
    assert set(made.neighbours()) == touching(squares) - squares


@given(sets, sets)
def test_operators_are_those_of_sets(first, second):
    for name in ("and_", "or_", "xor", "sub"):
        combine = getattr(operator, name)
        assert set(combine(SquareSet(first), SquareSet(second))) == combine(first, second)
    for other in (second, first, first | second, first & second):
        for name in ("eq", "ne", "lt", "le", "gt", "ge"):
            compare = getattr(operator, name)
            assert compare(SquareSet(first), SquareSet(other)) == compare(first, other)


@given(sets, st.lists(st.integers(-(2**62), 2**62), min_size=64, max_size=64))
def test_weighing_adds_whole_numbers_exactly(squares, table):
    rows = tuple(table[at : at + 8] for at in range(0, 64, 8))
    expected = sum(rows[row][col] for row, col in squares)
    for total in map(SquareSet(squares).weigh, (table, rows)):
        assert (total, type(total)) == (expected, int)


def test_a_table_may_hold_any_kind_of_number():
    numpy = pytest.importorskip("numpy")
    assert SquareSet([0, 1, 2]).weigh([1, 0.5, Fraction(1, 4), *[0] * 61]) == 1.75
    small = numpy.full((8, 8), 100, numpy.int8)
    for table in (small, small.ravel(), list(small), list(small.ravel()), small.astype("float32")):
        assert SquareSet.CORNERS.weigh(table) == 400


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ([1] * 63, "its length is 63"),
        ([[1] * 8] * 7 + [[1] * 9], "row 7 has 9"),
        ([1] * 8, "8 rows of 8 numbers, or 64 numbers, not int"),
        (["1"] * 64, "value for a1 must be a number, not str"),
        (dict.fromkeys(range(64), 1), "not dict"),
    ],
)
def test_a_bad_table_is_refused(table, words):
    with pytest.raises((TypeError, ValueError), match=words):
        SquareSet(["a1"]).weigh(table)


def test_the_named_sets():
    assert SquareSet(["a1", "h1", "a8", "h8"]) == SquareSet.CORNERS
    assert SquareSet(["b2", "g2", "b7", "g7"]) == SquareSet.X_SQUARES
    assert SquareSet(["b1", "g1", "a2", "h2", "a7", "h7", "b8", "g8"]) == SquareSet.C_SQUARES
    assert set(SquareSet.EDGES) == {square for square in naive.SQUARES if {0, 7} & set(square)}


def test_squares_come_in_every_form_and_a_pass_is_in_no_set():
    forms = ["d3", "D3", (2, 3), [2, 3], 19, OthelloMove("d3"), BoardPosition(2, 3)]
    assert int(SquareSet(forms)) == 1 << 19
    assert all(form in SquareSet(forms) for form in forms)
    assert SquareSet([OthelloMove.PASS]) == SquareSet() == SquareSet(0)
    assert not any(other in ~SquareSet() for other in ("pass", None, (-1, 0), 65))
    with pytest.raises(InvalidMoveError):
        operator.contains(SquareSet(), "corner")
    with pytest.raises(InvalidMoveError):
        OthelloBoard().apply_move(SquareSet(19))


@pytest.mark.parametrize("squares", ["d3", (2, 3), BoardPosition(2, 3), -1, 2**64, [64], 1.0, None])
def test_what_is_no_collection_of_squares_is_refused(squares):
    with pytest.raises((TypeError, ValueError), match="square"):
        SquareSet(squares)


def test_a_set_draws_itself_and_works_as_a_highlight():
    assert SquareSet.C_SQUARES._repr_svg_().count('class="highlight"') == 8
    board = OthelloBoard()
    assert svg.board(board, highlight=SquareSet([2, 3])) == svg.board(board, highlight=["c1", "d1"])


@given(positions)
def test_a_boards_sets_agree_with_the_reference(position):
    board = OthelloBoard.from_rows(position.grid, position.turn)
    assert (board.to_obf(), board.to_rows()) == (position.to_obf(), position.grid)
    empty = holding(position, naive.EMPTY)
    assert set(board.empty_squares()) == empty
    for player in Player:
        discs = holding(position, player)
        assert set(board.discs(player)) == discs
        assert set(board.frontier(player)) == discs & touching(empty)
        moves = naive.Position(position.grid, player).moves()
        assert set(board.legal_squares(player)) == set(moves) - {naive.PASS}
    for move in position.moves():
        after, opponent = position.after(move), -position.turn
        assert board.after(move).to_obf() == after.to_obf()
        assert set(board.flips(move)) == holding(position, opponent) - holding(after, opponent)


def assert_never_flipped(position, discs):
    """Try every continuation, with either side to move at every step."""
    assert all(position.grid[row][col] == player for (row, col), player in discs.items())
    for player in Player:
        turned = naive.Position(position.grid, player)
        for move in set(turned.moves()) - {naive.PASS}:
            assert_never_flipped(turned.after(move), discs)


def stable(board):
    return {square: player for player in Player for square in board.stable_discs(player)}


@pytest.mark.parametrize("seed", range(30))
def test_no_continuation_flips_a_stable_disc(seed):
    position = naive.random_position(random.Random(seed), empty_squares=4)
    assert_never_flipped(position, stable(OthelloBoard.from_obf(position.to_obf())))


def test_stable_discs_last_through_whole_games_and_include_the_corners():
    for seed in range(300):
        board, known = OthelloBoard(), {}
        for move in random_board(seed).get_move_history():
            board.apply_move(move)
            assert known.items() <= (known := stable(board)).items()
            assert SquareSet.CORNERS - board.empty_squares() <= SquareSet(known)
        assert board.empty_squares() or len(known) == 64


def test_after_keeps_the_history_and_the_class_and_leaves_the_board():
    class Mine(OthelloBoard):
        pass

    board = Mine.from_transcript("f5")
    after = board.after("d6")
    assert (type(after), after.to_transcript(), board.to_transcript()) == (Mine, "f5d6", "f5")
    for method in (board.after, board.flips):
        with pytest.raises(IllegalMoveError, match="d4 is taken"):
            method("d4")


def test_the_last_move_has_its_row_column_and_flips():
    assert OthelloBoard().last_move is None
    move = OthelloBoard().after("d3").last_move
    assert (move.row, move.col, move.flip_sets) == (2, 3, (((1, 0), 1),))
    move = OthelloBoard.from_obf(BLACK_MUST_PASS).after("pass").last_move
    assert (move, move.row, move.col) == (OthelloMove.PASS, None, None)


def test_rows_may_be_an_array_or_what_the_board_gives():
    numpy = pytest.importorskip("numpy")
    board = random_board(1, 21)
    cells = [[board[row, col] for col in range(8)] for row in range(8)]
    for rows in (cells, numpy.int8(board.to_rows()), numpy.float32(board.to_rows())):
        assert OthelloBoard.from_rows(rows, board.current_player) == board
    cells[2][5] = 2
    with pytest.raises(ValueError, match=r"\(2, 5\) is 2"):
        OthelloBoard.from_rows(cells, Player.BLACK)


def test_two_indices_are_a_type_error_and_one_still_names_a_square():
    board, col = OthelloBoard.from_obf("X" + "-" * 63 + " X"), 3
    for mistake in (lambda: board[3][3], lambda: board[0][col], lambda: board[col][0]):
        with pytest.raises(TypeError, match="not subscriptable"):
            mistake()
    names = {None: "empty", Player.BLACK: "black"}
    assert (board[3], names[board[0]], names[None]) == (None, "black", "empty")
