"""A tree that a person walks through and edits."""

from collections import deque
from collections.abc import Callable
from typing import Any

from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import played_moves, set_history
from roundel._othello.types import MoveLike
from roundel.records import GameNode, GameTree

_UNDO_STEPS = 200

# A tree, its players and headers, the node that was on show, and what puts its nodes back.
_State = tuple[GameTree, GameRecord, GameNode, Callable[[], None]]


class TreeEditor:
    """A tree, and the node that is on show. A forced pass is never a step of its own.

    A program may play on `board`. `shown` is the same position, but only the editor changes it.
    """

    def __init__(self, tree: GameTree) -> None:
        self.tree, self.board = tree, tree.root.board()
        self._undo: deque[_State] = deque(maxlen=_UNDO_STEPS)
        self._redo: deque[_State] = deque()
        self._commenting_on: GameNode | None = None
        self.to_end(tree.root)

    def go_to(self, node: GameNode) -> None:
        """Show a node."""
        self.node, shown = node, node.board()
        if not shown.outcome() and shown.is_legal(OthelloMove.PASS):
            shown.apply_move(OthelloMove.PASS)
        if shown.root() == self.board.root():
            set_history(self.board, shown.get_move_history())
        else:
            self.board = shown.copy()
        self.shown = shown

    def to_end(self, node: GameNode) -> None:
        """Show the last move of the line through a node."""
        while following := next_moves(node):
            node = following[0]
        self.go_to(node)

    def to_position(self, board: OthelloBoard) -> None:
        """Show the move of the main line that reaches a position, however turned, if any does."""
        line, key = [self.tree.root, *self.tree.mainline()], board.canonical_key()
        self.go_to(next((node for node in line if node.board().canonical_key() == key), self.node))

    def to_choice(self, node: GameNode) -> None:
        """Show the position in which a move was chosen."""
        self.go_to(_previous(node))

    def back(self) -> None:
        """Show the move before."""
        self.to_choice(self.node)

    def forward(self) -> None:
        """Show the next move."""
        self.go_to(next(iter(next_moves(self.node)), self.node))

    def to_sibling(self, step: int) -> None:
        """Show another move from the same position."""
        siblings = self.node._siblings()
        self.go_to(siblings[(siblings.index(self.node) + step) % len(siblings)])

    def play(self, move: MoveLike) -> None:
        """Show a possible move, which begins a variation if the tree lacks it."""
        move = self.board._move(move)
        if all(node.move != move for node in next_moves(self.node)):
            self.remember()
        self.go_to(self.node.add(move))

    def comment(self, node: GameNode, text: str) -> None:
        """Set a comment. Typing it is one step to undo."""
        if node is not self._commenting_on:
            self.remember()
        self._commenting_on, node.comment = node, text

    def describe(self, key: str, text: str | None) -> None:
        """Set a player's name, the event or the date."""
        tree, change = self.tree, dict[str, Any]({key: text})
        described = tree._original.replace(**change)
        self.remember()
        # Saving finds the game in its file by what the file says of it.
        tree._saved = tree._places()
        if place := tree._original._place():
            described._set_place(*place)
        tree._original = described

    def promote(self) -> None:
        """Make the line on show the main line."""
        self.remember()
        self.node.promote()

    def remove(self) -> None:
        """Delete the move on show, and all that follows it."""
        self.remember()
        self.node.remove()
        self.back()

    def replace(self, tree: GameTree) -> None:
        """Go on with another tree."""
        self.remember()
        self.tree = tree
        self.to_end(tree.root)

    def remember(self) -> None:
        """Let `undo` come back to the present."""
        self._undo.append(self._state())
        self._redo.clear()
        self._commenting_on = None

    def can_undo(self) -> bool:
        """Return whether there is a change to take back."""
        return bool(self._undo)

    def can_redo(self) -> bool:
        """Return whether a change was taken back, and none made since."""
        return bool(self._redo)

    def undo(self) -> None:
        """Take back the last change."""
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        """Make the change again that was last taken back."""
        self._travel(self._redo, self._undo)

    def _travel(self, source: deque[_State], way_back: deque[_State]) -> None:
        way_back.append(self._state())
        self.tree, self.tree._original, node, restore = source.pop()
        restore()
        self._commenting_on = None
        self.go_to(node)

    def _state(self) -> _State:
        return self.tree, self.tree._original, self.node, self.tree._snapshot()

    def is_on_main_line(self) -> bool:
        """Return whether the node on show is no variation."""
        return all(node._siblings()[0] is node for node in self.node._path())

    def catch_up(self) -> None:
        """Follow what a program has done to the board or the tree."""
        if self.board.get_move_history() != self.shown.get_move_history():
            node = self.tree.root
            for move in played_moves(self.board):
                node = node.add(move)
            self.go_to(node)
        for node in self.node._path():
            if node not in node._siblings():
                return self.go_to(_previous(node))


def next_moves(node: GameNode) -> list[GameNode]:
    """Return the nodes of the discs that follow a node, after any pass."""
    children = node.children
    return children[0].children if children and _is_pass(children[0]) else children


def _previous(node: GameNode) -> GameNode:
    parent = node.parent or node
    return _previous(parent) if _is_pass(parent) else parent


def _is_pass(node: GameNode) -> bool:
    return node.move == OthelloMove.PASS
