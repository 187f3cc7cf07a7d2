"""WTHOR, the database of the French Othello federation: games, and two tables of names."""

import datetime
import io
import os
import re
import struct
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO

from roundel._native import GameRecord, OthelloBoard, wthor_games
from roundel._othello.games import ends_with_pass, final_margin
from roundel._othello.values import Player, Symmetry
from roundel._support.files import BACKUP_ENDING
from roundel._support.streams import peek
from roundel.records._entries import Failure, Losses, Notice, Span
from roundel.records._sources import Source, source_at
from roundel.records._tags import Tag, doubt_result, year_of

# The date of writing, games, names, year of the games, board size, is puzzle, depth.
_HEADER = struct.Struct("<4BIHHBBBx")
# Event, Black, White, Black's discs, Black's discs with perfect play from the depth, moves.
_GAME = struct.Struct("<HHHBB60s")
# Games are parsed in small batches, so that their boards stay in the processor's cache.
_BATCH = 64 * _GAME.size
_NAME_WIDTHS = {"jou": 20, "trn": 26}
_MAX_NAMES = 0xFFFF
_UNKNOWN = "???"
_ENCODING = "cp1252"
_SCORE, _DEPTH = "TheoreticalScore", "TheoreticalDepth"
# With one empty square there is no choice, so the real score is the theoretical one.
_TRIVIAL_DEPTH = 1
_TURNS_TO_F5 = {
    "d3": Symmetry.FLIP_ANTIDIAGONAL,
    "c4": Symmetry.ROTATE_180,
    "e6": Symmetry.FLIP_DIAGONAL,
}


def is_wthor(head: bytes) -> bool:
    """Return whether a file begins with a date in binary, as no text does."""
    return len(head) >= 4 and 19 <= head[0] <= 21 and head[2] <= 12 and head[3] <= 31


class _Names:
    """The table of names that belongs to a file of games."""

    def __init__(self, games: Source, suffix: str, encoding: str) -> None:
        self.names = _decode_table(_find_table(games, suffix), _NAME_WIDTHS[suffix], encoding)
        self._suffix, self._has_warned = suffix, False

    def warn_if_missing(self, number: int) -> Iterator[Notice]:
        """Warn, once, if the table ends before this name. Number 0 stands for no name."""
        if number and number >= len(self.names) and not self._has_warned:
            self._has_warned = True
            state = "is too short for it" if self.names else "is not beside it"
            table = f"WTHOR.{self._suffix.upper()}"
            yield Notice(None, f"names are missing, as its table ({table}) {state}")


# The files of all years share one pair of tables.
@lru_cache(maxsize=2)
def _decode_table(table: bytes, width: int, encoding: str) -> tuple[str | None, ...]:
    names = (_decode_name(entry, encoding) for entry in _split_table(table, width))
    return tuple(None if name in ("", _UNKNOWN) else name for name in names)


def _split_table(table: bytes, width: int) -> list[bytes]:
    return [table[start : start + width] for start in range(_HEADER.size, len(table), width)]


def _decode_name(entry: bytes, encoding: str = _ENCODING) -> str:
    return entry.partition(b"\0")[0].decode(encoding, "replace")


def _find_table(games: Source, suffix: str) -> bytes:
    """Return the table with the file's own name, or else the one that all files share."""
    files = [games, games.target] if games.target else [games]
    own = [(file, _stem(file.file_name)) for file in files]
    shared = [(file, stem) for file in reversed(files) for stem in ("wthor", "wth")]
    for file, stem in own + shared:
        for table in file.neighbours((f".{suffix}", f".{suffix}.gz")):
            if table.file_name.removesuffix(".gz") == f"{stem}.{suffix}":
                limit = _HEADER.size + _MAX_NAMES * _NAME_WIDTHS[suffix]
                data = b"".join(peek(table.chunks(), limit, len)[0])
                if not is_wthor(data) or (len(data) - _HEADER.size) % _NAME_WIDTHS[suffix]:
                    raise ValueError(f"{table.name} is damaged, or is not a WTHOR table of names")
                return data
    return b""


def _stem(file_name: str) -> str:
    """Tables only grow, so the old file that a command has kept can use the new file's."""
    return os.path.splitext(re.sub(rf"(?i)(\.gz)?({BACKUP_ENDING})?$", "", file_name))[0]


def read(chunks: Iterator[bytes], source: Source, encoding: str | None) -> Iterator[object]:
    """Yield each game of a file."""
    blocks = _blocks(chunks)
    count, date, theories = _read_header(next(blocks))
    players, events = (_Names(source, suffix, encoding or _ENCODING) for suffix in _NAME_WIDTHS)
    found = 0
    for block in blocks:
        games = block[: max(0, count - found) * _GAME.size]
        found += len(block) // _GAME.size
        for start in range(0, len(games), _BATCH):
            entries, highest_player, highest_event, any_doubtful = wthor_games(
                games[start : start + _BATCH], players.names, events.names, date, theories
            )
            yield from players.warn_if_missing(highest_player)
            yield from events.warn_if_missing(highest_event)
            yield from _with_doubts(entries) if any_doubtful else entries
        if found > count:
            raise ValueError(f"it has more games than the {count} that its header counts")
    if found < count:
        raise ValueError(f"it is cut short: it has {found} of the {count} games that it counts")


