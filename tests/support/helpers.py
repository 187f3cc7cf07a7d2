"""What tests of several features share."""

import gc
import random
import signal
import subprocess
import sys
import threading
import time

import pytest

from roundel import OthelloBoard

DRAW_WITH_EMPTY_SQUARES = (
    "f5d6c5f4d3e3g4g3e6c4e2f2f3c3d2d1c1e1h3b1g1c6c2b3b4b5a4a3a2f7a5g5h5b6e7g6f6h6h4h2f8c7d7c8e8d8"
    "g7a6a7b2a1f1g2h1b8h7g8b7"
)
THIRTEEN_PASSES = (
    "f5f6f7g7h7h8e6h6g6g5h5h4g8f8d3g4h3h2g3f4d7e7d8e8d6c8b8c4b5b4b3a6b6c6b7a8a4d2b2b1c2e2f1f2f3g2"
    "h1e1e3c1d1a1c3a5c7"
)
BLACK_MUST_PASS = "OOOOOOOXXOXOOOX-XXOXOOXXXXXXXXXXXXOOOXXXXXOXXXXXXXOOOX--XXXXXX-- X"


def random_board(seed, plies=600, size=8, fewest_wins=False):
    """A game of random moves, stopped after `plies` or at its end."""
    board, rng = OthelloBoard(size, fewest_wins=fewest_wins), random.Random(seed)
    for _ in range(plies):
        if moves := board.get_possible_moves():
            board.apply_move(rng.choice(moves))
    return board


def run_roundel(*arguments, stdin="", **options):
    """Run the command line as a real process."""
    command = [sys.executable, "-m", "roundel", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, timeout=120, **options
    )


def assert_obeys_ctrl_c(long_call, after=0.2):
    """Interrupt a call from another thread, which can only run if the call lets go of the GIL."""
    pressed = []

    def press():
        pressed.append(time.monotonic())
        signal.raise_signal(signal.SIGINT)

    # A shell starts background jobs with Ctrl-C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(after, press)
    # Python drops a Ctrl-C that lands in a finalizer, such as those of earlier tests' garbage.
    gc.collect()

    def call():
        timer.start()
        long_call()

    try:
        with pytest.raises(KeyboardInterrupt):
            call()
        # Loose, for busy machines. The benchmarks measure the real delay.
        assert time.monotonic() - pressed[0] < 2
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
