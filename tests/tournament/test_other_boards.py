"""Tournaments on other sizes, and for the fewest discs."""

import pytest

from roundel import Engine, OthelloBoard, play_game
from roundel._tournament.schedule import choose_openings
from roundel.bots import GreedyBot
from tests.support.arena import play
from tests.support.classroom import FIRST, rows_of, write_files
from tests.support.helpers import run_roundel


def first(board):
    return board.get_possible_moves()[0]


@pytest.mark.parametrize(
    ("size", "fewest_wins"), [(4, False), ((4, 6), True), (8, True), (12, False)]
)
def test_the_games_are_those_of_play_game_and_come_back_from_the_journal(
    tmp_path, size, fewest_wins
):
    bots = {"first": first, "greedy": GreedyBot(), "stub": lambda board: None}
    options = {"size": size, "fewest_wins": fewest_wins, "journal": tmp_path / "journal"}
    result, start = play(bots, **options), OthelloBoard(size, fewest_wins=fewest_wins)
    for game in result.games:
        if "stub" in (game.black, game.white):
            assert game.result == start.rows * start.cols * (-1 if game.black == "stub" else 1)
            continue
        expected = play_game(bots[game.black], bots[game.white], board=start)
        assert game.board().get_move_history() == expected.get_move_history()
        assert (game.result > 0) == (
            expected.get_value() < 0 if fewest_wins else expected.get_value() > 0
        )
    again = play(bots, **options)
    assert (again, again.reused) == (result, 2)
    with pytest.raises(ValueError, match=f"played with rows={start.rows}, not 6"):
        play(bots, **options | {"size": 6})


@pytest.mark.parametrize(("size", "plies"), [((8, 4), 5), (6, 6), (10, 8)])
def test_each_board_has_even_openings_of_its_own(size, plies):
    openings = choose_openings("balanced", 3, 1, start := OthelloBoard(size))
    assert len({board.canonical_key() for board in openings}) == 3
    for board in openings:
        assert (board.root(), len(board.get_move_history())) == (start, plies)
        assert abs(Engine(threads=1, hash_mb=1).search(board, depth=6).score) <= 2


def test_a_small_boards_openings_run_out_and_repeat():
    openings = choose_openings("balanced", 50, 1, OthelloBoard(4))
    assert (len(openings), len({board.canonical_key() for board in openings}) <= 3) == (50, True)


def test_given_openings_are_for_the_tournaments_board():
    (board,) = choose_openings(["e4e3"], 1, 1, OthelloBoard(6))
    assert board == OthelloBoard.from_transcript("e4e3", size=6)
    with pytest.raises(ValueError, match="opening 1 is for 6x6, and not for 6x6 with fewest_wins"):
        choose_openings([board], 1, 1, OthelloBoard(6, fewest_wins=True))


def test_a_class_plays_on_6x6_from_the_command_line_with_its_page(tmp_path):
    write_files(tmp_path, {"class/a.py": FIRST, "class/b.py": "def bot(board):\n    return 'h8'"})
    options = ["--against", "engine:3", "--size", "6", "--games", "4", "--journal", "journal"]
    outputs = ["--standings", "g.html", "--standings", "g.csv"]
    done = run_roundel("tournament", "class", *options, *outputs, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    rows = rows_of(tmp_path / "g.csv")
    assert {name: row["forfeits"] for name, row in rows.items()} == {"a": "0", "b": "4"}
    page = (tmp_path / "g.html").read_text("utf-8")
    assert "The board is 6x6, and more discs win." in page
    assert page.count("data-replay=") == page.count("up to move 6, were given") == 8
