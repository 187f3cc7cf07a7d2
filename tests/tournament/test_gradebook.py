"""The spreadsheet and the page."""

import csv
import dataclasses
import pickle
import re
from pathlib import Path

import pytest

from roundel.bots import GreedyBot
from roundel.records import RecordWarning, read_games, write_games
from tests.support.arena import play
from tests.support.classroom import FIRST, write_files
from tests.support.helpers import run_roundel


def written(result, path):
    result.write_standings(path)
    return path.read_text("utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("teachers-own")


@pytest.fixture(scope="module")
def result(folder):
    bad = f"def bot(board):\n    secret_plan = open({str(folder / 'absent')!r})\n"
    write_files(folder, {"good.py": FIRST, "bad.py": bad})
    bots = {"good": folder / "good.py", "bad": folder / "bad.py"}
    options = {"time_per_move": 30, "seed": 77, "openings": ["f5d6c3"]}
    return play(bots, against={"house": GreedyBot()}, **options)


def test_the_spreadsheet_has_the_seed_and_says_whether_it_is_complete(result, tmp_path):
    for unplayed, complete in [(0, "yes"), (1, "no")]:
        text = written(dataclasses.replace(result, unplayed=unplayed), tmp_path / "g.csv")
        rows = [(row["complete"], row["seed"]) for row in csv.DictReader(text.splitlines())]
        assert rows == [(complete, "77")] * 2


def test_the_page_has_the_rules_and_the_opening_and_links_each_forfeit(result, tmp_path):
    page = written(result, tmp_path / "g.html")
    for words in ("Complete: 4 games", "Seed 77", "30 s for a move, 60 s to load", "breaks ties"):
        assert words in page
    assert page.count("<mark>f5d6c3</mark>") == page.count("up to move 3, were given") == 4
    linked = re.findall(r'href="#(game-\d)"', page)
    assert linked == re.findall(r'id="(game-\d)".*bad forfeits', page) == ["game-2", "game-4"]
    cut_short = written(dataclasses.replace(result, unplayed=2), tmp_path / "g.html")
    assert "Incomplete: 4 games" in cut_short


def test_the_page_has_no_path_and_no_source(result, folder, tmp_path):
    assert "secret_plan" in result.forfeits[0].traceback
    assert folder.name in result.forfeits[0].reason
    page = written(result, tmp_path / "g.html")
    assert [words in page for words in ("FileNotFoundError", "secret_plan", folder.name)] == [
        True,
        False,
        False,
    ]


def test_an_engines_name_has_no_path(tmp_path):
    done = run_roundel(
        "tournament",
        "greedy",
        f"gtp:{tmp_path / 'absent'} -l 3",
        "--standings=g.html",
        cwd=tmp_path,
    )
    page = (tmp_path / "g.html").read_text("utf-8")
    assert (done.returncode, "gtp:absent -l 3" in page, tmp_path.name in page) == (0, True, False)


def test_a_result_of_the_first_release_still_makes_a_gradebook(tmp_path):
    stored = Path(__file__).parents[1] / "pinned/pickles-1/TournamentResult.pickle"
    result = pickle.loads(stored.read_bytes())
    assert "Incomplete: 1 games, 1 forfeited. Seed 5" in written(result, tmp_path / "g.html")
    assert written(result, tmp_path / "g.csv").endswith(",no,5,,,,1,\n")


def test_a_fixed_opponents_forfeit_earns_nothing_and_fails_the_command(tmp_path):
    house = f"{FIRST}first = bot\nbot = lambda board: board.current_player == 1 or first(board)"
    write_files(tmp_path, {"house.py": house})
    options = ["--against", "house.py", "--standings", "g.csv", "--openings", "none"]
    done = run_roundel("tournament", "engine:8", *options, cwd=tmp_path)
    (row,) = csv.DictReader((tmp_path / "g.csv").read_text().splitlines())
    assert [row[name] for name in ("points", "wins", "losses", "complete")] == [
        "1.0",
        "1",
        "0",
        "no",
    ]
    assert "A fixed opponent forfeited 1 of the games" in done.stdout
    assert (done.returncode, "house forfeited 1 game" in done.stdout) == (1, True)


def test_the_games_are_read_from_a_folder_that_has_the_gradebook_too(result, tmp_path):
    for name in ("grades.csv", "grades.html"):
        result.write_standings(tmp_path / name)
    write_games(tmp_path / "games.pgn", result.games)
    with pytest.warns(RecordWarning, match=r"grades\.html.* is passed over"):
        assert list(read_games(tmp_path)) == list(result.games)
