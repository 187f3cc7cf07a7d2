"""Writes a review into a game's tree."""

from collections.abc import Sequence

from roundel._engine.review.blame import fault_of
from roundel._engine.review.move import ReviewedMove
from roundel._engine.review.report import remark
from roundel.records import GameNode, GameTree

# The far end of an unproven line says little.
_LONGEST_ESTIMATED_LINE = 6


def add_to_tree(
    moves: Sequence[ReviewedMove], decisive: ReviewedMove | None, tree: GameTree
) -> None:
    """Score the main line, which `moves` judge. Comments and variations are added to."""
    for move, node in zip(moves, placed_nodes(tree), strict=True):
        node.score = move.score
        if fault_of(move) or move is decisive:
            text = remark(move, is_decisive=move is decisive)
            if text not in (node.comment or ""):
                node.comment = f"{node.comment}\n{text}" if node.comment else text
            _add_better_line(move, node)


def placed_nodes(tree: GameTree) -> list[GameNode]:
    """Return the nodes that a review has a move for."""
    return [node for node in tree.mainline() if node.move and not node.move.is_pass]


def _add_better_line(move: ReviewedMove, played: GameNode) -> None:
    assert played.parent
    node = played.parent.add(move.best)
    node.score = move.best_score
    for reply in move.line[1 : None if move.exact else _LONGEST_ESTIMATED_LINE]:
        node = node.add(reply)
