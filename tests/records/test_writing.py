"""Writing game files, and `roundel convert`."""

import csv
import gzip
import os
import random
import re
import tempfile
import warnings
from pathlib import Path

import pytest

from roundel import OthelloBoard
from roundel.records import (
    FORMATS,
    GameRecord,
    RecordError,
    RecordWarning,
    read_games,
    read_trees,
    write_games,
)
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board, run_roundel
from tests.support.properties import given, st

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*its result is stored as")

GAMES = Path(__file__).parent / "games"
play = OthelloBoard.from_transcript

# Everything that means something to one of the formats.
AWKWARD = [
    *"[](){};:,'\"\\\n\r\t =+@%é表\0\x85",
    "%0A",
    "%25",
    "%20",
    "(;GM[2]",
    '\n[Event "',
    "f5d6",
    "f5d6c3d3",
    ";)",
    "%3B",
    "EV:",
    "black,white,moves",
    "26",
    '"position":{',
    "\x1b$B",
    "a",
]
texts = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join)
TAKEN = [
    "B",
    "AB",
    "BO",
    "GM",
    "TY",
    "RE",
    "XH",
    "C",
    "CO",
    "EV",
    "TB",
    "FEN",
    "Black",
    "Result",
    "Variant",
    "Margin",
]
values = texts | st.sampled_from(["8", "8a", "15:00", "+4:s", "1-0", "+4:r", "W+R", "34-30"])


@st.composite
def boards(draw):
    rng = random.Random(draw(st.integers(0, 10**6)))
    start = random_board(rng.random(), rng.choice([0, 0, 1, 55])).to_obf()
    board = OthelloBoard.from_obf(start)
    for _ in range(rng.choice([0, 1, 3, 57, 200])):
        if moves := board.get_possible_moves():
            board.apply_move(rng.choice(moves))
    while board.outcome() and not board.is_finished():
        board.apply_move("pass")
    return board


records = st.builds(
    GameRecord,
    boards(),
    black=texts,
    white=texts,
    event=texts,
    date=texts,
    result=st.none() | st.integers(-64, 64) | st.floats(-100, 100),
    headers=st.dictionaries(texts | st.sampled_from(TAKEN), values, max_size=3),
)


def round_trip(games, format):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games")
        assert write_games(path, iter(games), format=format) == len(games)
        return list(read_games(path))


@pytest.mark.parametrize("format", ["ggf", "sgf", "pgn"])
@given(st.lists(records, max_size=3))
def test_everything_survives(format, games):
    assert round_trip(games, format) == games


@given(st.lists(records, max_size=3))
def test_all_but_headers_survives_csv(games):
    games = [game.replace(headers=None) for game in games]
    assert round_trip(games, "csv") == games


@pytest.mark.parametrize("format", ["transcripts", "sgf-quarry"])
@given(st.lists(boards(), max_size=3))
def test_moves_survive(format, games):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*a last pass")
        again = round_trip(games, format)
    assert [game.board().to_transcript() for game in again] == [b.to_transcript() for b in games]


@pytest.mark.parametrize("format", ["ggf", "sgf", "pgn", "csv", "transcripts"])
def test_a_last_pass_and_white_moving_first_survive(format):
    for text in (f"{BLACK_MUST_PASS};pa", f"{BLACK_MUST_PASS[:-1]}O;h2", f"{BLACK_MUST_PASS};"):
        assert round_trip([text], format) == [GameRecord(play(text))]


