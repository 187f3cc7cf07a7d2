"""GGF, from the Generic Game Server, NBoard and Edax."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from roundel._native import GameRecord, OthelloBoard, written_moves
from roundel._othello.games import is_standard
from roundel.records._entries import Losses
from roundel.records._node import GameNode
from roundel.records._tags import (
    EXTRA_HEADER,
    PercentEscape,
    Result,
    Tag,
    Vocabulary,
    read_number,
    spell_number,
)

# GGF has no escapes of its own. NBoard ends a game at ";)", also inside a value.
_TEXT = PercentEscape("[]\r\n\0", pair=";)")

# NBoard refuses a game with any tag that it does not know, but ignores comments. So these two of
# ours are written inside comments, as in CO[EV:Club night].
_IN_COMMENTS = ("EV:", f"{EXTRA_HEADER}:")
_DECIMAL = r"[+-]?\d{1,9}(\.\d*)?"
_TIME = r"(\d{1,4}\.)?\d{1,6}(:\d{1,6}){0,2}"
_CLOCK = f"{_TIME}(/({_TIME})?(/{_TIME})?)?"
# The headers that NBoard takes, and their values. It fails on GGF's tags and type for komi.
_HEADERS = {
    "PC": ".*",
    "CO": f"(?!{'|'.join(_IN_COMMENTS)}).*",
    **dict.fromkeys(["RB", "RW"], _DECIMAL),
    **dict.fromkeys(["TI", "TB", "TW"], _CLOCK),
    "TY": r"([sbw]8|8[bw]?)(r\d\d?)?",
}


@lru_cache
def _read_result(text: str) -> Result:
    # Edax writes -127 for "no result".
    if text in ("", "?") or text.partition(".")[0] == "-127":
        return Result(None)
    number, _, ending = text.partition(":")
    margin = read_number(number)
    return Result(margin, says_more=margin is None or bool(ending))


def _fits(name: str, value: str) -> bool:
    return name in _HEADERS and bool(re.fullmatch(_HEADERS[name], value, re.ASCII | re.DOTALL))


_VOCABULARY = Vocabulary(
    {"EV": "event", "DT": "date", "PB": "black", "PW": "white"},
    "RE",
    _read_result,
    _fits,
    re.compile(f"{_DECIMAL}:[rtl]|[A-Za-z]+", re.ASCII).fullmatch,
)


def read(board: OthelloBoard, tags: list[Tag]) -> GameRecord:
    """Return the record of a game."""
    for at, (name, value) in enumerate(tags):
        if name == "CO" and value.startswith(_IN_COMMENTS):
            name, _, value = value.partition(":")
            tags[at] = name, value
    return _VOCABULARY.record(board, _TEXT.unescape_tags(tags))


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game as one line."""
    return write_game(record.board(), _details(record)) + "\n"


def write_tree(record: GameRecord, root: GameNode, _losses: Losses) -> str:
    """Return the main line, with its scores and times."""
    figures = list(map(_figures, root._main_line()))
    return write_game(record.board(), _details(record), figures=figures) + "\n"


def _details(record: GameRecord) -> Iterable[Tag]:
    return _VOCABULARY.tags(record, "?" if record.result is None else f"{record.result:+}")


def _figures(node: GameNode) -> str:
    figures = (
        "" if figure is None else spell_number(figure) for figure in (node.score, node.seconds)
    )
    return "/{}/{}".format(*figures).rstrip("/")


def write_game(
    board: OthelloBoard,
    details: Iterable[Tag],
    *,
    figures: Sequence[str] = (),
    as_nboard: bool = False,
) -> str:
    """Return a board's game with these tags, and with `figures` after its moves.

    `as_nboard` spells it as engines get it from NBoard: moves in capitals, and rows run together.
    """
    if board.rows != board.cols:
        raise ValueError("GGF cannot hold a board that is not square; SGF and PGN can")
    start = _start(board.root().to_obf(), "" if as_nboard else " ")
    tags = [("GM", "Othello"), *map(_for_nboard, details), ("BO", start)]
    # NBoard needs a type. The one that we add comes after the board, which tells it from a header.
    if "TY" not in dict(tags) or not is_standard(board):
        tags.append(("TY", f"{board.cols}{'a' * board.fewest_wins}"))
    head = "".join([f"{name}[{_TEXT.escape(value)}]" for name, value in tags])
    moves = written_moves(board, "ggf")
    if figures:
        moves = "".join(map("{}{}]".format, moves.split("]"), figures))
    return f"(;{head}{moves.upper() if as_nboard else moves};)"


# Nearly all games have the same start.
@lru_cache
def _start(position: str, gap: str) -> str:
    board = OthelloBoard.from_obf(position)
    rows = ("".join("-*O"[disc] for disc in row) for row in board.to_rows())
    return f"{board.cols} {gap.join(rows)} {'-*O'[board.current_player]}"


def _for_nboard(tag: Tag) -> Tag:
    name, value = tag
    return ("CO", f"{name}:{value}") if f"{name}:" in _IN_COMMENTS else tag
