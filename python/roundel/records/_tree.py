"""A game with its variations, its comments, and the score and time of each move."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from html import escape
from typing import Any, NamedTuple, TypeAlias

from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import GameLike, HoldsRecord, as_record, final_margin, played_moves
from roundel._support.checks import check_pickle_version
from roundel._support.terminal import printable, without_mathematics
from roundel.records._entries import warn
from roundel.records._formats import ReadNote, pgn
from roundel.records._node import NOTES, GameNode
from roundel.records._parsing import OTHER_NOTES, ParsedNode, hash_of_notes, only_game
from roundel.records._tags import RESULT_HEADERS, ROOT_COMMENT

# Version 2 added the starting comment, the mark and the clock to a row.
_PICKLE_VERSION = 2
# The headers that say how a game ended, which is not how another line of it ends, in lower case.
_ENDINGS = (*RESULT_HEADERS, "termination")
# Holds the result of a game whose main line has since been changed.
RECORDED_RESULT = "RecordedResult"

# The number of moves before a node, the index of its move, and its NOTES.
_Row: TypeAlias = tuple[Any, ...]

# What a tree can have that its record lacks, and whether a node has it.
_KINDS_OF_NOTES: dict[str, Callable[[GameNode], object]] = {
    "variations": lambda node: len(node._children) > 1,
    "comments": lambda node: node._move and (node._comment or node._starting_comment),
    "marks": lambda node: node._mark,
    "clocks": lambda node: node._clock is not None,
    "scores": lambda node: node._score is not None,
    "times": lambda node: node._seconds is not None,
}


class Place(NamedTuple):
    """A game as a file has it: its number there, its record, and a hash of any notes."""

    number: int
    record: GameRecord
    notes: int | None = None

    def is_same_game(self, other: Place) -> bool:
        """Return whether the two differ in nothing but their number."""
        return (self.notes, self.record) == (other.notes, other.record)


class GameTree(HoldsRecord):
    """A game with variations, comments, and the score and time of each move.

    `game` is what the tree begins with. A board or a record gives the main line, and another tree
    is copied. A text brings its variations and notes too, so `GameTree(str(tree))` has the same
    moves and notes as `tree`. Trees can be changed, and are equal if their records and all their
    nodes are.

    >>> tree = GameTree("f5d6c3")
    >>> tree.mainline()[0].add("f6").comment = "The Diagonal"
    >>> print(tree)
    1. f5 d6 (1... f6 {The Diagonal}) 2. c3

    Three formats hold more of a tree than its record:

    - SGF holds it all. A mark is `TE`, `BM`, `IT` or `DO`, the score is `V` from Black's side, and
      the clock is `BL` or `WL`. A move's time is `XT`, which is Roundel's own property. Edax would
      take each variation for another game, so a main line with variations ends with `END[]`, where
      Edax stops reading.
    - PGN holds it all. A mark follows its move, or is read from `$1` to `$6`. In a comment,
      `[%eval]` is the score from Black's side, `[%emt]` the time and `[%clk]` the clock.
    - GGF holds the main line, with each move's score from the mover's side, and then its time.

    A file's drawings and other marks are dropped with a warning.
    """

    __module__ = "roundel.records"
    __hash__ = None  # type: ignore[assignment]

    # The hash of the notes that its file had, if it had any.
    _notes_as_read: int | None
    # Where it has been saved, by the real path of each file, the latest last.
    _saved: dict[str, Place]

    def __init__(self, game: GameLike | None = None) -> None:
        if isinstance(game, GameTree):
            self._load(game._original, game._root.comment, game._rows())
            self._notes_as_read, self._saved = game._notes_as_read, dict(game._saved)
        elif isinstance(game, str | bytes):
            if not self._take_nodes(*only_game(game)):
                warn(f"the text: {OTHER_NOTES}")
        else:
            self._begin(as_record(OthelloBoard() if game is None else game))

    @property
    def root(self) -> GameNode:
        """The node before the first move."""
        return self._root

    def mainline(self) -> list[GameNode]:
        """Return the nodes of the main line, after the root."""
        return self._root._main_line()

    def record(self) -> GameRecord:
        """Return the main line, with the players and headers. The root's comment is the header "C".

        If the main line has left the original game, or has played it to its end, the result is that
        of the new moves. The old result is then in the header "RecordedResult".
        """
        if "_root" not in vars(self):
            return self._original
        nodes, record = self.mainline(), self._original
        moves, original_moves = [node._move for node in nodes], played_moves(record.board())
        headers = record.headers
        if moves != original_moves:
            board = (nodes[-1] if nodes else self._root).board()
            record = record.replace(board=board)
            if board.outcome() or moves[: len(original_moves)] != original_moves:
                margin = [] if record.result is None else [f"{record.result:+}"]
                endings = [headers.pop(name) for name in list(headers) if name.lower() in _ENDINGS]
                if margin or endings:
                    headers.setdefault(RECORDED_RESULT, ", ".join(margin + endings))
                record = record.replace(result=final_margin(board))
        if self._root.comment:
            headers[ROOT_COMMENT] = self._root.comment
        elif headers.get(ROOT_COMMENT):
            del headers[ROOT_COMMENT]
        return record.replace(headers=headers)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GameTree):
            return NotImplemented
        return (self.record(), self._rows()) == (other.record(), other._rows())

    def __str__(self) -> str:
        return "\n".join(map(printable, pgn.write_bare(self._root).split("\n")))

    def __repr__(self) -> str:
        variations = sum(len(node._children[1:]) for node in self._nodes())
        summary = repr(self.record()).removeprefix("<GameRecord ").removesuffix(">")
        return f"<GameTree {summary}, variations={variations}>"

    def _repr_html_(self) -> str:
        return self.record()._repr_html_() + without_mathematics(f"<p>{escape(str(self))}</p>")

    def __getstate__(self) -> tuple[int, GameRecord, str | None, list[_Row]]:
        return _PICKLE_VERSION, self._original, self._root.comment, self._rows()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_pickle_version("GameTree", state[0], _PICKLE_VERSION)
        version, record, comment, rows = state
        if version == 1:
            rows = [(*row, None, None, None) for row in rows]
        self._load(as_record(record), comment, rows)

    @classmethod
    def _of_nodes(
        cls, record: GameRecord, parsed: list[ParsedNode], read_note: ReadNote
    ) -> tuple[GameTree, bool]:
        """Return the tree that a parser found, and whether it holds every note."""
        tree = cls.__new__(cls)
        return tree, tree._take_nodes(record, parsed, read_note)

    def _begin(self, record: GameRecord) -> None:
        self._original, self._start = record, record.board().root()
        self._notes_as_read, self._saved = None, {}

    @cached_property
    def _root(self) -> GameNode:
        """Nodes cost several times as much as reading a game, so they wait until they are used."""
        node = root = self._new_root()
        for move in played_moves(self._original.board()):
            node = GameNode._new(self, node, move)
        return root

    def _new_root(self) -> GameNode:
        root = GameNode._new(self, None, None)
        root.comment = self._original.headers.get(ROOT_COMMENT)
        return root

    def _take_nodes(self, record: GameRecord, parsed: list[ParsedNode], read: ReadNote) -> bool:
        self._begin(record)
        if parsed:
            self._root, self._notes_as_read = self._new_root(), hash_of_notes(parsed)
        nodes, is_whole = list[GameNode](), True
        for parent, move, notes in parsed:
            nodes.append(nodes[parent]._new_child(move) if nodes else self._root)
            for note in notes:
                for kind, text in read(*note):
                    is_whole &= nodes[-1]._annotate(kind, text)
        return is_whole

    def _set_place(self, file: str, number: int) -> None:
        self._original._set_place(file, number)

    def _places(self) -> dict[str, Place]:
        """Return where it was read and where it has been saved, by file, the latest last."""
        if (origin := self._original._place()) and origin[0] not in self._saved:
            return {origin[0]: Place(origin[1], self._original, self._notes_as_read)} | self._saved
        return self._saved

    def _load(self, record: GameRecord, root_comment: str | None, rows: list[_Row]) -> None:
        self._begin(record)
        self._root = self._new_root()
        self._root.comment = root_comment
        path = [self._root]
        for ply, move, *notes in rows:
            node = path[ply]._add(move, is_new=True)
            for name, note in zip(NOTES, notes, strict=True):
                setattr(node, name, note)
            path[ply + 1 :] = [node]

    def _nodes(self) -> Iterator[GameNode]:
        """Yield every node before its children, and the main line first."""
        waiting = [self._root]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node._children)

    def _snapshot(self) -> Callable[[], None]:
        """Return what puts the tree back as it is now, with the same nodes."""
        saved = [(node, node.children, node._comment, node._score) for node in self._nodes()]

        def restore() -> None:
            for node, children, comment, score in saved:
                node._children, node._comment, node._score = list(children), comment, score

        return restore

    def _rows(self) -> list[_Row]:
        return [
            (node._ply - 1, node._move.index, *(getattr(node, name) for name in NOTES))
            for node in self._nodes()
            if node._move
        ]

    def _notes_beyond(self, held: tuple[str, ...]) -> list[str]:
        """Name the kinds of things that the tree has, and a format which holds these would lose."""
        tests = ((kind, has) for kind, has in _KINDS_OF_NOTES.items() if kind not in held)
        return [kind for kind, has in tests if any(map(has, self._nodes()))]
