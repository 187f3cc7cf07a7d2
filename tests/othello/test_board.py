"""What a board shows, how it is written down, and its symmetries."""

import gc
import random

import pytest

from roundel import (
    IllegalMoveError,
    InvalidMoveError,
    OthelloBoard,
    OthelloMove,
    OthelloView,
    Player,
    Symmetry,
)
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board
from tests.support.reference import othello as naive

WHITE_STARTS = naive.START[:-1] + "O"


def test_the_start():
    board = OthelloBoard()
    assert board[3, 3] is board[4, 4] is board["d4"] is Player.WHITE
    assert board[3, 4] is board[4, 3] is board["E4"] is Player.BLACK
    assert board[0, 0] is board["f5"] is None
    assert board.current_player is Player.BLACK
    assert [move.position for move in board.get_possible_moves()] == [
        (2, 3),
        (3, 2),
        (4, 5),
        (5, 4),
    ]
    assert (board.get_value(), board.get_move_history(), board.outcome()) == (0, [], None)
    assert board.to_obf() == naive.START


def test_a_new_board_takes_no_arguments():
    with pytest.raises(TypeError):
        OthelloBoard("f5")


@pytest.mark.parametrize("square", [(8, 0), (0, 8), (-1, 0), (0, -1), 64, -1, "pass"])
def test_there_is_no_disc_off_the_board(square):
    with pytest.raises(IndexError):
        OthelloBoard()[square]


def test_count_needs_a_player():
    with pytest.raises(ValueError, match="player must be"):
        OthelloBoard().count(0)
    with pytest.raises(TypeError, match="player must be"):
        OthelloBoard().count("black")


def test_a_board_is_not_a_container():
    with pytest.raises(TypeError):
        _ = "f5" in OthelloBoard()


def test_the_caller_owns_the_lists():
    board = OthelloBoard.from_transcript("f5d6")
    possible, history = board.get_possible_moves(), board.get_move_history()
    before = [(move.notation, move.flip_sets) for move in possible + history]
    board.get_possible_moves().clear()
    board.get_move_history().clear()
    assert (board.get_possible_moves(), board.get_move_history()) == (possible, history)
    board.undo_last_move()
    board.apply_move("f6")
    del board
    gc.collect()
    assert [(move.notation, move.flip_sets) for move in possible + history] == before


def test_boards_are_equal_when_discs_and_side_to_move_are():
    one, other = map(OthelloBoard.from_transcript, ["d3c3c4e3", "c4c3d3e3"])
    assert one.get_move_history() != other.get_move_history()
    assert one == other == OthelloBoard.from_obf(one.to_obf())
    assert one.key() == other.key()
    assert OthelloBoard() not in (one, OthelloBoard.from_obf(WHITE_STARTS), naive.START, None)


def test_boards_are_not_hashable():
    with pytest.raises(TypeError, match="unhashable"):
        hash(OthelloBoard())


def test_keys_follow_equality():
    swap_colours = str.maketrans("XO", "OX")
    positions = {random_board(seed, seed % 9).to_obf() for seed in range(200)}
    positions |= {text.translate(swap_colours) for text in positions}
    positions |= {text[:-1] + side for text in positions for side in "XO"}
    assert len({OthelloBoard.from_obf(text).key() for text in positions}) == len(positions)


def test_a_key_stays_as_it_was():
    board = OthelloBoard()
    table = {board.key(): "start"}
    board.apply_move("f5")
    assert board.key() not in table
    assert table[OthelloBoard().key()] == "start"


def test_root_is_a_new_board_at_the_start_of_the_game():
    board = OthelloBoard.from_obf(BLACK_MUST_PASS)
    board.apply_move("pass")
    root = board.root()
    assert (root.to_obf(), root.get_move_history()) == (BLACK_MUST_PASS, [])
    assert board.get_move_history() == [OthelloMove.PASS]


@pytest.mark.parametrize("seed", range(30))
def test_a_transcript_brings_back_the_whole_game(seed):
    rng = random.Random(seed)
    board = OthelloBoard.from_obf(naive.random_position(rng).to_obf() if seed % 2 else naive.START)
    while moves := board.get_possible_moves():
        board.apply_move(rng.choice(moves))
    again = OthelloBoard.from_transcript(board.to_transcript())
    assert (again, again.root()) == (board, board.root())
    assert again.get_move_history() == board.get_move_history()


def test_a_transcript_leaves_passes_out():
    assert OthelloBoard.from_transcript(THIRTEEN_PASSES).to_transcript() == THIRTEEN_PASSES
    assert OthelloBoard().to_transcript() == ""


