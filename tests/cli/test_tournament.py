"""`roundel tournament`."""

import signal
import subprocess
import sys

import pytest

from roundel.records import read_games
from tests.support.arena import posix_only, wait_until
from tests.support.helpers import run_roundel

FIRST = "def choose(board):\n    return board.get_possible_moves()[0]\n"


@pytest.fixture
def classroom(tmp_path):
    files = {
        "class/random.py": f"import random, _shared\nrandom.random()\n{FIRST}",
        "class/_shared.py": "",
        "class/crash.py": "def bot(board):\n    print('\\x1b[2Jhello')\n    return 1 / 0\n",
        "one/bot.py": "\ufeff" + FIRST.replace("\n", "\r\n"),
        "two/bot.py": f"{FIRST}bot = lambda board: board.get_possible_moves()[-1]",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path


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
        ("random greedy --save absent/games.pgn", 1, "cannot write"),
        ("random absent.py", 1, "absent.py"),
        ("random engine:eleven", 1, "level"),
    ],
)
def test_mistakes_are_refused_before_any_game(classroom, arguments, status, words):
    done = run_roundel("tournament", *arguments.split(), cwd=classroom)
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr


@posix_only
def test_ctrl_c_saves_and_shows_the_finished_games(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import time\ndef bot(board):\n    if board.current_player == -1:\n"
        "        open('asleep', 'w').close()\n        time.sleep(600)\n"
        "    return board.get_possible_moves()[0]\n"
    )
    arguments = ["slow.py", "random", "--workers=1", "--time-per-move=600", "--save=games.ggf"]
    with subprocess.Popen(
        [sys.executable, "-m", "roundel", "tournament", *arguments],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        wait_until((tmp_path / "asleep").exists)
        command.send_signal(signal.SIGINT)
        assert "Cut short after 1 of 2 games" in command.communicate(timeout=60)[0]
    assert command.returncode == 130
    assert len(list(read_games(tmp_path / "games.ggf"))) == 1
