"""`roundel report`, the pages that commands save, and the filters that they share."""

import io

import pytest

from roundel import OthelloBoard, review, svg
from roundel._cli import main
from roundel.records import GameRecord, read_problems, read_trees, write_games
from roundel.study import puzzle_sheet, puzzles, report
from tests.support.helpers import random_board

ENDING = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O;f1h1c5b4a1"
BOARD = OthelloBoard.from_transcript(ENDING)
GAMES = [
    GameRecord(BOARD, black=black, white="Bot Ada", event=event, date=date, result=12)
    for black, event, date in [
        ("Bot Eve", "Spring Cup", "2019"),
        ("Machine (Eve)", "Spring Cup", "2021"),
        ("Other", "League", "2021"),
        ("Other", "Autumn Cup", "2023"),
    ]
]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_games("club.pgn", GAMES)
    return lambda words: (main(words.split()), *capsys.readouterr())


def test_the_command_gives_what_python_does(run, tmp_path):
    (tmp_path / "lines.txt").write_text(ENDING.replace("f1h1c5b4a1", "h1"))
    found = report(GAMES, player="Ada", repertoire="lines.txt")
    done = run("report club.pgn --player ada --repertoire lines.txt --save ada.html")
    assert done == (0, f"{found}\n", "")
    assert (tmp_path / "ada.html").read_text() == found.to_html()


@pytest.mark.parametrize(
    ("filters", "count"),
    [("", 4), ("--event cup", 3), ("--since 2020 --until 2021", 2), ("--no-programs", 3)],
)
def test_each_command_keeps_the_same_games(run, filters, count):
    words = f"club.pgn --player ada {filters}"
    assert f"Bot Ada: {count} games" in run(f"report {words}")[1]
    assert f"Bot Ada: {count} games" in run(f"review {words}")[1]
    assert f"of {count} games" in run(f"explore {words}")[1]


@pytest.mark.parametrize("command", ["report", "review", "explore", "puzzles"])
def test_each_command_counts_a_game_in_two_files_once(run, command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    # This one is counted in a warning.
    games = [*GAMES, GAMES[0].replace(date="long ago")]
    write_games("club.pgn", games)
    write_games("copy.sgf", games)
    alone = run(f"{command} club.pgn --player ada --since 2019")
    assert "1 game is left out" in alone[2]
    assert run(f"{command} club.pgn copy.sgf --player ada --since 2019") == alone


def test_a_report_takes_files_with_games_on_other_boards(run, tmp_path):
    others = [GameRecord(random_board(1, 600, 4, rule), white="Bot Ada") for rule in (False, True)]
    write_games("small.pgn", others)
    found = report([*GAMES, *others], player="Ada")
    assert run("report club.pgn small.pgn --player ada --save ada.html") == (0, f"{found}\n", "")
    assert (tmp_path / "ada.html").read_text() == found.to_html()


def test_a_review_numbers_and_saves_a_game_in_two_files_once(run):
    write_games("copy.sgf", [*GAMES[:2], extra := GAMES[0].replace(black="New")])
    assert run("review club.pgn copy.sgf --game 5")[1] == f"{review(extra)}\n"
    assert run("review club.pgn copy.sgf --all --save all.sgf")[0] == 0
    saved = [tree.record().black for tree in read_trees("all.sgf")]
    assert saved == [game.black for game in [*GAMES, extra]]


@pytest.mark.parametrize("command", ["report", "review", "explore", "puzzles --save a.obf"])
def test_each_command_refuses_the_same(run, command):
    status, _, error = run(f"{command} club.pgn --player bot")
    assert (status, '2 players are named "bot"' in error) == (1, True)
    assert run(f"{command} club.pgn --player bot --since 2020")[0] == 0
    assert "the filters leave no games" in run(f"{command} club.pgn --player ada --event x")[2]


@pytest.mark.parametrize("command", ["report", "review", "explore", "puzzles"])
@pytest.mark.parametrize("name", ["Eve,Bot", "other"])
def test_a_player_whom_the_filters_leave_out_is_not_taken_for_another(run, command, name):
    write_games("club.pgn", [*GAMES, GAMES[0].replace(black="Bot Eve Two", event="Open")])
    status, _, error = run(f"{command} club.pgn --player {name} --event open")
    assert (status, "the filters leave no games of" in error) == (1, True)


def test_a_filtered_game_keeps_its_number(run):
    rows = run("review club.pgn --event autumn")[1].splitlines()
    assert [row.split()[:2] for row in rows[3:5]] == [["4", "Black"], ["4", "White"]]
    assert run("review club.pgn --event autumn --game 4")[1] == f"{review(GAMES[3])}\n"
    assert "no game 1 that the filters keep" in run("review club.pgn --event autumn --game 1")[2]


def test_reviews_are_saved_as_one_page(run, tmp_path):
    run("review club.pgn --game 2 --save one.html")
    assert (tmp_path / "one.html").read_text() == review(GAMES[1]).to_html()
    run("review club.pgn --all --save all.HTML")
    assert (tmp_path / "all.HTML").read_text().count("<section>") == 4


def test_one_game_is_saved_as_a_diagram(run, tmp_path):
    run("review club.pgn --game 2 --save one.svg")
    assert (tmp_path / "one.svg").read_text() == svg.game(GAMES[1])
    with pytest.raises(SystemExit):
        run("review club.pgn --all --save all.svg")


def test_puzzles_of_the_filtered_games_are_saved_with_their_game_or_as_a_sheet(run, tmp_path):
    for name in ("set.obf", "set.html"):
        assert run(f"puzzles club.pgn --player ada --since 2022 --mistakes --save {name}")[0] == 0
    assert [problem.game for problem in read_problems("set.obf")] == [GAMES[3]]
    assert (tmp_path / "set.html").read_text() == puzzle_sheet(puzzles(GAMES[3], mistakes=True))


def test_a_saved_comment_has_the_number_that_the_review_gives(run, tmp_path):
    earlier = "Blunder: White's c5 lost 14 discs; a1 was best. This decided the game."
    [tree, *_] = read_trees("club.pgn")
    tree.mainline()[2].comment = f"Mine.\n{earlier}"
    write_games("club.pgn", tree)
    for _ in range(2):
        assert "Move 3 decided the game" in run("review club.pgn --save club.pgn")[1]
        [tree] = read_trees("club.pgn")
        assert tree.mainline()[2].comment == f"Mine.\nMove 3. {earlier}"


def test_a_report_is_only_saved_as_a_page(run, capsys):
    with pytest.raises(SystemExit):
        run("report club.pgn --player ada --save club.pgn")
    assert "must end with .html" in capsys.readouterr().err
