"""A child that is forked while another thread is inside a call can make that call itself."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

SCRIPT = """
import os, signal, threading, time
import roundel
{set_up}

def repeat():
    while True:
        {call}

def fork_during_the_call(delay):
    threading.Thread(target=repeat, daemon=True).start()
    if delay:
        time.sleep(delay)
    if os.fork() == 0:
        signal.alarm(20)
        {call}
        os._exit(0)
    os._exit(os.wait()[1] != 0)

# Each try has a process of its own, in which the call has never been made.
for delay in (0, 0.0002, 0.001, 0.003, 0.01, 0.03):
    if os.fork() == 0:
        fork_during_the_call(delay)
    assert os.wait()[1] == 0, f"the child that was forked after {{delay}} s did not finish"
"""
BATCH = "from roundel.batch import OthelloBatch; batch = OthelloBatch(100_000)"


def assert_the_child_finishes(set_up, call):
    command = [sys.executable, "-c", SCRIPT.format(set_up=set_up, call=call)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("set_up", "call"),
    [
        ("Engine = roundel.Engine", "Engine(hash_mb=1)"),
        ("roundel.Player", "roundel.OthelloBoard().current_player"),
        ("game = roundel.CircleGame(9)", "game.play(100_000 * (game.turn < 9 * 10**6))"),
    ],
    ids=["first engine", "first player", "circle"],
)
def test_a_call(set_up, call):
    assert_the_child_finishes(set_up, call)


@pytest.mark.parametrize("call", ["batch.reset()", "batch.step(batch.random_actions())"])
def test_a_call_of_a_batch(call):
    pytest.importorskip("numpy")
    assert_the_child_finishes(BATCH, call)
