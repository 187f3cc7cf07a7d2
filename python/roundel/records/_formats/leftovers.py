"""Text that a reader has no use for. If it could be a game, that is reported."""

import re
import reprlib
from collections.abc import Iterator

from roundel._native import find_layouts, holds_game, holds_position
from roundel._support.encodings import narrow
from roundel.records._entries import Notice, Unread

COMMENT = re.compile(r"\s*(#|%|//)")
SQUARE = re.compile(r"[a-h][1-8]", re.IGNORECASE)
FOUR_SQUARES = re.compile(r"([a-h][1-8]\W*){4}", re.IGNORECASE)
# What only a game in SGF, GGF or Othello Quest's JSON has.
RECORD = re.compile(r'GM\[|[;\]]\s*[BW]\[\w\w[\]/]|"m"\s*:\s*"')
TAG = re.compile(r'^\s*\[\s*[A-Za-z]\w*\s*".*"\s*\]\s*$')
_WORD = re.compile(r"[^\W\d]{3}")
MOVES_IN_A_WORD = "moves inside a link or a longer word are not read"


def could_be_game(text: str) -> bool:
    """Return whether a text has a game or a position. One square alone may name a table."""
    return _is_surely_game(text) or (len(SQUARE.findall(narrow(text))) > 1 and holds_game(text))


def _is_surely_game(text: str) -> bool:
    has_marks = RECORD.search(text) or TAG.match(text) or FOUR_SQUARES.search(narrow(text))
    return bool(has_marks or holds_position(text) or find_layouts(text))


def passed_over(first_line: int, text: str) -> Iterator[Notice | Unread]:
    """Report what could be games: in a comment or a title with a warning, or else with an error."""
    # Nothing shorter than two moves is taken for a game.
    if len(text.strip()) < 4:
        return
    others = []
    for number, line in enumerate(text.split("\n"), first_line):
        is_comment = COMMENT.match(line)
        if not could_be_game(line):
            others.append("" if is_comment else line)
        elif is_comment or (_WORD.search(line) and not _is_surely_game(line)):
            kind = "a comment" if is_comment else "a title"
            yield Notice(number, f"{_shown(line)} could be a game, but is passed over as {kind}")
        else:
            yield _unread(number, line)
    # A diagram, a score sheet or a list with a move a line shows only as a whole.
    if len(others) > 1 and could_be_game(whole := "\n".join(others)):
        yield _unread(first_line, whole)


def _unread(line: int, text: str) -> Unread:
    cause = f"{_shown(text)} could be a game, but is damaged or in another format than the rest"
    return Unread(line, ValueError(cause))


def _shown(text: str) -> str:
    return reprlib.repr(text.strip())
