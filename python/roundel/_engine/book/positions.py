"""A book's positions: what it knows of them, choosing them, and backing their scores up."""

import math
import struct
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from roundel._engine.search import Engine, best_alternative
from roundel._native import OthelloBoard, OthelloMove
from roundel._support.checks import check_standard

# The engine scores in eighths of a disc, and so does a book.
DISC = 8
NO_MOVE = 255
_KEY_BYTES = 16
# A position's key, and its `Entry`.
ROW = struct.Struct(f"<{_KEY_BYTES}shBh")
# A line that is a move longer is as urgent as one that loses this much more.
_COST_OF_A_MOVE = 3 * DISC // 8


class Entry(NamedTuple):
    """A position's score, and its best move that leaves the book.

    The move is an index on the board in its canonical form, or `NO_MOVE` if all stay in the book.
    """

    score: int
    exit_move: int
    exit_score: int


class Entries:
    """Entries by key, in sorted rows as a file has them, so that a book opens at once."""

    def __init__(self, rows: bytes) -> None:
        self.rows = rows
        self._starts = range(0, len(rows), ROW.size)

    def get(self, key: bytes) -> Entry | None:
        """Return a position's entry, if it has one."""
        start = ROW.size * bisect_left(self._starts, key, key=self._key_at)
        return Entry(*ROW.unpack_from(self.rows, start)[1:]) if self._key_at(start) == key else None

    def __len__(self) -> int:
        return len(self._starts)

    def _key_at(self, start: int) -> bytes:
        return self.rows[start : start + _KEY_BYTES]


def key_of(board: OthelloBoard) -> bytes:
    """Return the discs of the side to move and of the other, however the board is turned."""
    return board.canonical_key()[:_KEY_BYTES]


def most_played(games: Iterable[OthelloBoard], moves: int, min_games: int) -> list[OthelloBoard]:
    """Return the positions that enough games reach within `moves` moves, the most played first."""
    counts: dict[bytes, int] = {}
    found = {}

    def count(board: OthelloBoard) -> None:
        key = key_of(board)
        counts[key] = times = counts.get(key, 0) + 1
        if times == min_games:
            found[key] = board.copy()

    for game in games:
        board = check_standard(game, "a book").root()
        placed = 0
        for move in game.get_move_history():
            count(board)
            placed += not move.is_pass
            if placed > moves:
                break
            board.apply_move(move)
        else:
            count(board)
    most_first = sorted(found, key=lambda key: -counts[key])
    return [found[key] for key in most_first if not found[key].outcome()]


class _Node(NamedTuple):
    """A position in its canonical form, with the key that each move's index leads to."""

    board: OthelloBoard
    children: dict[int, bytes]
    exit_move: int = NO_MOVE
    exit_score: int = 0

    @classmethod
    def of(cls, board: OthelloBoard) -> "_Node":
        board = board.transformed(board.canonical_symmetry())
        moves = board.get_possible_moves()
        return cls(board, {move.index: key_of(board.after(move)) for move in moves})


class GrowingBook:
    """Positions, each with a search of its best move that leaves the book."""

    def __init__(self, engine: Engine, depth: int) -> None:
        self._engine, self._depth = engine, depth
        self._nodes: dict[bytes, _Node] = {}
        self._leaving_for: defaultdict[bytes, list[bytes]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._nodes)

    def __contains__(self, board: OthelloBoard) -> bool:
        return key_of(board) in self._nodes

    def resume(self, entries: Entries, board: OthelloBoard) -> None:
        """Take over the entries that can be reached from `board` within the book."""
        key = key_of(board)
        if key not in self._nodes and (entry := entries.get(key)):
            node = _Node.of(board)._replace(exit_move=entry.exit_move, exit_score=entry.exit_score)
            self._store({key: node})
            for move in node.children:
                self.resume(entries, node.board.after(move))

    def add(self, board: OthelloBoard) -> None:
        """Add a position. If that is interrupted, the book stays as it was."""
        new = key_of(board)
        if new in self._nodes:
            return
        # A move that left the book for this position now stays in it, so another has to be found.
        outgrown = {key: self._nodes[key] for key in self._leaving_for.get(new, ())}
        changed = {new: _Node.of(board), **outgrown}
        self._store({key: self._with_exit(node, new) for key, node in changed.items()})

    def entries(self) -> Entries:
        """Return every position with its score."""
        scores, nodes = self._negamax(), sorted(self._nodes.items())
        rows = (ROW.pack(key, scores[key], node.exit_move, node.exit_score) for key, node in nodes)
        return Entries(b"".join(rows))

    def closest_to_even(self) -> list[OthelloBoard]:
        """Return the positions just outside the book, by the cheapest line from the start to each.

        A line costs the discs that both sides' moves lose, and a little for each move. This is
        known as drop-out expansion.
        """
        scores, exits = self._negamax(), []
        level: dict[bytes, float] = {key_of(OthelloBoard()): 0}
        while level:
            following: dict[bytes, float] = {}
            for key, cost in level.items():
                node, base = self._nodes[key], cost + scores[key] + _COST_OF_A_MOVE
                if node.exit_move != NO_MOVE:
                    exits.append((base - node.exit_score, key))
                for child in filter(scores.__contains__, node.children.values()):
                    following[child] = min(base + scores[child], following.get(child, math.inf))
            level = following
        nodes = (self._nodes[key] for _, key in sorted(exits))
        boards = (node.board.after(node.exit_move) for node in nodes)
        return [board for board in boards if not board.outcome()]

    def _negamax(self) -> dict[bytes, int]:
        @cache
        def score(key: bytes) -> int:
            node = self._nodes[key]
            inside = [-score(child) for child in node.children.values() if child in self._nodes]
            return max(inside if node.exit_move == NO_MOVE else [*inside, node.exit_score])

        return {key: score(key) for key in self._nodes}

    def _store(self, nodes: dict[bytes, _Node]) -> None:
        self._nodes.update(nodes)
        for key, node in nodes.items():
            if node.exit_move != NO_MOVE:
                self._leaving_for[node.children[node.exit_move]].append(key)

    def _with_exit(self, node: _Node, new: bytes) -> _Node:
        """Search for the best move that leads neither into the book nor to the `new` position."""
        inside = [move for move, key in node.children.items() if key in self._nodes or key == new]
        without = map(OthelloMove, inside)
        found = best_alternative(self._engine, node.board, *without, depth=self._depth)
        if found is None:
            return node._replace(exit_move=NO_MOVE, exit_score=0)
        return node._replace(exit_move=found.line[0].index, exit_score=round(found.score * DISC))
