"""`roundel solve` and `roundel review`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from roundel import OthelloBoard, OthelloMove
from roundel._cli import main
from roundel.records import GameRecord, GameTree, read_problems, read_trees, write_games
from tests.support.files import NO_SUCH_FILE
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board, run_roundel
from tests.support.reference import othello as naive

ENDING = random_board(5, 55)
POSITION = naive.Position.from_obf(ENDING.to_obf())
SCORES = {OthelloMove(move).notation: -POSITION.after(move).minimax() for move in POSITION.moves()}
BEST = max(SCORES.values())
QUICK = ["--depth", "2", "--exact-empties", "6"]


@pytest.fixture
def roundel(capsys, tmp_path, monkeypatch):
    """Runs the command line in an empty folder, for its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main([*map(str, words)])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


def solutions(output):
    """The number, move and score of each row, all of which must be exact."""
    rows = [line.split() for line in output.splitlines()[1:]]
    assert {row[5] for row in rows} == {"exact"}
    return [(int(row[0]), row[3], int(row[4])) for row in rows]


@pytest.mark.parametrize(
    "words",
    [
        [ENDING.to_obf()],
        ENDING.to_obf().split(),
        [ENDING.to_obf() + "; A1:+2; B1:-4;"],
        [ENDING.to_transcript()],
        [move.notation.upper() for move in ENDING.get_move_history()],
        ["game.ggf"],
        ["game.txt"],
        ["problem.obf"],
    ],
    ids=["position", "unquoted", "scored", "transcript", "words", "ggf", "txt", "obf"],
)
def test_solve_takes_a_position_in_any_form(words, roundel):
    write_games("game.ggf", [ENDING])
    write_games("game.txt", [ENDING])
    Path("problem.obf").write_text(ENDING.to_obf() + ";\n")
    status, output, errors = roundel("solve", *words)
    ((_, move, score),) = solutions(output)
    assert (status, errors, score, SCORES[move]) == (0, "", BEST, BEST)


def test_a_position_that_starts_with_dashes_is_not_an_option(roundel):
    text = "--" + BLACK_MUST_PASS[2:]
    expected = naive.Position.from_obf(text).minimax()
    for words in ([text], text.split(), [text + ";"]):
        assert solutions(roundel("solve", *words, "--threads", 1)[1])[0][2] == expected


def test_solve_scores_every_move_best_first(roundel):
    rows = solutions(roundel("solve", "--all", ENDING.to_obf())[1])
    assert {move: score for _, move, score in rows} == SCORES
    assert [score for *_, score in rows] == sorted(SCORES.values(), reverse=True)


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_solve_takes_a_pass_and_a_finished_game(options):
    done = run_roundel("solve", "-", *options, stdin=f"{BLACK_MUST_PASS}\n\n{THIRTEEN_PASSES}\n")
    passing = naive.Position.from_obf(BLACK_MUST_PASS).minimax()
    finished = -64 * OthelloBoard.from_transcript(THIRTEEN_PASSES).current_player
    assert solutions(done.stdout) == [(1, "pass", passing), (2, "none", finished)]


def test_solve_matches_the_published_scores(corpus, roundel):
    path = corpus / "obf" / "fforum-1-19.obf"
    status, output, errors = roundel("solve", path)
    assert (status, errors) == (0, "")
    best = [max(problem.scores.values()) for problem in read_problems(path)]
    assert [score for *_, score in solutions(output)] == best


def test_solve_points_out_a_wrong_score_in_a_file(roundel):
    move = max(SCORES, key=SCORES.get)
    Path("a.obf").write_text("".join(f"{ENDING.to_obf()}; {move}:{BEST + n:+};\n" for n in (0, 2)))
    _, _, errors = roundel("solve", "a.obf")
    assert errors == f"roundel: warning: position 2: the file's {BEST + 2:+} for {move} is wrong\n"


