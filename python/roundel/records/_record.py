"""A game with what is known about it."""

from __future__ import annotations

import datetime
import numbers
import reprlib
from collections.abc import Mapping
from typing import Any, TypeAlias, final

from roundel._checks import check_board
from roundel._native import OthelloBoard, pack_game, unpack_game

_PICKLE_VERSION = 1

# Komi can take a result past 64.
MAX_RESULT = 100

Headers: TypeAlias = tuple[tuple[str, str], ...]
_Text: TypeAlias = str | None
# The set-up position, the indices of the moves, black, white, event, date, result, headers.
_State: TypeAlias = tuple[_Text, bytes, _Text, _Text, _Text, _Text, float | None, Headers]


@final
class GameRecord:
    """A game, and what its file says about it. Records are immutable, and equal if all that is.

    `board` gives the start and the moves; changing it later does not change the record.
    """

    __module__ = "roundel.records"
    __slots__ = ("_state",)

    _state: _State

    def __init__(
        self,
        board: OthelloBoard,
        *,
        black: str | None = None,
        white: str | None = None,
        event: str | None = None,
        date: str | datetime.date | None = None,
        result: float | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self._state = (
            *pack_game(check_board(board)),
            _check_text("black", black),
            _check_text("white", white),
            _check_text("event", event),
            _check_text("date", date.isoformat() if isinstance(date, datetime.date) else date),
            _check_result(result),
            _check_headers(headers),
        )

    def board(self) -> OthelloBoard:
        """Return a new board after the last move, with its history."""
        return unpack_game(self._state[0], self._state[1])

    @property
    def black(self) -> str | None:
        """Who played Black, if that is known."""
        return self._state[2]

    @property
    def white(self) -> str | None:
        """Who played White, if that is known."""
        return self._state[3]

    @property
    def event(self) -> str | None:
        """The tournament or match, if that is known."""
        return self._state[4]

    @property
    def date(self) -> str | None:
        """The date as the file spells it, which may be just a year."""
        return self._state[5]

    @property
    def result(self) -> float | None:
        """The stored margin from Black's side, or None. It is an int unless komi makes a fraction.

        An unfinished game can have one. For what the moves say, use `board().outcome()`.
        """
        return self._state[6]

    @property
    def headers(self) -> dict[str, str]:
        """A new dict of everything else that the file says, under the file's own names."""
        return dict(self._state[7])

    def replace(self, **changes: Any) -> GameRecord:
        """Return a record with other values for some of the constructor's arguments."""
        return GameRecord(**{"board": self.board(), **self._details(), **changes})

    __replace__ = replace

    def _details(self) -> dict[str, Any]:
        names = ("black", "white", "event", "date", "result", "headers")
        return {name: getattr(self, name) for name in names}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GameRecord):
            return NotImplemented
        return self._state[:7] == other._state[:7] and self.headers == other.headers

    def __hash__(self) -> int:
        return hash(self._state[:7])

    def __repr__(self) -> str:
        details = self._details()
        del details["headers"]
        known = [f"{k}={reprlib.repr(value)}" for k, value in details.items() if value is not None]
        discs = len(self._state[1]) - self._state[1].count(64)
        return f"<GameRecord {', '.join([*known, f'moves={discs}'])}>"

    def _repr_html_(self) -> str:
        """Show the game in a notebook."""
        from roundel.notebook import replay

        return replay(self).to_html()

    def __reduce__(self) -> tuple[Any, ...]:
        return GameRecord._restore, (_PICKLE_VERSION, self._state)

    @classmethod
    def _restore(cls, version: int, state: _State) -> GameRecord:
        """Pickles call this by name, so it must stay."""
        if version != _PICKLE_VERSION:
            raise ValueError(f"this GameRecord pickle has version {version}: upgrade roundel")
        return from_state(state)


GameLike: TypeAlias = GameRecord | OthelloBoard | str | bytes


def as_record(game: GameLike) -> GameRecord:
    """Return a record as it is, or make one whose result is that of the finished game."""
    if isinstance(game, GameRecord):
        return game
    if isinstance(game, str | bytes):
        game = OthelloBoard.from_transcript(game)
    if not isinstance(game, OthelloBoard):
        kind = type(game).__name__
        raise TypeError(f"a game must be an OthelloBoard, a GameRecord or a transcript, not {kind}")
    return GameRecord(game, result=final_margin(game))


def final_margin(board: OthelloBoard) -> int | None:
    """Return the margin of a game that is over."""
    outcome = board.outcome()
    return None if outcome is None else outcome.margin


def ends_with_pass(board: OthelloBoard) -> bool:
    """Return whether an unfinished game ends with a pass, which no later move implies."""
    history = board.get_move_history()
    return bool(history) and history[-1].is_pass and board.outcome() is None


def from_state(state: _State) -> GameRecord:
    """Make a record of parts that are known to be right."""
    record = object.__new__(GameRecord)
    record._state = state
    return record


def _check_text(name: str, text: object) -> str | None:
    if text is not None and not isinstance(text, str):
        raise TypeError(f"{name} must be a str or None, not {type(text).__name__}")
    return str(text) if text else None


def _check_result(result: Any) -> float | None:
    if result is None:
        return None
    if isinstance(result, bool) or not isinstance(result, numbers.Real):
        raise TypeError(f"result must be a number or None, not {type(result).__name__}")
    if result < -MAX_RESULT or not result <= MAX_RESULT:
        raise ValueError(f"result must be a margin from -{MAX_RESULT} to {MAX_RESULT}")
    margin = float(result)
    return int(margin) if margin.is_integer() else margin


def _check_headers(headers: object) -> Headers:
    if headers is None:
        return ()
    if not isinstance(headers, Mapping):
        raise TypeError(f"headers must be a mapping, not {type(headers).__name__}")
    for name, value in headers.items():
        if not (isinstance(name, str) and isinstance(value, str)):
            pair = f"{reprlib.repr(name)} to {reprlib.repr(value)}"
            raise TypeError(f"headers must map str to str, not {pair}")
    return tuple((str(name), str(value)) for name, value in headers.items())
