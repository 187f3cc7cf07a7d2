"""The JSON that Othello Quest serves: one game, a list of games, or a game a line."""

import json
import re
import reprlib
from collections.abc import Iterator
from typing import Any

from roundel._native import GameRecord, OthelloBoard
from roundel.records._entries import Failure, GameWithWarnings, TextEntry, omissions
from roundel.records._formats.leftovers import passed_over

_MOVE = re.compile(r"[a-h][1-8]|-", re.IGNORECASE)
_DECODER = json.JSONDecoder()


def read(text: str) -> Iterator[TextEntry]:
    """Yield each game of a text."""
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        # Files were joined, or one is damaged. A brace that begins a line begins a new value.
        line = 1
        for piece in re.split(r"(?m)^(?=\{)", text):
            yield from _read_piece(line, piece)
            line += piece.count("\n")
    else:
        yield from _games_in(None, whole)


def _read_piece(line: int, text: str) -> Iterator[TextEntry]:
    end = 0
    while (start := text.find("{", end)) >= 0:
        yield from passed_over(line, text[end:start])
        line += text.count("\n", end, start)
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            yield Failure(line, ValueError(f"its JSON is damaged or cut short: {cause}"))
            return
        yield from _games_in(line, value)
        line += text.count("\n", start, end)
    yield from passed_over(line, text[end:])


def _games_in(line: int | None, whole: object) -> Iterator[TextEntry]:
    """Yield the games, however they are wrapped in lists and objects."""
    pending = [whole]
    while pending:
        match value := pending.pop():
            case {"position": _} | {"moves": _} | {"m": _}:
                try:
                    yield _parse(value)
                except ValueError as error:
                    yield Failure(line, error)
            case dict():
                pending += reversed(value.values())
            case list():
                pending += reversed(value)
            case str():
                yield from passed_over(line or 1, value)


def _parse(game: Any) -> GameWithWarnings:
    position = game.get("position")
    if not isinstance(position, dict) or not isinstance(moves := position.get("moves"), list):
        raise ValueError('it has no "position" with a list of "moves", as Othello Quest writes')
    if (size := position.get("size", 8)) not in (8, "8"):
        raise ValueError(f"its board has size {reprlib.repr(size)}; only 8x8 Othello can be read")
    if not isinstance(opening := position.get("startPos") or "", str):
        raise ValueError(f"its startPos {reprlib.repr(opening)} is not a transcript")
    squares = [_square(number, move) for number, move in enumerate(moves, 1)]
    board = OthelloBoard.from_transcript(" ".join([opening, *squares]))
    headers = {name: str(value) for name, value in game.items() if isinstance(value, str | int)}
    headers.update(("s", str(move["s"])) for move in moves if "s" in move)
    black, white = _names(game.get("players"))
    date = headers.pop("created", None)
    record = GameRecord(board, black=black, white=white, date=date, headers=headers)
    return GameWithWarnings(record, omissions(False, False, any("t" in move for move in moves)))


def _square(number: int, move: object) -> str:
    match move:
        case {"m": str(square)} if _MOVE.fullmatch(square):
            return "pass" if square == "-" else square
        # A resignation or a loss on time says only how the game ended.
        case {"s": _, **rest} if not rest.get("m"):
            return ""
    raise ValueError(f"move {number}: {reprlib.repr(move)} is not a square or a pass")


def _names(players: object) -> list[str | None]:
    match players:
        case None | []:
            return [None, None]
        case [dict() as black, dict() as white]:
            return [str(each.get("name") or each.get("id") or "") for each in (black, white)]
    raise ValueError(f"its players {reprlib.repr(players)} are not Black and White")
