"""How to tell a table from other text, and what its columns hold."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeAlias

from roundel._native import OthelloBoard, holds_game, holds_position
from roundel._othello.games import final_margin
from roundel._othello.values import Player
from roundel._support.streams import CHUNK
from roundel.records._formats.leftovers import FOUR_SQUARES, SQUARE

_Row: TypeAlias = list[str]

HEADING = "black,white,event,date,margin,moves\n"

_SAMPLE_ROWS = 60
_PLAIN_MOVES = re.compile(r"(game |all )?(moves|transcript|kifu)|move (list|sequence|string)")
# These may also be a count of moves, the opening alone, or the number of a game.
_SOME_MOVES = re.compile(r"\w+ (moves|transcript|kifu)")
_GAME = re.compile(r"(\w+ )?(game|record|sequence)")
_DETAIL = re.compile(
    r"(?:player )?(black|white|event|tournament|date|result|margin)( player)?( name)?"
)


class Table(NamedTuple):
    """How a table is laid out."""

    delimiter: str
    # How many rows come before the games.
    rows_above: int
    names: _Row
    moves: int
    # The column of each of "black", "white", "event", "date", "result" and "margin" that it has.
    details: dict[str, int]


def find_table(text: str) -> Table | None:
    """Return the layout of the table that a text begins with, if it has a row of column names."""
    if text.startswith(HEADING):
        names = HEADING.strip().split(",")
        return Table(",", 1, names, 5, {name: at for at, name in enumerate(names[:5])})
    tables = (table for delimiter in ",;\t|" for table in _tables(text[:CHUNK], delimiter))
    return max(tables, key=_likelihood, default=None)


def is_named(table: Table) -> bool:
    """Return whether the column of moves has a name that says so."""
    return _names_moves(table.names[table.moves])


def key(name: str) -> str:
    """Return the words of a column's name, however they are spelled and joined."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _likelihood(table: Table) -> tuple[bool, int, int]:
    return is_named(table), len(table.details), sum(map(bool, table.names))


def _names_moves(name: str) -> bool:
    return bool(_PLAIN_MOVES.fullmatch(key(name)) or _SOME_MOVES.fullmatch(key(name)))


def _tables(sample: str, delimiter: str) -> Iterator[Table]:
    """Yield a table for each row above the first game that could be the row of names."""
    reader = csv.reader(io.StringIO(sample.replace("\0", "")), delimiter=delimiter)
    rows = [[cell.strip(' "') for cell in row] for row in islice(filter(any, reader), _SAMPLE_ROWS)]
    for at, names in enumerate(rows):
        if any(FOUR_SQUARES.search(name) or holds_position(name) for name in names):
            return
        if sum(map(bool, names)) > 1 and (moves := _moves(names, rows[at + 1 :])) is not None:
            yield Table(delimiter, at + 1, names, moves, _details(names, moves, rows[at + 1 :]))


def _cells(rows: list[_Row], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column]]


def _moves(names: _Row, rows: list[_Row]) -> int | None:
    """Return the column with the longest games, unless another is plainly named for the moves."""
    columns = [at for at, name in enumerate(names) if not _DETAIL.fullmatch(key(name))]
    named = [at for at in columns if _names_moves(names[at])]
    likely = [at for at in columns if at in named or _GAME.fullmatch(key(names[at]))]
    game_rows = [row for row in rows if any(map(FOUR_SQUARES.search, row))]
    has_known_names = likely or len(columns) < len(names)
    # Without a name that we know, only games that fit the heading show that this is a table.
    if not has_known_names and any(len(row) != len(names) for row in game_rows):
        return None
    # A title may have a comma and one of our words too, but the lines below it have no cells.
    if not named and all(len(row) == 1 for row in rows):
        return None
    games = {at: list(filter(holds_game, _cells(rows, at))) for at in columns}

    def is_moves(at: int) -> bool:
        if at in likely:
            return any(at in named or len(SQUARE.findall(cell)) > 1 for cell in games[at])
        return any(map(FOUR_SQUARES.search, games[at]))

    found = list(filter(is_moves, columns))
    if not found:
        return named[0] if named and not game_rows else None
    if any(_PLAIN_MOVES.fullmatch(key(names[at])) for at in found):
        found = [at for at in found if at in likely]
    return max(found, key=lambda at: sum(len(SQUARE.findall(cell)) for cell in games[at]))


def _details(names: _Row, moves: int, rows: list[_Row]) -> dict[str, int]:
    """Return the column of each detail. Of several, words are likelier names than numbers."""
    choices: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        if detail := _DETAIL.fullmatch(key(name)):
            field = detail[1].replace("tournament", "event")
            if not _counts_discs(field, at, moves, rows):
                choices.setdefault(field, []).append(at)

    def has_words(at: int) -> bool:
        return any(re.search(r"[^\W\d]", cell) for cell in _cells(rows, at))

    return {field: max(columns, key=has_words) for field, columns in choices.items()}


def _counts_discs(field: str, column: int, moves: int, rows: list[_Row]) -> bool:
    """Return whether a column named for a side holds its discs, or one of results holds Black's."""
    if field not in ("black", "white", "result"):
        return False
    player = Player.WHITE if field == "white" else Player.BLACK
    is_count, is_margin = [], []
    for row in rows:
        with suppress(IndexError, ValueError):
            number, board = float(row[column]), OthelloBoard.from_transcript(row[moves])
            with_empty_squares = 64 - board.count(player.opponent)
            is_count.append(number in (board.count(player), with_empty_squares))
            is_margin.append(number in (board.get_value(), final_margin(board)))
    return bool(is_count) and all(is_count) and not (field == "result" and all(is_margin))
