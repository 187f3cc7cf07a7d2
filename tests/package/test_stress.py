"""Bad input and hard use, in processes of their own: a crash or a hang is a failure like any."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def assert_ends_quietly(*arguments, cwd=None):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=cwd)
    output = done.stdout + done.stderr
    assert (output, done.returncode) == ("", 0), output


@pytest.mark.skipif(sys.platform != "linux", reason="caps and measures memory as Linux does")
@pytest.mark.parametrize(
    "job", ["bad_arguments", "damaged_pickles", "damaged_files", "flat_memory"]
)
def test_stress(job, tmp_path, monkeypatch):
    import_module("tests.package.public")  # It skips this test without the extras.
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    assert_ends_quietly("-m", "tests.package.stress", job, cwd=tmp_path)


DAEMONS = """
import threading, time
from roundel import Engine, OthelloBoard, circle_markers, perft
from roundel.bots import MctsBot

start, finished = OthelloBoard(), OthelloBoard.from_transcript("e6f4e3f6g5d6e7f5c5")
engine = Engine(threads=2, hash_mb=1)
def repeat(call):
    while True:
        call()
for call in [
    lambda: perft(start, 30),
    lambda: engine.solve(start),
    lambda: circle_markers(9, 10**6, method="vector"),
    lambda: MctsBot(time=100)(start),
    # These are inside Python code that Rust has called.
    lambda: engine.search(start, depth=2, progress=lambda _: time.sleep(0.01)),
    start.__str__,
    start._repr_svg_,
    finished.outcome,
]:
    threading.Thread(target=repeat, args=[call], daemon=True).start()

class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
time.slow_exit = SlowExit()
time.sleep(0.2)
"""


def test_the_interpreter_can_exit_while_daemon_threads_are_in_native_calls():
    assert_ends_quietly("-c", DAEMONS)


SLOW_IMPORTS = """
import sys, threading, time
from roundel import OthelloBoard

importing = threading.Semaphore(0)
def stall(event, arguments):
    if event == "import" and arguments[0].startswith("roundel."):
        importing.release()
        while True:
            time.sleep(0.01)
sys.addaudithook(stall)
board = OthelloBoard()
threading.Thread(target=lambda: {call}, daemon=True).start()
importing.acquire()

class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
time.slow_exit = SlowExit()
"""


@pytest.mark.parametrize("call", ["str(board)", "board._repr_svg_()", "board.current_player"])
def test_the_interpreter_can_exit_while_a_native_call_imports_a_module(call):
    assert_ends_quietly("-c", SLOW_IMPORTS.format(call=call))


SMALL_STACK = """
import threading
from roundel import Engine, OthelloBoard, circle_markers, perft
from roundel.bots import MctsBot

def work():
    board = OthelloBoard()
    circle_markers(9, 10**9)
    while moves := board.get_possible_moves():
        Engine(threads=1, hash_mb=1).search(board, nodes=100_000)
        MctsBot(100)(board)
        perft(board, 4)
        board.apply_move(moves[0])
threading.stack_size(256 * 1024)
threading.Thread(target=work).start()
"""


def test_a_thread_with_a_small_stack_can_search():
    assert_ends_quietly("-c", SMALL_STACK)
