import copy
import itertools
import math
import pickle
import re
from pathlib import Path

import pytest

from roundel import (
    BoardPosition,
    CircleGame,
    InvalidMoveError,
    OthelloBoard,
    OthelloMove,
    Player,
    svg,
)
from tests.support.helpers import (
    BLACK_MUST_PASS,
    DRAW_WITH_EMPTY_SQUARES,
    THIRTEEN_PASSES,
    random_board,
)
from tests.support.pictures import (
    NASTY_TEXTS,
    SVG,
    assert_shows,
    discs,
    dots,
    highlighted,
    labels,
    parse,
    square_at,
    texts,
)
from tests.support.properties import given, st


def draw(board=None, **options):
    return parse(svg.board(board or OthelloBoard(), **options))


def test_the_start():
    picture = draw()
    assert dots(picture, "black") == {"e4", "d5"}
    assert dots(picture, "white") == {"d4", "e5"}
    assert dots(picture, "possible") == {"d3", "c4", "f5", "e6"}
    assert dots(picture, "last") == dots(picture, "flipped") == set()
    assert {*"abcdefgh", *"012345678", "Black to move"} <= set(texts(picture))
    assert dots(draw(hints=False), "possible") == set()


def test_dots_line_up_with_the_coordinates():
    picture = draw()
    transform = picture.find(f"{SVG}g[@transform]").get("transform")
    across, _, _, down, left, top = map(float, re.findall(r"[\d.]+", transform))
    for row in range(8):
        for col in range(8):
            seen = square_at(picture, left + across * col, top + down * row)
            assert seen == OthelloMove(row, col).notation


@given(st.integers(0, 1000), st.integers(0, 50))
def test_a_move_shows_with_its_flips(seed, plies):
    board = random_board(seed, plies)
    if board.outcome() or board.is_legal("pass"):
        return
    player, move = board.current_player, board.get_possible_moves()[0]
    theirs = discs(board, player.opponent)
    board.apply_move(move)
    picture = draw(board)
    assert_shows(picture, board)
    assert dots(picture, "last") == {move.notation}
    assert dots(picture, "flipped") == theirs & discs(board, player)
    assert dots(picture, "possible") == {m.notation for m in board.get_possible_moves()} - {"pass"}
    score = [text.text for text in picture.find(f"{SVG}g[@font-weight]")]
    assert score == [str(board.count(Player.BLACK)), str(board.count(Player.WHITE))]


def test_captions():
    assert "Draw" in texts(draw(OthelloBoard.from_transcript(DRAW_WITH_EMPTY_SQUARES)))
    assert {"White wins", "55. c7"} <= set(
        texts(draw(OthelloBoard.from_transcript(THIRTEEN_PASSES)))
    )
    board = OthelloBoard.from_obf(BLACK_MUST_PASS)
    assert "Black must pass" in texts(draw(board))
    board.apply_move("pass")
    assert "Black passed. White to move" in texts(draw(board))


@pytest.mark.parametrize(
    ("label", "shown"),
    [("x!", "x!"), (-12, "-12"), (2 / 3, "0.667"), (-4.0, "-4"), (1234.5678, "1235")],
)
def test_a_label_is_written_on_its_square(label, shown):
    picture = draw(labels={"c4": label, OthelloMove.PASS: "left out", "a1": None})
    assert labels(picture) == {"c4": shown}
    assert "c4" not in dots(picture, "possible")


@pytest.mark.parametrize(
    ("highlight", "squares"),
    [
        *((one, ["d3"]) for one in ("D3", (2, 3), BoardPosition(2, 3), OthelloMove("d3"), 19)),
        (0, ["a1"]),
        ([2, 3], ["c1", "d1"]),
        (("h8", (0, 1)), ["b1", "h8"]),
        (iter(["pass", "a2"]), ["a2"]),
    ],
)
def test_highlight_takes_one_square_or_several(highlight, squares):
    assert highlighted(draw(highlight=highlight)) == set(squares)


