"""Work that needs more memory than the system allows raises `MemoryError`, and Python goes on."""

import os
import subprocess
import sys

import pytest

from tests.support.arena import IS_NATIVE_LINUX

pytestmark = pytest.mark.skipif(not IS_NATIVE_LINUX, reason="caps memory as Linux does")

CAPPED = """
import resource
from pathlib import Path
from roundel import *
from roundel._cli import main
{before}
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + ({megabytes} << 20),) * 2)
try:
    {work}
except MemoryError:
    print("MemoryError")
"""


def run_capped(work, megabytes, before=""):
    script = CAPPED.format(work=work, megabytes=megabytes, before=before)
    # Free-threaded Python would set a gigabyte aside before the cap.
    env = os.environ | {"MIMALLOC_ARENA_RESERVE": "0"}
    command = [sys.executable, "-c", script]
    return subprocess.run(command, capture_output=True, text=True, env=env, timeout=60)


def test_the_command_says_so():
    done = run_capped("exit(main(['circle', '10000000', '2000000000']))", 280)
    message = "roundel: there is too little memory for so many players or markers\n"
    assert (done.returncode, done.stderr) == (1, message)


@pytest.mark.parametrize(
    ("work", "megabytes"),
    [
        ("circle_markers(10**7, 2 * 10**9)", 100),
        ("circle_markers(10**7, 2 * 10**9)", 300),
        ("circle_markers(2 * 10**6, 10**11)", 80),
        ("circle_markers(9, 10**8, method='list')", 300),
        ("circle_markers(9, 10**8, method='deque')", 300),
        ("circle_markers(10**7, 10**8, method='deque')", 410),
        ("circle_markers(9, 10**6, method='vector')", 2),
        ("circle_scores(10**7, 10**8)", 200),
        ("CircleGame(9, turn=10**7)", 20),
    ],
)
def test_circle_markers(work, megabytes):
    done = run_capped(work, megabytes)
    assert (done.returncode, done.stdout) == (0, "MemoryError\n"), done.stderr


@pytest.mark.parametrize(
    ("work", "megabytes"),
    [("game.markers", 10), ("game.markers", 200), ("game.piles", 10), ("game.scores", 5)],
)
def test_the_lists_of_a_long_game(work, megabytes):
    done = run_capped(work, megabytes, before="game = CircleGame(10**6, turn=10**7)")
    assert (done.returncode, done.stdout) == (0, "MemoryError\n"), done.stderr


@pytest.mark.parametrize(
    ("before", "work", "megabytes"),
    [
        ("", "OthelloBatch(1 << 20)", 200),
        ("games = OthelloBatch(1 << 20)", "games.observe()", 100),
        ("games = OthelloBatch(1 << 20)", "games.observe()", 196),
        ("games = OthelloBatch(1 << 19)", "games.__getstate__()", 100),
        ("seen = OthelloBatch(1 << 20).observe().observations", "OthelloBatch(1, starts=seen)", 30),
    ],
)
def test_batches(before, work, megabytes):
    pytest.importorskip("numpy")
    done = run_capped(work, megabytes, before=f"from roundel.batch import OthelloBatch\n{before}")
    assert (done.returncode, done.stdout) == (0, "MemoryError\n"), done.stderr


@pytest.mark.parametrize("size", [6, 8, 16])
def test_monte_carlo_search(size):
    before = f"from roundel.bots import MctsBot\nbot, board = MctsBot(10**8), OthelloBoard({size})"
    done = run_capped("bot(board)", 4, before=before)
    assert (done.returncode, done.stdout) == (0, "MemoryError\n"), done.stderr


@pytest.mark.parametrize("widget", ["BoardWidget()", "StudyWidget()", "TrainerWidget(lines)"])
def test_a_cell_that_makes_a_board_can_be_run_again_and_again(widget):
    pytest.importorskip("anywidget")
    before = "from roundel.notebook import BoardWidget, StudyWidget, TrainerWidget\n"
    before += f"from roundel.records import GameTree\nlines = GameTree('f5d6')\n{widget}"
    done = run_capped(f"print(len([{widget} for _ in range(30)]))", 1000, before=before)
    assert (done.returncode, done.stdout) == (0, "30\n"), done.stderr