def _with_doubts(entries: list[GameRecord | ValueError]) -> Iterator[object]:
    for entry in entries:
        if isinstance(entry, ValueError):
            yield Failure(None, entry)
        else:
            yield from (*doubt_result(entry), entry)


def _blocks(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Yield the header, and then whole games."""
    head, chunks = peek(chunks, _HEADER.size, len)
    yield b"".join(head)[: _HEADER.size]
    skip, games, data = _HEADER.size, 0, b""
    for chunk in chunks:
        data, skip = data + chunk[skip:], max(0, skip - len(chunk))
        whole = len(data) // _GAME.size
        yield data[: whole * _GAME.size]
        games, data = games + whole, data[whole * _GAME.size :]
    if data:
        raise ValueError(f"it is cut short in game {games + 1}")


def _read_header(data: bytes) -> tuple[int, str | None, list[tuple[Tag, ...]]]:
    """Return the number of games, their date, and the headers for each theoretical score."""
    if len(data) < _HEADER.size:
        raise ValueError("it is cut short in its header")
    count, names, year, size, is_puzzle, depth = _HEADER.unpack(data)[4:]
    if is_puzzle:
        raise ValueError("it is a WTHOR file of puzzles, not of games")
    if names and not count:
        raise ValueError("it is a WTHOR table of names; the games are in the .wtb files")
    if size not in (0, 8):
        raise ValueError(f"its board has size {size}; only 8x8 games can be read from WTHOR")
    theories: list[tuple[Tag, ...]] = [()] * 256
    if depth != _TRIVIAL_DEPTH:
        solved_at = (_DEPTH, str(depth or 22))
        theories[:65] = [((_SCORE, str(discs)), solved_at) for discs in range(65)]
    return count, str(year) if year else None, theories


class NameTable:
    """A file's own table of names, to write.

    It begins as the table that the file would use now, and only grows: no old game changes names.
    """

    def __init__(self, games: Path, suffix: str) -> None:
        real = Path(os.path.realpath(games))
        # A table that is already beside a link would hide the one beside the file itself.
        beside_link = _own_table(games, suffix)
        self.paths = {_own_table(real, suffix), *filter(Path.exists, [beside_link])}
        self._width = _NAME_WIDTHS[suffix]
        entries = _split_table(_find_table(source_at(real), suffix), self._width)
        self._entries = entries or [_UNKNOWN.encode().ljust(self._width, b"\0")]
        self._indices = {_decode_name(entry): at for at, entry in enumerate(self._entries)}

    def __len__(self) -> int:
        return len(self._entries)

    def index(self, name: str | None, lost: set[str]) -> int:
        """Return the number of a name, or of as much of it as fits."""
        name = name or _UNKNOWN
        entry = name.encode(_ENCODING, "replace")[: self._width - 1].ljust(self._width, b"\0")
        stored = _decode_name(entry)
        if stored != name:
            lost.add("long or non-Western names")
        if stored not in self._indices:
            if len(self._entries) >= _MAX_NAMES:
                raise ValueError(f"WTHOR cannot hold more than {_MAX_NAMES:,} names")
            self._indices[stored] = len(self._entries)
            self._entries.append(entry)
        return self._indices[stored]

    def to_bytes(self) -> bytes:
        """Return the table's file."""
        return _header(names=len(self._entries)) + b"".join(self._entries)


def _own_table(games: Path, suffix: str) -> Path:
    name = f"{_stem(games.name)}.{suffix}"
    beside = source_at(games).neighbours((suffix,))
    found = (Path(file.name) for file in beside if file.file_name == name.lower())
    return next(found, games.with_name(name))


def _header(games: int = 0, names: int = 0, year: int = 0, size: int = 0, depth: int = 0) -> bytes:
    today = datetime.date.today()
    written = (*divmod(today.year, 100), today.month, today.day)
    return _HEADER.pack(*written, games, names, year, size, 0, depth)


class Writer:
    """Gathers games on disk, since the header depends on all of them."""

    def __init__(self, path: Path, spool: IO[bytes]) -> None:
        self.players, self.events = NameTable(path, "jou"), NameTable(path, "trn")
        self._spool = spool
        self._years, self._depths = Counter[int](), Counter[int]()

    def add(self, record: GameRecord, losses: Losses) -> None:
        """Take one more game."""
        game, depth = self.pack(record, losses)
        self._spool.write(game)
        self._years[year_of(record.date) or 0] += 1
        self._depths[depth] += 1

    def pack(self, record: GameRecord, losses: Losses) -> tuple[bytes, int]:
        """Return the bytes of a game, and the depth of its theoretical score."""
        board, headers, lost = record.board(), record.headers, set[str]()
        moves = _codes(board)
        discs = _black_discs(record.result, board, lost)
        theory, depth = _pop_theory(headers) or (discs, _TRIVIAL_DEPTH)
        year = year_of(record.date)
        if record.date and not (year and str(year) == record.date):
            lost.add("dates other than a year")
        if headers:
            lost.add("headers")
        if ends_with_pass(board):
            lost.add("a last pass")
        black, white = (self.players.index(name, lost) for name in (record.black, record.white))
        event = self.events.index(record.event, lost)
        losses.update(sorted(lost))
        return _GAME.pack(event, black, white, discs, theory, moves), depth

    def finish(self, stream: IO[bytes], losses: Losses) -> None:
        """Write the file. It has one year and one depth, so games that differ get none."""
        year = _only_value(self._years, 0, losses, "different years")
        depth = _only_value(
            self._depths, _TRIVIAL_DEPTH, losses, "theoretical scores of mixed depths"
        )
        stream.write(_header(games=self._years.total(), year=year, size=8, depth=depth))
        self._spool.seek(0)
        while block := bytearray(self._spool.read(1024 * _GAME.size)):
            if depth == _TRIVIAL_DEPTH:
                block[7 :: _GAME.size] = block[6 :: _GAME.size]
            stream.write(block)


def _only_value(counts: Counter[int], unknown: int, losses: Losses, loss: str) -> int:
    if len(counts) > 1:
        losses[loss] = counts.total() - counts[unknown]
        return unknown
    return next(iter(counts), unknown)


def _codes(board: OthelloBoard) -> bytes:
    if board.root() != OthelloBoard():
        cause = "a game from a set-up position, or on another board than the standard one"
        raise ValueError(f"WTHOR cannot hold {cause}; SGF and PGN can")
    turned = board.transformed(_TURNS_TO_F5.get(board.to_transcript()[:2], Symmetry.IDENTITY))
    squares = (move.index for move in turned.get_move_history() if not move.is_pass)
    return bytes(10 * (index // 8) + index % 8 + 11 for index in squares)


def _black_discs(result: float | None, board: OthelloBoard, lost: set[str]) -> int:
    """Return the score to store. WTHOR always has one, and both sides' add up to 64."""
    if result is not None and result % 2 == 0 and abs(result) <= 64:
        return 32 + int(result) // 2
    margin = final_margin(board)
    if result is not None or margin is None:
        lost.add("missing or odd results (it has Black's discs instead)")
    return board.count(Player.BLACK) if margin is None else 32 + margin // 2


def _pop_theory(headers: dict[str, str]) -> tuple[int, int] | None:
    texts = headers.get(_SCORE, ""), headers.get(_DEPTH, "")
    if not all(re.fullmatch("[0-9]{1,2}", text) for text in texts):
        return None
    score, depth = map(int, texts)
    if score > 64 or depth <= _TRIVIAL_DEPTH:
        return None
    del headers[_SCORE], headers[_DEPTH]
    return score, depth


def span_of(number: int) -> Span:
    """Return where in a file the game with this number is."""
    end = _HEADER.size + number * _GAME.size
    return Span(end - _GAME.size, end)


def put(
    path: Path, data: bytes, games: dict[int, GameRecord], losses: Losses
) -> tuple[bytes, list[NameTable]]:
    """Return a file with other games at these numbers, and the tables that have new names.

    Its year and its depth stay, as they are those of its other games.
    """
    writer, new = Writer(path, io.BytesIO()), bytearray(data)
    lengths = {table: len(table) for table in (writer.players, writer.events)}
    for event, black, white, *_ in _GAME.iter_unpack(data[_HEADER.size :]):
        # A new name would get one of these numbers.
        if max(black, white) >= lengths[writer.players] or event >= lengths[writer.events]:
            raise ValueError("its tables of names are missing or too short")
    _, date, theories = _read_header(data[: _HEADER.size])
    for number, record in games.items():
        game, depth = writer.pack(record.replace(date=None), losses)
        if record.date != date:
            losses["another date than the file's"] += 1
        if theories[0] and (_DEPTH, str(depth)) not in theories[0]:
            losses["a missing theoretical score (it has the real one instead)"] += 1
            game = game[:7] + game[6:7] + game[8:]
        new[slice(*span_of(number))] = game
    header = list(_HEADER.unpack_from(data))
    header[4] = (len(new) - _HEADER.size) // _GAME.size
    _HEADER.pack_into(new, 0, *header)
    return bytes(new), [table for table, length in lengths.items() if len(table) > length]
