"""Tables with a game a row, and a column of moves."""

import csv
import re
import reprlib
from collections.abc import Iterator
from itertools import islice

from roundel._native import GameRecord, OthelloBoard, has_other_result, holds_game
from roundel._support.streams import CHUNK
from roundel.records._entries import Failure, Losses, NoGamesError, Notice
from roundel.records._formats import columns, pgn, transcripts
from roundel.records._formats.columns import FOUR_SQUARES, Table
from roundel.records._tags import (
    PercentEscape,
    Result,
    Vocabulary,
    doubt_result,
    margins_of,
    read_number,
)

# The limit of the csv module, which is the whole program's to change.
_MAX_CELL = 131_072
_TEXT = PercentEscape("\r\0", outer_spaces=True)
# Spreadsheets run a cell that begins like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\n]")
# Under "result", these numbers may name a winner and no margin.
_WINNER_CODES = (-1, 0, 0.5, 1, 2)
_LETTER = re.compile(r"\w")
_START_COLUMN = re.compile(r"((start|starting|initial) )?(position|fen|obf)|start|set ?up")
_SIDE_COLUMN = re.compile(r"(side |player )?to (move|play)|side|turn")
_FINAL_COLUMN = re.compile(r".*\b(final|end|last|after)\b.*")


def read(text: str) -> Iterator[GameRecord | Failure | Notice]:
    """Yield the game of each row."""
    table = columns.find_table(text[:CHUNK])
    if table is None:
        raise NoGamesError('it has no row of column names with one such as "moves"')
    if len(table.moves) > 1:
        names = " and ".join(repr(table.names[at]) for at in table.moves)
        raise ValueError(
            f'it is unclear which of its columns {names} has the game: call it "moves"'
        )
    rows = _rows(text, table.delimiter)
    for line, title in islice(rows, table.rows_above):
        if FOUR_SQUARES.search(shown := str(title)):
            yield Notice(line, f"{shown[:40]} could be a game, but is passed over as a title")
    reader = _RowReader(table)
    for line, row in rows:
        if isinstance(row, Exception):
            yield Failure(line, ValueError(f"its row cannot be read: {row}"))
        elif _LETTER.search("".join(row)) and list(map(str.strip, row)) != table.names:
            try:
                yield from reader.read(line, row)
            except ValueError as error:
                yield Failure(line, error)


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Yield each row that is not empty, with its line."""
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            if any(row := next(reader)):
                yield line, row
        except csv.Error as error:
            yield line, error
        except StopIteration:
            return


def _read_margin(text: str) -> Result:
    margin = read_number(text)
    return pgn.read_result(text) if margin is None else Result(margin)


class _RowReader:
    """Reads the rows of one table, each by itself."""

    def __init__(self, table: Table) -> None:
        # A repeated name gets the number of its column, so that each is a header of its own.
        self._names = [
            name if table.names.index(name) == at or not name else f"{name} {at + 1}"
            for at, name in enumerate(table.names)
        ]
        details = {field: self._names[at] for field, at in table.details.items()}
        margin, result = details.pop("margin", None), details.pop("result", "result")
        fields = {name: field for field, name in details.items()}
        self._with_margin = Vocabulary(fields, margin or result, _read_margin)
        self._without_margin = Vocabulary(fields, result, lambda _: Result(None, says_more=True))
        self._result = None if margin else table.details.get("result")
        self._has_warned = False
        [self._moves] = table.moves
        taken = (self._moves, *table.details.values())
        others = {at: columns.key(name) for at, name in enumerate(table.names) if at not in taken}
        self._starts = {at: key for at, key in others.items() if not _FINAL_COLUMN.fullmatch(key)}
        self._sides = [at for at, key in others.items() if _SIDE_COLUMN.fullmatch(key)]

    def read(self, line: int, row: list[str]) -> Iterator[GameRecord | Notice]:
        """Yield the game of a row, after any warning about it."""
        cells = [*map(_text, row), *[""] * (len(self._names) - len(row))]
        moves, cells[self._moves] = cells[self._moves], ""
        start, column = self._take_start(cells)
        # The pattern spares nearly every game a second parse.
        if not (start or FOUR_SQUARES.match(moves) or holds_game(moves)):
            if any(FOUR_SQUARES.search(cell) or _may_be_position(cell) for cell in row):
                raise ValueError(f"its column {self._names[self._moves]!r} has no moves")
            shown = reprlib.repr(", ".join(filter(None, row)))
            yield Notice(line, f"the row {shown} has no game, and is passed over")
            return
        if any(map(str.strip, row[len(self._names) :])):
            count = len(self._names)
            raise ValueError(f"its row has {len(row)} cells, but there are {count} columns")
        try:
            board = OthelloBoard.from_transcript(start + moves)
        except ValueError as error:
            if start:
                raise ValueError(f"from the position in its column {column!r}, {error}") from error
            raise
        vocabulary = self._with_margin
        result = "" if self._result is None else cells[self._result]
        # A plain number may also name the winner, or count Black's discs.
        if (number := read_number(result)) is not None:
            margins, is_code = margins_of(board), number in _WINNER_CODES and result != "+2"
            is_signed = result[0] in "+-"
            if number not in margins and (is_code or (margins and not is_signed)):
                vocabulary = self._without_margin
                if not margins and not self._has_warned:
                    self._has_warned = True
                    unclear = f"its result {result} may be a margin or name the winner"
                    advice = 'call the column "margin" or "winner"'
                    yield Notice(line, f"{unclear}, so it is kept as a header; {advice}")
        tags = [tag for tag in zip(self._names, cells, strict=False) if tag[1]]
        record = vocabulary.record(board, tags)
        if has_other_result(record):
            yield from doubt_result(record)
        yield record

    def _take_start(self, cells: list[str]) -> tuple[str, str]:
        """Take out a set-up position. Return it as a transcript begins, and its column's name."""
        for at, key in self._starts.items():
            if _may_be_position(cells[at]):
                side = cells[self._sides[0]] if self._sides else ""
                try:
                    position = _position(cells[at], side)
                except ValueError:
                    if _START_COLUMN.fullmatch(key) and not FOUR_SQUARES.search(cells[at]):
                        raise
                else:
                    cells[at] = ""
                    return position.to_obf() + ";", self._names[at]
        return "", ""


def _may_be_position(cell: str) -> bool:
    # No position is shorter than the FEN of an empty board.
    return len(cell) >= len("8/8/8/8/8/8/8/8") and holds_game(cell)


def _position(cell: str, side: str) -> OthelloBoard:
    """Read a position, with this side to move unless it names its own."""
    try:
        return OthelloBoard.from_obf(cell)
    except ValueError:
        return OthelloBoard.from_obf(f"{cell} {side}")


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
