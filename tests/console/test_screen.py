"""The console on a terminal, and what a finished game leaves behind."""

import io
import re

import pytest

from roundel import OthelloBoard
from roundel.controller import OthelloController
from tests.support.classroom import folder_bot, write_files
from tests.support.console import first_move, play
from tests.support.helpers import random_board, run_roundel


@pytest.fixture
def show(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)

    def show(board, typed="", encoding="utf-8", **environment):
        for name, value in {"TERM": "xterm", "COLUMNS": "80", **environment}.items():
            monkeypatch.setenv(name, value)
        terminal = io.TextIOWrapper(io.BytesIO(), encoding)
        terminal.isatty = lambda: True
        OthelloController(io.StringIO(typed), terminal, board=board).run()
        terminal.seek(0)
        return terminal.read()

    return show


@pytest.mark.parametrize("environment", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_without_colour_letters_show_the_discs_and_brackets_the_last(show, environment):
    assert show(OthelloBoard().after("f5"), **environment).splitlines()[2:-1] == [
        "   a  b  c  d  e  f  g  h",
        "1  .  .  .  .  .  .  .  .  0",
        "2  .  .  .  .  .  .  .  .  1",
        "3  .  .  .  .  .  .  .  .  2",
        "4  .  .  .  W  B  *  .  .  3",
        "5  .  .  .  B  B [B] .  .  4",
        "6  .  .  .  *  .  *  .  .  5",
        "7  .  .  .  .  .  .  .  .  6",
        "8  .  .  .  .  .  .  .  .  7",
        "   0  1  2  3  4  5  6  7",
        "Black 4, White 1",
        "Last move: Black, f5 (4, 5)",
        "White to move: f4 (3, 5), d6 (5, 3), f6 (5, 5)",
    ]


def test_discs_are_coloured_and_are_letters_where_there_is_no_circle(show):
    for encoding, black, white in [("utf-8", "\u25cf", "\u25cf"), ("cp1252", "B", "W")]:
        shown = show(OthelloBoard().after("f5"), encoding=encoding)
        assert (shown.count(f";16m {black} "), shown.count(f";231m {white} ")) == (4, 1)


@pytest.mark.parametrize("columns", range(30, 42))
def test_lines_break_only_between_moves(show, columns):
    board = random_board(1, 20)
    shown = show(board, "0 0\n", NO_COLOR="1", COLUMNS=str(columns))
    assert max(map(len, shown.splitlines())) <= columns
    assert not re.search(r"\(\d,\n", shown)
    assert all(f"{move.notation} {move}" in shown for move in board.get_possible_moves())


@pytest.mark.parametrize("command", ["showBoard", "show", "board", "Show board"])
def test_the_board_can_be_shown_again(command):
    replies = play("f5", command)[1]
    assert replies[2] == replies[1]


def test_a_finished_game_prints_its_transcript(show):
    board, [output] = play(black=first_move, white=first_move)
    assert f"\nTranscript: {board.to_transcript()}\n" in output
    assert show(board).split()[-2:] == ["Transcript:", board.to_transcript()]


def test_a_students_bot_can_be_played_against(tmp_path):
    write_files(tmp_path, folder_bot("Mine", -1) | {"bad.py": "def bot(board): 1 / 0"})
    done = run_roundel("--white", "Mine", stdin="f5\nsave game.txt\n", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "game.txt").read_text().strip()) == (0, "f5f6")
    done = run_roundel("--black", "bad.py", cwd=tmp_path)
    assert (done.returncode, "the bot failed: ZeroDivisionError" in done.stderr) == (1, True)


def test_a_game_outlives_its_bot(tmp_path):
    bot = "def bot(board):\n    return {'f5': 'd6'}[board.to_transcript()]\n"
    commands = "f5\nc3\nd3\nsave game.txt\n"
    done = run_roundel(
        "--white", "bad.py", stdin=commands, cwd=write_files(tmp_path, {"bad.py": bot})
    )
    assert "White's bot failed. The moves so far: f5d6c3\n" in done.stdout
    assert (done.returncode, "KeyError: 'f5d6c3'" in done.stderr) == (1, True)
    assert done.stderr.count("  File ") == 1
    assert (tmp_path / "game.txt").read_text().strip() == "f5d6c3d3"
