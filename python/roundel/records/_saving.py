"""Putting edited games back into their file, whose other games and text stay as they are."""

import codecs
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias

from roundel._native import GameRecord, Text
from roundel._othello.games import is_standard
from roundel._othello.values import Symmetry
from roundel._support import encodings
from roundel._support.files import OnBackup, is_stream, replacing
from roundel._support.streams import CHUNK
from roundel._support.terminal import quote
from roundel.records import _parsing
from roundel.records._entries import (
    Losses,
    NoGamesError,
    Notice,
    RecordError,
    Span,
    warn,
)
from roundel.records._formats import (
    PGN_WITHOUT_TAGS,
    WRITERS,
    ReadNote,
    TextWriter,
    csv,
    format_of_suffix,
    format_of_text,
    sgf,
    wthor,
)
from roundel.records._parsing import ParsedNode, hash_of_notes
from roundel.records._sources import read_bytes, source_at
from roundel.records._tree import RECORDED_RESULT, GameTree, Place
from roundel.records._writing import packing, record_of, save_games, text_of, warn_of, write_tables

# Where each game of a file is. A bad one has no place.
_Games: TypeAlias = list[tuple[Span, Place | None]]

_COMMENT = re.compile(r"\{[^}]*\}")
# Letters that are no square and no pass.
_WORD = re.compile(r"\b(?!(?i:pass|pa|ps|pp)\b)[^\W\d_]{2,}\b")
_OTHER_PACKERS = (".bz2", ".xz", ".zip")


class Sitting:
    """Saves games. However often it saves to a file, it keeps one copy: of the file as it was."""

    def __init__(self, *, keeps_copies: bool = True, encoding: str | None = None) -> None:
        self._keeps_copies, self._encoding = keeps_copies, encoding
        # The files that need no further copy.
        self._has_copy: set[str] = set()

    def save(self, path: Path, trees: Sequence[GameTree], *, or_format: str | None = None) -> str:
        """Put each tree where it came from in a file, or else at the end.

        The format is that of the file's games, or else of its suffix, or else `or_format`. Return
        the rest of a sentence that ends with the file's name: which game it is, and any copy.
        """
        real, copies = os.path.realpath(path), list[str]()
        on_backup = copies.append if self._keeps_copies and real not in self._has_copy else None
        try:
            if data := _content(path):
                file = _File(path, data, self._encoding)
                if not file.games and file.format == "transcripts":
                    file.format = _format_of(path, or_format)
                numbers = file.put(trees, on_backup)
            else:
                save_games(path, trees, format=_format_of(path, or_format), on_backup=on_backup)
                file, numbers = _File(path, _content(path)), list(range(1, len(trees) + 1))
        except RecordError:
            raise
        except ValueError as error:
            raise RecordError(f"{path} is left as it is: {error}") from error
        # A save that changed nothing has made no copy, so the next one must.
        if copies or not data:
            self._has_copy.add(real)
        for tree, number in zip(trees, numbers, strict=True):
            if place := file.place(number):
                _warn_if_result_moved(tree, tree._places().get(real), place)
                tree._saved.pop(real, None)
                tree._saved[real] = place
        which = f"game {numbers[0]:,}" if len(trees) == 1 else f"{len(trees):,} games"
        among = f", as {which} of {len(file.games):,}" if len(file.games) > len(trees) else ""
        return "; ".join([among, *copies])


def editable(game: GameRecord) -> GameTree:
    """Return the game of a record as its file has it: with its notes, and not as a database has
    turned it. WTHOR has no notes and turns every game itself, so its games stay turned."""
    tree, turned = GameTree(game), _turned(game)
    # If the file is gone or has changed, saving says so.
    with suppress(ValueError, OSError):
        for real, origin in tree._places().items():
            file = _File(Path(real), _content(Path(real)))
            if place := file.find(lambda place: place.record in turned, origin.number):
                if file.format != "wthor":
                    tree = GameTree(file.text_of(place) if place.notes else place.record)
                tree._set_place(real, origin.number)
                tree._saved[real] = place
    return tree


def is_tree_of(tree: GameTree, game: GameRecord) -> bool:
    """Return whether a tree was made of this game of a file, whatever has become of either."""
    place, moves = game._place(), GameRecord(tree._original.board())
    return (
        bool(place)
        and tree._original._place() == place
        and moves in _turned(GameRecord(game.board()))
    )


