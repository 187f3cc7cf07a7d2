"""Moves, the forms that stand for them, and the small values."""

import re

import pytest

from roundel import (
    BoardDirection,
    BoardPosition,
    FlipSet,
    IllegalMoveError,
    InvalidMoveError,
    OthelloBoard,
    OthelloMove,
    OthelloView,
    Player,
)
from tests.support.properties import given, st

D3_AS_TEXT = ["d3", "D3", " d3\r\n", "d 3", "(2, 3)", "(2,3)", "( 2 , 3 )", "2 3", "2,3", "[2, 3]"]
D3_AS_TEXT += ["\uff44\uff13", "\uff08\uff12\uff0c\uff13\uff09"]
D3 = [OthelloMove(2, 3), BoardPosition(2, 3), (2, 3), [2, 3], 19, *D3_AS_TEXT]
NOT_MOVES_AS_TEXT = ["", "d", "d9", "d0", "i3", "3d", "d33", "d3 c4", "(2, 3", "(2, 3, 4)", "23"]
NOT_MOVES_AS_TEXT += ["(8, 0)", "(-1, 3)", "(2.0, 3)", "passe", "d\x003", "\ud800", "9" * 5000]
NOT_MOVES_AS_TEXT += ["d3" + " " * 1000]
NOT_MOVES = [-1, 65, 256 + 19, 2**64 + 19, 19.0, True, None, b"d3", object(), *NOT_MOVES_AS_TEXT]
NOT_MOVES += [(), (2,), (2, 3, 4), (0, 8), (1, 11), (-1, 3), (2.0, 3), (2**64 + 2, 3), {2, 3}]


def short_id(value):
    return re.sub(r" at 0x\w+", "", ascii(value))[:20]


def test_players_are_signs():
    assert list(Player) == [Player.BLACK, Player.WHITE] == [1, -1]
    assert [player.opponent for player in Player] == [Player.WHITE, Player.BLACK]
    assert f"{Player.BLACK} {Player.WHITE!s} {Player.WHITE:d}" == "Black White -1"


def test_positions_step_in_directions():
    position = BoardPosition(row=0, col=3) + BoardDirection(row_delta=-1, col_delta=1)
    assert isinstance(position, BoardPosition)
    assert (position.row, position.col, str(position)) == (-1, 4, "(-1, 4)")


def test_directions_scale_and_add_from_either_side():
    position, step = BoardPosition(1, 5), BoardDirection(1, -1)
    assert position + step * 3 == 3 * step + position == (4, 2)
    with pytest.raises(TypeError, match="integer"):
        step * "3"
    for left, right in [(position, 3), (step, step)]:
        with pytest.raises(TypeError):
            left + right


def test_moves_line_up_in_tables():
    assert f"{OthelloMove(2, 3):>8}|{OthelloMove.PASS:6}|" == "  (2, 3)|pass  |"


def test_a_column_of_none_does_not_turn_the_row_into_an_index():
    with pytest.raises(InvalidMoveError):
        OthelloMove(2, None)


def test_a_square_off_the_board_is_not_legal():
    assert not OthelloBoard().is_legal(BoardPosition(-1, 0))


def test_only_the_64_squares_are_in_bounds():
    around = [BoardPosition(row, col) for row in range(-2, 10) for col in range(-2, 10)]
    assert [at for at in around if at.in_bounds()] == [divmod(index, 8) for index in range(64)]


def test_the_cardinal_directions_reach_the_eight_neighbours():
    neighbours = [BoardPosition(1, 1) + step for step in BoardDirection.CARDINAL_DIRECTIONS]
    assert sorted(neighbours) == [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)]


def test_every_square_has_its_names():
    for index in range(64):
        row, col = divmod(index, 8)
        move = OthelloMove(row, col)
        assert isinstance(move.position, BoardPosition)
        assert (move.position, move.index, move.is_pass) == ((row, col), index, False)
        assert (str(move), move.notation) == (f"({row}, {col})", f"{'abcdefgh'[col]}{row + 1}")
        for form in [move.position, index, str(move), move.notation, move.notation.upper()]:
            assert OthelloMove(form) == move


@pytest.mark.parametrize("form", [OthelloMove.PASS, "pass", " PASS ", "Pass", 64])
def test_the_pass(form):
    move = OthelloMove(form)
    assert move == OthelloMove.PASS
    assert (move.position, move.index, move.is_pass, move.flip_sets) == (None, 64, True, ())
    assert str(move) == move.notation == "pass"


@pytest.mark.parametrize("form", D3, ids=short_id)
def test_every_form_works_wherever_a_move_is_expected(form):
    board = OthelloBoard()
    assert OthelloMove(form) == OthelloMove(2, 3)
    assert board.is_legal(form)
    board.apply_move(form)
    assert board.to_transcript() == "d3"
    assert board[form] is Player.BLACK


