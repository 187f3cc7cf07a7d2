"""Othello PGN: tags as in chess, and then numbered moves, Black's first."""

import re
import reprlib
from collections.abc import Iterator

from roundel._native import GameRecord, OthelloBoard, holds_game
from roundel._othello.games import ends_with_pass
from roundel._support.streams import lines
from roundel.records._entries import (
    COMMENTS,
    VARIATIONS,
    GameWithWarnings,
    Losses,
    TextEntry,
    attempt,
)
from roundel.records._formats.tags import PercentEscape, Result, Tag, Vocabulary, read_margin

_TEXT = PercentEscape("\r\n")
_TAG_LINE = re.compile(r"[\s\ufeff]*\[\s*([A-Za-z]\w*)")
# A quote ends a value only before the bracket, as few programs escape quotes in names.
_TAG = re.compile(r'[\s\ufeff]*\[\s*([A-Za-z]\w*)\s*"((?:[^\\\n]|\\.)*?)"\s*\]')
_ONCE_A_GAME = ("Event", "Black", "White", "Result", "FEN")
_STRUCTURE = ("FEN", "SetUp", "Margin")
_USUAL_RULES = ("", "?", "xot", "othello", "reversi", "standard", "normal", "from position")

_NOTE = re.compile(r"\{[^}]*\}?|;.*|^%.*|\$\d+|[()]", re.MULTILINE)
_ENDING = re.compile(r"(?<!\S)(\d{1,2}-\d{1,2}|1/2-1/2|\*)\Z")


def read_result(text: str) -> Result:
    """Read the discs of both sides, Black's first, or a margin with its sign."""
    text = text.strip()
    if text in ("", "*", "?"):
        return Result(None)
    if text == "1/2-1/2":
        return Result(0)
    if discs := re.fullmatch(r"(\d{1,2}) ?[-:\u2013] ?(\d{1,2})", text):
        black, white = map(int, discs.groups())
        # "1-0" names a winner, and no margin.
        if 1 < black + white <= 64:
            return Result(black - white)
    margin = read_margin(text) if text[0] in "+-" else None
    return Result(margin, says_more=margin is None)


def _is_variant(name: str, value: str) -> bool:
    if name.lower() in ("size", "boardsize"):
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


def read(chunks: Iterator[str]) -> Iterator[TextEntry]:
    """Yield each game of a text."""
    for line, text in _split(chunks):
        if _TAG_LINE.match(text) or holds_game(text):
            yield attempt(_parse, line, text)