def _turned(game: GameRecord) -> set[GameRecord]:
    board = game.board()
    turns = list(Symmetry) if is_standard(board) else [Symmetry.IDENTITY]
    return {game.replace(board=board.transformed(turn)) for turn in turns}


class _Noted(NamedTuple):
    """Stands in for the tree of a game with notes, which would take far longer to build."""

    record: GameRecord
    notes: int | None


class _File:
    """The content of a file, and where in it each game is."""

    def __init__(self, path: Path, data: bytes, encoding: str | None = None) -> None:
        self._path, self._stored, self._data = path, data, data
        self.format, self._guessed_encoding = "wthor", None
        if not wthor.is_wthor(data):
            text = encodings.text_of(data, encoding)
            if text.is_binary:
                raise ValueError("it is no file of games")
            self._data, self.format = str(text).encode(), format_of_text(text)
            self._guessed_encoding = text.doubtful_encoding
        self._table = csv.find_table(self._data.decode()[:CHUNK]) if self.format == "csv" else None
        self.games = self._games_in(self._data)

    def place(self, number: int) -> Place | None:
        """Return the game with this number, unless it is missing or bad."""
        return self.games[number - 1][1] if number <= len(self.games) else None

    def find(self, is_wanted: Callable[[Place], bool], number: int) -> Place | None:
        """Return the game that had this number, which another program may have moved since."""
        found = (place for _, place in self.games if place and is_wanted(place))
        return min(found, key=lambda place: abs(place.number - number), default=None)

    def text_of(self, place: Place) -> bytes:
        """Return one game as the file has it."""
        return self._data[slice(*self.games[place.number - 1][0])]

    def put(self, trees: Sequence[GameTree], backup: OnBackup) -> list[int]:
        """Write the file with these games in it, and return their numbers."""
        places, later = list(map(self._place_of, trees)), count(len(self.games) + 1)
        numbers = [place.number if place else next(later) for place in places]
        numbered, losses = dict(zip(numbers, trees, strict=True)), Counter[str]()
        if self.format == "wthor":
            if not wthor.is_wthor(self._data):
                raise ValueError("it is no WTHOR file")
            records = {n: record_of(tree, (), losses) for n, tree in numbered.items()}
            data, tables = wthor.put(self._path, self._data, records, losses)
            # The tables only grow, so the old file can use them too.
            write_tables(tables, backup)
        else:
            writer = self._writer(places)
            texts = {
                n: self._text(tree, self.place(n), writer, losses) for n, tree in numbered.items()
            }
            data = self._with_texts(texts, writer.heading)
        games = self._games_in(data)
        _check_others(self.games, games, set(numbers))
        warn_of(losses, self._path, self.format, len(trees))
        stored = data if self.format == "wthor" else self._as_stored(data)
        with replacing(self._path, on_backup=backup) as stream, packing(self._path, stream) as out:
            out.write(stored)
        self.games = games
        return numbers

    def _place_of(self, tree: GameTree) -> Place | None:
        if not (known := tree._places().get(os.path.realpath(self._path))):
            return None
        if not (place := self.find(known.is_same_game, known.number)):
            has_record = self.find(lambda place: place.record == known.record, known.number)
            cause = (
                "has notes that this one was not read with"
                if has_record
                else "has changed since it was opened"
            )
            game = f"game {known.number:,} of {self._path}"
            warn(f"{game} {cause}, so it stays as it is, and this one is added at the end")
        return place

    def _games_in(self, data: bytes) -> _Games:
        entries: list[object] = []
        with suppress(NoGamesError):
            if wthor.is_wthor(data):
                entries += wthor.read(iter([data]), source_at(self._path), None)
            else:
                entries += _parsing.games(
                    Text(data), is_copying=True, build=_hashed, with_spans=True
                )
        games: _Games = []
        span = None
        for entry in entries:
            if isinstance(entry, Span):
                span = entry
            elif not isinstance(entry, Notice):
                number = len(games) + 1
                found = _Noted(entry, None) if isinstance(entry, GameRecord) else entry
                place = Place(number, *found) if isinstance(found, _Noted) else None
                games.append((span or wthor.span_of(number), place))
        return games

    def _writer(self, replaced: list[Place | None]) -> TextWriter:
        """Return what writes a game as the file's other games are written."""
        if self.format == "quest":
            raise ValueError("Othello Quest's JSON cannot be written, so save to another file")
        if self.format == "transcripts":
            has_notes = any(place and place.notes for place in replaced)
            if has_notes or _format_of(self._path, "") == "pgn":
                return PGN_WITHOUT_TAGS
        if self._table:
            return TextWriter(self._table.write)
        return WRITERS[sgf.dialect_of(self._data.decode()) if self.format == "sgf" else self.format]

    def _text(self, tree: GameTree, old: Place | None, writer: TextWriter, losses: Losses) -> bytes:
        """Return the text of a game, and warn if the one that it replaces had more to say."""
        if old is None or self.format not in ("csv", "transcripts"):
            return text_of(tree, writer, losses)
        before = self.text_of(old).decode()
        if self._table:
            writer = TextWriter(partial(self._table.rewrite, before, old.record))
        text = text_of(tree, writer, losses)
        # Labels and remarks are not read, so no tree has them.
        words = _WORD.findall(_COMMENT.sub("", before) if old.notes else before)
        if lost := [word for word in words if word.encode() not in text]:
            warn(f"game {old.number:,} of {self._path} is saved without {quote(' '.join(lost))}")
        return text

    def _with_texts(self, texts: dict[int, bytes], heading: str) -> bytes:
        pieces, at = [], 0
        for number, ((start, end), _) in enumerate(self.games, 1):
            if number in texts:
                pieces += [self._data[at:start], texts.pop(number).rstrip(b"\n")]
                at = start + len(self._data[start:end].rstrip(b" \n"))
        data = b"".join([*pieces, self._data[at:]])
        if texts:
            gap = b"\n\n" if self.format == "pgn" else b"\n"
            data = b"".join([data.rstrip(b"\n"), gap, heading.encode(), *texts.values()])
        return data

    def _as_stored(self, data: bytes) -> bytes:
        """Return the text as UTF-8, with the byte-order mark and the line ends that it had."""
        if self._guessed_encoding:
            if "\N{REPLACEMENT CHARACTER}".encode() in self._data:
                raise ValueError(f"some of it cannot be read as {self._guessed_encoding}")
            warn(f"{self._path} was read as {self._guessed_encoding}, and is now UTF-8")
        if self.format == "sgf" and not encodings.fits(self._stored, "utf-8"):
            data = sgf.as_unicode(data.decode()).encode()
        mark = codecs.BOM_UTF8 * self._stored.startswith(codecs.BOM_UTF8)
        return mark + (data.replace(b"\n", b"\r\n") if b"\r\n" in self._stored else data)


