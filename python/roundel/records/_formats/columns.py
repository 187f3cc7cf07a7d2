"""How to tell a table from other text, and what its columns hold.

A column is known by its name, and else by its first cell: that of the first row with a game.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TypeAlias

from roundel._native import holds_game

_Row: TypeAlias = list[str]

HEADING = "black,white,event,date,margin,moves\n"
# What no title or name has, but nearly every game.
FOUR_SQUARES = re.compile(r"([a-p]\d\d?\W*){4}", re.IGNORECASE)

_SAMPLE_ROWS = 60
_SQUARE = re.compile(r"[a-p]\d\d?", re.IGNORECASE)
_MOVES = re.compile(r"(game |all )?(moves|transcript|kifu)|move (list|sequence|string)")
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
    # The columns that could equally hold the moves. A table can be read if there is one.
    moves: list[int]
    # The column of each of "black", "white", "event", "date", "result" and "margin" that it has.
    details: dict[str, int]

    @property
    def is_named(self) -> bool:
        """Whether the column of moves has a name that says so."""
        return bool(_MOVES.fullmatch(key(self.names[self.moves[0]])))


def find_table(opening: str) -> Table | None:
    """Return the layout of the table that a text opens with, if it has a row of column names."""
    if opening.startswith(HEADING):
        names = HEADING.strip().split(",")
        return Table(",", 1, names, [5], {name: at for at, name in enumerate(names[:5])})
    tables = (table for delimiter in ",;\t|" for table in _tables(opening, delimiter))
    return max(tables, key=_known_names, default=None)


def key(name: str) -> str:
    """Return the words of a column's name, however they are spelled and joined."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _known_names(table: Table) -> tuple[bool, int, int]:
    return table.is_named, len(table.details), sum(map(bool, table.names))


def _tables(opening: str, delimiter: str) -> Iterator[Table]:
    """Yield a table for each row above the first game that could be the row of names."""
    reader = csv.reader(io.StringIO(opening.replace("\0", "")), delimiter=delimiter)
    rows = [[cell.strip(' "') for cell in row] for row in islice(filter(any, reader), _SAMPLE_ROWS)]
    for at, names in enumerate(rows):
        if any(holds_game(name) and len(name) > 2 for name in names):
            return
        if sum(map(bool, names)) < 2:
            continue
        games = ((row, _moves(names, row)) for row in rows[at + 1 :] if len(row) > 1)
        named = [column for column, name in enumerate(names) if _MOVES.fullmatch(key(name))]
        first, moves = next((game for game in games if game[1]), ([], named[:1]))
        if moves:
            yield Table(delimiter, at + 1, names, moves, _details(names, first))


def _moves(names: _Row, row: _Row) -> list[int]:
    """Return where a row has its longest game: under a name for the moves, or else anywhere."""
    keys = list(map(key, names))
    lengths = {
        at: len(_SQUARE.findall(cell))
        for at, cell in enumerate(row[: len(names)])
        if not _DETAIL.fullmatch(keys[at]) and holds_game(cell)
    }
    # A column "game" may also have the game's name, such as "A1".
    found = [
        at
        for at, length in lengths.items()
        if _MOVES.fullmatch(keys[at]) or (_GAME.fullmatch(keys[at]) and length > 1)
    ]
    if not found and len(row) == len(names):
        found = [at for at in lengths if FOUR_SQUARES.search(row[at])]
    longest = max((lengths[at] for at in found), default=0)
    return list({row[at]: at for at in reversed(found) if lengths[at] == longest}.values())[::-1]


def _details(names: _Row, first: _Row) -> dict[str, int]:
    """Return the column of each detail. A name such as `black_name` comes before `black`."""
    details: dict[str, int] = {}
    for at, name in sorted(enumerate(map(key, names)), key=lambda pair: " " not in pair[1]):
        if detail := _DETAIL.fullmatch(name):
            cell = first[at] if at < len(first) else ""
            if not (name in ("black", "white") and re.fullmatch(r"[0-5]?\d|6[0-4]", cell)):
                details.setdefault(detail[1].replace("tournament", "event"), at)
    return details
