"""The console's `save` and `load`."""

import os
from pathlib import Path

import pytest

from roundel import OthelloBoard
from roundel.records import GameRecord, read_games, read_trees, write_games
from tests.support.console import first_move, play
from tests.support.files import NO_SUCH_FILE
from tests.support.helpers import THIRTEEN_PASSES, run_roundel

posix_paths = pytest.mark.skipif(os.name != "posix", reason="Windows reads such a path otherwise")


@pytest.fixture(autouse=True)
def in_an_empty_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


def test_a_game_goes_on_in_another_process():
    assert "Saved game.ggf." in run_roundel(stdin="f5\nd6\nsave game.ggf\n").stdout
    done = run_roundel(stdin="load game.ggf\nc3\nshowHistory\n")
    assert done.stdout.endswith("Black: (2, 2)\nWhite: (5, 3)\nBlack: (4, 5)\n> \n")


@pytest.mark.parametrize("name", ["a.txt", "a.ggf", "a.sgf", "a.pgn", "a.csv", "a.ggf.gz", "a"])
@pytest.mark.parametrize("moves", ["", "f5 d6 c3", "d3 c3 b3 b2 f5 a3 a1 c1 pass"])
def test_load_brings_back_what_was_saved(name, moves):
    saved, _ = play(*moves.split(), f"save {name}")
    loaded, replies = play("c4", f"load {name}")
    assert loaded.get_move_history() == saved.get_move_history()
    assert replies[2].startswith(f"Loaded {name}.\n\n{saved}")


@pytest.mark.parametrize("name", ["a.txt", "a.ggf", "a.sgf", "a.pgn"])
def test_the_first_move_stays_white_s(name):
    play("e3", f"save {name}", board=OthelloBoard.from_obf(OthelloBoard().to_obf()[:-1] + "O"))
    assert play(f"load {name}", "showHistory")[1][2] == "White: (2, 4)"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("My Game.TXT", "My Game.TXT"),
        ('"two  spaces.txt"', "two  spaces.txt"),
        ("'quoted name.ggf'", "quoted name.ggf"),
        ("\u201ccurly.txt\u201d", "curly.txt"),
        ("Black's game.txt", "Black's game.txt"),
        ("round 2", "round 2"),
        ("\uff47\uff41\uff4d\uff45.txt", "\uff47\uff41\uff4d\uff45.txt"),
        ("~/game.txt", "home/game.txt"),
        ('"~/a game.txt"', "home/a game.txt"),
        pytest.param("~draft.txt", "~draft.txt", marks=posix_paths),
        pytest.param(r"a\ \(1\).txt", "a (1).txt", marks=posix_paths),
    ],
    ids=ascii,
)
def test_file_names_as_people_type_them(typed, name):
    play("f5", f"SAVE {typed} ")
    assert [game.board().to_transcript() for game in read_games(Path(name).absolute())] == ["f5"]
    assert play(f"load  {typed}")[0].to_transcript() == "f5"


def test_a_file_of_several_games():
    write_games("club games.ggf", ["f5", "d3c3", "c4"])
    board, replies = play("load club games.ggf")
    assert board.to_transcript() == "f5"
    assert "game 1 of club games.ggf. For the next, type: load club games.ggf 2\n" in replies[1]
    assert play("load club games.ggf 2")[0].to_transcript() == "d3c3"
    board, replies = play('load "club games.ggf" 3')
    assert board.to_transcript() == "c4"
    assert replies[1].startswith("Loaded game 3 of club games.ggf.\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("load", "load needs a file name"),
        ('save ""', "save needs a file name"),
        ("load missing.txt", f"missing.txt: {NO_SUCH_FILE}"),
        ("load home", "home"),
        ("load empty.txt", "empty.txt holds no games"),
        ("load notes.txt", "holds no games"),
        ("load illegal.txt", "d4 is taken"),
        ("load two.txt 3", "two.txt has no game 3: it holds 2"),
        ("load two.txt 0", "games count from 1"),
        ("load a\0b", "null"),
        ("save missing/game.txt", "No such file"),
        ("save home", "home"),
    ],
    ids=ascii,
)
def test_a_failure_changes_nothing(line, cause):
    files = {"empty.txt": "", "notes.txt": "milk", "illegal.txt": "d3d4", "two.txt": "d3\nc4\n"}
    for name, content in files.items():
        Path(name).write_text(content)
    board, replies = play("f5", line)
    assert replies[2].startswith("Sorry, ")
    assert replies[2].isprintable()
    assert cause in replies[2]
    assert board.to_transcript() == "f5"
    assert {name: Path(name).read_text() for name in os.listdir() if name != "home"} == files


@pytest.mark.parametrize(("old", "which"), [("d3\nc4\n", ", as game 3 of 3"), ("milk\n", "")])
def test_save_adds_to_a_file_and_keeps_one_copy(old, which):
    Path("a.txt").write_text(old)
    _, replies = play("f5", "save a.txt", "d6", "save a.txt")
    assert replies[2] == f"Saved a.txt{which}; the old a.txt is kept as a.txt.bak."
    assert replies[4] == f"Saved a.txt{which}."
    assert (Path("a.txt").read_text(), Path("a.txt.bak").read_text()) == (f"{old}f5d6\n", old)


def test_a_finished_game_stays_open_until_it_is_finished_again():
    write_games("a.txt", [THIRTEEN_PASSES])
    lines = ["load a.txt", "showValue", "hint", "undo", "pass", "showValue"]
    _, replies = play(*lines)
    assert replies[1].endswith("Final score: Black 0, White 59. White wins.")
    assert replies[2:4] == ["Value: -59", "Sorry, the game is over."]
    assert replies[5:] == [replies[1].removeprefix("Loaded a.txt.\n") + "\n"]


def test_a_bot_goes_on_from_a_loaded_game_unless_it_is_finished():
    write_games("a.txt", ["f5", THIRTEEN_PASSES])
    assert play("load a.txt", white=first_move)[0].to_transcript() == "f5f4"
    for side in ("black", "white"):
        assert play("load a.txt 2", **{side: first_move})[0].is_finished()


def test_names_stay_with_a_loaded_game():
    record = GameRecord(OthelloBoard.from_transcript("f5"), black="bot-a\x1b[2J", white="bot-b")
    write_games("a.sgf", [record])
    _, replies = play("load a.sgf", "save same.sgf", "save same.txt", "d6", "save other.sgf")
    assert "\x1b" not in replies[1]
    assert "against bot-b." in replies[1]
    assert "cannot hold players" in replies[3]
    assert [next(read_games(name)).white for name in ("same.sgf", "other.sgf")] == ["bot-b"] * 2


def test_the_notes_of_a_loaded_game_stay_with_the_moves_that_stay():
    Path("a.sgf").write_text("(;GM[2];B[f5]C[Usual]CR[a1](;W[d6];B[c3]C[Tiger])(;W[f6]))")
    _, replies = play("load a.sgf", "undo", "c5", "save a.sgf")
    assert "Note: a.sgf, game 1: drawings" in replies[1]
    assert str(next(read_trees("a.sgf"))) == "1. f5 {Usual} 1... d6 (1... f6) 2. c5"