def _content(path: Path) -> bytes:
    """Return what a file holds, unpacked. A new file and a pipe hold nothing."""
    if path.suffix.lower() in _OTHER_PACKERS:
        raise ValueError("of packed files, only .gz can be written")
    if is_stream(path) or not path.exists():
        return b""
    data, damage = read_bytes(source_at(path).chunks())
    if damage:
        raise damage
    return data


def _format_of(path: Path, or_format: str | None) -> str:
    try:
        return format_of_suffix(path)
    except ValueError:
        if or_format is None:
            raise
        return or_format


def _hashed(record: GameRecord, nodes: list[ParsedNode], _: ReadNote) -> tuple[_Noted, bool]:
    return _Noted(record, hash_of_notes(nodes)), True


def _check_others(old: _Games, new: _Games, saved: set[int]) -> None:
    """A game could run into a damaged neighbour, or in loose text into an unfinished one."""
    before, after = (
        [place for number, (_, place) in enumerate(games, 1) if number not in saved]
        for games in (old, new)
    )
    if before != after or not saved <= {place.number for _, place in new if place}:
        raise ValueError("the game would not stay apart from its other text: save to another file")


def _warn_if_result_moved(tree: GameTree, before: Place | None, now: Place) -> None:
    result = tree.record().headers.get(RECORDED_RESULT)
    if result and RECORDED_RESULT not in (before.record if before else tree._original).headers:
        is_kept = RECORDED_RESULT in now.record.headers
        fate = f"goes into the header {RECORDED_RESULT}" if is_kept else "is not in this file"
        warn(f"the main line is no longer the game as played, so its result of {result} {fate}")