@pytest.mark.parametrize("format", FORMATS)
def test_no_games(format):
    assert round_trip([], format) == []


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        (
            "ggf",
            "(;GM[Othello]PB[a%5D%0A]RE[-4]CO[XH:Round=1]BO[8 -------- -------- -------- ---O*--- "
            "---*O--- -------- -------- -------- *]TY[8]B[f5]W[d6];)\n",
        ),
        (
            "sgf",
            "(;GM[2]FF[4]CA[UTF-8]SZ[8]\nPB[a\\]\n]RE[W+4]XH[Round=1]\n"
            "AB[e4][d5]AW[d4][e5]PL[B]\n;B[f5];W[d6])\n",
        ),
        (
            "sgf-quarry",
            "(;GM[2]FF[4]CA[UTF-8]SZ[8]\nPB[a\\]\n]RE[W+4]XH[Round=1]\n;B[fe];W[df])\n",
        ),
        ("pgn", '[Black "a]%0A"]\n[Result "30-34"]\n[Round "1"]\n\n1. f5 d6 30-34\n\n'),
    ],
)
def test_the_files_of_this_release(tmp_path, format, expected):
    record = GameRecord(play("f5d6"), black="a]\n", result=-4, headers={"Round": "1"})
    write_games(tmp_path / "a", record, format=format)
    assert (tmp_path / "a").read_bytes() == expected.encode()
    assert list(read_games(tmp_path / "a")) == [record]


@pytest.mark.parametrize("game", ["f5d6c3", "d3c5f6", "c4e3f6", "e6f4c3"])
def test_wthor_turns_games_to_open_with_f5(tmp_path, game):
    record = GameRecord(play(game), black="Équipe", event="Club", date="1999", result=-4)
    write_games(tmp_path / "a.wtb", record)
    data = (tmp_path / "a.wtb").read_bytes()
    assert data[4:] == b"\1\0\0\0\0\0\xcf\7\x08\0\1\0\1\0\1\0\0\0\x1e\x1e8@!" + bytes(57)
    assert list(read_games(tmp_path / "a.wtb")) == [record.replace(board=play("f5d6c3"))]


@given(st.integers(0, 10**6))
def test_finished_games_survive_wthor(seed):
    board = random_board(seed)
    [record] = round_trip([board], "wthor")
    assert record.result == board.outcome().margin
    assert record.board().canonical_key() == board.canonical_key()
    assert len(record.board().get_move_history()) == len(board.get_move_history())


def test_wthor_leaves_other_files_their_names(tmp_path):
    def game(name):
        return GameRecord(play("f5"), black=name, result=0)

    write_games(tmp_path / "WTHOR.wtb", game("bot-a"))
    (tmp_path / "WTHOR.wtb").rename(tmp_path / "1999.wtb")
    write_games(tmp_path / "mine.wtb.gz", game("bot-b"))
    write_games(tmp_path / "WTHOR.wtb", game("bot-c"))
    paths = (tmp_path / name for name in ("1999.wtb", "mine.wtb.gz", "WTHOR.wtb"))
    assert [game.black for path in paths for game in read_games(path)] == [
        "bot-a",
        "bot-b",
        "bot-c",
    ]


@pytest.mark.parametrize(
    ("format", "details", "loss"),
    [
        ("transcripts", {"white": "a"}, "players"),
        ("transcripts", {"result": 2}, "results"),
        ("csv", {"headers": {"a": "b"}}, "headers"),
        ("ggf", {"black": "\ud800"}, "text that is not Unicode"),
        ("wthor", {"black": "x" * 20}, "long or non-Western names"),
        ("wthor", {"event": "表"}, "long or non-Western names"),
        ("wthor", {"date": "2020-02-03"}, "dates other than a year"),
        ("wthor", {"date": "2020"}, "different years"),
        ("wthor", {"result": 0.5}, "results"),
        ("wthor", {"board": play("f5"), "result": None}, "results"),
        ("wthor", {"headers": {"a": "b"}}, "headers"),
        ("wthor", {"headers": {"TheoreticalScore": "3", "TheoreticalDepth": "24"}}, "mixed depths"),
    ],
)
def test_what_is_lost_is_said(format, details, loss):
    plain = GameRecord(play(THIRTEEN_PASSES), result=-64)
    with pytest.warns(RecordWarning, match=rf"cannot hold .*{loss}.* \(1 of 2 games\)") as caught:
        assert len(round_trip([plain, plain.replace(**details)], format)) == 2
    assert [warning.filename for warning in caught] == [__file__]


