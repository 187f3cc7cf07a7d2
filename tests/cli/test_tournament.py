"""`roundel tournament`."""

import signal
import subprocess
import sys

import pytest

from roundel import play_game
from roundel.bots import GreedyBot
from roundel.records import read_games
from tests.support.arena import posix_only, wait_until
from tests.support.classroom import HAND_INS, needs_ipython, rows_of, write_files
from tests.support.helpers import run_roundel

FIRST = "def choose(board):\n    return board.get_possible_moves()[0]\n"


@pytest.fixture
def classroom(tmp_path):
    files = {
        "class/random.py": f"import random\nrandom.random()\n{FIRST}",
        "class/_shared.py": "",
        "class/crash.py": "def bot(board):\n    print('\\x1b[2Jhello')\n    return 1 / 0\n",
        "one/bot.py": "\ufeff" + FIRST.replace("\n", "\r\n"),
        "two/bot.py": f"{FIRST}bot = lambda board: board.get_possible_moves()[-1]",
    }
    return write_files(tmp_path, files)


def test_files_folders_and_built_in_bots_play(classroom):
    bots = ["class", "one/bot.py", "two/bot.py", "two/bot.py:choose", "house=engine:1"]
    options = ["--seed", 3, "--save", "games.pgn", "--log", "log.txt"]
    done = run_roundel("tournament", *bots, *options, cwd=classroom)
    assert (done.returncode, done.stderr) == (0, "")
    games = list(read_games(classroom / "games.pgn"))
    names = {"random", "crash", "one/bot", "two/bot", "bot:choose", "house"}
    assert (len(games), {game.black for game in games}) == (30, names)
    assert sum(game.board().is_finished() for game in games) == 20
    assert done.stdout.splitlines()[6].split()[:7] == ["6", "crash", "0.0", "0", "0", "10", "10"]
    log = (classroom / "log.txt").read_text()
    assert "\\x1b[2Jhello" in log
    assert "return 1 / 0" in log


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("random", 2, "two bots"),
        ("random greedy --games 3", 2, "even"),
        ("random greedy --time-per-move 0", 2, "--time-per-move"),
        ("random greedy --save games.doc", 2, "games.doc"),
        ("random greedy --log one/bot.py", 2, "--log"),
        ("random greedy --save a.txt --openings a.txt", 2, "different files"),
        ("random greedy --save one/a.txt --openings one", 2, "among the --openings"),
        ("random greedy --log one/a.txt --openings one/*.txt", 2, "among the --openings"),
        ("random greedy --save absent/games.pgn", 1, "cannot write"),
        ("random greedy --standings grades.xlsx", 2, ".csv or .html"),
        ("random greedy --standings a.csv --save a.csv", 2, "different files"),
        ("random greedy --time-per-game -1", 2, "--time-per-game"),
        ("random greedy --memory-mb 0", 2, "--memory-mb"),
        ("random absent.py", 1, "absent.py"),
        ("random engine:eleven", 1, "level"),
    ],
)
def test_mistakes_are_refused_before_any_game(classroom, arguments, status, words):
    done = run_roundel("tournament", *arguments.split(), cwd=classroom)
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_old_outputs_are_kept_unless_forced(tmp_path, force):
    outputs = {"--save": "games.pgn", "--log": "log.txt", "--standings": "grades.csv"}
    write_files(tmp_path, dict.fromkeys(outputs.values(), "old"))
    options = [f"{option}={name}" for option, name in outputs.items()]
    done = run_roundel("tournament", "random", "greedy", *options, *force, cwd=tmp_path)
    kept = {path.stem: path.read_text() for path in tmp_path.glob("*.bak")}
    assert (done.returncode, kept) == (0, {} if force else dict.fromkeys(outputs.values(), "old"))
    assert "old" not in [(tmp_path / name).read_text() for name in outputs.values()]


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_saves_and_shows_the_finished_games(tmp_path, stop):
    stop = getattr(signal, stop)
    (tmp_path / "slow.py").write_text(
        "import time\ndef bot(board):\n    if board.current_player == -1:\n"
        f"        open({str(tmp_path / 'asleep')!r}, 'w').close()\n        time.sleep(600)\n"
        "    return board.get_possible_moves()[0]\n"
    )
    arguments = ["slow.py", "random", "--workers=1", "--time-per-move=600", "--save=games.ggf"]
    with subprocess.Popen(
        [sys.executable, "-m", "roundel", "tournament", *arguments],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as command:
        wait_until((tmp_path / "asleep").exists)
        command.send_signal(stop)
        assert "Cut short after 1 of 2 games" in command.communicate(timeout=60)[0]
    assert command.returncode == 128 + stop
    assert len(list(read_games(tmp_path / "games.ggf"))) == 1


@needs_ipython
def test_one_command_turns_a_folder_of_hand_ins_into_a_gradebook(tmp_path):
    write_files(
        tmp_path / "class",
        HAND_INS | {"essay.docx": "", "lib/__init__.py": "", "=formula.py": "import lib"},
    )
    options = ["--against", "greedy", "--time-per-game", 1, "--openings", "none"]
    files = ["--standings", "grades.csv", "--standings", "grades.html"]
    done = run_roundel("tournament", "class", *options, *files, cwd=tmp_path)
    assert (done.returncode, "no row in class: essay.docx\n" in done.stderr) == (0, True)

    def points(index):
        sides = [lambda board: board.get_possible_moves()[index], GreedyBot()]
        margins = play_game(*sides).outcome().margin, -play_game(*sides[::-1]).outcome().margin
        return sum(0.5 if margin == 0 else margin > 0 for margin in margins)

    rows = rows_of(tmp_path / "grades.csv")
    assert {name: (float(row["points"]), int(row["forfeits"])) for name, row in rows.items()} == {
        **dict.fromkeys(["good", "cells", "front"], (points(0), 0)),
        "back": (points(-1), 0),
        **dict.fromkeys(["slow", "stub", "typo", "lib", "'=formula"], (0, 2)),
    }
    assert (tmp_path / "grades.html").read_text("utf-8").count("data-replay=") == 18


def test_a_folder_with_only_a_bot_and_its_helpers_is_one_student(tmp_path):
    files = {"one/bot.py": f"import tools\n{FIRST}", "one/tools.py": ""}
    write_files(tmp_path, files | {"two/bot.py": FIRST, "two/other.py": f"{FIRST}bot = choose"})
    done = run_roundel("tournament", "one", "two", "--against", "both=two", cwd=tmp_path)
    rows = done.stdout.split("\n\n")[0].splitlines()[1:]
    assert sorted(row.split()[1] for row in rows) == ["bot", "one", "other"]
    assert "forfeited" not in done.stdout
