"""Boards and moves as Python values: repr, copy, pickle and subclasses."""

import copy
import multiprocessing
import pickle

import pytest

import roundel
from roundel import (
    BoardDirection,
    BoardPosition,
    FlipSet,
    IllegalMoveError,
    InvalidMoveError,
    OthelloBoard,
    OthelloMove,
    Outcome,
    Player,
    Symmetry,
)
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board


class NamedBoard(OthelloBoard):
    def __init__(self, name):
        super().__init__()
        self.name = name


class SlottedBoard(OthelloBoard):
    __slots__ = ("name",)

    def __init__(self, name="unnamed"):
        self.name = name


def after(board, *moves):
    for move in moves:
        board.apply_move(move)
    return board


def pickled(protocol):
    return lambda value: pickle.loads(pickle.dumps(value, protocol))


BOARDS = {
    "start": OthelloBoard(),
    "opening": OthelloBoard.from_transcript("f5d6c3"),
    "finished": OthelloBoard.from_transcript(THIRTEEN_PASSES),
    "just passed": after(OthelloBoard.from_transcript("d3c3b3b2f5a3a1c1"), "pass"),
    "one closing pass": after(OthelloBoard.from_transcript("e6f4e3f6g5d6e7f5"), "c5", "pass"),
    "set up": after(OthelloBoard.from_obf(BLACK_MUST_PASS), "pass", "h2"),
    "white first": after(OthelloBoard.from_obf(OthelloBoard().to_obf()[:-1] + "O"), "e3"),
    "turned": random_board(1, 9).transformed(Symmetry.ROTATE_90),
}
VALUES = [
    Player.WHITE,
    Symmetry.ROTATE_270,
    BoardPosition(2, -3),
    BoardDirection(1, -1),
    FlipSet(BoardDirection(0, 1), 3),
    Outcome(Player.BLACK, 13, 0, 64),
    OthelloMove(2, 3),
    OthelloMove.PASS,
    BOARDS["opening"].get_move_history()[-1],
]
ERRORS = [InvalidMoveError("not a move"), IllegalMoveError("not now")]
COPIERS = {"copy": copy.copy, "deepcopy": copy.deepcopy}
COPIERS |= {f"pickle {n}": pickled(n) for n in range(pickle.HIGHEST_PROTOCOL + 1)}
BOARD_COPIERS = {**COPIERS, "method": lambda board: board.copy()}


def in_full(value):
    """What a copy must keep, including what `==` leaves out."""
    if isinstance(value, OthelloBoard):
        return type(value), value, value.root(), [in_full(m) for m in value.get_move_history()]
    if isinstance(value, Exception):
        return type(value), value.args
    return type(value), value, getattr(value, "flip_sets", None)


@pytest.mark.parametrize("value", [*VALUES, *BOARDS.values()], ids=lambda value: repr(value)[:40])
def test_a_repr_is_short_and_can_be_pasted_back(value):
    assert eval(repr(value), vars(roundel).copy()) == value
    assert len(repr(value)) < 160


@pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)
def test_values_and_errors_come_back_whole(copier):
    for value in [*VALUES, *ERRORS]:
        assert in_full(copier(value)) == in_full(value)


@pytest.mark.parametrize("copier", BOARD_COPIERS.values(), ids=BOARD_COPIERS)
def test_a_copy_of_a_board_has_the_history_and_is_independent(copier):
    for board in BOARDS.values():
        assert in_full(copier(board)) == in_full(board)
    board = OthelloBoard.from_transcript("f5d6")
    twin = copier(board)
    twin.undo_last_move()
    board.apply_move("c3")
    assert (board.to_transcript(), twin.to_transcript()) == ("f5d6c3", "f5")


@pytest.mark.parametrize("copier", BOARD_COPIERS.values(), ids=BOARD_COPIERS)
@pytest.mark.parametrize("subclass", [NamedBoard, SlottedBoard])
def test_a_subclass_keeps_its_type_and_attributes(subclass, copier):
    board = after(subclass("final"), "f5", "d6")
    twin = copier(board)
    assert in_full(twin) == in_full(board)
    assert (type(twin), twin.name) == (subclass, "final")


