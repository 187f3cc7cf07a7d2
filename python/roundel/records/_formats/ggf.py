"""GGF, from the Generic Game Server, NBoard and Edax."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, repeat
from typing import TYPE_CHECKING

from roundel._native import GameRecord, OthelloBoard, WrittenMoves
from roundel.records._entries import Losses
from roundel.records._formats import trees
from roundel.records._formats.annotating import Annotator, spell_number
from roundel.records._formats.tags import (
    EXTRA_HEADER,
    PercentEscape,
    Result,
    Tag,
    Vocabulary,
    read_margin,
)

if TYPE_CHECKING:
    from roundel.records._tree import GameNode, GameTree

# GGF has no escapes of its own. NBoard ends a game at ";)", also inside a value.
_TEXT = PercentEscape("[]\r\n\0", pair=";)")
_STRUCTURE = ("GM", "BO")
_ROOT = re.compile(r"\(\s*;\s*[A-Z]+\s*\[")

# NBoard refuses a game with any tag that it does not know, but ignores comments. So these two of
# ours are written inside comments, as in CO[EV:Club night].
_IN_COMMENTS = ("EV:", f"{EXTRA_HEADER}:")
# NBoard also needs a type. The one that we add comes after the board, which tells it from a header.
_ADDED_TYPE = ("TY", "8")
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


def _read_result(text: str) -> Result:
    # Edax writes -127 for "no result".
    if text in ("", "?") or text.partition(".")[0] == "-127":
        return Result(None)
    number, _, ending = text.partition(":")
    margin = read_margin(number)
    return Result(margin, says_more=margin is None or bool(ending))


def _variant(game_type: str) -> str | None:
    """Name what is not plain Othello about a type such as "s8r18". A size of 0 means none."""
    if "a" in game_type.lower():
        return "anti-Othello, where the fewest discs win"
    size = re.match(r"[a-qs-z]*(\d+)", game_type.lower())
    return f"a game of size {size[1][:9]}" if size and size[1] not in ("0", "8") else None


def _fits(name: str, value: str) -> bool:
    return name in _HEADERS and bool(re.fullmatch(_HEADERS[name], value, re.ASCII | re.DOTALL))


_VOCABULARY = Vocabulary(
    {"EV": "event", "DT": "date", "PB": "black", "PW": "white"},
    "RE",
    _read_result,
    _fits,
    re.compile(f"{_DECIMAL}:[rtl]|[A-Za-z]+", re.ASCII).fullmatch,
)


def _build(written: list[Tag], moves: WrittenMoves) -> GameRecord:
    tags = []
    for name, value in written:
        if name == "CO" and value.startswith(_IN_COMMENTS):
            name, _, value = value.partition(":")
        tags.append((name, _TEXT.unescape(value)))
    named = dict(tags)
    board = moves.play(_start(named.get("GM", ""), named.get("TY", ""), named.get("BO")))
    if tags[-1] == _ADDED_TYPE and tags[-2][0] == "BO":
        tags.pop()
    return _VOCABULARY.record(board, [tag for tag in tags if tag[0] not in _STRUCTURE])


@lru_cache(maxsize=16)
def _start(game: str, game_type: str, board: str | None) -> OthelloBoard:
    if game.strip().lower() not in ("othello", "reversi"):
        raise ValueError(f"its game (GM) is {reprlib.repr(game)}, not Othello")
    if variant := _variant(game_type):
        raise ValueError(f"it is {variant}; only 8x8 Othello can be read")
    if board is None:
        if "r" in game_type:
            raise ValueError("it has a random start, but no board (BO)")
        return OthelloBoard()
    size, *position = board.split() or [""]
    if size != "8":
        raise ValueError(f"its board has size {reprlib.repr(size)}; only 8x8 Othello can be read")
    return OthelloBoard.from_obf(" ".join(position))


def _annotate_node(tags: list[Tag], _is_first: bool, annotator: Annotator) -> None:
    """Read moves such as B[f5/-1.5/12], which have the mover's score and the seconds."""
    for name, value in tags:
        square, score, time, *_ = f"{value}//".split("/")
        if name in ("B", "W") and trees.play(name, square, annotator):
            if score.strip():
                annotator.score(score, is_for_black=False)
            if time.strip():
                annotator.time(time)


read = trees.Syntax(is_sgf=False, root=_ROOT, build=_build, annotate_node=_annotate_node).read


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game as one line."""
    return write_game(record.board(), _details(record)) + "\n"


def write_tree(tree: GameTree, _losses: Losses) -> str:
    """Return the main line, with its scores and times."""
    record, figures = tree.record(), map(_figures, tree.mainline())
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
    figures: Iterable[str] = (),
    as_nboard: bool = False,
) -> str:
    """Return a board's game with these tags, and with `figures` after its moves.

    `as_nboard` spells it as engines get it from NBoard: moves in capitals, and rows run together.
    """
    squares, side = board.root().to_obf().replace("X", "*").split()
    rows = squares if as_nboard else " ".join(squares[at : at + 8] for at in range(0, 64, 8))
    tags = [("GM", "Othello"), *map(_for_nboard, details), ("BO", f"8 {rows} {side}")]
    if "TY" not in dict(tags):
        tags.append(_ADDED_TYPE)
    endings = chain(figures, repeat(""))
    for colour, move in trees.coloured_moves(board):
        square = "PA" if move.is_pass else move.notation
        tags.append((colour, (square.upper() if as_nboard else square) + next(endings)))
    return f"(;{''.join(f'{name}[{_TEXT.escape(value)}]' for name, value in tags)};)"


def _for_nboard(tag: Tag) -> Tag:
    name, value = tag
    return ("CO", f"{name}:{value}") if f"{name}:" in _IN_COMMENTS else tag
