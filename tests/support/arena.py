"""What the tests of tournaments and of outside engines share."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from roundel import tournament
from roundel.bots import RandomBot

RHINO = shutil.which("gtp-rhino") or shutil.which("gtp-rhino", path="/usr/games")
needs_rhino = pytest.mark.skipif(not RHINO, reason="GRhino (Debian's grhino) is not installed")
IS_EMULATED = "QEMU_LD_PREFIX" in os.environ
# QEMU ignores limits on memory, and its own thread keeps a host from forking.
IS_NATIVE_LINUX = sys.platform == "linux" and not IS_EMULATED
posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends signals")
none_loads = pytest.mark.filterwarnings("ignore:no hand-in loaded")


def play(bots, **options):
    return tournament(bots, **{"seed": 1, "openings": None, "progress": False, **options})


def against_random(bot, **options):
    return play({"bot": bot, "random": RandomBot()}, **options)


def transcripts(result):
    return [(game.black, game.white, game.board().to_transcript()) for game in result.games]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_running(pid):
    if sys.platform == "win32":
        import _winapi

        with suppress(OSError):
            process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, int(pid))
            return _winapi.WaitForSingleObject(process, 0) == _winapi.WAIT_TIMEOUT
        return False
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def assert_all_end(folder):
    """Each file in the folder is named after a process that must go."""
    pids = [int(path.name) for path in folder.iterdir()]
    assert pids
    wait_until(lambda: not any(map(is_running, pids)), seconds=20)


def start_script(folder, text):
    (folder / "script.py").write_text(text)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, folder / "script.py"], start_new_session=True, **pipes)
