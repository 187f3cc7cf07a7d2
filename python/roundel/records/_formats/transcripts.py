"""Plain text: a game a line, or a game over several lines, as it was pasted."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TypeAlias

from roundel._native import GameRecord, OthelloBoard, holds_game
from roundel._othello.games import ends_with_pass, final_margin
from roundel._support.encodings import narrow
from roundel._support.streams import lines, peek
from roundel.records._entries import (
    Failure,
    GameWithWarnings,
    Losses,
    NoGamesError,
    TextEntry,
    attempt,
)

_Line: TypeAlias = tuple[int, str]

# Enough for a move a line, with a blank line after each, and a title.
_MAX_LINES_OF_A_GAME = 300
_FIRST_MOVES = ("d3", "c4", "f5", "e6")
_COMMENT = re.compile(r"\s*(#|%|//)")
_MISTYPED_MOVES = re.compile(r"[\W\d]*[a-z]\d+(\W*[a-z]\d+)*\W*", re.IGNORECASE)
_NUMBERED = re.compile(r"\W*\d")
_JOINED_LINES_WARNING = (
    "its lines are read as one game; if each is a game, take out the spaces between moves"
)


def read(chunks: Iterator[str]) -> Iterator[TextEntry]:
    """Yield each game of a text."""
    has_text = has_games = False

    def uncommented() -> Iterator[_Line]:
        nonlocal has_text
        for number, line in enumerate(lines(chunks), 1):
            if not _COMMENT.match(line):
                has_text = has_text or bool(line.strip())
                yield number, line

    for entry in _read_all(uncommented()):
        has_games = True
        yield entry
    if has_text and not has_games:
        raise NoGamesError("it holds no games as WTHOR, GGF, SGF, PGN, CSV or transcripts")


def _read_all(text: Iterator[_Line]) -> Iterator[TextEntry]:
    head, text = peek(text, _MAX_LINES_OF_A_GAME)
    if _is_one_game(head):
        yield _read_as_one(text)
        return
    for _, paragraph in groupby(text, lambda line: not line[1].strip()):
        head, rest = peek(paragraph, _MAX_LINES_OF_A_GAME)
        if _is_one_game(head):
            yield _read_as_one(rest)
        else:
            yield from (attempt(_parse, number, line) for number, line in rest if _is_game(line))


def _parse(text: str) -> GameRecord:
    return GameRecord(OthelloBoard.from_transcript(text))


def _read_as_one(text: Iterator[_Line]) -> TextEntry:
    numbers, texts = zip(*text, strict=True)
    entry = attempt(_parse, numbers[0], "\n".join(texts))
    games = list(filter(_is_game, texts))
    is_guess = len(games) > 1 and not all(map(_NUMBERED.match, games)) and _is_list(games)
    return (
        GameWithWarnings(entry, {_JOINED_LINES_WARNING})
        if is_guess and isinstance(entry, GameRecord)
        else entry
    )


def _is_list(games: list[str]) -> bool:
    return not any(isinstance(attempt(_parse, 0, line), Failure) for line in games)


def _is_game(line: str) -> bool:
    return holds_game(line) or bool(_MISTYPED_MOVES.fullmatch(line))


def _is_one_game(head: list[_Line]) -> bool:
    """Tell a game that runs over several lines from a list, also if it has a mistake."""
    if len(head) == _MAX_LINES_OF_A_GAME:
        return False
    games = [line for _, line in head if _is_game(line)]
    if len(games) <= 1:
        return bool(games)
    is_list = _is_list(games)
    if isinstance(_read_as_one(iter(head)), Failure):
        return not is_list and _lines_continue_one_game(games)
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