def test_numpy_integers_stand_for_ints():
    np = pytest.importorskip("numpy")
    for form in [np.int64(19), np.uint8(19), (np.int8(2), np.uint64(3)), np.array([2, 3])]:
        board = OthelloBoard()
        board.apply_move(form)
        assert board.to_transcript() == "d3"
    assert OthelloMove(np.int32(2), np.int32(3)).notation == "d3"
    for form in [np.float32(19), np.True_, np.array([2.0, 3.0]), np.zeros((2, 2), int)]:
        with pytest.raises(InvalidMoveError):
            OthelloMove(form)


@pytest.mark.parametrize("form", NOT_MOVES, ids=short_id)
def test_what_is_not_a_move_is_invalid_and_changes_nothing(form):
    board = OthelloBoard()
    with pytest.raises(InvalidMoveError):
        _ = OthelloMove(form).index
    with pytest.raises(InvalidMoveError, match="d3, c4, f5 and e6 are possible") as caught:
        board.apply_move(form)
    assert len(str(caught.value)) < 200
    assert (board, board.get_move_history()) == (OthelloBoard(), [])


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ("z9", '"z9" is not a move'),
        ((8, 1), "(8, 1) is off the board"),
        (65, "65 is not the index"),
    ],
)
def test_an_invalid_move_is_named(form, cause):
    with pytest.raises(InvalidMoveError, match=re.escape(cause)):
        OthelloBoard().apply_move(form)


@pytest.mark.parametrize(
    ("move", "cause"),
    [("c5", "c5 flips nothing"), ((3, 3), "d4 is taken"), ("pass", "Black cannot pass")],
)
def test_an_illegal_move_says_why_and_changes_nothing(move, cause):
    board = OthelloBoard()
    assert not board.is_legal(move)
    with pytest.raises(IllegalMoveError, match=f"{cause}.*d3, c4, f5 and e6 are possible"):
        board.apply_move(move)
    assert (board, board.get_move_history()) == (OthelloBoard(), [])


def test_the_two_errors_are_distinct_value_errors():
    assert InvalidMoveError.__bases__ == IllegalMoveError.__bases__ == (ValueError,)


def test_the_view_parses_moves_whether_possible_or_not():
    view = OthelloView(OthelloBoard())
    assert {view.parse_move(text) for text in D3_AS_TEXT} == {OthelloMove(2, 3)}
    assert view.parse_move("(0, 0)") == OthelloMove(0, 0)
    assert view.parse_move("pass") == OthelloMove.PASS
    for text in NOT_MOVES_AS_TEXT:
        with pytest.raises(InvalidMoveError):
            view.parse_move(text)


@given(st.text() | st.text("(), -0378adhps\x1b", max_size=7))
def test_any_text_is_a_move_or_a_printable_error(text):
    try:
        reply = OthelloMove(text).notation
    except InvalidMoveError as error:
        reply = str(error)
    assert not re.search(r"[\x00-\x1f\x7f-\x9f]", reply)


@pytest.mark.parametrize("name", ["position", "index", "notation", "flip_sets", "player"])
def test_moves_are_immutable(name):
    with pytest.raises(AttributeError):
        setattr(OthelloMove(2, 3), name, None)


def test_moves_are_equal_when_their_positions_are():
    moves = [OthelloMove(index) for index in range(65)]
    assert len(set(moves)) == 65
    assert sorted(moves[30:] + moves[:30]) == moves
    by_black = OthelloBoard.from_transcript("d3").get_move_history()[-1]
    by_white = OthelloBoard.from_transcript("e6d6c4d3").get_move_history()[-1]
    assert by_black.flip_sets != by_white.flip_sets
    assert len({by_black, by_white, OthelloMove(2, 3)}) == 1
    assert by_black not in (None, OthelloMove(3, 2))


def test_only_a_move_from_the_history_has_flip_sets():
    board = OthelloBoard()
    move = board.get_possible_moves()[0]
    board.apply_move(move)
    (played,) = board.get_move_history()
    assert played.flip_sets == (FlipSet(direction=BoardDirection(1, 0), count=1),)
    assert played.flip_sets[0].direction.row_delta == played.flip_sets[0].count == 1
    assert move.flip_sets == OthelloMove(played).flip_sets == ()


def test_a_move_from_another_history_is_played_afresh():
    played = OthelloBoard.from_transcript("e6d6c4d3").get_move_history()[-1]
    board = OthelloBoard()
    board.apply_move(played)
    assert board == OthelloBoard.from_transcript("d3")


def test_a_move_takes_keywords():
    assert OthelloMove(row=2, col=3) == OthelloMove(position=(2, 3)) == OthelloMove("d3")
    for wrong in ({}, {"col": 3}, {"row": 2, "position": (2, 3)}):
        with pytest.raises(TypeError, match="a row and a column, or a position"):
            OthelloMove(**wrong)
