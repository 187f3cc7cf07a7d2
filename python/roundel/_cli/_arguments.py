"""Arguments that several subcommands take."""

import argparse
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from roundel._engine.search import Engine
from roundel._native import OthelloBoard
from roundel._support.checks import check_integer, check_seconds
from roundel._support.encodings import check_encoding
from roundel._support.terminal import quote


@contextmanager
def as_bad_usage() -> Iterator[None]:
    """Report a `ValueError` as a fault in the command's words, and not in its data."""
    try:
        yield
    except ValueError as error:
        raise argparse.ArgumentError(None, str(error)) from None


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """Return an argparse type for a number from `low` to `high`."""

    def read(text: str) -> int:
        try:
            return check_integer("it", int(text), low, high)
        except ValueError:
            message = f"expected a whole number from {low} to {high}, not {quote(text)}"
            raise argparse.ArgumentTypeError(message) from None

    return read


seed = whole_number(0, 2**64 - 1)


def seconds(text: str) -> float:
    """Read a time, as an argparse type."""
    try:
        return check_seconds("it", float(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_board_options(parser: argparse.ArgumentParser) -> None:
    """Add `size`, as (rows, cols), and `fewest_wins`."""
    parser.add_argument(
        "--size",
        type=_size,
        default=(8, 8),
        metavar="N",
        help="the board: 6, or rows and columns as 4x6; each even, from 4 to 16 (default: 8)",
    )
    parser.add_argument("--fewest-wins", action="store_true", help="the side with fewer discs wins")


def _size(text: str) -> tuple[int, int]:
    plain = "".join(unicodedata.normalize("NFKC", text).lower().split())
    if not (sides := re.fullmatch(r"(\d{1,9})(?:[x\u00d7,](\d{1,9}))?", plain)):
        raise argparse.ArgumentTypeError(f"expected a size such as 6 or 4x6, not {quote(text)}")
    try:
        board = OthelloBoard((int(sides[1]), int(sides[2] or sides[1])))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return board.rows, board.cols


def add_course_options(parser: argparse.ArgumentParser) -> None:
    """Add `adapter` and `course`, for bots from files."""
    parser.add_argument(
        "--adapter",
        type=os.path.expanduser,
        metavar="FILE.py",
        help="a file whose adapter(hand_in) makes a bot of each hand-in",
    )
    parser.add_argument(
        "--course",
        type=os.path.expanduser,
        metavar="PATH",
        help="a folder or a file with the course's own modules and data",
    )


def add_encoding(parser: argparse.ArgumentParser, subject: str = "the input") -> None:
    """Add the option for text whose encoding cannot be told from its bytes."""
    parser.add_argument(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help=f"the encoding of {subject}, such as cp1251 (default: by the content)",
    )


def _encoding(text: str) -> str | None:
    try:
        return check_encoding(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_skip_errors(parser: argparse.ArgumentParser) -> None:
    """Add the option that gives a reader its `on_error`."""
    parser.add_argument(
        "--skip-errors",
        dest="on_error",
        action="store_const",
        const="skip",
        default="raise",
        help="warn of a game that cannot be read, and go on",
    )


def add_threads(parser: argparse.ArgumentParser) -> None:
    """Add the option that `make_engine` reads."""
    parser.add_argument(
        "--threads", type=int, metavar="N", help="search threads (default: all cores)"
    )


def make_engine(arguments: argparse.Namespace) -> Engine:
    """Return the engine that the options ask for."""
    with as_bad_usage():
        return Engine(threads=arguments.threads)
