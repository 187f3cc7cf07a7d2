"""A game with its variations, its comments, and the score and time of each move."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from html import escape
from typing import Any, TypeAlias

from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import GameLike, HoldsRecord, as_record, final_margin, played_moves
from roundel._othello.types import MoveLike
from roundel._othello.values import Player
from roundel._support.checks import MAX_SECONDS, check_number, check_pickle_version
from roundel._support.tables import without_mathematics
from roundel.records._formats import movetext
from roundel.records._formats.tags import MAX_RESULT, ROOT_COMMENT

_PICKLE_VERSION = 1
# The headers that say how a game ended, which is not how another line of it ends.
_ENDINGS = ("RE", "Result", "Termination")

# The moves before a node, and its move, comment, score and seconds.
_Row: TypeAlias = tuple[int, int, str | None, float | None, float | None]


class GameNode:
    """A move in a `GameTree`, or the tree's root. A node is equal only to itself.

    A forced pass is a node too, but for the two that close a finished game.
    """

    __module__ = "roundel.records"
    __slots__ = ("_children", "_comment", "_move", "_parent", "_ply", "_score", "_seconds", "_tree")

    _tree: GameTree
    _parent: GameNode | None
    _move: OthelloMove | None
    # The moves from the root to here, passes too.
    _ply: int
    _children: list[GameNode]
    _comment: str | None
    _score: float | None
    _seconds: float | None

    def __init__(self) -> None:
        raise TypeError("a node cannot be made alone: use GameTree().root, and node.add(move)")

    @classmethod
    def _new(cls, tree: GameTree, parent: GameNode | None, move: OthelloMove | None) -> GameNode:
        node = cls.__new__(cls)
        node._tree, node._parent, node._move, node._children = tree, parent, move, []
        node._comment = node._score = node._seconds = None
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
        """The comment on the move, or None for a blank one. The root's is on the whole game."""
        return self._comment

    @comment.setter
    def comment(self, comment: str | None) -> None:
        if not isinstance(comment, str | None):
            raise TypeError(f"comment must be a str or None, not {type(comment).__name__}")
        self._comment = str(comment) if comment and not comment.isspace() else None

    @property
    def score(self) -> float | None:
        """What the move is worth to the side that played it, in discs, or None."""
        return self._score

    @score.setter
    def score(self, score: float | None) -> None:
        self._score = self._check_figure("score", score, -MAX_RESULT, MAX_RESULT)

    @property
    def seconds(self) -> float | None:
        """The time that the move took, or None."""
        return self._seconds

    @seconds.setter
    def seconds(self, seconds: float | None) -> None:
        self._seconds = self._check_figure("seconds", seconds, 0, MAX_SECONDS)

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

    def __reduce__(self) -> tuple[Callable[..., GameNode], tuple[GameTree, list[int]]]:
        places = [node._siblings().index(node) for node in self._path_in_tree()]
        return GameNode._restore, (self._tree, places)

    @classmethod
    def _restore(cls, tree: GameTree, places: list[int]) -> GameNode:
        """Pickles call this by name, so it must stay."""
        node = tree.root
        for place in places:
            node = node._children[place]
        return node

    @property
    def _player(self) -> Player:
        """The side that played the move."""
        first = self._tree._first_player
        return first if self._ply % 2 else first.opponent

    def _add(self, move: MoveLike, *, is_new: bool) -> GameNode:
        """Add a move. With `is_new`, a disc gets a node of its own even if it has one already."""
        board, move = self.board(), OthelloMove(move)
        if move.is_pass and board.is_finished():
            return self
        if not move.is_pass and board.is_legal(OthelloMove.PASS):
            board.apply_move(OthelloMove.PASS)
        board.apply_move(move)
        node = self
        for played in board.get_move_history()[self._ply :]:
            known = [] if is_new and not played.is_pass else node._children
            found = next((child for child in known if child._move == played), None)
            node = found or GameNode._new(self._tree, node, played)
        return node

    def _check_figure(self, name: str, value: float | None, low: int, high: int) -> float | None:
        if value is not None and self._move is None:
            raise ValueError(f"the root has no move, and so no {name}")
        return None if value is None else check_number(name, value, low, high)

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


class GameTree(HoldsRecord):
    """A game with variations, comments, and the score and time of each move.

    `game` is the main line to begin with: a board, a record or a transcript. Another tree is
    copied. Trees are mutable, and equal if their records and all their nodes are.

    >>> tree = GameTree("f5d6c3")
    >>> tree.mainline()[0].add("f6").comment = "The Diagonal"
    >>> print(tree)
    1. f5 d6 (1... f6 {The Diagonal}) 2. c3
    """

    __module__ = "roundel.records"
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, game: GameLike | None = None) -> None:
        if isinstance(game, GameTree):
            self._load(game._original, game._root.comment, game._rows())
            return
        self._begin(as_record(OthelloBoard() if game is None else game))
        node = self._root
        for move in played_moves(self._original.board()):
            node = GameNode._new(self, node, move)

    @property
    def root(self) -> GameNode:
        """The node before the first move."""
        return self._root

    def mainline(self) -> list[GameNode]:
        """Return the nodes of the main line, after the root."""
        nodes, node = [], self._root
        while node._children:
            nodes.append(node := node._children[0])
        return nodes

    def record(self) -> GameRecord:
        """Return the main line, with the players and headers. The root's comment is the header "C".

        Once the main line leaves the original game or finishes it, the result is that of its moves.
        """
        nodes, record = self.mainline(), self._original
        moves, original_moves = [node._move for node in nodes], played_moves(record.board())
        headers = record.headers
        if moves != original_moves:
            board = (nodes[-1] if nodes else self._root).board()
            record = record.replace(board=board)
            if board.outcome() or moves[: len(original_moves)] != original_moves:
                record = record.replace(result=final_margin(board))
                headers = {name: value for name, value in headers.items() if name not in _ENDINGS}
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
        return movetext.write(self._root)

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
        _, record, comment, rows = state
        self._load(as_record(record), comment, rows)

    def _begin(self, record: GameRecord) -> None:
        self._original, self._start = record, record.board().root()
        self._first_player = self._start.current_player
        self._root = GameNode._new(self, None, None)
        self._root.comment = record.headers.get(ROOT_COMMENT)

    def _load(self, record: GameRecord, root_comment: str | None, rows: list[_Row]) -> None:
        self._begin(record)
        self._root.comment = root_comment
        path = [self._root]
        for ply, move, comment, score, seconds in rows:
            node = path[ply]._add(move, is_new=True)
            node.comment, node.score, node.seconds = comment, score, seconds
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
            (node._ply - 1, node._move.index, node._comment, node._score, node._seconds)
            for node in self._nodes()
            if node._move
        ]

    def _annotations(self) -> list[str]:
        """Name the kinds of things that the tree has and its record lacks."""
        nodes = list(self._nodes())
        kinds = {
            "variations": any(len(node._children) > 1 for node in nodes),
            "comments": any(node._comment for node in nodes[1:]),
            "scores": any(node._score is not None for node in nodes),
            "times": any(node._seconds is not None for node in nodes),
        }
        return [kind for kind, is_there in kinds.items() if is_there]
