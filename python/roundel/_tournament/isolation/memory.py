"""Holds a bot's process to its share of memory. Only Linux counts all that is allocated."""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path


class MemoryLimit:
    """Makes allocations fail once the process has grown by so much."""

    def __init__(self, megabytes: int) -> None:
        if sys.platform != "linux":
            raise OSError("memory_mb needs Linux")
        import resource

        self.megabytes: int = megabytes
        self._most: int = _in_use() + (megabytes << 20)
        before = _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        soft = self._most if hard == resource.RLIM_INFINITY else min(self._most, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
        self.lift: Callable[[], None] = partial(resource.setrlimit, resource.RLIMIT_DATA, before)

    def check(self) -> None:
        """Raise if shared memory, such as `mmap`'s, has passed the limit. Linux lets it."""
        if _in_use() > self._most:
            raise MemoryError


def _in_use() -> int:
    sizes = re.findall(rb"(?:VmData|RssShmem):\s*(\d+) kB", Path("/proc/self/status").read_bytes())
    return sum(map(int, sizes)) << 10
