"""What a database answers: lists that show as tables."""

from collections.abc import Iterable
from html import escape
from typing import ClassVar, NamedTuple, TypeVar

from roundel._native import GameRecord, OthelloMove
from roundel._support.terminal import (
    Table,
    format_score,
    html_table,
    printable,
    text_table,
    without_mathematics,
)

T = TypeVar("T")

_LONGEST_TEXT = 30


class MoveStats(NamedTuple):
    """How the games with one move ended, for the side that played it.

    `margin` is the mean, in discs. A game with no result counts in `games` alone, and if no game
    has one, `margin` is None.
    """

    move: OthelloMove
    games: int
    wins: int
    draws: int
    losses: int
    margin: float | None


MoveStats.__module__ = "roundel.study"


class _Rows(list[T]):
    """A list that shows as a table, with a note below it."""

    _LEFT_COLUMNS: ClassVar[tuple[int, ...]]

    def __init__(self, rows: Iterable[T] = ()) -> None:
        super().__init__(rows)

    def _table(self) -> Table:
        raise NotImplementedError

    def _note(self) -> str:
        return "" if self else "No games."

    def __repr__(self) -> str:
        table = text_table(self._table(), self._LEFT_COLUMNS) if self else ""
        return f"{table}\n{self._note()}".strip("\n")

    def _repr_html_(self) -> str:
        table = html_table(self._table(), self._LEFT_COLUMNS) if self else ""
        note = self._note()
        return without_mathematics(table + (note and f"<p>{escape(note)}</p>"))


class MoveTable(_Rows[MoveStats]):
    """A list of `MoveStats`, which shows as a table."""

    __module__ = "roundel.study"
    _LEFT_COLUMNS = (0,)

    def _table(self) -> Table:
        total = sum(row.games for row in self)
        table = [["Move", "Games", "Share", "Won", "Drawn", "Lost", "Points", "Margin"]]
        for row in self:
            results = row.wins, row.draws, row.losses
            table.append(
                [
                    row.move.notation,
                    f"{row.games:,}",
                    _percent(row.games, total),
                    *(f"{count:,}" for count in results),
                    _percent(row.wins + row.draws / 2, sum(results)),
                    "" if row.margin is None else format_score(row.margin, exact=False),
                ]
            )
        return table


class GameTable(_Rows[GameRecord]):
    """A list of records, of which the first twenty show as a table."""

    __module__ = "roundel.study"
    _LEFT_COLUMNS = (0, 1, 3, 4)
    _shown = 20

    def _table(self) -> Table:
        table = [["Black", "White", "Result", "Date", "Event"]]
        for game in self[: self._shown]:
            result = f"{game.result:+g}" if game.result else "0" * (game.result == 0)
            names, details = (game.black, game.white), (game.date, game.event)
            table.append([*map(_cell, names), result, *map(_cell, details)])
        return table

    def _note(self) -> str:
        more = len(self) - self._shown
        return f"... and {more:,} more" if more > 0 else super()._note()


def _percent(part: float, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else ""


def _cell(text: str | None) -> str:
    text = text or ""
    return printable(text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 3]}...")
