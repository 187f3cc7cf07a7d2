"""Commands that can interrupt the work on earlier ones."""

import _thread
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

_T = TypeVar("_T")

# The engine stops when a signal handler raises. The signal is only simulated, never sent.
if sys.platform == "win32":
    _SIGNAL = signal.SIGBREAK
else:
    _SIGNAL = signal.SIGUSR2


class _Overtaken(BaseException):
    """An urgent line is waiting."""


class Inbox:
    """Reads lines ahead of the main thread, and watches for those that begin with `urgent`."""

    def __init__(self, urgent: str) -> None:
        self._urgent = urgent
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._urgent_received = self._urgent_delivered = 0
        self._working = False

    def read(self, lines: Iterator[str]) -> Iterator[str]:
        """Yield the lines in order."""
        signal.signal(_SIGNAL, self._give_way)
        threading.Thread(target=self._receive, args=(lines,), daemon=True).start()
        while (line := self._lines.get()) is not None:
            self._urgent_delivered += self._is_urgent(line)
            yield line

    def unless_urgent(self, work: Callable[[], _T]) -> _T | None:
        """Return the result of `work`, or None as soon as an urgent line is waiting."""
        with suppress(_Overtaken):
            try:
                self._working = True
                self._give_way()
                return work()
            finally:
                self._working = False
        return None

    def _is_urgent(self, line: str) -> bool:
        return line.lower().split()[:1] == [self._urgent]

    def _receive(self, lines: Iterator[str]) -> None:
        try:
            for line in lines:
                if self._is_urgent(line):
                    self._urgent_received += 1
                    _thread.interrupt_main(_SIGNAL)
                self._lines.put(line)
        finally:
            self._lines.put(None)

    def _give_way(self, *_: object) -> None:
        if self._working and self._urgent_received > self._urgent_delivered:
            self._working = False
            raise _Overtaken
