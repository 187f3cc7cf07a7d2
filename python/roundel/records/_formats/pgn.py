"""Othello PGN: tags as in chess, and then numbered moves, Black's first."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from roundel._native import GameRecord, OthelloBoard, PgnGames, holds_game, holds_position, read_pgn
from roundel._othello.games import ends_with_pass
from roundel.records._entries import GameWithWarnings, Losses, TextEntry, attempt, omissions
from roundel.records._formats import movetext
from roundel.records._formats.leftovers import (
    COMMENT,
    FOUR_SQUARES,
    MOVES_IN_A_WORD,
    RECORD,
    passed_over,
)
from roundel.records._formats.tags import (
    ROOT_COMMENT,
    PercentEscape,
    Result,
    Vocabulary,
    read_margin,
)

if TYPE_CHECKING:
    from roundel.records._tree import GameTree

_TEXT = PercentEscape("\r\n\0")
_TAG_LINE = re.compile(r"[\s\ufeff]*\[\s*[A-Za-z]")
_STRUCTURE = ("FEN", "SetUp", "Margin")
_SIZE_TAGS = {"size", "boardsize"}
_RULE_TAGS = {"variant", *_SIZE_TAGS}
_POSITION_TAGS = {"Setup", "SetUp", "Position", "Start", "StartPos", "Board", "OBF", "Fen", "fen"}
_OTHER_START = "a position in a tag other than FEN is not taken for the start of its game"
_USUAL_RULES = ("", "?", "xot", "othello", "reversi", "standard", "normal", "from position")

_DISCS = re.compile(r"(\d{1,2}) ?[-:\u2013] ?(\d{1,2})")
_ENDING = re.compile(r"(\d{1,2}-\d{1,2}|1/2-1/2|\*)\Z")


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
        if 1 < black + white <= 64:
            return Result(black - white)
    margin = read_margin(text) if text[0] in "+-" else None
    return Result(margin, says_more=margin is None)


def _is_variant(name: str, value: str) -> bool:
    if name.lower() in _SIZE_TAGS:
        return value.strip() not in ("8", "8x8")
    return name == "Variant" and value.strip().lower() not in _USUAL_RULES


def _fits(name: str, value: str) -> bool:
    is_free = name not in _STRUCTURE and not _is_variant(name, value)
    return is_free and bool(re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII))


_VOCABULARY = Vocabulary(
    {"Event": "event", "Date": "date", "Black": "black", "White": "white"},
    "Result",
    read_result,
    _fits,
)


def read(text: str) -> Iterator[TextEntry]:
    """Yield each game of a text."""
    line = 1
    for piece in PgnGames(text):
        if _TAG_LINE.match(piece) or _holds_untagged_game(piece):
            yield attempt(_parse, line, piece)
        else:
            yield from passed_over(line, piece)
        line += piece.count("\n")


def _holds_untagged_game(text: str) -> bool:
    lines = (line for line in text.split("\n") if not (COMMENT.match(line) or line[:1] == ";"))
    return holds_game("\n".join(lines))


def _parse(text: str) -> GameWithWarnings:
    tags, moves, omitted = read_pgn(text)
    if "\\" in text or "%" in text:
        tags = [(name, _unescape(value)) for name, value in tags]
    for name, value in tags:
        if name.lower() in _RULE_TAGS and _is_variant(name, value):
            raise ValueError(f"its {name} is {reprlib.repr(value)}; only 8x8 Othello can be read")
    # Their parentheses and braces would make other formats pass for variations and comments.
    if any(omitted) and RECORD.search(text, text.rfind('"]') + 1):
        raise ValueError("a game in another format follows its moves")
    named = dict(tags)
    *before, last_word = moves.rsplit(maxsplit=1) or [""]
    if _ENDING.match(last_word):
        moves = "".join(before)
        if "Result" not in named:
            tags.append(("Result", last_word))
    start = _from_fen(named["FEN"]).to_obf() + ";" if "FEN" in named else ""
    board = OthelloBoard.from_transcript(start + moves)
    if "Margin" in named and (margin := read_margin(named["Margin"])) is not None:
        tags = [("Result", f"{margin:+}"), *(tag for tag in tags if tag[0] != "Result")]
    kept = [tag for tag in tags if tag[0] not in _STRUCTURE]
    warnings = omissions(*omitted)
    if "://" in moves and FOUR_SQUARES.search(moves.partition("://")[2]):
        warnings |= {MOVES_IN_A_WORD}
    if not start and any(holds_position(named[name]) for name in named.keys() & _POSITION_TAGS):
        warnings |= {_OTHER_START}
    is_annotated = any(omitted) or movetext.has_marks(moves)
    annotate = partial(movetext.annotate, text) if is_annotated else None
    return GameWithWarnings(_VOCABULARY.record(board, kept), warnings, annotate)


def _unescape(value: str) -> str:
    return _TEXT.unescape(re.sub(r'\\(["\\])', r"\1", value))


def _from_fen(fen: str) -> OthelloBoard:
    try:
        return OthelloBoard.from_obf(fen)
    except ValueError as error:
        cause = "is not an 8x8 Othello position with b or w to move"
        raise ValueError(f"its FEN {reprlib.repr(fen)} {cause}") from error


def _to_fen(board: OthelloBoard) -> str:
    position = board.to_obf()
    ranks = "/".join(position[at : at + 8] for at in range(56, -1, -8))
    ranks = re.sub("-+", lambda run: str(len(run[0])), ranks).translate(str.maketrans("XO", "pP"))
    return f"{ranks} {'b' if position[-1] == 'X' else 'w'} - - 0 1"


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game's tags and moves."""
    return _game(record, _numbered(record.board()))


