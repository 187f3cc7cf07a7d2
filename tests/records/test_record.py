"""`GameRecord` as a value."""

import copy
import datetime
import pickle

import pytest

from roundel import OthelloBoard
from roundel._othello.games import as_board
from roundel.records import GameRecord, Problem, RecordError, RecordWarning
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES

RECORD = GameRecord(
    OthelloBoard.from_transcript(f"{BLACK_MUST_PASS};h2"),
    black="bot-a",
    white="bot-b",
    event="Club",
    date="2020",
    result=-4,
    headers={"Round": "1"},
)
PICKLE = (
    b"\x80\x04\x95\xce\x00\x00\x00\x00\x00\x00\x00\x8c\x08builtins\x94\x8c\x07getattr\x94\x93\x94\x8c\x0froundel."
    b"records\x94\x8c\nGameRecord\x94\x93\x94\x8c\x08_restore\x94\x86\x94R\x94K\x01(\x8cBO"
    b"OOOOOOXXOXOOOX-XXOXOOXXXXXXXXXXXXOOOXXXXXOXX"
    b"XXXXXOOOX--XXXXXX-- X\x94C\x02@\x0f\x94\x8c\x05bot-a\x94\x8c\x05bot-b\x94\x8c"
    b"\x04Club\x94\x8c\x042020\x94J\xfc\xff\xff\xff\x8c\x05Round\x94\x8c\x011\x94\x86\x94\x85\x94t\x94\x86\x94R\x94."
)


def test_a_record_shares_nothing():
    board, headers = OthelloBoard.from_transcript("f5"), {"Round": "1"}
    record = GameRecord(board, headers=headers)
    for changed in (board, record.board()):
        changed.apply_move("d6")
    for changed in (headers, record.headers):
        changed.clear()
    assert (record.board().to_transcript(), record.headers) == ("f5", {"Round": "1"})
    for name in ("black", "result", "headers", "other"):
        with pytest.raises(AttributeError):
            setattr(record, name, None)


def test_equality_follows_the_moves_and_every_detail():
    assert len({RECORD, RECORD.replace()}) == 1
    same_position = OthelloBoard.from_obf(RECORD.board().to_obf())
    changes = {"board": same_position, "result": 0, "headers": {}}
    for name, value in (changes | dict.fromkeys(["black", "white", "event", "date"])).items():
        assert RECORD.replace(**{name: value}) != RECORD
    a, b = {"a": "1"}, {"b": "2"}
    assert RECORD.replace(headers=a | b) == RECORD.replace(headers=b | a)


def test_values_are_tidied():
    record = GameRecord(OthelloBoard(), black="", date=datetime.date(2020, 2, 3), result=4.0)
    assert (record.black, record.date, repr(record.result)) == (None, "2020-02-03", "4")


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("board", "f5", TypeError),
        ("black", 1, TypeError),
        ("date", 2020, TypeError),
        ("result", "4", TypeError),
        ("result", True, TypeError),
        ("result", float("nan"), ValueError),
        ("result", -(10**400), ValueError),
        ("headers", [("a", "b")], TypeError),
        ("headers", {"Round": 1}, TypeError),
    ],
    ids=lambda value: str(value)[:12],
)
def test_wrong_arguments_are_named(name, value, error):
    with pytest.raises(error, match=name):
        RECORD.replace(**{name: value})


def test_the_repr_is_short():
    assert repr(GameRecord(OthelloBoard(), result=0)) == "<GameRecord result=0, moves=0>"
    assert len(repr(RECORD.replace(black="x" * 999, headers={"a": "x" * 999}))) < 150


@pytest.mark.parametrize("value", [RECORD, Problem(OthelloBoard(), {})])
def test_copies(value):
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        data = pickle.dumps(value, protocol)
        assert pickle.loads(data) == copy.deepcopy(value) == value
        assert b"records._" not in data


@pytest.mark.parametrize("kind", [RecordError, RecordWarning])
def test_errors_survive_pickle(kind):
    again = pickle.loads(pickle.dumps(kind("why")))
    assert (type(again), again.args, kind.__module__) == (kind, ("why",), "roundel.records")


def test_old_pickles_open_and_newer_ones_say_so():
    assert pickle.loads(PICKLE) == RECORD
    with pytest.raises(ValueError, match="version 3"):
        pickle.loads(PICKLE.replace(b"K\x01(", b"K\x03("))


def test_a_record_shows_its_replay_in_a_notebook():
    html = RECORD.replace(black="<b>")._repr_html_()
    assert "roundel-replay" in html
    assert "&lt;b&gt; against bot-b" in html


def test_as_board():
    board = OthelloBoard.from_transcript(THIRTEEN_PASSES)
    for game in (board, GameRecord(board), THIRTEEN_PASSES, THIRTEEN_PASSES.encode()):
        assert as_board(game) is not board
        assert as_board(game).get_move_history() == board.get_move_history()
    with pytest.raises(TypeError, match="not list"):
        as_board(["f5"])
