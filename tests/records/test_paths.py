"""Folders, patterns and lists of files, and what `roundel convert` does to an old file."""

import os

import pytest

from roundel import OthelloBoard
from roundel.records import GameRecord, RecordError, RecordWarning, read_games, write_games
from tests.support.helpers import run_roundel
from tests.support.reading import transcripts

pytestmark = pytest.mark.filterwarnings("error")

needs_links = pytest.mark.skipif(os.name != "posix", reason="needs links")


def game(name):
    return GameRecord(OthelloBoard.from_transcript("f5"), black=name, result=0)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "games"
    (folder / "old").mkdir(parents=True)
    write_games(folder / "b.pgn.gz", "f5d6")
    write_games(folder / "a.wtb", game("bot-a"))
    write_games(folder / "old" / "[c].txt", "f5f6")
    for name, text in {"notes.txt": "Enjoy", "README": "c4", ".x": "c4", "a.bak": "c4"}.items():
        (folder / name).write_text(text)
    return folder


def test_a_folder_a_pattern_and_a_list(folder):
    everything = ["f5", "f5d6", "f5f6"]
    for path in (folder, folder / "*", f"{folder}/**", [folder / "[ab].*", folder / "old"]):
        assert transcripts(read_games(path)) == everything
    assert transcripts(read_games(folder / "old" / "[c].txt")) == ["f5f6"]
    as_a_shell_expands = [folder / f"a.{suffix}" for suffix in ("jou", "trn", "wtb")]
    assert list(read_games(iter(as_a_shell_expands))) == [game("bot-a")]


def test_names_that_only_begin_as_a_licence_does(tmp_path):
    (tmp_path / "Licence Cup").mkdir()
    for name in ("Licence Cup/a.txt", "licensed.txt", "readme first.txt", "LICENSE.txt"):
        (tmp_path / name).write_text("f5")
    assert len(list(read_games(tmp_path))) == 3


def test_a_gradebook_and_a_picture_in_a_folder_are_passed_over(folder):
    (folder / "grades.csv").write_text("name,points,games\nbot-a,6,8\n")
    (folder / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    assert transcripts(read_games(folder)) == ["f5", "f5d6", "f5f6"]
    (folder / "marks.csv").write_text("a1,6,8\n")
    with pytest.warns(RecordWarning, match=r"marks\.csv is passed over"):
        assert len(list(read_games(folder))) == 3


def test_a_folder_with_brackets_in_a_pattern(tmp_path):
    (tmp_path / "Club [2024]").mkdir()
    write_games(tmp_path / "Club [2024]" / "a.pgn", "f5")
    for pattern in ("Club [2024]/*.pgn", "**/Club [2024]/*.pgn"):
        assert transcripts(read_games(tmp_path / pattern)) == ["f5"]


@needs_links
def test_links_in_a_folder_are_followed_once(tmp_path, folder):
    (links := tmp_path / "links").mkdir()
    for name, target in {"a": folder / "old", "b": folder / "old", "circle": links}.items():
        (links / name).symlink_to(target)
    assert transcripts(read_games(links)) == ["f5f6"]
    (links / "gone.pgn").symlink_to(tmp_path / "gone.pgn")
    with pytest.raises(FileNotFoundError, match="gone"):
        read_games(links)


def test_nothing_to_read_is_an_error_at_the_call(tmp_path):
    for path in (tmp_path, tmp_path / "*.wtb", [tmp_path / "a.txt"]):
        with pytest.raises(FileNotFoundError):
            read_games(path)


def test_an_error_names_its_file_in_a_folder(folder):
    (folder / "c.txt").write_text("f5f5")
    with pytest.raises(RecordError, match=r"c\.txt, game 1"):
        list(read_games(folder))


def test_the_commands_expand_patterns(folder):
    def run(*arguments):
        return run_roundel(*arguments, cwd=folder.parent).stdout

    assert "Wrote 3 games" in run("convert", "games", "all.ggf")
    assert len(run("solve", "games/*.gz", "games/a.wtb", "--depth", 1).splitlines()) == 1 + 2
    assert "f6" in run("review", "games/*", "--game", 3, "--depth", 1)


@needs_links
@pytest.mark.parametrize("has_own_tables", [False, True])
def test_wthor_names_follow_a_link(tmp_path, has_own_tables):
    (tmp_path / "store").mkdir()
    real, link = tmp_path / "store" / "real.wtb", tmp_path / "link.wtb"
    if has_own_tables:
        write_games(link, game("stale"))
        link.unlink()
    write_games(real, game("old"))
    link.symlink_to(real)
    write_games(link, game("new"))
    assert list(read_games(real)) == list(read_games(link)) == [game("new")]
    assert (tmp_path / "link.jou").exists() == has_own_tables
