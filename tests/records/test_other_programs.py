"""What we write, as other programs need it."""

import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from roundel import OthelloBoard
from roundel.records import GameRecord, parse_games, read_games, write_games
from tests.support.reading import LONG, SHORT

pytestmark = pytest.mark.filterwarnings("error")

play = OthelloBoard.from_transcript


def text_of(record, path):
    write_games(path, record)
    assert list(read_games(path)) == [record]
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("headers", "kept"),
    [
        ({}, ["TY[8]"]),
        (
            {"TY": "8", "RB": "1500.5", "TI": "5:00//2:00"},
            ["TY[8]", "RB[1500.5]", "TI[5:00//2:00]"],
        ),
        ({"TY": "8r", "RB": "n/a", "TB": "aa", "KM": "1", "RE": "+4:s", "Round": "1"}, ["TY[8]"]),
    ],
)
def test_ggf_has_only_what_nboard_takes(tmp_path, headers, kept):
    record = GameRecord(play("f5"), black="a ;)", event="Club", result=4, headers=headers)
    text = text_of(record, tmp_path / "a.ggf")
    tags = re.findall(r"[A-Z]+\[[^]]*\]", text)
    assert [tag for tag in tags if not re.match("GM|PB|BO|CO|B", tag)] == ["RE[+4]", *kept]
    assert text.count(";)") == 1


def test_ggf_and_sgf_of_the_first_release():
    start = "8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *"
    [ggf] = parse_games(f"(;GM[Othello]EV[Club]RE[?]TY[8]CO[a=b]XH[Round=1]BO[{start}]B[f5];)")
    assert (ggf.event, ggf.headers) == ("Club", {"TY": "8", "CO": "a=b", "Round": "1"})
    moves = [*re.findall("..", LONG[:36]), "PA"]
    nodes = "".join(f";{'BW'[ply % 2]}[{move}]" for ply, move in enumerate(moves))
    [sgf] = parse_games(f"(;GM[2]FF[4]CA[UTF-8]SZ[8]\nRE[?]TB[5:00]\n{nodes})")
    assert sgf == GameRecord(play("".join(moves)), headers={"TB": "5:00"})


def test_sgf_has_no_passes_and_no_territory(tmp_path):
    record = GameRecord(play(LONG), headers={"TB": "5:00", "TW": "4:00", "PC": "Club"})
    text = text_of(record, tmp_path / "a.sgf")
    assert "".join(re.findall(r";[BW]\[(.*?)\]", text)) == LONG
    assert [tag in text for tag in ("TB[", "TW[", "PC[Club]")] == [False, False, True]


@pytest.mark.skipif("ROUNDEL_EDAX" not in os.environ, reason="ROUNDEL_EDAX does not name an Edax")
@pytest.mark.parametrize("name", ["a.sgf", "a.ggf"])
def test_edax_reads_whole_games(tmp_path, name):
    edax, copy = Path(os.environ["ROUNDEL_EDAX"]), tmp_path / "copy.txt"
    games = [GameRecord(play(game), event="Club", headers={"ABC": "1"}) for game in (LONG, SHORT)]
    write_games(tmp_path / name, games)
    command = [edax, "-n", "1", "-book-file", tmp_path / "book"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=edax.parent, text=True) as process:
        print("base convert", tmp_path / name, copy, file=process.stdin, flush=True)
        # The end of its input would stop Edax before it has begun.
        deadline = time.monotonic() + 30
        while not copy.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
    assert copy.read_text().lower().split() == [LONG, SHORT]
