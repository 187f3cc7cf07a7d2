"""Tables with a game a row, and a column of moves.

A column is known by its name, and else by its first cell: that of the first row with a game.
"""

import csv
import io
import re
import reprlib
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice, zip_longest
from typing import NamedTuple, TypeAlias

from roundel._native import (
    GameRecord,
    OthelloBoard,
    holds_game,
    is_fewest_wins,
    may_have_other_result,
)
from roundel._support.streams import CHUNK
from roundel.records._entries import Failure, Losses, NoGamesError, Notice, Span
from roundel.records._formats import pgn, transcripts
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
_LINE = re.compile(r".*\n|.+")
_LETTER = re.compile(r"\w")
_START_COLUMN = re.compile(r"((start|starting|initial) )?(position|fen|obf)|start|set ?up")
_SIDE_COLUMN = re.compile(r"(side |player )?to (move|play)|side|turn")
_FINAL_COLUMN = re.compile(r".*\b(final|end|last|after)\b.*")

_RULE_COLUMNS = ("variant", "rule", "rules")
_TEXT_DETAILS = ("black", "white", "event", "date")

_Row: TypeAlias = list[str]

HEADING = "black,white,event,date,margin,moves\n"
# What no title or name has, but nearly every game.
_FOUR_SQUARES = re.compile(r"([a-p]\d\d?\W*){4}", re.IGNORECASE)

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

    def headers(self) -> _Row:
        """Return the names. A repeated one gets its column's number, to be a header of its own."""
        return [
            name if self.names.index(name) == at or not name else f"{name} {at + 1}"
            for at, name in enumerate(self.names)
        ]

    def write(self, record: GameRecord, losses: Losses) -> str:
        """Return a game as a new row of this table."""
        return self.delimiter.join(self._cells(record, losses)) + "\n"

    def rewrite(self, row: str, old: GameRecord, record: GameRecord, losses: Losses) -> str:
        """Return an old game's row, with only those cells changed in which a new one differs."""
        [(_, _, cells)] = _rows(row, self.delimiter)
        assert isinstance(cells, list), "the old game was read from it"
        known, at = Counter[str](), self.moves[0]
        before, after = self._cells(old, known), self._cells(record, now := Counter[str]())
        losses += now - known
        if ";" not in cells[at] and before[at] != after[at]:
            # Any start or rule has a column of its own.
            after[at] = transcripts.moves_of(record.board()).rpartition(";")[2]
        columns = zip_longest(cells[: len(after)], before, after, fillvalue="")
        new = (
            self._quoted(cell) if was == cell_now else cell_now for cell, was, cell_now in columns
        )
        return self.delimiter.join(new) + "\n"

    def _quoted(self, cell: str) -> str:
        is_plain = not any(sign in cell for sign in (self.delimiter, '"', "\n"))
        return cell if is_plain else '"' + cell.replace('"', '""') + '"'

    def _cells(self, record: GameRecord, losses: Losses) -> _Row:
        headers = record.headers
        cells = [_header_cell(headers.pop(name, "")) for name in self.headers()]
        cells[self.moves[0]] = text_cell(transcripts.moves_of(record.board()))
        details = {field: text_cell(getattr(record, field)) for field in _TEXT_DETAILS}
        if record.result is not None:
            details["margin" if "margin" in self.details else "result"] = f"{record.result:+}"
        for field, cell in details.items():
            if field in self.details:
                cells[self.details[field]] = cell
            elif cell:
                losses[f"{field!r} without a column for it"] += 1
        if headers:
            losses["headers"] += 1
        return cells

    @property
    def is_named(self) -> bool:
        """Whether the column of moves has a name that says so."""
        return bool(_MOVES.fullmatch(_key(self.names[self.moves[0]])))


