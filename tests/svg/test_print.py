"""Diagrams for paper, read back as a person would."""

import random
import re

import pytest

from roundel import OthelloBoard, Player, svg
from roundel.records import GameRecord, read_games
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board
from tests.support.pictures import (
    NASTY_TEXTS,
    SVG,
    discs,
    highlighted,
    labels,
    parse,
    square_at,
    texts,
)

COLOURS = {"#000": Player.BLACK, "#fff": Player.WHITE}


def printed_discs(picture):
    return {
        square_at(picture, float(disc.get("cx")), float(disc.get("cy"))): COLOURS[disc.get("fill")]
        for disc in picture.findall(f"{SVG}circle")
    }


def discs_of(board):
    return {square: player for player in Player for square in discs(board, player)}


def replay(diagram, board, first=1):
    """Play the numbers on the position that the other discs give."""
    picture = parse(diagram)
    drawn, numbers = printed_discs(picture), labels(picture)
    assert {at: drawn[at] for at in drawn.keys() - numbers.keys()} == discs_of(board)
    for number, square in enumerate(sorted(numbers, key=lambda at: int(numbers[at])), first):
        if board.is_legal("pass"):
            board.apply_move("pass")
        assert (numbers[square], drawn[square]) == (str(number), board.current_player)
        board.apply_move(square)
    return board


def test_the_diagrams_of_real_games_give_the_games(corpus):
    for game in random.Random(0).sample(list(read_games(corpus / "wthor")), 1000):
        diagram = svg.game(game)
        assert replay(diagram, OthelloBoard()).to_transcript() == game.board().to_transcript()
        assert {game.black or "Black", game.white or "White"} <= set(texts(parse(diagram)))


@pytest.mark.parametrize(
    "game",
    [
        OthelloBoard(),
        OthelloBoard.from_transcript(THIRTEEN_PASSES),
        OthelloBoard.from_transcript(f"{BLACK_MUST_PASS};h2"),
        *(random_board(1, size=size, fewest_wins=True) for size in (4, (4, 6), (10, 6), 16)),
    ],
)
def test_any_game_is_read_back(game):
    assert replay(svg.game(game), game.root()).to_transcript() == game.to_transcript()


@pytest.mark.parametrize(
    ("first", "last", "caption"),
    [(21, 40, "Moves 21 to 40"), (7, 7, "Move 7"), (31, 99, "Moves 31 to 55")],
)
def test_a_range_begins_with_the_position_as_it_was(first, last, caption):
    diagram = svg.game(THIRTEEN_PASSES, first=first, last=last)
    start = OthelloBoard.from_transcript(THIRTEEN_PASSES[: 2 * first - 2])
    assert replay(diagram, start, first).to_transcript() == THIRTEEN_PASSES[: 2 * last]
    assert caption in texts(parse(diagram))


@pytest.mark.parametrize("moves", [{"first": 0}, {"first": 3}, {"first": 2, "last": 1}])
def test_a_range_must_be_in_the_game(moves):
    with pytest.raises(ValueError, match=list(moves)[-1]):
        svg.game("f5d6", **moves)


@pytest.mark.parametrize(
    ("moves", "details", "result"),
    [
        ("e6f4e3f6g5d6e7f5c5", {}, "Black wins by 64"),
        ("8x8 fewest wins;e6f4e3f6g5d6e7f5c5", {}, "White wins by 64"),
        ("f5", {}, "Unfinished"),
        ("f5", {"result": -2.5}, "White wins by 2.5"),
        ("f5", {"result": 0}, "Draw"),
        ("f5", {"result": 64, "headers": {"Termination": "White forfeits"}}, "White forfeits"),
    ],
)
def test_the_result_is_the_records(moves, details, result):
    game = GameRecord(OthelloBoard.from_transcript(moves), **details)
    assert result in texts(parse(svg.game(game)))


def test_a_printed_board_has_only_greys_and_no_marks():
    board = random_board(1, 20)
    printed = svg.board(board, style="print", labels={"a1": 3}, highlight="h8")
    picture = parse(printed)
    assert printed_discs(picture) == discs_of(board)
    assert (labels(picture), highlighted(picture)) == ({"a1": "3"}, {"h8"})
    assert set(re.findall(r"#\w+", printed + svg.game(board))) == {"#000", "#fff", "#ccc"}
    bare = OthelloBoard.from_obf(board.to_obf())
    assert svg.board(board, style="print") == svg.board(bare, style="print", hints=False)
    with pytest.raises(ValueError, match='"screen" or "print"'):
        svg.board(board, style="paper")


@pytest.mark.parametrize("name", NASTY_TEXTS)
def test_names_stay_text(name):
    assert name in texts(parse(svg.game(GameRecord(OthelloBoard(), white=name))))
