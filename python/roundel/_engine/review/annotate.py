"""Writes a review into a game's tree."""

from collections.abc import Sequence

from roundel._engine.review.blame import fault_of
from roundel._engine.review.move import LONGEST_ESTIMATED_LINE, ReviewedMove
from roundel._engine.review.report import REMARK, remark
from roundel.records import GameNode, GameTree


def add_to_tree(
    moves: Sequence[ReviewedMove], decisive: ReviewedMove | None, tree: GameTree
) -> None:
    """Score the main line, which `moves` judge. An earlier review goes, and people's notes stay."""
    for node in list(tree._nodes()):
        _remove_verdict(node)
    for move, node in zip(moves, placed_nodes(tree), strict=True):
        node.score = move.score
        if fault_of(move):
            text = remark(move, is_decisive=move is decisive)
            node.comment = f"{node.comment}\n{text}" if node.comment else text
            _add_better_line(move, node)


def placed_nodes(tree: GameTree) -> list[GameNode]:
    """Return the nodes that a review has a move for."""
    return [node for node in tree.mainline() if node.move and not node.move.is_pass]


def _add_better_line(move: ReviewedMove, played: GameNode) -> None:
    assert played.parent
    if played.parent._child(move.best):
        return
    node = played.parent.add(move.best)
    node.score = move.best_score
    for reply in move.line[1 : None if move.exact else LONGEST_ESTIMATED_LINE]:
        node = node.add(reply)


def _remove_verdict(node: GameNode) -> None:
    """Take out what `add_to_tree` wrote about a move."""
    better = [found["best"] for found in REMARK.finditer(node.comment or "")]
    if not better:
        return
    node.comment = REMARK.sub("", node.comment or "").strip()
    siblings = node._siblings()
    for other in siblings[1:]:
        if other.move and other.move.notation in better and _is_as_written(other):
            siblings.remove(other)


def _is_as_written(first: GameNode) -> bool:
    """Return whether a variation is as `_add_better_line` leaves it, and nobody has added to it."""
    line = [first]
    while len(line[-1].children) == 1:
        line += line[-1].children
    has_notes = any(node.comment or node.starting_comment or node.mark for node in line)
    is_whole = len(line) <= LONGEST_ESTIMATED_LINE or line[-1].board().is_finished()
    return first.score is not None and is_whole and not has_notes and not line[-1].children
