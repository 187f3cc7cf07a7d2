"""Typed lines that come from a pipe or a file."""

import io
import sys
from collections.abc import Iterator
from typing import TextIO, cast

from roundel._support.encodings import decode_lines
from roundel._support.streams import CHUNK


def piped_input(encoding: str | None) -> TextIO | None:
    """Return a stream that reads a piped or redirected script, however it was saved.

    On a terminal there is none.
    """
    if (stdin := sys.stdin).isatty():
        return None
    if not isinstance(buffer := getattr(stdin, "buffer", None), io.BufferedIOBase):
        return stdin
    return cast(TextIO, _Script(decode_lines(iter(lambda: buffer.read1(CHUNK), b""), encoding)))


class _Script(io.TextIOBase):
    """Lines, as the stream that the console reads."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = (f"{line}\n" for line in lines)

    def readline(self, _size: int = -1, /) -> str:  # type: ignore[override]
        return next(self._lines, "")
