"""Checks on arguments, with errors that name them."""

import os

from roundel._native import OthelloBoard, check_integer

__all__ = ["check_board", "check_integer", "check_seconds", "usable_cores"]

_MAX_SECONDS = 1_000_000


def check_board(board: object) -> OthelloBoard:
    """Return `board` if it is one."""
    if not isinstance(board, OthelloBoard):
        raise TypeError(f"board must be an OthelloBoard, not {type(board).__name__}")
    return board


def check_seconds(name: str, seconds: float) -> float:
    """Return `seconds` as a float, if it is a time that can be waited for."""
    if isinstance(seconds, bool) or not hasattr(seconds, "__float__"):
        raise TypeError(f"{name} must be a number of seconds, not {type(seconds).__name__}")
    if not 0 < seconds <= _MAX_SECONDS:
        raise ValueError(f"{name} must be above 0 and at most {_MAX_SECONDS} seconds")
    return float(seconds)


def usable_cores() -> int:
    """Return how many cores this process may run on: the default for threads and workers."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