def test_a_pass_is_put_in_only_before_the_next_move():
    waiting = OthelloBoard.from_transcript("d3c3b3b2f5a3a1c1")
    assert waiting.get_possible_moves() == [OthelloMove.PASS]
    history = OthelloBoard.from_transcript("d3c3b3b2f5a3a1c1e3").get_move_history()
    assert [move.notation for move in history[-3:]] == ["c1", "pass", "e3"]


def test_an_illegal_transcript_names_the_move():
    with pytest.raises(IllegalMoveError, match=r"move 2.*d4 is taken; c3, e3 and c5 are possible"):
        OthelloBoard.from_transcript("d3d4d5")
    with pytest.raises(InvalidMoveError, match="move 3"):
        OthelloBoard.from_transcript("f5d6c9")


@pytest.mark.parametrize("text", ["", naive.START[1:], "-" + naive.START, "?" + naive.START[1:]])
def test_a_bad_position_is_refused(text):
    with pytest.raises(ValueError, match=r"64|square"):
        OthelloBoard.from_obf(text)


def test_white_can_move_first():
    board = OthelloBoard.from_obf(WHITE_STARTS)
    board.apply_move("e3")
    again = OthelloBoard.from_transcript(board.to_transcript())
    assert again["e3"] is again.root().current_player is Player.WHITE


def test_the_view_shares_its_board():
    board = OthelloBoard()
    view = OthelloView(board)
    board.apply_move("d3")
    assert str(view) == str(board)
    assert str(view).splitlines() == [
        "- 0 1 2 3 4 5 6 7",
        "0 . . . . . . . .",
        "1 . . . . . . . .",
        "2 . . . B . . . .",
        "3 . . . B B . . .",
        "4 . . . B W . . .",
        "5 . . . . . . . .",
        "6 . . . . . . . .",
        "7 . . . . . . . .",
        "White to move",
    ]


def test_the_view_of_a_finished_board_gives_no_one_the_move():
    assert str(OthelloBoard.from_transcript(THIRTEEN_PASSES)).endswith("\nGame over")


def test_the_view_needs_a_board():
    with pytest.raises(TypeError, match="board must be an OthelloBoard"):
        OthelloView("f5")


@pytest.mark.parametrize("symmetry", Symmetry, ids=lambda symmetry: symmetry.name)
class TestEachSymmetry:
    def test_moves(self, symmetry):
        for square in naive.SQUARES:
            image = OthelloMove(square).transformed(symmetry)
            assert image.position == naive.SYMMETRIES[symmetry.name](*square)
            assert image.transformed(symmetry.inverse).position == square
        assert OthelloMove.PASS.transformed(symmetry) == OthelloMove.PASS

    def test_positions(self, symmetry):
        for seed in range(20):
            position = naive.random_position(random.Random(seed))
            board = OthelloBoard.from_obf(position.to_obf())
            image = board.transformed(symmetry)
            assert image.to_obf() == position.transformed(symmetry.name).to_obf()
            assert image.get_value() == board.get_value()
            assert board.to_obf() == position.to_obf()

    def test_a_game_is_turned_with_its_history(self, symmetry):
        board = OthelloBoard.from_transcript(THIRTEEN_PASSES)
        image, replayed = board.transformed(symmetry), board.root().transformed(symmetry)
        assert image.root() == replayed
        for move in board.get_move_history():
            replayed.apply_move(move.transformed(symmetry))
        assert image == replayed
        assert [(move, move.flip_sets) for move in image.get_move_history()] == [
            (move, move.flip_sets) for move in replayed.get_move_history()
        ]


def test_canonical_keys_are_equal_exactly_for_symmetric_positions():
    positions = [naive.random_position(random.Random(seed)) for seed in range(20)]
    positions += [naive.Position.from_obf(random_board(n, n % 4).to_obf()) for n in range(60)]
    positions += [position.after(naive.PASS) for position in positions]
    pairs = set()
    for position in positions:
        images = [position.transformed(name).to_obf() for name in naive.SYMMETRIES]
        pairs |= {(min(images), OthelloBoard.from_obf(text).canonical_key()) for text in images}
    naive_keys, keys = zip(*pairs, strict=True)
    assert len(set(naive_keys)) == len(set(keys)) == len(pairs)


@pytest.mark.parametrize("seed", range(20))
def test_the_canonical_symmetry_leads_to_the_canonical_key(seed):
    board = random_board(seed, 3 * seed)
    symmetry = board.canonical_symmetry()
    assert isinstance(symmetry, Symmetry)
    assert board.transformed(symmetry).key() == board.canonical_key()


@pytest.mark.parametrize("subject", [OthelloBoard(), OthelloMove(2, 3)], ids=["board", "move"])
def test_a_bad_symmetry_is_refused(subject):
    with pytest.raises(ValueError, match="symmetry"):
        subject.transformed(8)
    with pytest.raises(TypeError, match="symmetry"):
        subject.transformed("left")
