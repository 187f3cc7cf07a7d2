"""Arguments that several subcommands take."""

import argparse
import errno
import os
import re
from collections.abc import Callable

from roundel._engine.search import Engine
from roundel._support.checks import check_integer, check_seconds
from roundel._support.terminal import quote

_FILE_NAME = re.compile(r"\S*[/\\]\S*|.*\.[A-Za-z]{2,4}|[^\s\d]{1,60}")
_SQUARE = re.compile(r"[a-h][1-8]", re.IGNORECASE)


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """Return an argparse type for a number from `low` to `high`."""

    def read(text: str) -> int:
        try:
            return check_integer("it", int(text), low, high)
        except ValueError:
            message = f"expected a whole number from {low} to {high}, not {quote(text)}"
            raise argparse.ArgumentTypeError(message) from None

    return read


def seconds(text: str) -> float:
    """Read a time, as an argparse type."""
    try:
        return check_seconds("it", float(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_threads(parser: argparse.ArgumentParser) -> None:
    """Add the option that `make_engine` reads."""
    parser.add_argument(
        "--threads", type=int, metavar="N", help="search threads (default: all cores)"
    )


def make_engine(arguments: argparse.Namespace) -> Engine:
    """Return the engine that the options ask for."""
    try:
        return Engine(threads=arguments.threads)
    except ValueError as error:
        raise argparse.ArgumentError(None, str(error)) from None


def names_a_file(text: str) -> bool:
    """Tell a file from a game or position that was typed out. A missing file is an error."""
    if os.path.exists(text):
        return True
    # Transcripts may have words around them, so "game-f5.txt" would otherwise be read as a move.
    # A pasted game may end in a web address, but its many squares tell it from a file name.
    if _FILE_NAME.fullmatch(text) and len(_SQUARE.findall(text)) < 10:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), text)
    return False
