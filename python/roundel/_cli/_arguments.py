"""Arguments that several subcommands take."""

import argparse
import errno
import glob
import os
import re
from collections.abc import Callable

from roundel._engine.search import Engine
from roundel._native import holds_position
from roundel._support.checks import check_integer, check_seconds
from roundel._support.encodings import check_encoding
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


def files_named(words: list[str]) -> list[str]:
    """Return the files, folders and patterns of a command, or none if a game was typed out."""
    text = " ".join(words)
    if _exists(text):
        return [text]
    if any(map(_exists, words)) and all(_exists(word) or _is_file_name(word) for word in words):
        return words
    if _is_file_name(text):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), text)
    return []


def _exists(name: str) -> bool:
    # A lone star is more likely the side to move, or the result of a game, than every file.
    is_pattern = bool(re.search(r"[./\\]", name)) and not holds_position(name)
    return os.path.exists(name) or (
        is_pattern and any(glob.iglob(os.path.expanduser(name), recursive=True))
    )


def _is_file_name(text: str) -> bool:
    # Transcripts may have words around them, so "game-f5.txt" would otherwise be read as a move.
    # A pasted game may end in a web address, but its many squares tell it from a file name.
    is_game = len(_SQUARE.findall(text)) >= 10 or holds_position(text)
    return bool(_FILE_NAME.fullmatch(text)) and not is_game
