"""A player's prepared lines, and where games left them."""

from collections.abc import Iterable, Iterator

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.values import Player
from roundel.records import GameTree

_BAD_MARKS = ("?", "??", "?!")


class Repertoire:
    """The lines of one side. A position is the same however it is turned or reached.

    A move of that side which is marked as bad is no part of them, nor is anything under it.
    """

    def __init__(self, trees: Iterable[GameTree], side: Player) -> None:
        self._replies: dict[bytes, list[bytes]] = {}
        for tree in trees:
            for board, moves in lines_in(tree, side):
                replies = self._replies.setdefault(board.canonical_key(), [])
                replies += (board.after(move).canonical_key() for move in moves)

    def __contains__(self, board: OthelloBoard) -> bool:
        return board.canonical_key() in self._replies

    def moves(self, board: OthelloBoard) -> list[OthelloMove]:
        """Return the prepared moves, turned as the board is, with the main line first."""
        leads_to = {move: board.after(move).canonical_key() for move in board.get_possible_moves()}
        replies = dict.fromkeys(self._replies.get(board.canonical_key(), ()))
        return [move for reply in replies for move in leads_to if leads_to[move] == reply]


def lines_in(tree: GameTree, side: Player) -> Iterator[tuple[OthelloBoard, list[OthelloMove]]]:
    """Yield each position of a side's lines with the moves from it, line by line."""
    waiting = [tree.root]
    while waiting:
        board = (node := waiting.pop()).board()
        is_own = board.current_player is side
        children = [child for child in node.children if not (is_own and child.mark in _BAD_MARKS)]
        yield board, [child.move for child in children if child.move and not board.is_finished()]
        waiting += reversed(children)