def test_boards_made_from_a_subclass_are_of_that_subclass():
    board = after(NamedBoard(name="final"), "f5")
    for made in [board.root(), board.transformed(Symmetry.ROTATE_180)]:
        assert (type(made), made.name) == (NamedBoard, "final")
    for made in [SlottedBoard.from_transcript("f5"), SlottedBoard.from_obf(board.to_obf())]:
        assert (type(made), made.name, made) == (SlottedBoard, "unnamed", board)


def test_a_subclass_may_build_its_own_copying_on_copy():
    class NotedBoard(NamedBoard):
        def __copy__(self):
            twin = self.copy()
            twin.name = [*self.name, "copied"]
            return twin

    board = after(NotedBoard(["final"]), "f5")
    twin = copy.copy(board)
    assert (in_full(twin), twin.name) == (in_full(board), ["final", "copied"])
    for made in [board.copy(), board.after("d6"), board.root(), board.transformed(2)]:
        assert type(made) is NotedBoard
        assert made.name is board.name


def test_a_copy_has_the_state_that_a_subclass_chooses():
    class ForgetfulBoard(NamedBoard):
        def __getstate__(self):
            return self.name

        def __setstate__(self, name):
            self.name, self.cache = name, {}

    class MixedBoard(SlottedBoard):
        pass

    board, mixed = ForgetfulBoard("final"), MixedBoard("final")
    board.cache = mixed.cache = {"f5": 1}
    assert vars(board.copy()) == {"name": "final", "cache": {}}
    assert (mixed.copy().name, vars(mixed.copy())) == ("final", {"cache": {"f5": 1}})
    assert vars(mixed.copy()) is not vars(mixed)


def test_deepcopy_follows_a_subclass_s_attributes():
    board = NamedBoard(["a", "list"])
    board.itself = board
    twin = copy.deepcopy(board)
    assert twin.name == board.name
    assert twin.name is not board.name
    assert twin.itself is twin


def test_everything_goes_through_a_spawned_process():
    sent = [*VALUES, *ERRORS, *BOARDS.values(), after(NamedBoard("final"), "f5")]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        received = pool.map(copy.copy, sent)
        with pytest.raises(IllegalMoveError, match="a1 flips nothing"):
            pool.apply(OthelloBoard.apply_move, (OthelloBoard(), "a1"))
    assert list(map(in_full, received)) == list(map(in_full, sent))
    assert received[-1].name == "final"


STORED_BOARD = (
    b"c__builtin__\ngetattr\n(croundel\nOthelloBoard\nV_restore\ntR(I1\n"
    b"V---------------------------OX------XO--------------------------- X\nC\x03%+\x12tR."
)
STORED_MOVE = (
    b"c__builtin__\ngetattr\n(croundel\nOthelloMove\nV_restore\ntR(I1\nI19\nI134217728\ntR."
)


def test_stored_pickles_still_open():
    assert in_full(pickle.loads(STORED_BOARD)) == in_full(BOARDS["opening"])
    (played,) = OthelloBoard.from_transcript("d3").get_move_history()
    assert in_full(pickle.loads(STORED_MOVE)) == in_full(played)


def test_the_standard_game_is_written_in_the_current_version():
    board = BOARDS["opening"]
    start = "---------------------------OX------XO--------------------------- X"
    assert board.__reduce_ex__(2)[1] == (2, start, b"%+\x12", (8, 8), False)
    (played,) = OthelloBoard.from_transcript("d3").get_move_history()
    assert played.__reduce__()[1] == (2, "d3", 1 << 27, (8, 8))


@pytest.mark.parametrize("stored", [STORED_BOARD, STORED_MOVE], ids=["board", "move"])
def test_a_pickle_from_a_later_release_says_so(stored):
    with pytest.raises(ValueError, match="needs a newer roundel"):
        pickle.loads(stored.replace(b"(I1\n", b"(I3\n"))


@pytest.mark.parametrize(("good", "bad"), [(b"%+", b"%%"), (b"%+", b"%\xff"), (b"-OX", b"OX")])
def test_a_damaged_pickle_is_refused(good, bad):
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(STORED_BOARD.replace(good, bad))
