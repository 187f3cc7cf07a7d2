import pytest

from roundel import circle_markers
from roundel._cli import main
from tests.support.helpers import run_roundel


def test_as_a_process():
    done = run_roundel("circle", 10, 1618)
    assert (done.returncode, done.stdout, done.stderr) == (0, "High score: 8317 (player 10)\n", "")


def test_all_scores(capsys):
    assert main(["circle", "3", "46", "--scores", "--method", "List"]) == 0
    assert capsys.readouterr().out == "Player 1: 63\nPlayer 2: 32\nPlayer 3: 0\n"


@pytest.mark.parametrize(
    "typed",
    ["100,000", "100_000", "1e5", "0.1E+6", "10^5", "10**5", " +100000\r", "\uff11\uff45\uff15"],
)
def test_numbers_as_people_type_them(typed, capsys):
    assert main(["circle", "10", typed]) == 0
    assert f" {circle_markers(10, 100_000).high_score} " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["10"], "last"),
        (["1 200 players; last marble is worth 25 points"], "a sentence such as"),
        (["9 players; last marble is worth 2 500 points"], "a sentence such as"),
        (["9 players; last marble is worth 2.500 points"], "not a whole number"),
        (["0", "25"], "players must be from 1"),
        (["9", "-1"], "last must be from 0"),
        (["9", "1e16"], "last must be from 0"),
        (["9", "1e7", "--method", "vector"], "at most 1000000 for the vector method"),
        (["9", "25", "--method", "array"], "deque"),
        *(
            (["9", typed], "not a whole number")
            for typed in ("", "ten", "1.000", "1,5", "1.25e1", "10\u00b2", "1e999999", "\x1b[2J")
        ),
    ],
)
def test_bad_usage(words, complaint, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["circle", *words])
    printed = capsys.readouterr()
    assert (stop.value.code, printed.out) == (2, "")
    assert complaint in printed.err
    assert "\x1b[2J" not in printed.err


@pytest.mark.parametrize(
    "sentence",
    [
        "12 players; last marble is worth 2500 points",
        ' "12  Players, the last marker is worth 2,500 points." ',
        "- 12 players; last marker is worth 2500 points: high score is 1 (player 1)",
    ],
)
def test_the_puzzles_own_sentence(sentence, capsys):
    assert main(["circle", sentence]) == 0
    assert capsys.readouterr().out.startswith("High score: 16864 ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_sentences(tmp_path, capsys, encoding):
    lines = [
        f"{n} players; last marble is worth {last} points" for n, last in [(9, 25), (10, 1618)]
    ]
    (tmp_path / "input").write_bytes("\r\n".join(["Examples", "", *lines]).encode(encoding))
    assert main(["circle", str(tmp_path / "input")]) == 0
    assert capsys.readouterr().out == "High score: 32 (player 5)\nHigh score: 8317 (player 10)\n"


def test_a_damaged_sentence_is_refused_with_its_line():
    done = run_roundel("circle", "-", stdin="9 players; last marble is worth 25\n10 players\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert "standard input, line 2" in done.stderr
