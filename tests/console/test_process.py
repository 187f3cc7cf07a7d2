"""The console as a real process: on pipes, and on a terminal."""

import os
import signal
import subprocess
import sys

import pytest

from roundel import OthelloBoard
from tests.support.helpers import DRAW_WITH_EMPTY_SQUARES, THIRTEEN_PASSES, run_roundel

ROUNDEL = [sys.executable, "-m", "roundel"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs terminals and signals")


@pytest.mark.parametrize(
    ("transcript", "score"),
    [
        (THIRTEEN_PASSES, "Black 0, White 59. White wins."),
        (DRAW_WITH_EMPTY_SQUARES, "Black 31, White 31. It is a draw."),
        ("e6f4e3f6g5d6e7f5c5", "Black 13, White 0. Black wins."),
    ],
    ids=["passes", "draw", "shortest"],
)
def test_a_whole_game(transcript, score):
    final = OthelloBoard.from_transcript(transcript)
    moves = final.get_move_history()
    done = run_roundel(stdin="".join(f"move {move}\n" for move in moves) + "showValue\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("Possible moves:") == len(moves)
    assert done.stdout.count("Possible moves: pass") == sum(move.is_pass for move in moves)
    assert done.stdout.endswith(f"{final}\nFinal score: {score}\n")


def test_a_closing_pass_can_be_undone():
    done = run_roundel("play", stdin="e6\nf4\ne3\nf6\ng5\nd6\ne7\nf5\nc5\npass\nundo 2\nshowValue")
    assert "Final score" not in done.stdout
    assert done.stdout.endswith("Value: 2\n> \n")


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\r\n"), ("utf-8", "\r"), ("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\n")],
)
def test_a_script_however_it_was_saved(encoding, line_end):
    script = line_end.join(["move d3", "caf\xe9", "move c3", "showHistory"]).encode(encoding)
    environment = os.environ | {"PYTHONIOENCODING": "ascii:strict"}
    done = subprocess.run(ROUNDEL, input=script, capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.count(b"Sorry") == 1
    assert done.stdout.splitlines()[-3:-1] == [b"White: (2, 2)", b"Black: (2, 3)"]


def read_until(descriptor, ending):
    output = b""
    while ending not in output:
        chunk = os.read(descriptor, 4096)
        assert chunk, output
        output += chunk
    return output


@pytest.mark.timeout(60)
def test_a_program_can_drive_it_prompt_by_prompt():
    with subprocess.Popen(
        ROUNDEL, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as game:
        read_until(game.stdout.fileno(), b"> ")
        game.stdin.write(b"f5\n")
        assert b"White to move" in read_until(game.stdout.fileno(), b"> ")
        game.stdin.write(b"quit\n")
        assert game.wait() == 0


class Terminal:
    """The console on a pseudo-terminal."""

    def __init__(self):
        self.screen, device = os.openpty()
        self.game = subprocess.Popen(
            ROUNDEL,
            stdin=device,
            stdout=device,
            stderr=subprocess.PIPE,
            env=os.environ | {"TERM": "xterm", "INPUTRC": os.devnull},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(device)
        read_until(self.screen, b"> ")

    def type(self, keys):
        os.write(self.screen, keys)
        return read_until(self.screen, b"\n> ")

    def ending(self):
        return self.game.wait(), self.game.stderr.read()


@pytest.fixture
def terminal():
    terminal = Terminal()
    with terminal.game:
        yield terminal
        terminal.game.kill()
    os.close(terminal.screen)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.timeout(60)
class TestOnATerminal:
    def test_lines_can_be_edited_and_recalled(self, terminal):
        pytest.importorskip("readline")
        left, up, backspace = b"\x1b[D", b"\x1b[A", b"\x7f"
        assert b"White to move" in terminal.type(b"move x5" + left + backspace + b"f\r")
        assert b"f5 is taken" in terminal.type(up + b"\r")

    def test_a_line_is_shown_once(self, terminal):
        assert terminal.type(b"showValue\r").count(b"showValue") == 1

    def test_bytes_that_are_not_text_are_a_bad_line(self, terminal):
        assert b"Sorry" in terminal.type(b"no \xff\xfe way\r")

    def test_ctrl_d_ends_it_cleanly(self, terminal):
        os.write(terminal.screen, b"\x04")
        assert terminal.ending() == (0, b"")

    def test_ctrl_c_ends_it_cleanly(self, terminal):
        # Python misses a signal that comes between the prompt and its wait for a key.
        with pytest.raises(subprocess.TimeoutExpired):
            terminal.game.wait(0.3)
        terminal.game.send_signal(signal.SIGINT)
        assert terminal.ending() == (130, b"")
