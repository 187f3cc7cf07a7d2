"""The app's folder: what it offers, and that nothing outside it is read or written."""

import base64
import os
from contextlib import closing

import pytest

from roundel import OthelloBoard
from roundel._app import App
from roundel._app.folder import UserFolder
from roundel._support.runtime import HAS_PROCESSES
from roundel.records import GameRecord, read_games, write_games
from tests.support.app import GAME, Tab, pgn
from tests.support.files import link

BOT = "def bot(board):\n    return board.get_possible_moves()[0]\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "games.pgn").write_text(pgn("f5d6", black="Secret"))
    (tmp_path / "outside" / "bot.py").write_text(BOT)
    return tmp_path / "folder"


@pytest.fixture
def outside(folder):
    """The test fails if a file here has changed."""
    outside = folder.with_name("outside")
    before = {path: path.read_bytes() for path in outside.iterdir()}
    yield outside
    assert {path: path.read_bytes() for path in outside.iterdir()} == before


@pytest.fixture
def tab(folder):
    with closing(App(UserFolder(folder))) as app:
        yield Tab(app)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def add(tab, name, text):
    return tab.ask("files", "add", name=name, data=base64.b64encode(text.encode()).decode())


def test_games_and_bots_are_listed_and_nothing_else(tab, folder):
    write(folder, {"club.pgn": "", "2024/june/a.SGF": "", "mine.py": BOT, "team/bot.py": BOT})
    write(folder, {"README.txt": "", "club.pgn.bak": "", ".git/a.pgn": "", "plot.py": "x = 1"})
    write(folder, {"env/pyvenv.cfg": "", "env/a.txt": "", "NEWS.gz": "", "old.ggf.gz": ""})
    listing = tab.scene("files")
    assert listing["games"] == ["2024/june/a.SGF", "club.pgn", "old.ggf.gz"]
    assert listing["bots"] == ["mine.py", "team"]


def test_the_database_has_each_standard_game_once_and_follows_the_files(folder):
    files = UserFolder(folder)
    assert files.database() is None
    write(folder, {"a.pgn": pgn(), "copy/a.pgn": pgn(), "notes.txt": "Buy milk"})
    write_games(folder / "small.sgf", GameRecord(OthelloBoard(6)))
    assert len(files.database()) == 1
    assert any("small.sgf" in note for note in files.database_notes)
    assert files.database() is files.database()
    write(folder, {"a.pgn": pgn() + pgn("f5f6")})
    assert len(files.database()) == 2


def test_the_page_removes_nothing_from_a_disk(tab, folder):
    write(folder, {"club.pgn": pgn()})
    assert tab.scene("files", "remove", name="club.pgn")["games"] == ["club.pgn"]


def test_an_added_file_replaces_none(tab, folder):
    names = [add(tab, "club.pgn", text)["result"]["name"] for text in ("f5", "f5", "d3")]
    assert names == ["club.pgn", "club.pgn", "club-2.pgn"]
    assert (folder / "club.pgn").read_text() == "f5"


@pytest.mark.parametrize("name", ["bot.py", "bot.ipynb", ".profile", ".hidden.pgn", ""])
def test_the_page_can_add_no_program_or_hidden_file(tab, folder, name):
    assert "is not named as a file of games" in add(tab, name, BOT)["error"]
    assert not os.listdir(folder)


@pytest.mark.parametrize("way", ["dots", "absolute", "linked folder", "linked files"])
def test_no_part_reaches_outside(tab, folder, outside, way):
    start = {"dots": "../outside/", "absolute": f"{outside}/", "linked folder": "link/"}.get(
        way, ""
    )
    if way == "linked folder":
        link(folder / "link", outside)
    for name in ("games.pgn", "bot.py", "new.pgn") if way == "linked files" else ():
        link(folder / name, outside / name)
    tab.scene("study", "open", text="f5")
    refusals = [
        tab.scene("study", "open", text=f"{start}games.pgn")["notice"],
        tab.scene("study", "save", name=f"{start}games.pgn")["notice"],
        tab.scene("study", "save", name=f"{start}new.pgn")["notice"],
        tab.scene("train", "start", kind="file", name=f"{start}games.pgn")["notice"],
        tab.scene("train", "start", kind="faults", name=f"{start}games.pgn")["notice"],
        tab.scene("play", "start", opponent=f"file:{start}bot.py")["notice"],
        tab.ask("files", "read", name=f"{start}games.pgn")["error"],
    ]
    assert all("is outside the folder" in refusal for refusal in refusals), refusals
    add(tab, f"{start}new.pgn", "f5")
    assert tab.scene("files", "database")["players"] == []
    assert tab.scene("files")["bots"] == []


@pytest.mark.parametrize("text", ["../*/*.pgn", "*/../../outside/games.pgn", "~/games.pgn"])
def test_a_paste_is_no_pattern(tab, outside, text):
    assert tab.scene("study", "open", text=text)["notice"].startswith("Sorry")


@pytest.mark.parametrize("opponent", ["gtp:engine", "nboard:engine", "adapted:bot.py", "bot.py"])
def test_an_opponent_is_no_command(tab, opponent):
    scene = tab.scene("play", "start", opponent=opponent)
    assert scene["settings"]["opponent"] != opponent
    assert scene["notice"] or scene["error"]


def test_wthors_names_are_not_taken_from_outside(tab, folder, tmp_path):
    board = OthelloBoard.from_transcript(GAME)
    write_games(folder / "a.wtb", GameRecord(board, black="Secret", white="Other", date="2024"))
    assert "Secret" in tab.scene("files", "database")["players"]
    [table] = (path for path in folder.iterdir() if path.suffix.lower() == ".jou")
    link(table, table.replace(tmp_path / table.name))
    os.utime(folder / "a.wtb", (0, 0))
    assert next(read_games(folder / "a.wtb")).black == "Secret"
    assert "Secret" not in tab.scene("files", "database")["players"]
    assert "is outside the folder" in tab.scene("study", "save", name="a.wtb")["notice"]


def test_work_is_not_stored_through_a_link(tab, folder, outside):
    link(folder / ".roundel", outside)
    assert "is outside the folder" in tab.ask("circle", "forward")["error"]


def test_the_copy_of_a_saved_file_is_not_written_through_a_link(tab, folder, outside):
    write(folder, {"club.pgn": pgn()})
    link(folder / "club.pgn.bak", outside / "games.pgn")
    link(folder / "club.pgn.2.bak", outside / "new.pgn")
    tab.scene("study", "open", text="f5")
    assert tab.scene("study", "save", name="club.pgn")["notice"].startswith("Saved")


@pytest.mark.skipif(not HAS_PROCESSES, reason="a browser needs no lock")
def test_the_logs_lock_is_not_written_through_a_link(tab, folder, outside):
    write(folder, {"lines.pgn": "f5 d6 c3"})
    link(folder / ".practice.jsonl.lock", outside / "games.pgn")
    tab.scene("train", "start", kind="file", name="lines.pgn")
    assert tab.scene("train", "reveal")["notice"].startswith("Sorry")


def test_hidden_files_are_left_alone(tab, folder):
    write(folder, {".git/a.pgn": pgn()})
    assert "is hidden" in tab.scene("study", "open", text=".git/a.pgn")["notice"]
    assert "is hidden" in tab.scene("study", "save", name=".git/b.pgn")["notice"]
