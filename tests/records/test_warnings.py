"""Reading says what it leaves out, and what it guesses."""

import warnings

import pytest

from roundel.records import RecordWarning, parse_games, read_games, read_problems, write_games
from tests.support.helpers import run_roundel

VARIATIONS = "variations are not kept, only the main line"
COMMENTS = "comments on single moves are not kept"


def read(text):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        games = [game.board().to_transcript() for game in parse_games(text)]
    assert all((each.category, each.filename) == (RecordWarning, __file__) for each in caught)
    return games, [str(each.message) for each in caught]


@pytest.mark.parametrize(
    ("game", "remark"),
    [
        ("(;GM[2];B[f5](;W[d6])(;W[f6]))", VARIATIONS),
        ("(;GM[2];B[f5];W[d6]C[The usual])", COMMENTS),
        ('[Event "?"]\n1. f5 d6 (1... f6)', VARIATIONS),
        ('[Event "?"]\n1. f5 {or (e6)} d6', COMMENTS),
        ('[Event "?"]\n1. f5 d6 $1', COMMENTS),
        ('[Event "?"]\n1. f5 d6 (1... f6 {worse})', f"{COMMENTS}; {VARIATIONS}"),
    ],
)
def test_one_warning_for_a_file_names_what_is_left_out(game, remark):
    assert read(f"{game}\n" * 3) == (["f5d6"] * 3, [f"the text, game 1: {remark}"])


@pytest.mark.parametrize(
    "text",
    [
        "(;GM[2]C[Kept as a header];B[f5](;W[d6]))",
        "(;GM[2];B[f5]BL[10];W[d6]C[])",
        "(;GM[Othello]B[f5/1.5/2]W[d6];)",
        '[Event "(Final) {1}"]\n1. f5 d6',
        "f5\nd6",
    ],
)
def test_other_games_are_read_quietly(text):
    assert read(text) == (["f5d6"], [])


FIGURES = "the times and evaluations of single moves"
OTHERS = "drawings, and marks and figures that cannot be read,"


@pytest.mark.parametrize(
    ("game", "output", "lost"),
    [
        ("(;GM[Othello]B[f5/-1.5/2];)", "out.ggf", None),
        ("(;GM[Othello]B[f5//2];)", "out.txt", FIGURES),
        ("(;GM[Othello]B[f5/-1.5];)", "out.txt", FIGURES),
        ("(;GM[2];B[f5]BL[10]DO[])", "out.pgn", None),
        ("(;GM[2];B[f5]CR[d6])", "out.pgn", OTHERS),
        ('[Event "?"]\n1. f5 $14\n', "out.pgn", OTHERS),
        ("(;GM[Othello]B[f5//];)", "out.txt", None),
    ],
)
def test_convert_warns_once_of_the_figures_that_it_loses(tmp_path, game, output, lost):
    (tmp_path / "in").write_text(game * 2)
    done = run_roundel("convert", "in", output, cwd=tmp_path)
    expected = [f"roundel: warning: in, game 1: {lost} are not kept"] if lost else []
    assert (done.returncode, done.stderr.splitlines()) == (0, expected)


def test_lines_that_can_be_read_both_ways():
    assert read("f5f6\ne6f4") == (["f5f6", "e6f4"], [])
    assert read("1. f5 f6\n2. e6 f4") == (["f5f6e6f4"], [])
    games, [warning] = read("f5 f6\ne6 f4")
    assert games == ["f5f6e6f4"]
    assert "its lines are read as one game" in warning


@pytest.mark.parametrize("use", [read_games, read_problems, lambda path: write_games(path, [])])
def test_a_tilde_that_names_no_home_is_part_of_the_name(use):
    with pytest.raises(FileNotFoundError, match="nobody9"):
        use("~nobody9/games.pgn")