def read(text: str, *, with_spans: bool = False) -> Iterator[GameRecord | Failure | Notice | Span]:
    """Yield the game of each row."""
    table = find_table(text[:CHUNK])
    if table is None:
        raise NoGamesError('it has no row of column names with one such as "moves"')
    if len(table.moves) > 1:
        names = " and ".join(repr(table.names[at]) for at in table.moves)
        raise ValueError(
            f'it is unclear which of its columns {names} has the game: call it "moves"'
        )
    rows = _rows(text, table.delimiter)
    for line, _, title in islice(rows, table.rows_above):
        if _FOUR_SQUARES.search(shown := str(title)):
            yield Notice(line, f"{shown[:40]} could be a game, but is passed over as a title")
    reader = _RowReader(table)
    lengths = (len(line[0].encode()) for line in _LINE.finditer(text))
    starts = [0, *accumulate(lengths)] if with_spans else []
    for line, lines, row in rows:
        if with_spans:
            yield Span(starts[line - 1], starts[line - 1 + len(lines)])
        if len(lines) > 1 and sum(_is_whole_row(each, table) for each in lines) > 1:
            cause = 'its quote (") takes in the games below it; if it means "ditto", write that out'
            yield Failure(line, ValueError(cause))
        elif isinstance(row, Exception):
            cause = str(row).replace("unexpected end of data", 'a quote (") is never closed')
            yield Failure(line, ValueError(f"its row cannot be read: {cause}"))
        elif _LETTER.search("".join(row)) and list(map(str.strip, row)) != table.names:
            try:
                yield from reader.read(line, row)
            except ValueError as error:
                yield Failure(line, error)


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str], _Row | csv.Error]]:
    """Yield each row that is not empty, after the number of its first line and all its lines."""
    lines: list[str] = []

    def take(line: re.Match[str]) -> str:
        lines.append(line[0])
        return line[0]

    taken = map(take, _LINE.finditer(text))
    reader = csv.reader(taken, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number, lines = reader.line_num + 1, []
        try:
            if any(row := next(reader)):
                yield number, lines, row
        except csv.Error as error:
            yield number, lines, error
        except StopIteration:
            return


def _is_whole_row(line: str, table: Table) -> bool:
    """Return whether a line has every column and a game, if its quotes are only characters."""
    cells = line.split(table.delimiter)
    return len(cells) == len(table.names) and holds_game(cells[table.moves[0]])


@lru_cache
def _read_margin(text: str) -> Result:
    margin = read_number(text)
    return pgn.read_result(text) if margin is None else Result(margin)


class _RowReader:
    """Reads the rows of one table, each by itself."""

    def __init__(self, table: Table) -> None:
        self._names = table.headers()
        details = {field: self._names[at] for field, at in table.details.items()}
        margin, result = details.pop("margin", None), details.pop("result", "result")
        fields = {name: field for field, name in details.items()}
        self._with_margin = Vocabulary(fields, margin or result, _read_margin)
        self._without_margin = Vocabulary(fields, result, lambda _: Result(None, says_more=True))
        self._result = None if margin else table.details.get("result")
        self._has_warned = False
        [self._moves] = table.moves
        taken = (self._moves, *table.details.values())
        others = {at: _key(name) for at, name in enumerate(table.names) if at not in taken}
        self._starts = {at: key for at, key in others.items() if not _FINAL_COLUMN.fullmatch(key)}
        self._rules = [at for at, key in others.items() if key in _RULE_COLUMNS]
        self._has_winners = "winner" in others.values()
        self._sides = [at for at, key in others.items() if _SIDE_COLUMN.fullmatch(key)]

    def read(self, line: int, row: list[str]) -> Iterator[GameRecord | Notice]:
        """Yield the game of a row, after any warning about it."""
        cells = [*map(_text, row), *[""] * (len(self._names) - len(row))]
        moves, cells[self._moves] = cells[self._moves], ""
        start, column = self._take_start(cells)
        # The pattern spares nearly every game a second parse.
        if not (start or _FOUR_SQUARES.match(moves) or holds_game(moves)):
            if any(_FOUR_SQUARES.search(cell) or _may_be_position(cell) for cell in row):
                raise ValueError(f"its column {self._names[self._moves]!r} has no moves")
            shown = reprlib.repr(", ".join(filter(None, row)))
            yield Notice(line, f"the row {shown} has no game, and is passed over")
            return
        if any(map(str.strip, row[len(self._names) :])):
            count = len(self._names)
            raise ValueError(f"its row has {len(row)} cells, but there are {count} columns")
        fewest_wins = bool(self._rules) and is_fewest_wins(cells[self._rules[0]])
        try:
            board = OthelloBoard.from_transcript(start + moves, fewest_wins=fewest_wins)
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
        if self._has_winners or may_have_other_result(record):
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
                    if _START_COLUMN.fullmatch(key) and not _FOUR_SQUARES.search(cells[at]):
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
    return _TEXT.unescape(cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell)


def write(record: GameRecord, losses: Losses) -> str:
    """Return a game as one row."""
    if record.headers:
        losses["headers"] += 1
    details = map(text_cell, (record.black, record.white, record.event, record.date))
    margin = "" if record.result is None else str(record.result)
    return ",".join([*details, margin, text_cell(transcripts.moves_of(record.board()))]) + "\n"


def _header_cell(text: str) -> str:
    """A number stays one, though it may begin as a formula does."""
    return text if re.fullmatch(r"[+-][\d.]+", text) else text_cell(text)


def text_cell(text: str | None) -> str:
    """Return a cell that every spreadsheet shows as this text."""
    text = _TEXT.escape(text or "")
    if len(text) >= _MAX_CELL:
        raise ValueError(f"a cell is longer than the limit of {_MAX_CELL:,} characters")
    text = "'" * bool(_FORMULA.match(text)) + text
    # A spreadsheet may split at any of these, so the csv module would quote too little.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\n]', text) else text


def find_table(opening: str) -> Table | None:
    """Return the layout of the table that a text opens with, if it has a row of column names."""
    if opening.startswith(HEADING):
        names = HEADING.strip().split(",")
        return Table(",", 1, names, [5], {name: at for at, name in enumerate(names[:5])})
    tables = (table for delimiter in ",;\t|" for table in _tables(opening, delimiter))
    return max(tables, key=_known_names, default=None)


def _key(name: str) -> str:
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
        named = [column for column, name in enumerate(names) if _MOVES.fullmatch(_key(name))]
        first, moves = next((game for game in games if game[1]), ([], named[:1]))
        if moves:
            yield Table(delimiter, at + 1, names, moves, _details(names, first))


def _moves(names: _Row, row: _Row) -> list[int]:
    """Return where a row has its longest game: under a name for the moves, or else anywhere."""
    keys = list(map(_key, names))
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
        found = [at for at in lengths if _FOUR_SQUARES.search(row[at])]
    longest = max((lengths[at] for at in found), default=0)
    first_with: dict[str, int] = {}
    # Columns that repeat the same game leave nothing unclear, so only the first of them counts.
    for at in found:
        if lengths[at] == longest:
            first_with.setdefault(row[at], at)
    return list(first_with.values())


def _details(names: _Row, first: _Row) -> dict[str, int]:
    """Return the column of each detail. A name such as `black_name` comes before `black`."""
    details: dict[str, int] = {}
    for at, name in sorted(enumerate(map(_key, names)), key=lambda pair: " " not in pair[1]):
        if detail := _DETAIL.fullmatch(name):
            cell = first[at] if at < len(first) else ""
            if not (name in ("black", "white") and re.fullmatch(r"[0-5]?\d|6[0-4]", cell)):
                details.setdefault(detail[1].replace("tournament", "event"), at)
    return details
