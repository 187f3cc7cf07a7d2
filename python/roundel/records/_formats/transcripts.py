"""Plain text: a game a line, or a game over several lines, as it was pasted."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from roundel._native import GameRecord, OthelloBoard, holds_game, holds_position
from roundel._othello.games import ends_with_pass, final_margin
from roundel._support.encodings import narrow
from roundel._support.streams import peek
from roundel.records._entries import (
    Failure,
    GameWithWarnings,
    Losses,
    NoGamesError,
    Notice,
    TextEntry,
    Unread,
    attempt,
)
from roundel.records._formats.leftovers import (
    COMMENT,
    FOUR_SQUARES,
    MOVES_IN_A_WORD,
    RECORD,
    SQUARE,
    TAG,
    passed_over,
)
from roundel.records._formats.lines import logical_lines

# Enough for a move a line, with a blank line after each, and a title.
_MAX_LINES_OF_A_GAME = 300
_FIRST_MOVES = ("d3", "c4", "f5", "e6")
# Moves that may be mistyped, and that may come after their colour.
_LIKE_MOVES = re.compile(
    r"[\W\d]*((black|white|[bwxo])(\W+play\w+)?\W+)?[a-z]\d+(\W*[a-z]\d+)*\W*", re.IGNORECASE
)
_NUMBERED = re.compile(r"\W*\d")
# A line of Logistello's lists: moves with the signs of their colours, and Black's margin.
_LOGISTELLO = re.compile(r"[+-][a-h][1-8]\s*[+-][a-h][1-8]\s*:\s*([+-]?\d\d?)\b", re.IGNORECASE)
_ROW_WITH_NAMES = re.compile(r'(?:[^,;\t|\n]*[,;\t|]){2,}?[ "]*(?=([a-h][1-8]){4})', re.IGNORECASE)
_JOINED_LINES = (
    "its lines are read as one game; if each is a game, take out the spaces between moves"
)
_NO_COLUMN_NAMES = 'only the moves are read; for the rest, add a row such as "black,white,moves"'


class _Line(NamedTuple):
    number: int
    text: str
    is_game: bool


def read(text: str) -> Iterator[TextEntry]:
    """Yield each game of a text, and then what has to be said of the other lines."""
    reports: list[Notice | Unread] = []
    has_games = False
    for entry in _read_all(_with_starts_joined(_own_lines(text, reports))):
        has_games = True
        yield entry
    yield from reports
    if not has_games and any(t.strip() and not COMMENT.match(t) for _, t, _ in logical_lines(text)):
        raise NoGamesError("it holds no games as WTHOR, GGF, SGF, PGN, CSV or transcripts")


def is_game(line: str) -> bool:
    """Return whether a line is meant as moves or a position, right or wrong."""
    return holds_game(line) or bool(_LIKE_MOVES.fullmatch(line))


def _own_lines(text: str, reports: list[Notice | Unread]) -> Iterator[tuple[_Line, bool]]:
    """Yield each line that is no comment and in no other format, and whether it is a layout."""
    for number, line, is_layout in logical_lines(text):
        is_foreign = ("[" in line or '"' in line) and (RECORD.search(line) or TAG.match(line))
        if is_foreign or COMMENT.match(line):
            reports += passed_over(number, line)
            continue
        has_game = is_game(line)
        if not has_game and FOUR_SQUARES.search(line):
            reports.append(Notice(number, MOVES_IN_A_WORD))
        yield _Line(number, line, has_game), is_layout


def _with_starts_joined(lines: Iterator[tuple[_Line, bool]]) -> Iterator[_Line]:
    """Join a position that stands alone to the moves below it. A semicolon ends it as a game."""
    held: list[_Line] = []
    is_start_layout = False
    for line, is_layout in lines:
        if held and line.is_game:
            joined = "\n".join(each.text for each in [*held, line])
            if not holds_position(line.text) and (is_start_layout or _is_list([joined])):
                line, held = _Line(held[0].number, joined, is_game=True), []
                yield line
                continue
            yield from held
            held = []
        if held or (line.is_game and _is_bare_position(line.text)):
            is_start_layout = is_start_layout if held else is_layout
            held.append(line)
        else:
            yield line
    yield from held


def _is_bare_position(text: str) -> bool:
    return not SQUARE.search(text) and ";" not in text and holds_position(text)


def _read_all(text: Iterator[_Line]) -> Iterator[TextEntry]:
    head, text = peek(text, _MAX_LINES_OF_A_GAME)
    if _is_one_game(head):
        yield _read_as_one(text)
        return
    for paragraph in _paragraphs(text):
        head, rest = peek(paragraph, _MAX_LINES_OF_A_GAME)
        if _is_one_game(head):
            yield _read_as_one(rest)
        else:
            yield from (attempt(_parse, line.number, line.text) for line in rest if line.is_game)


def _paragraphs(text: Iterable[_Line]) -> Iterator[Iterator[_Line]]:
    groups = groupby(text, lambda line: not line.text.strip())
    return (paragraph for is_blank, paragraph in groups if not is_blank)


def _parse(text: str) -> GameRecord | GameWithWarnings:
    stored = _LOGISTELLO.search(text) if ":" in text else None
    record = GameRecord(OthelloBoard.from_transcript(text), result=stored and int(stored[1]))
    row = None if text.isalnum() else _ROW_WITH_NAMES.match(text)
    if row and re.search(r"[^\W\d]{2}", row[0]) and not holds_position(row[0]):
        return GameWithWarnings(record, frozenset([_NO_COLUMN_NAMES]))
    return record


def _read_as_one(text: Iterable[_Line]) -> TextEntry:
    lines = list(text)
    entry = attempt(_parse, lines[0].number, "\n".join(line.text for line in lines))
    games = [line.text for line in lines if line.is_game]
    is_guess = len(games) > 1 and not all(map(_NUMBERED.match, games)) and _is_list(games)
    if is_guess and isinstance(entry, GameRecord):
        return GameWithWarnings(entry, frozenset([_JOINED_LINES]))
    return entry


def _is_list(games: list[str]) -> bool:
    return not any(isinstance(attempt(_parse, 0, line), Failure) for line in games)


def _is_one_game(head: list[_Line]) -> bool:
    """Tell a game that runs over several lines from a list, also if it has a mistake."""
    if len(head) == _MAX_LINES_OF_A_GAME:
        return False
    games = [line.text for line in head if line.is_game]
    if len(games) <= 1:
        return bool(games)
    if any(map(holds_position, games[1:])):
        return False
    is_list = _is_list(games)
    if isinstance(_read_as_one(head), Failure):
        paragraphs = (list(lines) for lines in _paragraphs(head))
        entries = (_read_as_one(lines) for lines in paragraphs if any(n.is_game for n in lines))
        has_bad_paragraph = any(isinstance(entry, Failure) for entry in entries)
        return not is_list and has_bad_paragraph and _lines_continue_one_game(games)
    # A few very short lines can be read both ways. Programs write lists without spaces.
    return not is_list or any(" " in line.strip() for line in games if ";" not in line)


def _lines_continue_one_game(games: list[str]) -> bool:
    """Return whether the lines after the first look like more moves, and not like new games."""
    squares = [re.findall("[a-h][1-8]", narrow(line).lower()) for line in games]
    firsts = [line[0] for line in squares[1:] if line and line[0] in _FIRST_MOVES]
    starts_again = any(first in squares[0] for first in firsts)
    return not starts_again and 2 * len(firsts) < len(games) - 1 and sum(map(len, squares)) <= 64


def moves_of(board: OthelloBoard) -> str:
    """Return a transcript that is never empty, and keeps a last pass."""
    transcript = board.to_transcript() or board.root().to_obf() + ";"
    return transcript + "pa" * ends_with_pass(board)


def write(record: GameRecord, losses: Losses) -> str:
    """Return a game as one line."""
    board = record.board()
    details = {
        "players": record.black or record.white,
        "events": record.event,
        "dates": record.date,
        "results": record.result not in (None, final_margin(board)),
        "headers": record.headers,
    }
    losses.update(name for name, detail in details.items() if detail)
    return moves_of(board) + "\n"
