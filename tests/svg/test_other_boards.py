"""Pictures of every size of board."""

import pytest

from roundel import InvalidMoveError, OthelloBoard, OthelloMove, SquareSet, svg
from tests.support.helpers import random_board
from tests.support.pictures import SVG, assert_shows, dots, highlighted, labels, parse, texts
from tests.support.reference.othello import SIZES


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_a_picture_shows_the_discs_the_marks_and_the_corners(size):
    board, (rows, cols) = random_board(1, 5, size), size
    picture = parse(svg.board(board, highlight=SquareSet.CORNERS, labels={rows * cols - 1: "end"}))
    assert_shows(picture, board)
    corners = [OthelloMove(row, col).notation for row in (0, rows - 1) for col in (0, cols - 1)]
    assert highlighted(picture) == set(corners)
    assert labels(picture) == {corners[-1]: "end"}
    possible = {move.notation for move in board.get_possible_moves()}
    assert dots(picture, "possible") == possible - {corners[-1]}
    last = board.last_move
    board.undo_last_move()
    assert dots(picture, "flipped") == {OthelloMove(at).notation for at in board.flips(last)}
    *_, width, height = map(int, picture.get("viewBox").split())
    for text in picture.iter(f"{SVG}text"):
        assert 0 < float(text.get("x")) < width
        assert 0 < float(text.get("y")) < height


def test_a_picture_names_the_rule_and_its_winner():
    rows = [[1] * 4] * 3 + [[-1] * 4]
    picture = parse(svg.board(OthelloBoard.from_rows(rows, 1, fewest_wins=True)))
    assert {"The fewest discs win", "White wins"} <= set(texts(picture))
    assert picture.get("aria-label").startswith("Othello board, 4 by 4. The fewest discs win.")


def test_a_set_draws_its_own_board():
    assert highlighted(parse(SquareSet(["a1", "l4"], size=(4, 12))._repr_svg_())) == {"a1", "l4"}


def test_a_mark_must_be_on_the_board():
    with pytest.raises(InvalidMoveError, match="a1 to f6"):
        svg.board(OthelloBoard(6), labels={"h8": 1})
    with pytest.raises(ValueError, match="8x8 squares cannot be mixed"):
        svg.board(OthelloBoard(6), highlight=SquareSet(["a1"]))
