"""Choosing games by their event, their year and their players."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from roundel._othello.games import as_record
from roundel._othello.names import find_player, players_of, sides_of
from roundel._support.checks import check_integer
from roundel._support.terminal import quote
from roundel.records._entries import warn
from roundel.records._given import Game
from roundel.records._tags import year_of

LAST_YEAR = 9999


@dataclass(frozen=True)
class Filter:
    """The conditions of `Database.where`, for games of any kind."""

    event: str | None = None
    since: int | None = None
    until: int | None = None
    programs: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.event, str | None):
            raise TypeError(f"event must be a str or None, not {type(self.event).__name__}")
        self._years()

    def apply(self, games: Iterable[Game], player: str | None = None) -> Iterator[tuple[int, Game]]:
        """Yield the games that meet every condition, each with its number among all of them.

        It is an error if none of `player`'s games is left, because the name could then be taken for
        that of someone else.
        """
        event, years, unread = (self.event or "").casefold(), self._years(), list[str]()
        everyone, kept = set[str | None](), set[str | None]()
        for number, game in enumerate(games, 1):
            record = as_record(game)
            everyone.update(names := (record.black, record.white))
            if event and event not in (record.event or "").casefold():
                continue
            if not self.programs and "(" in f"{record.black}{record.white}":
                continue
            if years is None or (year := year_of(record.date)) in years:
                kept.update(names)
                yield number, game
            elif year is None and record.date:
                unread.append(record.date)
        if unread:
            count = f"{len(unread):,} game{'s are' if len(unread) > 1 else ' is'} left out"
            cause = f"a date such as {quote(unread[0])} has no year of four digits"
            warn(f"{count}, as {cause}", stacklevel=3)
        name = player and player_meant(player, everyone)
        if name and not any(sides_of(name, each, None) for each in kept):
            raise ValueError(f"the filters leave no games of {quote(name)}")

    def _years(self) -> frozenset[int] | None:
        if self.since is None and self.until is None:
            return None
        first = 0 if self.since is None else check_integer("since", self.since, 0, LAST_YEAR)
        until = LAST_YEAR if self.until is None else self.until
        return frozenset(range(first, check_integer("until", until, first, LAST_YEAR) + 1))


def player_meant(name: str, known: Iterable[str | None]) -> str | None:
    """Return the known name that is meant, or None if there is not exactly one."""
    try:
        return find_player(name, known)
    except ValueError:
        return None


def games_of(player: str, numbered: Iterable[tuple[int, Game]]) -> tuple[str, dict[int, Game]]:
    """Return a player's full name, and that player's games by their numbers."""
    games = dict(numbered)
    records = {number: as_record(game) for number, game in games.items()}
    name = find_player(player, known := players_of(records.values()))
    spellings = {each for each in known if sides_of(name, each, None)}
    own = (n for n, game in records.items() if not spellings.isdisjoint((game.black, game.white)))
    return name, {number: games[number] for number in own}
