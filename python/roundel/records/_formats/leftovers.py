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
MOVES_IN_A_WORD = "moves inside a link or a longer word are not read"


def could_be_game(text: str) -> bool:
    """Return whether a text has a game or a position. One square alone may name a table."""
    text = narrow(text)
    if RECORD.search(text) or TAG.match(text) or FOUR_SQUARES.search(text) or find_layouts(text):
        return True
    return holds_position(text) or (len(SQUARE.findall(text)) > 1 and holds_game(text))


def passed_over(first_line: int, text: str) -> Iterator[Notice | Unread]:
    """Report the lines that could be games: in a comment with a warning, or else with an error."""
    # Nothing shorter than two moves is taken for a game.
    if len(text.strip()) < 4:
        return
    is_reported = False
    for number, line in enumerate(text.split("\n"), first_line):
        if not could_be_game(line):
            continue
        shown = reprlib.repr(line.strip())
        if COMMENT.match(line):
            yield Notice(number, f"{shown} could be a game, but is passed over as a comment")
        else:
            is_reported = True
            yield _unread(number, shown)
    uncommented = "\n".join(line for line in text.split("\n") if not COMMENT.match(line))
    # A diagram, a score sheet or a list with a move a line shows only as a whole.
    if not is_reported and "\n" in uncommented.strip() and could_be_game(uncommented):
        yield _unread(first_line, reprlib.repr(uncommented.strip()))


def _unread(line: int, shown: str) -> Unread:
    cause = f"{shown} could be a game, but is damaged or in another format than the rest"
    return Unread(line, ValueError(cause))