def test_a_packed_copy_does_not_rename_the_players_of_the_original(tmp_path):
    games = [GameRecord(play("f5"), black=name, result=0) for name in ("bot-a", "bot-b")]
    write_games(tmp_path / "WTHOR.wtb", games)
    (tmp_path / "WTHOR.wtb").rename(tmp_path / "1999.wtb")
    write_games(tmp_path / "1999.wtb.gz", games[::-1])
    assert list(read_games(tmp_path / "1999.wtb")) == games


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    write_games(tmp_path / "a.csv", GameRecord(play("f5"), black="=1+1", white="@a", result=-2))
    rows = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))
    assert rows[1] == ["'=1+1", "'@a", "", "", "-2", "f5"]


def interrupted():
    yield "f5"
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("name", "games", "error", "message"),
    [
        ("a.ggf", lambda: ["f5", None], TypeError, "not NoneType"),
        ("a.pgn.gz", lambda: ["f5", "f5f5"], RecordError, "game 2: move 2"),
        ("a.txt", interrupted, KeyboardInterrupt, None),
        ("a.wtb", lambda: [f"{BLACK_MUST_PASS};"], RecordError, "set-up position"),
        ("a.sgf", lambda: [GameRecord(play(""), black="x" * 10**6)], RecordError, "limit"),
        ("a.csv", lambda: [GameRecord(play(""), black="x" * 2**17)], RecordError, "limit"),
        ("a.zip", lambda: ["f5"], ValueError, "cannot tell a format"),
    ],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, name, games, error, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(error, match=message):
        write_games(tmp_path / name, games())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "old"}


def test_a_missing_folder_is_named(tmp_path):
    path = tmp_path / "none" / "a.ggf"
    with pytest.raises(FileNotFoundError) as caught:
        write_games(path, [])
    assert caught.value.filename == str(path)


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_file_keeps_its_link_and_mode(tmp_path):
    target, link = tmp_path / "a.txt", tmp_path / "link.txt"
    target.touch(0o600)
    link.symlink_to(target)
    write_games(link, "f5d6")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("f5d6\n", 0o600)


def test_convert(tmp_path):
    inputs, output = [GAMES / "club.ggf", GAMES / "club.sgf"], tmp_path / "all.PGN.gz"
    done = run_roundel("convert", *inputs, output)
    assert (done.returncode, done.stdout, done.stderr) == (0, f"Wrote 5 games to {output}\n", "")
    assert gzip.decompress(output.read_bytes()).startswith(b'[Date "2020')
    assert list(read_trees(output)) == list(read_trees(inputs))
    again = run_roundel("convert", *inputs, output)
    assert (again.returncode, again.stderr, os.listdir(tmp_path)) == (0, "", [output.name])


def test_convert_with_bad_games(tmp_path):
    source, output = tmp_path / "in", tmp_path / "out"
    source.write_text('[Black "a"]\nf5d6\n[Black "b"]\nd3d4')
    assert run_roundel("convert", source, output).returncode == 2
    failed = run_roundel("convert", source, output, "--to", "transcripts")
    assert (failed.returncode, output.exists()) == (1, False)
    assert "game 2 (line 3): move 2: d4 is taken" in failed.stderr
    done = run_roundel("convert", source, output, "--to", "transcripts", "--skip-errors")
    assert (done.returncode, output.read_text()) == (0, "f5d6\n")
    assert re.fullmatch(
        r"roundel: warning: skipped .*\nroundel: warning: .*players.*\n", done.stderr
    )
    source.write_text("")
    assert run_roundel("convert", source, output, "--to", "ggf").returncode == 1
    assert output.read_text() == "f5d6\n"


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
def test_convert_into_a_pipe():
    done = run_roundel("convert", GAMES / "club.csv", "/dev/stdout", "--to", "transcripts")
    assert (done.returncode, done.stdout) == (0, "e6f4e3f6g5d6e7f5c5\nf5d6\n")
