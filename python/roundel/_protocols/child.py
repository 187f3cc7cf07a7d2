"""Both ends of a conversation, in lines of text, with a child process."""

import os
import queue
import select
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

_OUTPUT_LIMIT = 10_000
_LINE_LIMIT = 1 << 20
_CHUNK = 1 << 16
# How long a wait goes on before it checks for a deadline, an exit or a request to stop.
_POLL_SECONDS = 0.05
_REPLIES, _OUTPUT = 0, 1


class Child:
    """A process whose standard output is read in lines, with deadlines.

    Its standard error is read too, so that it never blocks, and the two ends of it are kept.
    """

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, **options
        )
        reader = _PolledPipes if hasattr(select, "poll") else _ThreadedPipes
        self._pipes = reader([self.process.stdout, self.process.stderr])
        self._lines: deque[bytes] = deque()
        self._unfinished_line = b""
        self._output = _Excerpt()

    def send(self, data: bytes) -> None:
        """Write to the child. If it is dead, the next read says so."""
        assert self.process.stdin
        try:
            while data:
                data = data[self.process.stdin.write(data) :]
        except OSError:
            return

    def read_line(self, deadline: float, check: Callable[[], None] = lambda: None) -> bytes:
        """Return the next line, or raise EOFError, or TimeoutError at a `time.monotonic` time.

        `check` is called now and then, and may raise to end the wait.
        """
        while not self._lines:
            check()
            # The clock is read before the pipe, so that our own delays never count against it.
            left = deadline - time.monotonic()
            self._read(min(max(left, 0), _POLL_SECONDS))
            if not self._lines and self._has_ended():
                raise EOFError
            if left <= 0 and not self._lines:
                raise TimeoutError
        return self._lines.popleft()

    def take_output(self) -> str:
        """Return what the child wrote to standard error since the last call."""
        self._drain()
        output, self._output = self._output, _Excerpt()
        return str(output)

    def close(self) -> None:
        """Kill the child, and release its pipes."""
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self._pipes.close()

    def _has_ended(self) -> bool:
        # Waiting for the pipe to close could hang, as the child's own children may hold it open.
        if self.process.poll() is None:
            return False
        self._drain()
        return not self._lines

    def _drain(self) -> None:
        """Read what is waiting, but do not follow a writer that never stops."""
        deadline = time.monotonic() + _POLL_SECONDS
        while self._read(self._pipes.lag) and time.monotonic() < deadline:
            pass

    def _read(self, timeout: float) -> bool:
        chunks = self._pipes.read(timeout)
        for pipe, data in chunks:
            if pipe == _OUTPUT:
                self._output.add(data)
            else:
                *lines, rest = (self._unfinished_line + data).split(b"\n")
                self._lines.extend(lines)
                self._unfinished_line = rest[:_LINE_LIMIT]
        return bool(chunks)


class _PolledPipes:
    """Reads whichever pipes have data."""

    lag = 0.0

    def __init__(self, files: list[Any]) -> None:
        self._files = files
        self._numbers = {file.fileno(): number for number, file in enumerate(files)}
        self._poll = select.poll()
        for descriptor in self._numbers:
            self._poll.register(descriptor, select.POLLIN)

    def read(self, timeout: float) -> list[tuple[int, bytes]]:
        chunks = []
        for descriptor, _ in self._poll.poll(timeout * 1000):
            if data := os.read(descriptor, _CHUNK):
                chunks.append((self._numbers[descriptor], data))
            else:
                self._poll.unregister(descriptor)
        return chunks

    def close(self) -> None:
        for file in self._files:
            file.close()


class _ThreadedPipes:
    """The same for Windows, where pipes cannot be polled."""

    # How long data may take from the pipe to the queue.
    lag = 0.02

    def __init__(self, files: list[Any]) -> None:
        self._chunks: queue.Queue[tuple[int, bytes]] = queue.Queue(maxsize=16)
        self._closed = False
        for number, file in enumerate(files):
            threading.Thread(target=self._pump, args=(number, file), daemon=True).start()

    def _pump(self, number: int, file: BinaryIO) -> None:
        with file:
            while not self._closed and (data := file.read(_CHUNK)):
                self._chunks.put((number, data))

    def read(self, timeout: float) -> list[tuple[int, bytes]]:
        try:
            first = self._chunks.get(timeout=timeout)
        except queue.Empty:
            return []
        return [first, *(self._chunks.get() for _ in range(self._chunks.qsize()))]

    def close(self) -> None:
        self._closed = True
        self.read(0)


class _Excerpt:
    """The start and the end of a stream of any length."""

    def __init__(self) -> None:
        self._kept = b""
        self._left_out = 0

    def add(self, data: bytes) -> None:
        self._kept += data
        if (excess := len(self._kept) - _OUTPUT_LIMIT) > 0:
            self._left_out += excess
            self._kept = self._kept[: _OUTPUT_LIMIT // 2] + self._kept[-_OUTPUT_LIMIT // 2 :]

    def __str__(self) -> str:
        gap = f"\n[{self._left_out:,} bytes left out]\n".encode() if self._left_out else b""
        data = self._kept[: _OUTPUT_LIMIT // 2] + gap + self._kept[_OUTPUT_LIMIT // 2 :]
        return data.decode(errors="replace").replace("\r\n", "\n")


def describe_exit(status: int) -> str:
    """Say how a process ended, given its return code."""
    with suppress(ValueError):
        if status < 0:
            return f"was killed by {signal.Signals(-status).name}"
    return f"exited with status {status}"


def claim_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return standard input and output for a protocol's sole use.

    From now on other code, in any language, reads an empty input and prints to standard error.
    """
    sys.stdout.flush()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


@contextmanager
def prints_as_comments() -> Iterator[Callable[[], None]]:
    """Hold back what is printed, and give a function that passes it on in lines that begin "# ".

    This is for a program that reads standard error along with the replies, as NBoard does.
    """
    import tempfile

    with tempfile.TemporaryFile("a+b", buffering=0) as held, os.fdopen(os.dup(2), "wb") as errors:

        def pass_on() -> None:
            sys.stderr.flush()
            held.seek(0)
            printed = held.read()
            held.truncate(0)
            errors.writelines(b"# %s\n" % line for line in printed.splitlines())
            errors.flush()

        for stream in (1, 2):
            os.dup2(held.fileno(), stream)
        try:
            yield pass_on
        finally:
            pass_on()
            for stream in (1, 2):
                os.dup2(errors.fileno(), stream)
