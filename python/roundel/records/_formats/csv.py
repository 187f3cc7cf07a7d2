"""Tables with a game a row, and a column of moves."""

import csv
import re
import reprlib
from collections.abc import Iterator
from itertools import islice

from roundel._native import GameRecord, OthelloBoard, holds_position
from roundel.records._entries import Entry, Failure, Losses, Notice
from roundel.records._formats import columns, pgn, transcripts
from roundel.records._formats.columns import Table
from roundel.records._formats.leftovers import could_be_game, passed_over
from roundel.records._formats.lines import split_lines
from roundel.records._formats.tags import PercentEscape, Result, Vocabulary, read_margin

# The limit of the csv module, which is the whole program's to change.
_MAX_CELL = 131_072
_TEXT = PercentEscape("\r\0", outer_spaces=True)
# Spreadsheets run a cell that begins like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\n]")
# A column of results that has no other numbers than these names the winners.
_WINNER_CODES = (-1, 0, 0.5, 1, 2)
_SIDE_COLUMN = re.compile(r"(side |player )?to (move|play)|side|turn")
_FINAL_COLUMN = re.compile(r".*\b(final|end|last|after)\b.*")


def read(text: str) -> Iterator[Entry]:
    """Yield the game of each row."""
    table = columns.find_table(text)
    if table is None:
        raise ValueError('it has no row of column names with one such as "moves"')
    rows = _rows(text, table.delimiter)
    heading_line, _ = next(islice(rows, table.rows_above - 1, None), (1, None))
    yield from passed_over(1, "".join(islice(split_lines(text), heading_line - 1)))
    reader = _RowReader(table, _has_margins(text, table))
    for line, row in rows:
        if isinstance(row, Exception):
            yield Failure(line, ValueError(f"its row cannot be read: {row}"))
        elif re.search(r"\w", "".join(row)) and [cell.strip() for cell in row] != table.names:
            yield reader.read(line, row)


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Yield each row that is not empty, with its line."""
    reader = csv.reader(split_lines(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            if any(row := next(reader)):
                yield line, row
        except csv.Error as error:
            yield line, error
        except StopIteration:
            return


def _has_margins(text: str, table: Table) -> bool:
    """Return whether the plain numbers in the column of results are margins, and not winners."""
    if (column := table.details.get("result")) is None:
        return False
    rows = (row for _, row in _rows(text, table.delimiter) if isinstance(row, list))
    numbers = (
        read_margin(_text(row[column]))
        for row in rows
        if len(row) > max(column, table.moves) and transcripts.is_game(row[table.moves])
    )
    return any(number not in (None, *_WINNER_CODES) for number in numbers)


def _read_margin(text: str) -> Result:
    margin = read_margin(text)
    return pgn.read_result(text) if margin is None else Result(margin)


def _read_winner(text: str) -> Result:
    is_code = read_margin(text) in _WINNER_CODES and text != "+2"
    return Result(None, says_more=True) if is_code else pgn.read_result(text)


class _RowReader:
    """Reads the rows of one table."""

    def __init__(self, table: Table, has_margins: bool) -> None:
        # A repeated name gets the number of its column, so that each is a header of its own.
        self._names = [
            name if table.names.index(name) == at or not name else f"{name} {at + 1}"
            for at, name in enumerate(table.names)
        ]
        details = {field: self._names[at] for field, at in table.details.items()}
        margin, result = details.pop("margin", None), details.pop("result", "result")
        self._vocabulary = Vocabulary(
            {name: field for field, name in details.items()},
            margin or result,
            _read_margin if margin or has_margins else _read_winner,
            fits=lambda _name, _value: False,
        )
        self._moves = table.moves
        taken = (table.moves, *table.details.values())
        others = {at: columns.key(name) for at, name in enumerate(table.names) if at not in taken}
        self._starts = [at for at, key in others.items() if not _FINAL_COLUMN.fullmatch(key)]
        self._sides = [at for at, key in others.items() if _SIDE_COLUMN.fullmatch(key)]

    def read(self, line: int, row: list[str]) -> Entry:
        """Return the game of a row, or what is wrong with it."""
        cells = [*map(_text, row), *[""] * (len(self._names) - len(row))]
        moves, cells[self._moves] = cells[self._moves], ""
        try:
            start = self._take_start(cells, moves)
            if not start and not transcripts.is_game(moves):
                if any(map(could_be_game, row)):
                    raise ValueError(f"its column {self._names[self._moves]!r} has no moves")
                shown = reprlib.repr(", ".join(filter(None, row)))
                return Notice(line, f"the row {shown} has no game, and is passed over")
            if any(map(str.strip, row[len(self._names) :])):
                count = len(self._names)
                raise ValueError(f"its row has {len(row)} cells, but there are {count} columns")
            board = OthelloBoard.from_transcript(start + moves)
            tags = [tag for tag in zip(self._names, cells, strict=False) if tag[1]]
            return self._vocabulary.record(board, tags)
        except ValueError as error:
            return Failure(line, error)

    def _take_start(self, cells: list[str], moves: str) -> str:
        """Take out a set-up position, if a cell has one, and return it as a transcript begins."""
        for at in self._starts:
            cell = cells[at]
            if len(cell) >= 15 and holds_position(cell) and not _is_in_game(cell, moves):
                cells[at] = ""
                side = next((cells[column] for column in self._sides), "")
                return _position(cell, side).to_obf() + ";"
        return ""


def _position(cell: str, side: str) -> OthelloBoard:
    """Read a position, with this side to move unless it names its own."""
    try:
        return OthelloBoard.from_obf(cell)
    except ValueError:
        return OthelloBoard.from_obf(f"{cell} {side}")


def _is_in_game(position: str, moves: str) -> bool:
    """Return whether the moves pass through a position by themselves, so it is not their start."""
    try:
        board = OthelloBoard.from_transcript(moves)
        discs = _position(position, "X").to_obf()[:64]
    except ValueError:
        return False
    while board.to_obf()[:64] != discs and board.get_move_history():
        board.undo_last_move()
    return board.to_obf()[:64] == discs


def _text(cell: str) -> str:
    """Undo `text_cell`, and drop the spaces that people type around commas."""
    cell = cell.strip(" ")
    return _TEXT.unescape(cell.removeprefix("'") if _FORMULA.match(cell) else cell)


def write(record: GameRecord, losses: Losses) -> str:
    """Return a game as one row."""
    if record.headers:
        losses["headers"] += 1
    details = map(text_cell, (record.black, record.white, record.event, record.date))
    margin = "" if record.result is None else str(record.result)
    return ",".join([*details, margin, text_cell(transcripts.moves_of(record.board()))]) + "\n"


def text_cell(text: str | None) -> str:
    """Return a cell that every spreadsheet shows as this text."""
    text = _TEXT.escape(text or "")
    if len(text) >= _MAX_CELL:
        raise ValueError(f"a cell is longer than the limit of {_MAX_CELL:,} characters")
    text = "'" * bool(_FORMULA.match(text)) + text
    # A spreadsheet may split at any of these, so the csv module would quote too little.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\n]', text) else text
