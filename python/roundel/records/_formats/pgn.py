"""Othello PGN: tags as in chess, and then numbered moves, Black's first.

As in chess, a score and times are commands in a comment: {[%eval -2.5] [%clk 0:04:12] Too slow}.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from roundel._native import GameRecord, OthelloBoard, is_fewest_wins, written_moves
from roundel._othello.games import is_set_up, is_standard
from roundel._othello.values import Player
from roundel.records._entries import Losses
from roundel.records._node import GameNode, in_reading_order
from roundel.records._tags import (
    ROOT_COMMENT,
    PercentEscape,
    Result,
    Tag,
    Vocabulary,
    read_number,
    spell_number,
)

_TEXT = PercentEscape("\r\n\0")
_STRUCTURE = ("FEN", "SetUp", "Margin")
_USUAL_RULES = ("", "?", "xot", "othello", "reversi", "standard", "normal", "from position")

_DISCS = re.compile(r"(\d{1,3}) ?[-:\u2013] ?(\d{1,3})")
_ENDING = re.compile(r"(\d{1,2}-\d{1,2}|1/2-1/2|\*)\Z")

_LINE_LENGTH = 79
_COMMENT = PercentEscape('{}["\r\0', outer_spaces=True)
# A comment that would be taken for a command, a tag, or a game in another format.
_MISLEADING = re.compile(
    r'\[%(eval|emt|clk)|\n[^\S\n]*\[|GM\[|\[\s*\d+\s*\]|[;\]]\s*[BW]\[\w\w[\]/]|"m"\s*:\s*"'
)
_COMMAND = re.compile(r"\[%(eval|emt|clk)\s([^\[\]]*)\] ?")
_KINDS = {"eval": "BlackScore", "emt": "Seconds", "clk": "Clock"}


# A large file has the same few results again and again.
@lru_cache
def read_result(text: str) -> Result:
    """Read the discs of both sides, Black's first, or a margin with its sign."""
    text = text.strip()
    if text in ("", "*", "?"):
        return Result(None)
    if text == "1/2-1/2":
        return Result(0)
    if discs := _DISCS.fullmatch(text):
        black, white = map(int, discs.groups())
        # "1-0" names a winner, and no margin.
        if black + white > 1:
            return Result(black - white, discs=black + white)
    margin = read_number(text) if text[0] in "+-" else None
    return Result(margin, says_more=margin is None)


def _is_variant(name: str, value: str) -> bool:
    if name.lower() in ("size", "boardsize"):
        return value.strip() not in ("8", "8x8")
    if name.lower() in ("variant", "rule", "rules") and is_fewest_wins(value):
        return True
    return name == "Variant" and value.strip().lower() not in _USUAL_RULES


@lru_cache
def _fits(name: str, value: str) -> bool:
    is_free = name not in _STRUCTURE and not _is_variant(name, value)
    return is_free and bool(re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII))


_VOCABULARY = Vocabulary(
    {"Event": "event", "Date": "date", "Black": "black", "White": "white"},
    "Result",
    read_result,
    _fits,
)


def read(board: OthelloBoard, tags: list[Tag]) -> GameRecord:
    """Return the record of a game."""
    named = dict(tags)
    margin = read_number(named["Margin"]) if "Margin" in named else None
    # Beside a result that says anything else, the margin is only a header.
    if margin is not None and named.get("Result", "*") in ("*", _winner(margin)):
        others = (tag for tag in tags if tag[0] not in ("Result", "Margin"))
        tags = [("Result", f"{margin:+}"), *others]
    return _VOCABULARY.record(board, _TEXT.unescape_tags(tags))


def _to_fen(board: OthelloBoard) -> str:
    ranks = "/".join("".join("-pP"[disc] for disc in row) for row in reversed(board.to_rows()))
    ranks = re.sub("-+", lambda run: str(len(run[0])), ranks)
    return f"{ranks} {'b' if board.current_player is Player.BLACK else 'w'} - - 0 1"


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game's tags and moves."""
    return _game(record, written_moves(record.board(), "pgn"))


def write_tree(record: GameRecord, root: GameNode, _losses: Losses) -> str:
    """Return a game's tags, and its moves with all their annotations."""
    headers = record.headers
    # The comment on the whole game comes before the first move.
    if root.comment:
        del headers[ROOT_COMMENT]
    return _game(record.replace(headers=headers), _movetext(root))


def _game(record: GameRecord, moves: str) -> str:
    board = record.board()
    tags = list(_VOCABULARY.tags(record, _write_result(record.result, board)))
    result = dict(tags)["Result"]
    if read_result(result).margin != record.result:
        tags.append(("Margin", f"{record.result:+}"))
    ending = result if _ENDING.match(result) else "*"
    return f"{_head([*tags, *_start_tags(board)])}\n{moves}{' ' * bool(moves)}{ending}\n\n"


def _start_tags(board: OthelloBoard) -> Iterator[Tag]:
    if (board.rows, board.cols) != (8, 8):
        yield "BoardSize", f"{board.rows}x{board.cols}"
    if board.fewest_wins:
        yield "Variant", "anti"
    if is_set_up(board):
        yield from [("SetUp", "1"), ("FEN", _to_fen(board.root()))]


def _head(tags: Iterable[Tag]) -> str:
    return "".join([f'[{name} "{_escape_tag(value)}"]\n' for name, value in tags])


def _escape_tag(value: str) -> str:
    return _TEXT.escape(value).replace("\\", r"\\").replace('"', r"\"")


def write_bare(root: GameNode) -> str:
    """Return a tree with no tags but those that it takes to read it again."""
    # With neither tags nor moves, there would be no sign of a game.
    tags = list(_start_tags(root.board())) or [("BoardSize", "8x8")] * (not root.children)
    return (_head(tags) + _movetext(root)).rstrip("\n")


def _write_result(margin: float | None, board: OthelloBoard) -> str:
    """Return the discs of both sides if the margin can be put that way, or else who won."""
    if margin is None:
        return "*"
    if is_standard(board):
        outcome = board.outcome()
        if outcome and outcome.black - outcome.white == margin != outcome.margin:
            return f"{outcome.black}-{outcome.white}"
        if margin % 2 == 0 and abs(margin) <= 64:
            return f"{32 + margin // 2}-{32 - margin // 2}"
    return _winner(margin)


def _winner(margin: float) -> str:
    return "1-0" if margin > 0 else "0-1" if margin else "1/2-1/2"


def read_note(kind: str, text: str) -> Iterator[Tag]:
    """Yield the commands in a comment as notes of their own, and then the comment."""
    if kind == "Comment":
        for name, value in _COMMAND.findall(text):
            yield _KINDS[name], value
        text = _COMMAND.sub("", text)
    yield kind, _COMMENT.unescape(text.strip(" "))


def _movetext(root: GameNode) -> str:
    """Return the moves of a tree in lines, with its variations and comments."""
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
