"""Games that can be asked about a position, and the tables that answer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from html import escape
from itertools import starmap
from typing import Any, ClassVar, NamedTuple, TypeVar

from roundel._native import DatabaseCore, GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import as_board, as_record
from roundel._othello.names import find_player, name_key
from roundel._support.checks import check_board, check_pickle_version
from roundel._support.terminal import (
    Table,
    format_score,
    html_table,
    printable,
    progress_bar,
    text_table,
    without_mathematics,
)
from roundel.records._given import Games, distinct_records
from roundel.records._reading import Reader
from roundel.study._filters import Filter

_PICKLE_VERSION = 1

T = TypeVar("T")

_LONGEST_TEXT = 30


class Database:
    """Games, which are found by position: however it was turned, and by whatever order of moves.

    `path_or_games` is what `read_games` takes, or else records, boards, trees or transcripts. A
    game that is in several files counts once. With `progress`, opening shows a bar if it takes over
    a second. A database never changes, and iterates over its games. It holds them in memory, and
    is for the standard game only.

    Two games are the same if they have the same moves, players and year. Repeats within one file
    are kept.

    The words of a `player`'s name may be in any order and letter case, and a surname is enough if
    only one player has it. A name that no game has is a `ValueError`, which offers the nearest
    names.
    """

    __module__ = "roundel.study"
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, path_or_games: Games, *, progress: bool = True) -> None:
        self._core = DatabaseCore()
        games = distinct_records(path_or_games, Reader(standard_for="the database"))
        with progress_bar(games, unit=" games", disable=not progress) as bar:
            for record in bar:
                self._core.add(record)

    def where(
        self,
        *,
        event: str | None = None,
        since: int | None = None,
        until: int | None = None,
        programs: bool = True,
    ) -> Database:
        """Return a database of the games that meet every condition.

        - `event`: a part of the event's name, in any letter case.
        - `since`, `until`: the first and the last year. Either leaves out the games with no date.
          A date with no year that can be read also gives a warning.
        - `programs`: if false, the games of programs are left out. A player counts as a program if
          the name has a parenthesis, because WTHOR writes "Name (author)".
        """
        if (conditions := Filter(event, since, until, programs)) == Filter():
            return self
        return Database(dict(conditions.apply(self)).values(), progress=False)

    def moves(self, board: OthelloBoard | str, *, player: str | None = None) -> MoveTable:
        """Return the moves that were played from a board or a transcript, the most played first.

        They are turned as the board is, and where it is symmetrical, moves that mirror each other
        count as one. `player` keeps the games in which the player of that name was to move there.
        """
        rows = self._core.moves(_position(board), self._numbers_of(player))
        return MoveTable(MoveStats(OthelloMove(row[0]), *row[1:]) for row in rows)

    def games(
        self, board: OthelloBoard | str | None = None, *, player: str | None = None
    ) -> GameTable:
        """Return the games that passed through a position, turned as the board is, or else all.

        They are in the order that they were read. `player` keeps those of the player of that name.
        """
        found = self._core.find(
            None if board is None else _position(board), self._numbers_of(player)
        )
        return GameTable(starmap(self._core.record, found))

    def __iter__(self) -> Iterator[GameRecord]:
        return (self._core.record(game, 0) for game in range(len(self)))

    def __len__(self) -> int:
        return len(self._core)

    def __eq__(self, other: object) -> bool:
        return self.games() == other.games() if isinstance(other, Database) else NotImplemented

    def __repr__(self) -> str:
        return f"<Database of {len(self):,} game{'s' * (len(self) != 1)}>"

    def __getstate__(self) -> tuple[int, list[GameRecord]]:
        return _PICKLE_VERSION, list(self.games())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_pickle_version("Database", state[0], _PICKLE_VERSION)
        _, records = state
        Database.__init__(self, map(as_record, records), progress=False)

    def _last_games(
        self, board: OthelloBoard, player: str | None, count: int
    ) -> tuple[int, list[GameRecord]]:
        """Return how many games `games` would give, and the last `count` of them."""
        total, last = self._core.find_last(board, self._numbers_of(player), count)
        return total, list(starmap(self._core.record, last))

    def _numbers_of(self, player: str | None) -> list[int] | None:
        """Return the number of each spelling of this name."""
        if player is None:
            return None
        if not isinstance(player, str):
            raise TypeError(f"player must be a name or None, not {type(player).__name__}")
        numbers = self._players_by_key
        return numbers.get(name_key(player)) or numbers[name_key(self._full_name(player))]

    def _full_name(self, player: str) -> str:
        return find_player(player, self._core.players)

    @cached_property
    def _players_by_key(self) -> dict[str, list[int]]:
        players = defaultdict(list)
        for name, number in self._core.players.items():
            players[name_key(name)].append(number)
        return players


def _position(board: OthelloBoard | str) -> OthelloBoard:
    return as_board(board) if isinstance(board, str) else check_board(board)


class MoveStats(NamedTuple):
    """How the games with one move ended, for the side that played it.

    - `move`: the move.
    - `games`: how many games had it. That includes games with no result.
    - `wins`, `draws`, `losses`: how the games with a result ended.
    - `margin`: their mean margin in discs, or None if no game has a result.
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
