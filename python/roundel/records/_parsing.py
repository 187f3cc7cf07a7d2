"""From the bytes of a text file to its records, trees or problems."""

import json
import zlib
from collections.abc import Callable, Iterator
from itertools import compress, pairwise
from typing import TypeAlias, TypeVar

from roundel._native import GameRecord, OthelloBoard, OthelloMove, Text, may_have_other_result
from roundel._othello.games import final_margin, placed_moves
from roundel._support.encodings import fits, text_of
from roundel._support.streams import peek
from roundel.records._entries import (
    Failure,
    NoGamesError,
    Notice,
    NotTextError,
    Span,
    warn,
)
from roundel.records._formats import DIALECTS, ReadNote, csv, format_of_text, obf
from roundel.records._formats.obf import Problem
from roundel.records._sources import read_bytes
from roundel.records._tags import Tag, doubt_result

T = TypeVar("T")
# The index of a node's parent, its move, and the kind and text of each note on it.
ParsedNode: TypeAlias = tuple[int, OthelloMove, tuple[Tag, ...]]
# Makes something of a game that has more than a record holds, and says if that holds every note.
Build: TypeAlias = Callable[[GameRecord, list[ParsedNode], ReadNote], tuple[object, bool]]

# What a file can say about a game that a record does not hold.
_FIGURES = "the times and evaluations of single moves are not kept"
_OMISSIONS = (
    "variations are not kept, only the main line",
    "comments on single moves are not kept",
    _FIGURES,
)
# What a tree does not hold either.
OTHER_NOTES = "drawings, and marks and figures that cannot be read, are not kept"


def hash_of_notes(nodes: list[ParsedNode]) -> int:
    """Return a hash of a game's nodes that, unlike `hash`, is the same in the next process."""
    return zlib.crc32(json.dumps([(at, move.index, notes) for at, move, notes in nodes]).encode())


def read_whole(
    chunks: Iterator[bytes], encoding: str | None, parse: Callable[[Text], Iterator[T]]
) -> Iterator[T | Notice]:
    """Yield what a text holds. If it breaks off, its last game may lack moves: it is left out."""
    data, damage = read_bytes(chunks)
    text = text_of(data, encoding)
    taken = encoding if encoding and not fits(data, encoding) else text.doubtful_encoding
    del data
    if text.is_binary and not encoding:
        raise NotTextError(
            "it is neither WTHOR nor text in one encoding, as it has NUL characters or mixed "
            "widths; UTF-32, and UTF-16 without its mark, need encoding= or --encoding"
        )
    if damage:
        try:
            yield from (entry for entry, _ in pairwise(parse(text)))
        except NoGamesError:
            raise damage from None
        raise damage
    # A file that holds no games needs no warning about its names.
    first, entries = peek(parse(text), 1)
    if first and taken:
        advice = "if its names look wrong, give its encoding with encoding= or --encoding"
        yield Notice(None, f"it is not all Unicode, and is read as {taken}; {advice}")
    yield from entries


def games(
    text: Text,
    *,
    format: str | None = None,
    is_copying: bool = False,
    build: Build | None = None,
    with_spans: bool = False,
) -> Iterator[object]:
    """Yield each game, and before it the warnings that no earlier game has needed."""
    format = (format or format_of_text(text)).removesuffix("-quarry")
    if format == "csv":
        yield from csv.read(str(text), with_spans=with_spans)
        return
    dialect, has_entries, has_games = DIALECTS[format], False, False
    said = set() if is_copying else {_FIGURES}
    for line, entry in (entries := text.entries(format, build is not None)):
        has_entries = True
        if with_spans:
            yield Span(*entries.span())
        if not isinstance(entry, tuple):
            yield Notice(line, entry) if isinstance(entry, str) else Failure(line, entry)
            continue
        board, tags, more = entry
        try:
            record, has_games = dialect.read(board, tags), True
        except NoGamesError as error:
            # After a game, a problem is one bad entry, and no sign of another kind of file.
            if not has_games:
                raise
            yield Failure(line, error)
            continue
        game: object = record
        if more:
            extras, doubt, nodes, bad_variation = more
            if bad_variation and not is_copying:
                yield Failure(None, ValueError(bad_variation), is_playable=True)
                continue
            news = set(compress(_OMISSIONS, extras))
            if nodes and build:
                game, is_whole = build(record, nodes, dialect.read_note)
                news = set() if is_whole else {OTHER_NOTES}
            if news := (news | set(filter(None, [doubt, bad_variation]))) - said:
                yield Notice(None, "; ".join(sorted(news)), is_of_next_game=True)
                said |= news
        if may_have_other_result(record):
            yield from doubt_result(record)
        yield game
    if not has_entries and text.has_words:
        kinds = "WTHOR, GGF, SGF, PGN, CSV or transcripts" if format == "transcripts" else format
        raise NoGamesError(f"it holds no games as {kinds}")


def only_game(text: str | bytes) -> tuple[GameRecord, list[ParsedNode], ReadNote]:
    """Return all that a text says of the one game that `from_transcript` finds in it."""
    # This one knows how to refuse bytes that are no text.
    board = OthelloBoard.from_transcript(text)
    data = text.encode(errors="replace") if isinstance(text, str) else text
    format, (_, tags, more) = Text(data).only_game()
    _, doubt, nodes, bad_variation = more or (None, None, [], None)
    if bad_variation:
        raise ValueError(bad_variation)
    record = DIALECTS[format].read(board, tags)
    for message in filter(None, [doubt, *(notice.message for notice in doubt_result(record))]):
        warn(f"the text: {message}", stacklevel=3)
    if record.result is None and not record.headers:
        record = record.replace(result=final_margin(board))
    return record, nodes, DIALECTS[format].read_note


def problems(text: Text, *, takes_games: bool = False) -> Iterator[Problem | Failure]:
    """Yield each position with its scores. Comments may list moves, so they give no warning."""
    has_problems, lines = False, ["", *str(text).split("\n")]
    for line, entry in text.entries("transcripts", False):
        if isinstance(entry, str):
            continue
        has_problems = True
        try:
            if isinstance(entry, Exception):
                raise entry
            problem = obf.read(entry[0], dict(entry[1]).get("scores", ""), takes_games=takes_games)
            yield obf.with_game(problem, lines[line - 1])
        except ValueError as error:
            yield Failure(line, error)
    if not has_problems and text.has_words:
        raise NoGamesError("it holds no problems: each is 64 of X, O and -, and the side to move")


def problems_or_games(text: Text, games: Callable[[Text], Iterator[object]]) -> Iterator[object]:
    """Yield the problems of a text that begins with a position without moves, or else its games."""
    entries = text.entries("transcripts", False) if format_of_text(text) == "transcripts" else ()
    first = next((entry for _, entry in entries if not isinstance(entry, str)), None)
    is_position = isinstance(first, tuple) and not placed_moves(first[0])
    return problems(text) if is_position else games(text)


def problems_and_games(text: Text) -> Iterator[object]:
    """Yield whichever a text has. Only loose text can have both."""
    is_loose = format_of_text(text) == "transcripts"
    return problems(text, takes_games=True) if is_loose else games(text)
