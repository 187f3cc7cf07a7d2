"""Checks on arguments and on what is installed, with errors that name the cause."""

import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from roundel._native import OthelloBoard
from roundel._native import check_integer as check_integer
from roundel._native import check_pickle_version as check_pickle_version
from roundel._native import check_standard as check_standard

MAX_SECONDS = 1_000_000


def check_board(board: object) -> OthelloBoard:
    """Return `board` if it is one."""
    if not isinstance(board, OthelloBoard):
        raise TypeError(f"board must be an OthelloBoard, not {type(board).__name__}")
    return board


def check_bot(name: str, bot: object, *, kind: str = "bot") -> None:
    """Refuse a bot, or another `kind` of callable, that cannot be asked for an answer."""
    if isinstance(bot, type):
        raise TypeError(f"{name} must be a {kind}, not a class: try {bot.__name__}()")
    if not callable(bot):
        raise TypeError(f"{name} must be callable, not {type(bot).__name__}")


def check_choice(name: str, word: object, choices: Collection[str]) -> str:
    """Return `word` if it is one of the choices."""
    if not isinstance(word, str):
        raise TypeError(f"{name} must be a str, not {type(word).__name__}")
    if word not in choices:
        wanted = " or ".join(f'"{choice}"' for choice in choices)
        raise ValueError(f"{name} must be {wanted}, not {reprlib.repr(word)}")
    return word


def check_seconds(name: str, seconds: float) -> float:
    """Return `seconds` as a float, if it is a time that can be waited for."""
    if not _is_number(seconds):
        raise TypeError(f"{name} must be a number of seconds, not {type(seconds).__name__}")
    # A Decimal that is NaN raises when it is put in order.
    if seconds != seconds or not 0 < seconds <= MAX_SECONDS:
        raise ValueError(f"{name} must be above 0 and at most {MAX_SECONDS} seconds")
    return float(seconds)


def check_time_left(name: str, seconds: float) -> None:
    """Refuse what no clock shows. It may have run out, or have no limit."""
    if seconds != 0 and not (isinstance(seconds, float) and seconds > 0):
        check_seconds(name, seconds)


def check_number(name: str, number: float, low: int, high: int) -> float:
    """Return `number` as a float from `low` to `high`."""
    if not _is_number(number):
        raise TypeError(f"{name} must be a number, not {type(number).__name__}")
    if number != number or not low <= number <= high:
        raise ValueError(f"{name} must be from {low:,} to {high:,}")
    # The sum turns a negative zero into a plain one.
    return float(number) + 0.0


def _is_number(value: object) -> bool:
    is_scalar = hasattr(value, "__float__") and not getattr(value, "ndim", 0)
    return is_scalar and not isinstance(value, bool)


def check_seed(name: str, seed: object) -> int:
    """Return `seed` as an int, if it fits in 64 bits."""
    return check_integer(name, seed, 0, 2**64 - 1)


@contextmanager
def needs_packages(*packages: str) -> Iterator[None]:
    """Turn a failed import into a message with the command that installs what is needed.

    It does not name an extra: Roundel is not on PyPI, where pip might look for it.
    """
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"{error.name} is missing. Install it with: pip install {' '.join(packages)}"
        raise ModuleNotFoundError(message, name=error.name) from None
