"""An opening book, the moves that it answers with, and its file.

A file has the signature, a byte for the version, and a zlib stream with its checksum. The stream
has a byte for the depth, and then a row for each position, in the order of the keys.
"""

from __future__ import annotations

import os
import warnings
import zlib
from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from roundel._engine.book.positions import (
    DISC,
    NO_MOVE,
    ROW,
    Entries,
    GrowingBook,
    key_of,
    most_played,
)
from roundel._engine.reach import MAX_DEPTH
from roundel._engine.search import Analysis, Engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.games import is_standard
from roundel._support.checks import check_integer, check_pickle_version, check_standard
from roundel._support.files import replacing
from roundel._support.terminal import progress_bar

if TYPE_CHECKING:
    from roundel.records._given import Games

STANDARD_PATH = Path(__file__).with_name("standard.book")

_ANSWERS_KEPT = 4096
_MAX_POSITIONS = 10_000_000
_SIGNATURE = b"Roundel book\n"
_VERSION = _PICKLE_VERSION = 1


class BookMove(NamedTuple):
    """A `move`, and its `score`: the final margin to expect for the side that plays it."""

    move: OthelloMove
    score: float


BookMove.__module__ = "roundel.study"


class Book:
    """Scored openings, found by position: however it was turned, and by whatever order of moves.

    Get one from `standard`, `build` or `read`. A book is for the standard game, and never changes.
    """

    __module__ = "roundel.study"
    __hash__ = None  # type: ignore[assignment]

    _entries: Entries
    _depth: int

    def __init__(self) -> None:
        raise TypeError("get a book from Book.standard(), Book.build(games) or Book.read(path)")

    @classmethod
    def _of(cls, entries: Entries, depth: int) -> Book:
        book = cls.__new__(cls)
        book._entries, book._depth = entries, depth
        return book

    @staticmethod
    @cache
    def standard() -> Book:
        """Return the book that comes with Roundel: 30,000 positions, searched to depth 20."""
        return Book.read(STANDARD_PATH)

    @classmethod
    def build(
        cls,
        games: Games,
        *,
        moves: int = 20,
        min_games: int = 2,
        depth: int = 16,
        progress: bool = True,
    ) -> Book:
        """Score the positions that at least `min_games` games reach in their first `moves` moves.

        `games` is what `Database` takes, and each variation of a `GameTree` counts as a game. Each
        position's best move out of the book is searched `depth` moves deep, and the scores are
        backed up. The most played positions come first, and Ctrl-C returns the book so far. With
        `progress`, a bar shows if it takes over a second. A book holds up to 10 million positions.
        """
        # A bot that only reads a book starts sooner without this.
        from roundel.records._given import lines_of

        moves = check_integer("moves", moves, 0, 60)
        min_games = check_integer("min_games", min_games, 1, 10**9)
        # A file has one byte for the depth, which is more than any game is long.
        depth = min(check_integer("depth", depth, 1, MAX_DEPTH), 255)
        with progress_bar(lines_of(games), unit=" games", disable=not progress) as records:
            boards = most_played((record.board() for record in records), moves, min_games)
        if len(boards) > _MAX_POSITIONS:
            raise ValueError(
                f"a book holds at most {_MAX_POSITIONS:,} positions, not {len(boards):,}: "
                "raise min_games, or lower moves"
            )
        growing = GrowingBook(Engine(), depth)
        try:
            with progress_bar(boards, unit=" positions", disable=not progress) as bar:
                for board in bar:
                    growing.add(board)
        except KeyboardInterrupt:
            message = f"interrupted: the book has {len(growing):,} of {len(boards):,} positions"
            warnings.warn(message, stacklevel=2)
        return cls._of(growing.entries(), depth)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Book:
        """Return the book that `write` saved. A damaged file raises `ValueError`."""
        return cls._of(*_decode(Path(path).expanduser().read_bytes(), str(path)))

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save the book. A file that is there is replaced once the new one is complete."""
        with replacing(Path(path).expanduser()) as stream:
            stream.write(self._encode())

    def moves(self, board: OthelloBoard) -> list[BookMove]:
        """Return the moves that stay in the book and the best one that leaves it, best first.

        They are turned as the board is, and moves that mirror each other have the same score.
        The list is empty if the position is not in the book.
        """
        return list(self._look_up(check_standard(board, "a book").to_obf()))

    @cached_property
    def _look_up(self) -> Callable[[str], list[BookMove]]:
        """Reviews and games ask about the same openings again and again, so answers are kept."""
        return lru_cache(_ANSWERS_KEPT)(partial(_known_moves, self._entries))

    def _encode(self) -> bytes:
        body = bytes([self._depth]) + self._entries.rows
        return _SIGNATURE + bytes([_VERSION]) + zlib.compress(body, level=9)

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Book):
            return NotImplemented
        return (self._depth, self._entries.rows) == (other._depth, other._entries.rows)

    def __repr__(self) -> str:
        return f"<Book of {len(self):,} position{'s' * (len(self) != 1)}, depth {self._depth}>"

    def __getstate__(self) -> tuple[int, bytes]:
        return _PICKLE_VERSION, self._encode()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_pickle_version("Book", state[0], _PICKLE_VERSION)
        self._entries, self._depth = _decode(state[1], "the pickled book")


def _known_moves(entries: Entries, position: str) -> list[BookMove]:
    board = OthelloBoard.from_obf(position)
    entry = entries.get(key_of(board))
    if entry is None:
        return []
    children = {move: key_of(board.after(move)) for move in board.get_possible_moves()}
    scores = {key: -found.score for key in children.values() if (found := entries.get(key))}
    if entry.exit_move != NO_MOVE:
        canonical = board.transformed(board.canonical_symmetry())
        scores[key_of(canonical.after(entry.exit_move))] = entry.exit_score
    known = (BookMove(move, scores[key] / DISC) for move, key in children.items() if key in scores)
    return sorted(known, key=lambda each: -each.score)


def _decode(data: bytes, name: str) -> tuple[Entries, int]:
    """Return the entries and the depth in a file. Errors call the book `name`."""
    if not data.startswith(_SIGNATURE) or data == _SIGNATURE:
        raise ValueError(f"{name} is not a Roundel book")
    if (version := data[len(_SIGNATURE)]) != _VERSION:
        raise ValueError(
            f"{name} is a book of version {version}, and this Roundel reads version {_VERSION}: "
            "it is damaged, or needs a newer one"
        )
    stream = zlib.decompressobj()
    try:
        body = stream.decompress(data[len(_SIGNATURE) + 1 :], 1 + _MAX_POSITIONS * ROW.size)
    except zlib.error:
        body = b""
    if not stream.eof or stream.unused_data or len(body) % ROW.size != 1:
        raise ValueError(f"{name} is damaged: it was cut short or changed after it was written")
    return Entries(body[1:]), body[0]


def standard_moves(board: OthelloBoard) -> list[BookMove]:
    """Return the standard book's moves, of which other boards have none."""
    return Book.standard().moves(board) if is_standard(board) else []


def good_moves(board: OthelloBoard, slack: float = 0) -> list[BookMove]:
    """Return the moves to open with: those that stay in the standard book, and are nearly its best.

    Where the book ends it knows no more than one search, and the player's own may be deeper.
    """
    known = standard_moves(board)
    best = max((each.score for each in known), default=0)
    # Variety may cost `slack` discs, but may not leave the player further behind than that.
    lowest = min(best, max(best - slack, -slack))
    return [row for row in known if row.score >= lowest and standard_moves(board.after(row.move))]


def as_analysis(known: BookMove) -> Analysis:
    """Return a move of the standard book as a search would, with only itself as its line."""
    depth = Book.standard()._depth
    return Analysis(known.move, known.score, False, (known.move,), depth, nodes=0, seconds=0.0)
