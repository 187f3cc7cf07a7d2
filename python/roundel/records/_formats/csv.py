"""Tables with a game a row, and a column of moves."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from roundel._native import GameRecord, OthelloBoard, holds_game
from roundel._support.streams import CHUNK, lines, peek
from roundel.records._entries import Entry, Failure, Losses
from roundel.records._formats import pgn, transcripts
from roundel.records._formats.tags import PercentEscape, Result, Vocabulary, read_margin

HEADING = "black,white,event,date,margin,moves\n"

# The limit of the csv module, which is the whole program's to change.
_MAX_CELL = 131_072
_SAMPLE_ROWS = 60
_TEXT = PercentEscape("\r\0", outer_spaces=True)
# Spreadsheets run a cell that begins like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\n]")
_MOVES_COLUMN = re.compile(r"(\w+ )?(moves|transcript|kifu)|move (list|sequence|string)")
_FOUR_SQUARES = re.compile(r"([a-h][1-8]\W*){4}", re.IGNORECASE)
_DETAILS = re.compile(
    r"(?:player )?(black|white|event|tournament|date|result|margin)( player| name)?"
)


class Table(NamedTuple):
    """How a table is laid out."""

    delimiter: str
    # How many rows come before the games.
    rows_above: int
    names: list[str]
    moves: int
    # Whether the column of moves was told by its name, and not by what it holds.
    is_named: bool


def find_table(sample: str) -> Table | None:
    """Return the layout of the table that a text begins with, if it has a row of column names."""
    samples = {delimiter: _sample_rows(sample, delimiter) for delimiter in ",;\t|"}
    for find_column in (_column_by_name, _column_by_content):
        for delimiter, rows in samples.items():
            for at, names in enumerate(rows):
                if any(map(_FOUR_SQUARES.search, names)):
                    break
                below = [row for row in rows[at + 1 :] if any(row)][:5]
                column = find_column(names, below) if sum(map(bool, names)) > 1 else None
                if column is not None:
                    return Table(delimiter, at + 1, names, column, find_column is _column_by_name)
    return None


def _sample_rows(sample: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(sample.replace("\0", "")), delimiter=delimiter)
    return [[cell.strip(' "') for cell in row] for row in islice(reader, _SAMPLE_ROWS)]


def _key(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _column_by_name(names: list[str], rows: list[list[str]]) -> int | None:
    """Return the column named for moves. Of several, one may be a count, or just the opening."""

    def squares(column: int) -> int:
        cells = "".join(row[column] for row in rows if column < len(row))
        return len(re.findall("[a-h][1-8]", cells.lower())) + holds_game(cells)

    named = [column for column, name in enumerate(names) if _MOVES_COLUMN.fullmatch(_key(name))]
    best = max(named, key=squares, default=None)
    has_moves_elsewhere = any(_FOUR_SQUARES.search(cell) for row in rows for cell in row)
    return best if best is None or squares(best) or not has_moves_elsewhere else None


def _column_by_content(names: list[str], rows: list[list[str]]) -> int | None:
    if not rows or any(len(row) != len(names) for row in rows):
        return None
    columns = [column for column, cell in enumerate(rows[0]) if holds_game(cell)]
    return columns[0] if len(columns) == 1 and _FOUR_SQUARES.search(rows[0][columns[0]]) else None


def _read_margin(text: str) -> Result:
    margin = read_margin(text)
    return Result(margin, says_more=margin is None and bool(text))


def _read_result(text: str) -> Result:
    # In a column of results, 1 and -1 often name the winner.
    return Result(None, says_more=True) if text in ("+1", "-1") else pgn.read_result(text)


def _vocabulary(names: list[str]) -> Vocabulary:
    columns = {}
    for name in reversed(names):
        if detail := _DETAILS.fullmatch(_key(name)):
            columns[detail[1].replace("tournament", "event")] = name
    margin, result = columns.pop("margin", None), columns.pop("result", "result")
    return Vocabulary(
        {name: field for field, name in columns.items()},
        margin or result,
        _read_margin if margin else _read_result,
        fits=lambda _name, _value: False,
    )


def read(chunks: Iterator[str]) -> Iterator[Entry]:
    """Yield the game of each row."""
    head, chunks = peek(chunks, CHUNK, len)
    table = find_table("".join(head)[:CHUNK])
    if table is None:
        raise ValueError('it has no row of column names with one such as "moves"')
    vocabulary = _vocabulary(table.names)
    for line, row in islice(_rows(chunks, table.delimiter), table.rows_above, None):
        if isinstance(row, Exception):
            yield Failure(line, ValueError(f"its row cannot be read: {row}"))
        elif re.search(r"\w", "".join(row)) and row != table.names:
            try:
                yield _parse(row, table, vocabulary)
            except ValueError as error:
                yield Failure(line, error)


def _rows(chunks: Iterator[str], delimiter: str) -> Iterator[tuple[int, list[str] | csv.Error]]:
    text = (line + "\n" for line in lines(chunks))
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except csv.Error as error:
            yield line, error
        except StopIteration:
            return


def _parse(row: list[str], table: Table, vocabulary: Vocabulary) -> GameRecord:
    if any(map(str.strip, row[len(table.names) :])):
        raise ValueError(f"its row has {len(row)} cells, but there are {len(table.names)} columns")
    cells = [_text(cell) for cell in row]
    if table.moves >= len(cells) or not cells[table.moves].strip():
        raise ValueError(f"its cell in the column {table.names[table.moves]!r} is empty")
    board = OthelloBoard.from_transcript(cells[table.moves])
    cells[table.moves] = ""
    return vocabulary.record(
        board, [tag for tag in zip(table.names, cells, strict=False) if tag[1]]
    )


def _text(cell: str) -> str:
    """Undo `_cell`, and drop the spaces that people type around commas."""
    cell = cell.strip(" ")
    return _TEXT.unescape(cell.removeprefix("'") if _FORMULA.match(cell) else cell)


def write(record: GameRecord, losses: Losses) -> str:
    """Return a game as one row."""
    if record.headers:
        losses["headers"] += 1
    details = map(_cell, (record.black, record.white, record.event, record.date))
    margin = "" if record.result is None else str(record.result)
    return ",".join([*details, margin, _cell(transcripts.moves_of(record.board()))]) + "\n"


def _cell(text: str | None) -> str:
    text = _TEXT.escape(text or "")
    if len(text) >= _MAX_CELL:
        raise ValueError(f"a cell is longer than the limit of {_MAX_CELL:,} characters")
    text = "'" * bool(_FORMULA.match(text)) + text
    # A spreadsheet may split at any of these, so the csv module would quote too little.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\n]', text) else text
