"""Kills the bots' processes if their caller dies without doing so itself.

Run as a script, it reads lines of "PID" to watch and "-PID" to forget. At a 0, or when its input
ends because the caller has, it kills the processes that are still on the list, and deletes the
folder that its argument names.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

# Ctrl-C at the terminal is for the caller, which must not take it for the bots' crashing.
OWN_PROCESS_GROUP: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    OWN_PROCESS_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


class Watchdog:
    """A process that outlives this one just long enough to kill the bots and delete `scratch`."""

    def __init__(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="roundel-")).resolve()
        command = [sys.executable, "-I", "-S", __file__, str(self.scratch)]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, bufsize=0, **OWN_PROCESS_GROUP
        )

    def watch(self, pid: int) -> None:
        self._tell(pid)

    def forget(self, pid: int) -> None:
        self._tell(-pid)

    def close(self) -> None:
        # A fork of this process may hold the pipe open.
        self._tell(0)
        self._process.communicate()

    def _tell(self, number: int) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            self._process.stdin.write(b"%d\n" % number)


def kill_group(leader: int) -> None:
    """Kill a process, and those that it started."""
    if sys.platform == "win32":
        # The others are in its job.
        with suppress(OSError):
            os.kill(leader, signal.SIGTERM)
        return
    try:
        os.killpg(leader, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        # It is gone already. macOS refuses to signal a group of zombies.
        return


def end_children_with_this_process() -> None:
    """Windows has no groups to kill, so join a job whose members die when this process does."""
    if sys.platform == "win32":
        from ctypes import Structure, WinDLL, byref, c_size_t, c_uint32, c_uint64, c_void_p, sizeof

        class ExtendedLimits(Structure):
            """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

            _fields_ = (
                ("times", c_uint64 * 2),
                ("flags", c_uint32),
                ("working_set", c_size_t * 2),
                ("processes", c_uint32),
                ("affinity", c_size_t),
                ("priorities", c_uint32 * 2),
                ("io_counters", c_uint64 * 6),
                ("memory", c_size_t * 4),
            )

        extended_limit_information, kill_on_job_close, this_process = 9, 0x2000, c_void_p(-1)
        kernel = WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = c_void_p
        job = c_void_p(kernel.CreateJobObjectW(None, None))
        limits = ExtendedLimits(flags=kill_on_job_close)
        kernel.SetInformationJobObject(
            job, extended_limit_information, byref(limits), sizeof(limits)
        )
        kernel.AssignProcessToJobObject(job, this_process)


def _watch() -> None:
    leaders = set()
    for pid in takewhile(bool, map(int, sys.stdin)):
        if pid > 0:
            leaders.add(pid)
        else:
            leaders.discard(-pid)
    for leader in leaders:
        kill_group(leader)
    for folder, folders, files in os.walk(sys.argv[1]):
        # What is read-only cannot be deleted on Windows, nor can what it holds elsewhere.
        for path in (Path(folder, name) for name in (*folders, *files)):
            with suppress(OSError):
                if not path.is_symlink() and (path.is_dir() or sys.platform == "win32"):
                    path.chmod(0o700)
    shutil.rmtree(sys.argv[1], ignore_errors=True)


if __name__ == "__main__":
    _watch()
