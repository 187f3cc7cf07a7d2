"""Holds a bot's process to its share of memory. Only Linux counts all that is allocated."""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path


def limit_memory(megabytes: int) -> Callable[[], None]:
    """Make allocations fail once the process has grown by so much. Return what lifts the limit."""
    if sys.platform != "linux":
        raise OSError("memory_mb needs Linux")
    import resource

    in_use = re.search(rb"VmData:\s*(\d+) kB", Path("/proc/self/status").read_bytes())
    assert in_use
    wanted = (int(in_use[1]) << 10) + (megabytes << 20)
    before = _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
    return partial(resource.setrlimit, resource.RLIMIT_DATA, before)
