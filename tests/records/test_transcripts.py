"""`OthelloBoard.from_transcript` and `from_obf`, on text as people paste and mistype it."""

import random
import re

import pytest

from roundel import IllegalMoveError, InvalidMoveError, OthelloBoard, OthelloMove, Player
from roundel.records import parse_games
from tests.support.helpers import (
    BLACK_MUST_PASS,
    DRAW_WITH_EMPTY_SQUARES,
    THIRTEEN_PASSES,
    random_board,
)
from tests.support.properties import given, st

read = OthelloBoard.from_transcript
START = OthelloBoard().to_obf()


def notations(board):
    return [move.notation for move in board.get_move_history()]


def full_width(text):
    return "".join("\u3000" if c == " " else chr(ord(c) + 0xFEE0) for c in text)


@pytest.mark.parametrize(
    "text",
    [
        "f5d6c3d3",
        "F5D6C3D3",
        "F5d6C3d3",
        "  f5 d6\tc3  d3 \r\n",
        "f5,d6, c3;d3",
        "f5-d6-c3-d3",
        "f5 -> d6 -> c3 → d3",
        "f5\rd6\rc3\rd3",
        "f5\u00a0d6\u200bc3d3",
        "1. f5 d6 2. c3 d3",
        "1.f5 2.d6 3.c3 4.d3 1-0",
        "1) f5 d6\n2)\nc3 d3 *",
        "1: f5 2: d6 3: c3 4: d3",
        "1 f5 d6\n2 c3 d3",
        "f5! d6?! c3 {not c5 or c4} d3.",
        "['f5', 'd6', 'c3', 'd3']",
        '"f5d6c3d3"',
        "\ufefff5d6c3d3",
        full_width("1. F5 d6, c3d3"),
        "棋譜f5d6c3d3です",
        "Club night\n==========\nf5d6c3d3",
        "Club night\n--------\nf5d6c3d3",
        "my game is f5d6c3d3 and I like it",
        "f5d6c3d3 (the Tiger) +2",
        "f5d6c3d3   No-Cat opening",
        "f5d6c3d3 # a good start",
        "f5d6c3d3\nA fine start\n12 March 2020",
        "Round A1\nf5d6c3d3",
        "Table C4, game 2\nf5 d6 c3 d3",
        "Group B2: f5d6c3d3",
        "R2D2 vs C3PO\n2020-01-02 14:33\nf5d6c3d3",
        "Shared (https://example.org/c4e3/a1b2)\nMoves: f5d6c3d3\n\nbot1 (B) 5:3 (W) d7urb",
        f"{START};f5d6c3d3",
        "黒 f5 ⇒ 白 d6 ⇒ 黒 c3 ⇒ 白 d3",
        "B f5, W d6, B c3, W d3",
        "See https://example.org/replay?lang=de&moves=F5D6C3D3#end",
        "[37, 43, 18, 19]",
        "[37 43\n 18 19]",
        "37,43,18,19",
    ],
)
def test_pasted_forms(text):
    assert notations(read(text)) == ["f5", "d6", "c3", "d3"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_bytes_in_any_encoding(encoding):
    assert read("Tournoi d'été\r\nf5 d6\r\n".encode(encoding)).to_transcript() == "f5d6"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_bytes_that_do_not_show_their_encoding(encoding):
    with pytest.raises(ValueError, match="UTF-32: decode them first"):
        read("f5 d6".encode(encoding))


@pytest.mark.parametrize(
    "spelling", ["", "pass", "PA", "pp", "ps", "--", " (pass) ", " パス ", " @@@@ "]
)
@pytest.mark.parametrize("separator", ["", " "])
def test_passes_written_or_not(spelling, separator):
    expected = notations(read(THIRTEEN_PASSES))
    assert expected.count("pass") == 13 + 2
    words = [spelling if word == "pass" else word for word in expected[:-2]]
    assert notations(read(separator.join(words))) == expected


def test_a_finished_game_gets_its_closing_passes_once():
    for ending in ["", "pa", " pass pass", " 31-31", "\nBoard A1, 31 discs each"]:
        board = read(DRAW_WITH_EMPTY_SQUARES + ending)
        assert notations(board)[-3:] == ["b7", "pass", "pass"]
        assert board.outcome() == (None, 31, 31, 0)


def test_a_last_pass_is_kept_but_not_invented():
    assert read(f"{BLACK_MUST_PASS};").current_player == Player.BLACK
    assert read(f"{BLACK_MUST_PASS};pa").current_player == Player.WHITE
    assert notations(read(f"Puzzle: {BLACK_MUST_PASS}; h2")) == ["pass", "h2"]


def test_a_last_pass_in_a_record_is_kept():
    moves = re.findall("..", THIRTEEN_PASSES[:36].upper() + "PA")
    played = "".join(f"{'BW'[ply % 2]}[{move}//1.5]" for ply, move in enumerate(moves))
    [record] = parse_games(f"(;GM[Othello]RE[?]TY[8]{played};)")
    assert record.board().current_player == Player.WHITE
    possible = " ".join(move.notation for move in record.board().get_possible_moves())
    assert possible == "c2 c3 f3 g3 c4 f4 c5 d6 d7 e7 e8"


@pytest.mark.parametrize("text", ["", " \n", b"", "\ufeff"])
def test_nothing_is_the_start(text):
    assert read(text) == OthelloBoard()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("d3d4d5", "move 2: d4 is taken; c3, e3 and c5 are possible"),
        ("c5", "move 1: c5 flips nothing for Black"),
        ("f5 pass d6", "move 2: White cannot pass"),
        ("pass f5", "move 1: Black cannot pass"),
        (f"{BLACK_MUST_PASS};h8", "move 1: h8 flips nothing for White"),
        (DRAW_WITH_EMPTY_SQUARES + "a8", "move 59: a8 comes after the end of the game"),
    ],
)
def test_illegal_moves(text, message):
    with pytest.raises(IllegalMoveError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f5d6i3", 'move 3: "i3" is not a square'),
        ("f5d9", 'move 2: "d9"'),
        ("f5d6c", 'move 3: "c"'),
        ("f5 d6 c", 'move 3: "c"'),
        ("f5 d6 b", 'move 3: "b"'),
        ("f5 d6 a10", 'move 3: "a10" is not a square from a1 to h8'),
        ("f5 d6\nc", 'move 3: "c"'),
        ("f5 d6 c Tiger", 'move 3: "c"'),
        ("f5 d6 3", 'move 3: "3"'),
        ("f5 d6 3 d3", 'move 3: "3"'),
        ("f5 d6 cc", 'move 3: "cc"'),
        ("f5 d6 cc3", 'move 3: "cc3"'),
        ("f5 d6 c9", 'move 3: "c9"'),
        ("f5d6\u04413", "move 3"),
        ("f5d6\0c3", "move 3"),
        ("f5d6\ud800c3", "move 3"),
        ("1. f5 d6\n2. i3 resigns", 'move 3: "i3"'),
        ("1. f5 d6 2. 3", "move 3"),
        ("f5 d6 3.", "move 3"),
        ("f5d9 c4 c3", 'move 2: "d9"'),
        ("f5 ddd c4 c3", "move 2"),
        ("f5d6 oops c3", '"oops" is not a move, but "c3" follows it'),
        ("f5 d6 (c3 d3) c5", "is not a move"),
        ("f5d6c3\nTable D3", "is not a move"),
        ("hello there", "found no moves"),
        ("Meet at table C4", "found no moves"),
        ("C4 is an explosive", "is not a square"),
        ("???", "found no moves"),
        ("https://example.org/f5d6", "found no moves"),
        (f"{START}; F5:+0; D3:+0;", 'move 1: "F5:+0; D3:+0;"'),
        (f"{DRAW_WITH_EMPTY_SQUARES}\nNext game: f5d6", "one game alone"),
    ],
)
def test_a_slip_is_an_error(text, message):
    with pytest.raises(InvalidMoveError, match=re.escape(message)):
        read(text)


