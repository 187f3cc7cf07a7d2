"""What a book knows of its positions."""

import struct
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from roundel._native import OthelloBoard

# The engine scores in eighths of a disc, and so does a book.
DISC = 8
NO_MOVE = 255
_KEY_BYTES = 16
# A position's key, and its `Entry`.
ROW = struct.Struct(f"<{_KEY_BYTES}shBh")


class Entry(NamedTuple):
    """A position's score, and its best move that leaves the book.

    The move is an index on the board in its canonical form, or `NO_MOVE` if all stay in the book.
    """

    score: int
    exit_move: int
    exit_score: int


class Entries(Mapping[bytes, Entry]):
    """Entries by key, in sorted rows as a file has them, so that a book opens at once."""

    def __init__(self, rows: bytes) -> None:
        self.rows = rows
        self._starts = range(0, len(rows), ROW.size)

    @classmethod
    def of(cls, entries: Mapping[bytes, Entry]) -> "Entries":
        return cls(b"".join(ROW.pack(key, *entries[key]) for key in sorted(entries)))

    def __getitem__(self, key: bytes) -> Entry:
        start = ROW.size * bisect_left(self._starts, key, key=self._key_at)
        if self._key_at(start) != key:
            raise KeyError(key)
        return Entry(*ROW.unpack_from(self.rows, start)[1:])

    def __iter__(self) -> Iterator[bytes]:
        return map(self._key_at, self._starts)

    def __len__(self) -> int:
        return len(self._starts)

    def _key_at(self, start: int) -> bytes:
        return self.rows[start : start + _KEY_BYTES]


def key_of(board: OthelloBoard) -> bytes:
    """Return the discs of the side to move and of the other, however the board is turned."""
    return board.canonical_key()[:_KEY_BYTES]