@pytest.mark.parametrize("limit", [["--depth", 3], ["--time", 0.05]])
def test_a_limit_gives_an_estimate(limit, roundel):
    status, output, _ = roundel("solve", "f5", *limit)
    _, player, empty, move, _, depth, *_ = output.splitlines()[1].split()
    assert (status, player, empty) == (0, "White", "59")
    assert move in ("f4", "d6", "f6")
    assert depth == "3" if "--depth" in limit else depth.isdigit()


def test_review_of_a_transcript():
    done = run_roundel("review", THIRTEEN_PASSES, *QUICK)
    assert (done.returncode, done.stderr) == (0, "")
    rows = done.stdout.partition("\n\n")[0].splitlines()[1:]
    assert "".join(row.split()[2] for row in rows) == THIRTEEN_PASSES
    assert "White won: Black 0, White 59." in done.stdout


def test_a_shared_game_that_ends_like_a_file_name_is_a_transcript(roundel):
    _, output, _ = roundel("review", f"{THIRTEEN_PASSES[:20]} played at example.org", *QUICK)
    assert "\n10  White   g5" in output


def test_review_of_standard_input():
    assert " 2  White   d6" in run_roundel("review", "-", *QUICK, stdin="1. F5 D6\r\n").stdout


def test_review_picks_a_game_from_a_file(roundel):
    games = [GameRecord(random_board(seed, 5), black=f"bot-{seed}") for seed in (1, 2)]
    write_games("club.pgn", games)
    _, output, errors = roundel("review", "club.pgn", *QUICK)
    assert "Black (bot-1)" in output
    assert "several games" in errors
    _, output, errors = roundel("review", "club.pgn", "--game", 2, *QUICK)
    assert "Black (bot-2)" in output
    assert errors == ""


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["solve", "f5d6"], 1, "58 empty squares, and at most 40 can be solved: give --time"),
        (["solve", "d3d4"], 1, "d4 is taken"),
        (["solve", BLACK_MUST_PASS[1:]], 1, "64"),
        (["solve", ""], 1, "no position"),
        (["solve", "missing.obf"], 1, f"missing.obf: {NO_SUCH_FILE}"),
        (["solve", "damaged.txt"], 1, "damaged.txt, position 2"),
        (["solve", "illegal.txt"], 1, "d4 is taken"),
        (["solve", "empty"], 1, "no position"),
        (["solve"], 2, "required"),
        (["solve", "f5", "--time", "nan"], 2, "--time"),
        (["solve", "f5", "--depth", "0"], 2, "--depth"),
        (["solve", "f5", "--threads", "0"], 2, "threads must be from 1"),
        (["review", "game-f5.txt"], 1, f"game-f5.txt: {NO_SUCH_FILE}"),
        (["review", "missing"], 1, f"missing: {NO_SUCH_FILE}"),
        (["review", "d3d4"], 1, "d4 is taken"),
        (["review", "empty"], 1, "empty holds no games"),
        (["review", ""], 1, "no moves"),
        (["review", "f5", "--game", "2"], 1, "has no game 2"),
        (["review", "f5", "--exact-empties", "99"], 2, "from 0 to 40"),
    ],
    ids=lambda value: " ".join(value)[:30] if isinstance(value, list) else "",
)
def test_bad_data_and_bad_usage(words, status, cause, roundel):
    Path("damaged.txt").write_text(f"{BLACK_MUST_PASS}\n{BLACK_MUST_PASS[1:]}\n")
    Path("illegal.txt").write_text("d3d4\n")
    Path("empty").touch()
    result = roundel(*words)
    assert result[:2] == (status, "")
    assert cause in result[2]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.timeout(60)
@pytest.mark.parametrize(("name", "shown"), [("solve", b"at depth"), ("review", b"Review")])
def test_long_work_shows_progress_on_a_terminal(name, shown):
    import fcntl
    import struct
    import termios

    screen, device = os.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    # Only a depth that reaches the end is sure to take long.
    command = [sys.executable, "-m", "roundel", name, "f5", "--depth", "60", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=device) as process:
        os.close(device)
        try:
            output = b""
            while shown not in output:
                output += os.read(screen, 1000)
            assert process.poll() is None
        finally:
            process.kill()
            os.close(screen)


