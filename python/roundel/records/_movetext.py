"""The moves of a game in PGN, with their variations and comments.

As in chess, a score and times are commands in a comment: {[%eval -2.5] [%clk 0:04:12] Too slow}.
"""

import re
from collections.abc import Iterator

from roundel.records._node import GameNode
from roundel.records._tags import PercentEscape, Tag, spell_number

_LINE_LENGTH = 79
_COMMENT = PercentEscape('{}["\r\0', outer_spaces=True)
# A comment that would be taken for a command, a tag, or a game in another format.
_MISLEADING = re.compile(r'\[%(eval|emt|clk)|\n[^\S\n]*\[|GM\[|[;\]]\s*[BW]\[\w\w[\]/]|"m"\s*:\s*"')
_COMMAND = re.compile(r"\[%(eval|emt|clk)\s([^\[\]]*)\] ?")
_KINDS = {"eval": "BlackScore", "emt": "Seconds", "clk": "Clock"}


def read_note(kind: str, text: str) -> Iterator[Tag]:
    """Yield the commands in a comment as notes of their own, and then the comment."""
    if kind == "Comment":
        for name, value in _COMMAND.findall(text):
            yield _KINDS[name], value
        text = _COMMAND.sub("", text)
    yield kind, _COMMENT.unescape(text.strip(" "))


def write(root: GameNode) -> str:
    """Return the moves in lines."""
    parts, width = list[str](), 0
    for word in _words(root):
        if parts and word != ")" and parts[-1] != "(":
            fits = width + len(word) < _LINE_LENGTH
            parts.append(" " if fits else "\n")
            width = width + 1 if fits else 0
        parts.append(word)
        width += len(word)
    return "".join(parts)


def _words(root: GameNode) -> Iterator[str]:
    """Yield each move with its number, each comment, and the parentheses."""
    needs_number = True
    for item in in_reading_order(root):
        if isinstance(item, str):
            yield item
            needs_number = True
            continue
        if item.starting_comment:
            yield f"{{{_escape(item.starting_comment)}}}"
        if move := item.move:
            pair, is_second = divmod(item._ply + 1, 2)
            number = f"{pair}... " * needs_number if is_second else f"{pair}. "
            yield number + ("--" if move.is_pass else move.notation) + (item.mark or "")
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
    for name, seconds in (("emt", node.seconds), ("clk", node.clock)):
        if seconds is not None:
            parts.append(f"[%{name} {_spell_time(seconds)}]")
    if node.comment:
        parts.append(_escape(node.comment))
    return f"{{{' '.join(parts)}}}" if parts else ""


def _spell_time(seconds: float) -> str:
    whole, point, fraction = spell_number(seconds).partition(".")
    minutes, rest = divmod(int(whole), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}{point}{fraction}"


def _escape(comment: str) -> str:
    """Leave quotes and brackets readable, unless that would mislead a reader."""
    escaped = _COMMENT.escape(comment)
    readable = escaped.replace("%22", '"').replace("%5B", "[")
    return escaped if _MISLEADING.search(readable) else readable