def write_tree(tree: GameTree, _losses: Losses) -> str:
    """Return a game's tags, and its moves with all their annotations."""
    record = tree.record()
    headers = record.headers
    # The comment on the whole game comes before the first move.
    if tree.root.comment:
        del headers[ROOT_COMMENT]
    return _game(record.replace(headers=headers), movetext.write(tree.root))


def _game(record: GameRecord, moves: str) -> str:
    board = record.board()
    tags = list(_VOCABULARY.tags(record, _write_result(record.result, board)))
    result = dict(tags)["Result"]
    if read_result(result).margin != record.result:
        tags.append(("Margin", f"{record.result:+}"))
    if board.root() != OthelloBoard():
        tags += [("SetUp", "1"), ("FEN", _to_fen(board.root()))]
    escaped = ((name, re.sub(r'(["\\])', r"\\\1", _TEXT.escape(value))) for name, value in tags)
    head = "".join(f'[{name} "{value}"]\n' for name, value in escaped)
    ending = result if _ENDING.match(result) else "*"
    return f"{head}\n{moves}{' ' * bool(moves)}{ending}\n\n"


def _write_result(margin: float | None, board: OthelloBoard) -> str:
    """Return the discs of both sides if the margin can be put that way, or else who won."""
    if margin is None:
        return "*"
    outcome = board.outcome()
    if outcome and outcome.black - outcome.white == margin != outcome.margin:
        return f"{outcome.black}-{outcome.white}"
    if margin % 2 == 0 and abs(margin) <= 64:
        return f"{32 + margin // 2}-{32 - margin // 2}"
    return "1-0" if margin > 0 else "0-1"


def _numbered(board: OthelloBoard) -> str:
    """Return the moves in numbered pairs, with passes as PlayOK writes them."""
    names = ["--" if move.is_pass else move.notation for move in board.get_move_history()]
    while names[-1:] == ["--"] and not ends_with_pass(board):
        names.pop()
    pairs = [f"{at // 2 + 1}. {' '.join(names[at : at + 2])}" for at in range(0, len(names), 2)]
    return "\n".join(" ".join(pairs[at : at + 7]) for at in range(0, len(pairs), 7))
