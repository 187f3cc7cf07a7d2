"""Reads the lines that people type, and splits them into a command and its argument."""

import io
import re
import sys
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TextIO, cast

from roundel._native import InvalidMoveError, OthelloMove
from roundel._support.encodings import decode_lines
from roundel._support.streams import CHUNK
from roundel._support.terminal import closest, printable, quote

MAX_LINE = 10_000

_PROMPT = "> "
_ALIASES = {
    "exit": "quit",
    "?": "help",
    "value": "showValue",
    "history": "showHistory",
    "show": "showBoard",
    "board": "showBoard",
}
_WITHOUT_ARGUMENT = ("showBoard", "showValue", "showHistory", "hint", "quit")
_COMMAND = re.compile(r"((?:show[\s_-]*)?[^\W\d_]*\??)\s*(.*)", re.IGNORECASE | re.DOTALL)


def read_line(stdin: TextIO | None, stdout: TextIO) -> str:
    """Prompt for a line, or raise `EOFError`. With no `stdin`, `input()` reads it."""
    try:
        return _read_keyboard(stdout) if stdin is None else _read_stream(stdin, stdout)
    except (EOFError, KeyboardInterrupt):
        print(file=stdout)
        raise


def _read_keyboard(stdout: TextIO) -> str:
    with suppress(ImportError):  # Windows edits lines without it.
        import readline  # noqa: F401
    stdout.flush()
    return input(_PROMPT)


def _read_stream(stdin: TextIO, stdout: TextIO) -> str:
    print(_PROMPT, end="", file=stdout, flush=True)
    line = rest = stdin.readline(MAX_LINE + 2)
    if not line:
        raise EOFError
    while rest and not rest.endswith("\n") and len(line) > MAX_LINE:
        rest = stdin.readline(MAX_LINE)
    line = line.rstrip("\r\n").removeprefix("\ufeff")
    if not stdin.isatty():
        # As a terminal would, so that the output of a script reads like a game at the keyboard.
        print(printable(line[:200]), file=stdout)
    return line


def split_command(line: str, names: Collection[str]) -> tuple[str, str]:
    """Return which of `names` the line gives, and the rest of it. A bare move is a `move`."""
    if len(line) > MAX_LINE:
        raise ValueError(f"a line can hold at most {MAX_LINE} characters")
    line = line.strip()
    with suppress(InvalidMoveError):
        OthelloMove(line)
        return "move", line
    match = _COMMAND.fullmatch(line)
    assert match, "every part of the pattern is optional"
    word = re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", match[1])).lower()
    known = {name.lower(): name for name in names} | _ALIASES
    if word in known:
        if match[2] and known[word] in _WITHOUT_ARGUMENT:
            raise ValueError(f"{known[word]} takes nothing after it")
        return known[word], match[2]
    if len(word) < 2 and any(map(str.isdigit, line)):
        return "move", line
    guess = closest(word, names)
    advice = f"did you mean {guess}?" if guess else "type help for the list"
    raise ValueError(f"{quote(line)} is not a command: {advice}")


def parse_undo_count(text: str) -> int:
    """Return how many moves `undo` was asked to take back."""
    digits = unicodedata.normalize("NFKC", text or "1").lstrip("+0")
    if not re.fullmatch(r"[0-9]+", digits):
        raise ValueError(f"undo takes a number of moves from 1 up, not {quote(text)}")
    # Python refuses to read an int of thousands of digits.
    return int(digits) if len(digits) < 10 else sys.maxsize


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