def test_solve_can_prove_only_who_wins(roundel):
    scores = "".join(f"{move}:{score:+};" for move, score in SCORES.items())
    Path("problem.obf").write_text(f"{ENDING.to_obf()};{scores}\n")
    status, output, errors = roundel("solve", "problem.obf", "--wld")
    move, outcome, depth = output.splitlines()[1].split()[3:6]
    assert (status, errors, depth) == (0, "", "exact")
    for margin in (BEST, SCORES[move]):
        assert outcome == ("win" if margin > 0 else "loss" if margin < 0 else "draw")
    status, _, errors = roundel("solve", "problem.obf", "--wld", "--all")
    assert (status, "--wld cannot be used with" in errors) == (2, True)


QUICKLY = ("--depth", 2, "--exact-empties", 6)


def club_file(folder):
    games = [("bot-a", "bot-b"), ("bot-b", "bot-c"), ("bot-c", "bot-a")]
    boards = [random_board(seed) for seed in range(3)]
    trees = [
        GameTree(GameRecord(board, black=black, white=white, result=board.outcome().margin))
        for board, (black, white) in zip(boards, games, strict=True)
    ]
    trees[0].mainline()[0].comment = "My own note"
    write_games(folder / "club.sgf", trees)
    return trees


def test_review_takes_every_game_of_a_player_and_saves_them(tmp_path):
    first, _, third = club_file(tmp_path)
    options = ("--player", "BOT-A", "--save", "notes.pgn", *QUICKLY)
    done = run_roundel("review", "club.sgf", *options, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    rows = [line.split() for line in done.stdout.splitlines()[3:6]]
    results = f"{first.record().result:+}", f"{-third.record().result:+}"
    assert [row[:3] for row in rows[:2]] == [["1", "Black", results[0]], ["3", "White", results[1]]]
    assert int(rows[2][3]) == int(rows[0][5]) + int(rows[1][5])
    saved = list(read_trees(tmp_path / "notes.pgn"))
    assert [tree.record().board() for tree in saved] == [t.record().board() for t in (first, third)]
    assert saved[0].mainline()[0].comment == "My own note"
    assert "Blunder: " in str(saved[1])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--player", "bot-aa"], 'did you mean "bot-a"'),
        (["--player", "bot-a", "--game", 2], "has no game 2 of that player"),
        (["--save", "notes.doc"], "notes.doc"),
        (["--save", "missing/notes.sgf"], "cannot write"),
    ],
)
def test_review_refuses_before_it_starts(options, cause, tmp_path):
    trees = club_file(tmp_path)
    done = run_roundel("review", "club.sgf", *options, *QUICKLY, cwd=tmp_path)
    assert (done.stdout, cause in done.stderr) == ("", True), done.stderr
    assert len(list(read_trees(tmp_path / "club.sgf"))) == len(trees)


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        (["--all"], [f"{number} {side}" for number in (1, 2, 3) for side in ("Black", "White")]),
        (["--last", 1], ["3 Black", "3 White"]),
        (["--last", 1, "--player", "bot-b"], ["2 Black"]),
    ],
)
def test_review_takes_all_games_or_the_last_ones(options, rows, tmp_path):
    club_file(tmp_path)
    lines = run_roundel("review", "club.sgf", *options, *QUICKLY, cwd=tmp_path).stdout.splitlines()
    assert [" ".join(line.split()[:2]) for line in lines[3:-4]] == rows
    assert "against bot-" in lines[3]


def test_review_is_told_of_an_imposed_opening(roundel):
    output = roundel("review", "f5f4g3", "--given", "2", "--depth", "2")[1]
    assert "The opening was given, up to move 2," in output