@pytest.mark.parametrize(
    "start", [START[1:], "-" + START, START[:-2], START.replace("OX", "QX"), START[:-1] + "Z"]
)
def test_a_mistyped_position_is_not_a_title(start):
    with pytest.raises(ValueError, match=r"position|move 1"):
        read(f"{start};f5d6")


def slips(text):
    """Every text that is one key away, of a few keys that stand for all."""
    for at in range(len(text) + 1):
        yield text[:at] + text[at + 1 :]
        for key in "i9 \n?.c3":
            yield text[:at] + key + text[at:]
            yield text[:at] + key + text[at + 1 :]


@pytest.mark.parametrize("layout", ["{}", "{} ", "{}\n", "{},", "{1}. {0} "])
@pytest.mark.parametrize("frame", ["{}", "Round A1\nMoves: {}\nWell played 10-6"])
@pytest.mark.parametrize("plies", [2, 3, 7, 12])
def test_one_wrong_key_never_loses_a_move(layout, frame, plies):
    moves = notations(random_board(plies, plies))
    text = "".join(layout.format(move, number) for number, move in enumerate(moves, 1))
    for mistyped in slips(text):
        try:
            board = read(frame.format(mistyped))
        except ValueError:
            continue
        # A wrong key can name another legal square, which no reader can know.
        assert notations(board) == re.findall("[a-h][1-8]", mistyped), mistyped
        assert len(notations(board)) == plies, mistyped


@given(st.integers(0, 10**6), st.integers(0, 20), st.integers(0, 70))
def test_round_trip(seed, set_up, plies):
    board, rng = OthelloBoard.from_obf(random_board(seed, set_up).to_obf()), random.Random(seed)
    for _ in range(plies):
        if moves := board.get_possible_moves():
            board.apply_move(rng.choice(moves))
    again = read(board.to_transcript())
    assert (again.root(), again.to_transcript()) == (board.root(), board.to_transcript())


def test_limits_and_types():
    with pytest.raises(ValueError, match="limit of 1,000,000 characters"):
        read("f5" + " " * 1_000_000)
    for wrong in [None, 5, ["f5"], OthelloMove("f5")]:
        with pytest.raises(TypeError, match="must be str or bytes"):
            read(wrong)


@pytest.mark.parametrize(
    "text",
    [
        START.lower(),
        START.replace("X", "*").replace("-", "."),
        START.replace("X", "b").replace("O", "w"),
        "\ufeff" + "\r\n".join(re.findall(".{8}", START)) + "\r\nBlack\r\n",
        full_width(START),
        START + "; F5:+0; D3:+0;\n",
        START + " % the start",
    ],
)
def test_forms_of_a_position(text):
    assert OthelloBoard.from_obf(text) == OthelloBoard()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it ends after 0 signs"),
        (START[1:], "no side to move"),
        ("-" + START, "no side to move"),
        ("?" + START[1:], "it has '\\?' on a1"),
        (START + ";f5d6", "comes after the side to move"),
        (f"{START}; F5:+0;\n{START}; F5:+0;", "give one game or position alone"),
    ],
)
def test_wrong_positions(text, cause):
    with pytest.raises(ValueError, match=cause):
        OthelloBoard.from_obf(text)
