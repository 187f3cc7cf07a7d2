"""A move in a tree of variations, with its comments, mark, score and times."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Protocol

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.types import MoveLike
from roundel._othello.values import Player
from roundel._support.checks import MAX_SECONDS, check_number
from roundel._support.terminal import quote
from roundel.records._tags import largest_margin, read_number

# In the order of PGN's numbers for them, from $1.
MARKS = ("!", "?", "!!", "??", "!?", "?!")
_MARK_OF = {text: mark for at, mark in enumerate(MARKS, 1) for text in (mark, f"${at}")}
_TIME = re.compile(r"(?:(?:(\d{1,9}):)?(\d{1,9}):)?(\d{1,9})([.,]\d*)?", re.ASCII)
# What a node can say of its move. Pickles hold them in this order.
NOTES = ("comment", "score", "seconds", "starting_comment", "mark", "clock")


class _Tree(Protocol):
    """What a node needs of the tree that it is in."""

    _start: OthelloBoard

    @property
    def root(self) -> GameNode: ...


class GameNode:
    """A move in a `GameTree`, or the tree's root. A node is equal only to itself.

    Nodes come from `GameTree.root` and `add`, and cannot be made alone. A forced pass has a node
    too, but the two passes that close a finished game have none. The comments, the mark, the score
    and the times can be set.
    """

    __module__ = "roundel.records"
    __slots__ = (
        "_children",
        "_clock",
        "_comment",
        "_mark",
        "_move",
        "_parent",
        "_ply",
        "_score",
        "_seconds",
        "_starting_comment",
        "_tree",
    )

    _tree: _Tree
    _parent: GameNode | None
    _move: OthelloMove | None
    # The moves from the root to here, passes too.
    _ply: int
    _children: list[GameNode]
    _comment: str | None
    _starting_comment: str | None
    _score: float | None
    _seconds: float | None
    _mark: str | None
    _clock: float | None

    def __init__(self) -> None:
        raise TypeError("a node cannot be made alone: use GameTree().root, and node.add(move)")

    @classmethod
    def _new(cls, tree: _Tree, parent: GameNode | None, move: OthelloMove | None) -> GameNode:
        node = cls.__new__(cls)
        node._tree, node._parent, node._move, node._children = tree, parent, move, []
        node._comment = node._starting_comment = node._score = node._seconds = None
        node._mark = node._clock = None
        node._ply = parent._ply + 1 if parent else 0
        if parent:
            parent._children.append(node)
        return node

    @property
    def move(self) -> OthelloMove | None:
        """The move that leads here, or None for the root."""
        return self._move

    @property
    def parent(self) -> GameNode | None:
        """The node before this one, or None for the root."""
        return self._parent

    @property
    def children(self) -> list[GameNode]:
        """A new list of the moves from here. The first is the main line."""
        return list(self._children)

    @property
    def comment(self) -> str | None:
        """The comment after the move, or None. The root's comment is on the whole game."""
        return self._comment

    @comment.setter
    def comment(self, comment: str | None) -> None:
        self._comment = _check_comment("comment", comment)

    @property
    def starting_comment(self) -> str | None:
        """The comment before the move, if the move begins a variation. Otherwise None."""
        return self._starting_comment

    @starting_comment.setter
    def starting_comment(self, comment: str | None) -> None:
        if comment is not None and self._move is None:
            raise ValueError("the root has no move, and so no starting_comment")
        self._starting_comment = _check_comment("starting_comment", comment)

    @property
    def score(self) -> float | None:
        """What the move is worth to the side that played it, in discs, or None."""
        return self._score

    @score.setter
    def score(self, score: float | None) -> None:
        limit = largest_margin(self._tree._start)
        self._score = self._check_figure("score", score, -limit, limit)

    @property
    def seconds(self) -> float | None:
        """The seconds that the move took, or None."""
        return self._seconds

    @seconds.setter
    def seconds(self, seconds: float | None) -> None:
        self._seconds = self._check_figure("seconds", seconds, 0, MAX_SECONDS)

    @property
    def clock(self) -> float | None:
        """The seconds that were left on the mover's clock after the move, or None."""
        return self._clock

    @clock.setter
    def clock(self, clock: float | None) -> None:
        self._clock = self._check_figure("clock", clock, 0, MAX_SECONDS)

    @property
    def mark(self) -> str | None:
        """The sign on the move: "!", "?", "!!", "??", "!?", "?!" or None."""
        return self._mark

    @mark.setter
    def mark(self, mark: str | None) -> None:
        if not isinstance(mark, str | None):
            raise TypeError(f"mark must be a str or None, not {type(mark).__name__}")
        if mark and mark not in MARKS:
            raise ValueError(f"mark must be one of {' '.join(MARKS)}, not {quote(mark)}")
        if mark and self._move is None:
            raise ValueError("the root has no move, and so no mark")
        self._mark = str(mark) if mark else None

    def board(self) -> OthelloBoard:
        """Return a new board after the move, with its history."""
        board = self._tree._start.copy()
        for node in self._path():
            assert node._move
            board.apply_move(node._move)
        while board.outcome() and not board.is_finished():
            board.apply_move(OthelloMove.PASS)
        return board

    def add(self, move: MoveLike) -> GameNode:
        """Return the node of a move from here, which becomes the last child if it is new.

        As in a transcript, a forced pass may be left out, and a pass after the end changes nothing.
        A move that is not possible raises as in `apply_move`.
        """
        return self._add(move, is_new=False)

    def promote(self) -> None:
        """Make the line through this node the main line. The other moves keep their order."""
        for node in self._path_in_tree():
            siblings = node._siblings()
            siblings.remove(node)
            siblings.insert(0, node)

    def remove(self) -> None:
        """Take this move, and all that follows it, out of the tree."""
        if not self._path_in_tree():
            raise ValueError("the root cannot be removed")
        self._siblings().remove(self)

    def __repr__(self) -> str:
        if self._move is None:
            return "<GameNode root>"
        number = sum(node._move != OthelloMove.PASS for node in self._path())
        name = "pass" if self._move.is_pass else f"{number}. {self._move.notation}"
        return f"<GameNode {name}>"

    def _repr_svg_(self) -> str:
        return self.board()._repr_svg_()

    def __reduce__(self) -> tuple[Callable[..., GameNode], tuple[_Tree, list[int]]]:
        places = [node._siblings().index(node) for node in self._path_in_tree()]
        return GameNode._restore, (self._tree, places)

    @classmethod
    def _restore(cls, tree: _Tree, places: list[int]) -> GameNode:
        """Pickles call this by name, so it must stay."""
        node = tree.root
        for place in places:
            node = node._children[place]
        return node

    @property
    def _player(self) -> Player:
        """The side that played the move."""
        first = self._tree._start.current_player
        return first if self._ply % 2 else first.opponent

    def _add(self, move: MoveLike, *, is_new: bool) -> GameNode:
        """Add a move. With `is_new`, a disc gets a node of its own even if it has one already."""
        board = self.board()
        if board.is_finished():
            before_end = board.copy()
            before_end.undo_last_move()
            if before_end.is_legal(move):
                return self
        elif board.is_legal(OthelloMove.PASS) and not board.is_legal(move):
            board.apply_move(OthelloMove.PASS)
        board.apply_move(move)
        node = self
        for played in board.get_move_history()[self._ply :]:
            known = None if is_new else node._child(played)
            node = known or node._new_child(played)
        return node

    def _child(self, move: OthelloMove) -> GameNode | None:
        return next((child for child in self._children if child._move == move), None)

    def _new_child(self, move: OthelloMove) -> GameNode:
        """Add a move that is known to be possible. All lines from here share a forced pass."""
        return (move.is_pass and self._child(move)) or GameNode._new(self._tree, self, move)

    def _annotate(self, kind: str, text: str) -> bool:
        """Take a note that a parser found, and return whether it has a place here."""
        if kind in ("Comment", "StartingComment"):
            name = "comment" if kind == "Comment" else "starting_comment"
            setattr(self, name, "\n".join(filter(None, [getattr(self, name), text])))
            return True
        # A note may be out of range, or have no move to belong to.
        with suppress(ValueError):
            if kind == "Mark" and text in _MARK_OF and self.mark in (None, _MARK_OF[text]):
                self.mark = _MARK_OF[text]
                return True
            if kind in ("Seconds", "Clock") and (seconds := _read_seconds(text)) is not None:
                setattr(self, kind.lower(), seconds)
                return True
            if kind in ("Score", "BlackScore") and (score := read_number(text)) is not None:
                self.score = score * self._player if kind == "BlackScore" and score else score
                return True
        return False

    def _check_figure(self, name: str, value: float | None, low: int, high: int) -> float | None:
        if value is not None and self._move is None:
            raise ValueError(f"the root has no move, and so no {name}")
        return None if value is None else check_number(name, value, low, high)

    def _main_line(self) -> list[GameNode]:
        """Return the first child, its first child, and so on."""
        nodes, node = [], self
        while node._children:
            nodes.append(node := node._children[0])
        return nodes

    def _siblings(self) -> list[GameNode]:
        """Return the parent's own list of children."""
        return self._parent._children if self._parent else [self]

    def _path(self) -> list[GameNode]:
        """Return the nodes after the root, up to this one."""
        path, node = [], self
        while node._parent:
            path.append(node)
            node = node._parent
        return path[::-1]

    def _path_in_tree(self) -> list[GameNode]:
        path = self._path()
        if any(node not in node._siblings() for node in path):
            raise ValueError(f"{self!r} has been removed from its tree")
        return path


def _check_comment(name: str, comment: str | None) -> str | None:
    if not isinstance(comment, str | None):
        raise TypeError(f"{name} must be a str or None, not {type(comment).__name__}")
    return str(comment) if comment and not comment.isspace() else None


def in_reading_order(root: GameNode) -> Iterator[GameNode | str]:
    """Yield the nodes, and parentheses. A move's alternatives come before what follows it."""
    yield root
    # Each is a word, or the children of a node.
    waiting: list[list[GameNode] | str] = [root.children]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
        elif item:
            main, *others = item
            yield main
            waiting.append(main.children)
            for other in reversed(others):
                waiting += [")", [other], "("]


def _read_seconds(text: str) -> float | None:
    """Read seconds, which may have hours and minutes before them."""
    if not (time := _TIME.fullmatch(text.strip())):
        return read_number(text)
    hours, minutes, seconds, fraction = time.groups("")
    whole = 3600 * int(hours or 0) + 60 * int(minutes or 0) + int(seconds)
    return float(f"{whole}.{fraction[1:]}")
