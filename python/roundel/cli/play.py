"""`roundel play`: the console game."""

import argparse
import codecs
import io
import sys
from typing import TextIO

from roundel.controller import OthelloController


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    parser.epilog = "In the game, type help for the commands."


def run(arguments: argparse.Namespace) -> None:
    """Play one game."""
    OthelloController(None if sys.stdin.isatty() else _script(sys.stdin), sys.stdout).run()


def _script(stdin: TextIO) -> TextIO:
    """Return a stream that reads a piped or redirected script, however it was saved."""
    return _Script(stdin.buffer, "utf-8", "surrogateescape") if hasattr(stdin, "buffer") else stdin


class _Script(io.TextIOWrapper):
    """UTF-8 with any line ends, or the UTF-16 that PowerShell writes."""

    _started = False

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        # Not sooner: a program that drives the console waits for the prompt before it writes.
        if not self._started and isinstance(self.buffer, io.BufferedReader):
            self._started = True
            if self.buffer.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                self.reconfigure(encoding="utf-16", errors="replace")
        return super().readline(size)

    def close(self) -> None:
        """Leave standard input open: it is only borrowed."""
