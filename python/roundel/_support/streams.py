"""Helpers for input that is read piece by piece."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar

T = TypeVar("T")

CHUNK = 1 << 16


def peek(
    items: Iterator[T], amount: int, size: Callable[[T], int] = lambda _: 1
) -> tuple[list[T], Iterator[T]]:
    """Return the first items, until their sizes reach `amount`, and an iterator of all items.

    An error waits until the iterator gets to it, so that the games before it are not lost.
    """
    head: list[T] = []
    try:
        for item in items:
            head.append(item)
            amount -= size(item)
            if amount <= 0:
                break
    except ValueError as error:
        return head, _ending_with(head, error)
    return head, chain(head, items)


def _ending_with(items: list[T], error: Exception) -> Iterator[T]:
    yield from items
    raise error
