"""The moves of a game in PGN, with their variations and comments.

As in chess, a score and a time are commands in a comment: {[%eval -2.5] [%emt 0:00:12] Too slow}.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from roundel._native import pgn_tokens, written_moves
from roundel.records._formats.annotating import Annotator, spell_number
from roundel.records._formats.leftovers import RECORD
from roundel.records._formats.tags import PercentEscape

if TYPE_CHECKING:
    from roundel.records._tree import GameNode

_LINE_LENGTH = 79
_COMMENT = PercentEscape('{}["\r\0', outer_spaces=True)
# A comment that would be taken for a command, a tag, or a game in another format.
_MISLEADING = re.compile(rf"\[%(eval|emt)|\n[\s\ufeff]*\[|{RECORD.pattern}")
_COMMAND = re.compile(r"\[%(eval|emt)\s([^\[\]]*)\] ?")
_MOVE_NUMBER = re.compile(r"[\d\s]*[.\u2026][.\s]*")


def has_marks(moves: str) -> bool:
    """Return whether a move is marked as good or bad, as in "d6?!"."""
    return "!" in moves or "?" in moves


def annotate(text: str, annotator: Annotator) -> None:
    """Go through the text of one game."""
    for kind, part in pgn_tokens(text):
        if kind == "moves":
            _read_moves(part, annotator)
        elif kind == "comment":
            _read_comment(part, annotator)
        elif kind == "(":
            annotator.open()
            # A variation takes the place of the move before it.
            node = annotator.node
            annotator.branch(node if annotator.awaits_move else node.parent or node)
        elif kind == ")":
            annotator.close()
        else:
            annotator.pass_over()


def _read_moves(text: str, annotator: Annotator) -> None:
    moves, is_prose = written_moves(text)
    is_figure = annotator.awaits_move and not moves and not _MOVE_NUMBER.fullmatch(text)
    # People also put remarks in parentheses.
    if not annotator.is_on_main_line and (is_prose or is_figure):
        annotator.comment(text.strip())
        return
    for move in moves:
        annotator.play(move)
    if has_marks(text):
        annotator.pass_over()


def _read_comment(text: str, annotator: Annotator) -> None:
    for name, value in _COMMAND.findall(text):
        if name == "eval":
            annotator.score(value, is_for_black=True)
        else:
            annotator.time(value)
    annotator.comment(_COMMENT.unescape(_COMMAND.sub("", text).strip(" ")))


def write(root: GameNode) -> str:
    """Return the moves in lines."""
    lines = [""]
    for word in _words(root):
        if word == ")" or not lines[-1] or lines[-1].endswith("("):
            lines[-1] += word
        elif len(lines[-1]) + len(word) < _LINE_LENGTH:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return "\n".join(lines)


def _words(root: GameNode) -> Iterator[str]:
    """Yield each move with its number, each comment, and the parentheses."""
    needs_number = True
    for item in in_reading_order(root):
        if isinstance(item, str):
            yield item
            needs_number = True
            continue
        if move := item.move:
            pair, is_second = divmod(item._ply + 1, 2)
            number = f"{pair}... " * needs_number if is_second else f"{pair}. "
            yield number + ("--" if move.is_pass else move.notation)
        if comment := _comment(item):
            yield comment
        needs_number = bool(comment)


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


def _comment(node: GameNode) -> str:
    parts = []
    if node.score is not None:
        parts.append(f"[%eval {spell_number(node._player * node.score)}]")
    if node.seconds is not None:
        whole, point, fraction = spell_number(node.seconds).partition(".")
        minutes, seconds = divmod(int(whole), 60)
        parts.append(f"[%emt {minutes // 60}:{minutes % 60:02}:{seconds:02}{point}{fraction}]")
    if node.comment:
        parts.append(_escape(node.comment))
    return f"{{{' '.join(parts)}}}" if parts else ""


def _escape(comment: str) -> str:
    """Leave quotes and brackets readable, unless that would mislead a reader."""
    escaped = _COMMENT.escape(comment)
    readable = escaped.replace("%22", '"').replace("%5B", "[")
    return escaped if _MISLEADING.search(readable) else readable