@pytest.mark.parametrize("words", NASTY_TEXTS)
def test_labels_and_names_stay_text(words):
    picture = draw(labels={"a1": words}, names=(words, words))
    assert texts(picture).count(words) == 3
    tags = {element.tag.removeprefix(SVG) for element in picture.iter()}
    assert tags <= {"svg", "g", "rect", "circle", "path", "text", "title"}


def test_characters_that_xml_forbids_are_replaced():
    assert "a\ufffd\ufffd" in texts(draw(labels={"a1": "a\x00\ud800"}))


def test_nothing_in_a_picture_reaches_outside_it():
    picture = svg.board(random_board(1, 20), labels={"a1": 1}, highlight="b2")
    assert not re.search(r"\bid=|<style|href|url\(", picture)


@pytest.mark.parametrize("size", [200, 320])
def test_size_is_the_width(size):
    picture = draw(size=size)
    _, _, width, height = map(int, picture.get("viewBox").split())
    assert picture.get("width") == str(size)
    assert 0 <= int(picture.get("height")) - size * height / width < 1


def test_boards_and_pictures_show_themselves():
    board = random_board(2, 9)
    picture = svg.board(board)
    assert board._repr_svg_() == picture._repr_svg_() == picture
    assert pickle.loads(pickle.dumps(picture)) == copy.deepcopy(picture) == picture


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"board": "f5"}, TypeError, "board"),
        ({"size": "400px"}, TypeError, "size"),
        ({"size": -1}, ValueError, "size"),
        ({"size": 10**30}, ValueError, "size"),
        ({"labels": ["a1"]}, TypeError, "labels"),
        ({"labels": {"z9": 1}}, InvalidMoveError, "z9"),
        ({"highlight": ["a9"]}, InvalidMoveError, "a9"),
        ({"names": "ab"}, TypeError, "names"),
        ({"names": (1, 2)}, TypeError, "names"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=message):
        draw(**options)


def drawn_markers(picture):
    """Each marker's number, centre and radius, clockwise from the shaded one."""
    found = []
    for marker in picture.findall(f"{SVG}g"):
        x, y, radius = (float(marker[0].get(name)) for name in ("cx", "cy", "r"))
        found.append((int(marker[1].text), (x, y), radius))
    # The y axis points down, so angles grow clockwise.
    found.sort(key=lambda marker: math.atan2(marker[1][1] - 200, marker[1][0] - 200))
    (current,) = picture.findall(f"{SVG}g[@class='current']/{SVG}text")
    first = [number for number, _, _ in found].index(int(current.text))
    return found[first:] + found[:first]


def test_the_circle_after_the_first_scoring_turn():
    picture = parse(CircleGame(9, turn=23)._repr_svg_())
    clockwise = [19, 2, 20, 10, 21, 5, 22, 11, 1, 12, 6, 13, 3, 14, 7, 15, 0, 16, 8, 17, 4, 18]
    assert [number for number, _, _ in drawn_markers(picture)] == clockwise
    assert {"Turn 23", "Player 5 leads with 32", "Next: player 6, marker 24"} <= set(texts(picture))


@pytest.mark.parametrize("turn", [0, 1, 30, 31, 32, 100, 1618, 99_999, 1_000_000])
def test_a_circle_of_any_size_is_readable(turn):
    game = CircleGame(10, turn=turn)
    picture, markers = parse(game._repr_svg_()), game.markers
    drawn = drawn_markers(picture)
    numbers = [number for number, _, _ in drawn]
    if numbers != markers:
        reach = len(numbers) // 2
        assert reach >= 7
        assert numbers == markers[: reach + 1] + markers[-reach:]
        assert f"{len(markers) - len(numbers):,} more" in texts(picture)
    for (_, here, radius), (_, there, _) in itertools.combinations(drawn, 2):
        assert math.dist(here, there) >= 2 * radius


def test_the_picture_in_the_readme_is_up_to_date():
    picture = svg.board(OthelloBoard.from_transcript("f5d6c3d3c4f4f6f3e6e7d7g6d8c5c6"))
    assert (Path(__file__).parents[2] / "docs" / "board.svg").read_text().strip() == picture