def _split(chunks: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Cut the text before each game's first tag."""
    start, has_moves, in_comment = 1, True, False
    game: list[str] = []
    names: set[str] = set()
    for number, line in _lines(chunks):
        # A complete tag also ends an unclosed comment, which would otherwise hide every later game.
        if tag := (_TAG if in_comment else _TAG_LINE).match(line):
            in_comment = False
            if has_moves or (tag[1] in names and tag[1] in _ONCE_A_GAME):
                yield start, "\n".join(game)
                start, game, names, has_moves = number, [], set(), False
            names.add(tag[1])
            has_moves = not line.rstrip().endswith("]") and '"]' in line
        elif line.strip() and not line.startswith(("%", ";")):
            has_moves = True
            if "{" in line or "}" in line:
                in_comment = line.rfind("{") > line.rfind("}")
        game.append(line)
    yield start, "\n".join(game)


def _lines(chunks: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Yield the lines. Where files were joined, a tag can follow the last move on its line."""
    for number, line in enumerate(lines(chunks), 1):
        before, bracket, after = line.partition("[")
        if before and bracket and not re.search("[{;%]", before) and _TAG.match("[" + after):
            yield number, before
            line = "[" + after
        yield number, line


def _parse(text: str) -> GameWithWarnings:
    tags, rest = _split_tags(text)
    for name, value in tags:
        if _is_variant(name, value):
            raise ValueError(f"its {name} is {reprlib.repr(value)}; only 8x8 Othello can be read")
    moves = _main_line(rest).strip()
    named = dict(tags)
    if ending := _ENDING.search(moves):
        moves = moves[: ending.start()]
        if "Result" not in named:
            tags.append(("Result", ending[0]))
    start = _from_fen(named["FEN"]) + ";" if "FEN" in named else ""
    board = OthelloBoard.from_transcript(start + moves)
    if (margin := read_margin(named.get("Margin", ""))) is not None:
        tags = [("Result", f"{margin:+}"), *(tag for tag in tags if tag[0] != "Result")]
    kept = [(name, value) for name, value in tags if name not in _STRUCTURE]
    notes = set(_NOTE.findall(rest)) - {")"}
    warnings = {VARIATIONS if note == "(" else COMMENTS for note in notes}
    return GameWithWarnings(_VOCABULARY.record(board, kept), warnings)


def _split_tags(text: str) -> tuple[list[Tag], str]:
    text = re.sub(r"(?m)^[%;].*", "", text)
    tags, at = [], 0
    while tag := _TAG.match(text, at):
        tags.append((tag[1], _TEXT.unescape(re.sub(r'\\(["\\])', r"\1", tag[2]))))
        at = tag.end()
    if _TAG_LINE.match(text, at):
        line = text[at:].strip().partition("\n")[0]
        raise ValueError(f'{reprlib.repr(line)} is not a tag such as [Black "name"]')
    return tags, text[at:]


def _main_line(text: str) -> str:
    """Return the moves without comments and variations."""
    kept, depth, at = [], 0, 0
    for note in _NOTE.finditer(text):
        if depth == 0:
            kept.append(text[at : note.start()])
        if note[0].startswith("{") and not note[0].endswith("}"):
            raise ValueError('a comment has no closing "}"')
        depth = max(0, depth + (note[0] == "(") - (note[0] == ")"))
        at = note.end()
    if depth:
        raise ValueError('a variation has no closing ")"')
    return " ".join([*kept, text[at:]])


def _from_fen(fen: str) -> str:
    """Turn a position as Edax writes it, with row 8 first and "p" for Black, into OBF."""
    ranks, side, *_ = [*fen.split(), "", ""]
    rows = [re.sub("[1-8]", lambda run: "-" * int(run[0]), rank) for rank in ranks.split("/")]
    if side not in ("b", "w") or not re.fullmatch(r"([pP-]{8}/){8}", "/".join([*rows, ""])):
        raise ValueError(f"its FEN {reprlib.repr(fen)} is not an 8x8 Othello position")
    return f"{''.join(reversed(rows)).translate(str.maketrans('pP', 'XO'))} {side}"


def _to_fen(board: OthelloBoard) -> str:
    position = board.to_obf()
    ranks = "/".join(position[at : at + 8] for at in range(56, -1, -8))
    ranks = re.sub("-+", lambda run: str(len(run[0])), ranks).translate(str.maketrans("XO", "pP"))
    return f"{ranks} {'b' if position[-1] == 'X' else 'w'} - - 0 1"


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game's tags and moves."""
    board = record.board()
    tags = list(_VOCABULARY.tags(record, _write_result(record.result, board)))
    result = dict(tags)["Result"]
    if read_result(result).margin != record.result:
        tags.append(("Margin", f"{record.result:+}"))
    if board.root() != OthelloBoard():
        tags += [("SetUp", "1"), ("FEN", _to_fen(board.root()))]
    escaped = ((name, re.sub(r'(["\\])', r"\\\1", _TEXT.escape(value))) for name, value in tags)
    head = "".join(f'[{name} "{value}"]\n' for name, value in escaped)
    return f"{head}\n{_numbered(board)}{result if _ENDING.match(result) else '*'}\n\n"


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
    rows = "\n".join(" ".join(pairs[at : at + 7]) for at in range(0, len(pairs), 7))
    return rows and rows + " "
