"""A tree from the nodes that a parser hands over."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeAlias

from roundel._native import GameRecord, OthelloMove
from roundel.records._node import MARKS, GameNode
from roundel.records._tags import Tag, read_number
from roundel.records._tree import GameTree

# The index of a node's parent, its move, and the kind and text of each note on it.
ParsedNode: TypeAlias = tuple[int, OthelloMove, list[Tag]]

_MARKS = {text: mark for at, mark in enumerate(MARKS, 1) for text in (mark, f"${at}")}
_TIME = re.compile(r"(?:(?:(\d{1,9}):)?(\d{1,9}):)?(\d{1,9})([.,]\d*)?", re.ASCII)


def build_tree(
    record: GameRecord, parsed: list[ParsedNode], read_note: Callable[[str, str], Iterable[Tag]]
) -> tuple[GameTree, bool]:
    """Return the tree, and whether it holds every note. `read_note` undoes the format's escapes."""
    tree = GameTree._without_moves(record)
    nodes, is_whole = list[GameNode](), True
    for parent, move, notes in parsed:
        nodes.append(nodes[parent]._new_child(move) if nodes else tree.root)
        for note in notes:
            for kind, text in read_note(*note):
                is_whole &= _annotate(nodes[-1], kind, text)
    return tree, is_whole


def _annotate(node: GameNode, kind: str, text: str) -> bool:
    """Put a note on a node, and return whether it has a place there."""
    if kind in ("Comment", "StartingComment"):
        name = "comment" if kind == "Comment" else "starting_comment"
        setattr(node, name, "\n".join(filter(None, [getattr(node, name), text])))
        return True
    # A note may be out of range, or have no move to belong to.
    with suppress(ValueError):
        if kind == "Mark" and text in _MARKS and node.mark in (None, _MARKS[text]):
            node.mark = _MARKS[text]
            return True
        if kind in ("Seconds", "Clock") and (seconds := _read_seconds(text)) is not None:
            setattr(node, kind.lower(), seconds)
            return True
        if kind in ("Score", "BlackScore") and (score := read_number(text)) is not None:
            node.score = score * node._player if kind == "BlackScore" and score else score
            return True
    return False


def _read_seconds(text: str) -> float | None:
    """Read seconds, which may have hours and minutes before them."""
    if not (time := _TIME.fullmatch(text.strip())):
        return read_number(text)
    hours, minutes, seconds, fraction = time.groups("")
    whole = 3600 * int(hours or 0) + 60 * int(minutes or 0) + int(seconds)
    return float(f"{whole}.{fraction[1:]}")
