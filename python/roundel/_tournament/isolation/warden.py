"""Kills the bots' processes if the tournament dies without doing so itself.

Run as a script, it reads "+PID" and "-PID" lines. Its input ends when the tournament does, for
whatever reason, and then it kills the processes that are still on the list.
"""

import os
import sys

_SIGKILL = 9


def kill_group(leader: int) -> None:
    """Kill a process, and those that it started."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
        return
    try:
        os.killpg(leader, _SIGKILL)
    except (ProcessLookupError, PermissionError):
        # It is gone already. macOS refuses to signal a group of zombies.
        return


def _watch() -> None:
    leaders = set()
    for line in sys.stdin:
        if (pid := int(line)) > 0:
            leaders.add(pid)
        else:
            leaders.discard(-pid)
    for leader in leaders:
        kill_group(leader)


if __name__ == "__main__":
    _watch()
