"""Whether this Python can start threads and processes. In a browser it can start neither."""

import sys

HAS_THREADS = HAS_PROCESSES = sys.platform != "emscripten"


def check_processes(needed_by: str) -> None:
    """Say what cannot work here, if there are no processes."""
    if not HAS_PROCESSES:
        raise OSError(f"{needed_by} needs a process, and Python in a browser cannot start one")
