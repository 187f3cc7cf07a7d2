"""The same build, on emulated processors: one with no AVX-512, and one without even POPCNT."""

import platform
import shutil
import subprocess
import sys

import pytest

QEMU = shutil.which("qemu-x86_64")

WORK = """
import random
from roundel import Engine, OthelloBoard, circle_markers, perft, play_game
from roundel.bots import MctsBot

rng = random.Random(1)
def bot(board):
    return rng.choice(board.get_possible_moves())

games = [play_game(bot, bot).to_transcript() for _ in range(20)]
print(games, perft(OthelloBoard(), 8), circle_markers(459, 7_132_000))
engine = Engine(threads=1, hash_mb=1)
middle, ending = (OthelloBoard.from_transcript(games[0][:length]) for length in (40, 90))
for found in (engine.search(middle, depth=7), engine.solve(ending)):
    print(found, found.nodes)
print(MctsBot(seed=1)(middle))
"""


@pytest.mark.skipif(not QEMU or platform.machine() != "x86_64", reason="needs qemu-user on x86-64")
@pytest.mark.parametrize("processor", ["Haswell", "core2duo"])
def test_results_and_node_counts_are_the_same_with_every_kernel(processor):
    command = [sys.executable, "-c", WORK]
    native = subprocess.check_output(command, text=True)
    assert "390216" in native
    assert subprocess.check_output([QEMU, "-cpu", processor, *command], text=True) == native
