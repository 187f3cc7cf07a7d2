"""What a tournament returns."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from roundel._othello.games import forfeit_header, placements
from roundel._tournament import gradebook, tables
from roundel._tournament.ratings import rate
from roundel._tournament.referee import PlayedGame
from roundel.records import GameRecord

_FORFEIT_MARGIN = 64


@dataclass(frozen=True)
class Standing:
    """How one bot did.

    A win is 1 point and a draw 0.5. `forfeits` are counted among the `losses` too. `elo` averages
    1500 over the tournament, and its 95% interval runs from `elo_low` to `elo_high`. `seconds` is
    what it used in all its games, and plays no part in comparisons.
    """

    __module__ = "roundel"

    name: str
    points: float
    wins: int
    draws: int
    losses: int
    forfeits: int
    elo: float
    elo_low: float = field(repr=False)
    elo_high: float = field(repr=False)
    seconds: float | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Forfeit:
    """Why the bot `name` forfeited `result.games[game]`. `traceback` is "" if there is none."""

    __module__ = "roundel"

    game: int
    name: str
    reason: str
    traceback: str = field(repr=False)


@dataclass(frozen=True, repr=False)
class TournamentResult:
    """A tournament's games and standings. Print it, or leave it at the end of a notebook cell.

    `standings` is best first. `prints[name][i]` is what a bot printed in `games[i]`, if anything,
    and `seconds[name][i]` is the time that it used. `seed` repeats the tournament. `unplayed`
    counts the games that were cut off, by Ctrl-C if `interrupted` is true, and otherwise by a
    failure of the executor or the machine.
    """

    __module__ = "roundel"

    standings: list[Standing]
    games: list[GameRecord]
    forfeits: list[Forfeit]
    prints: dict[str, dict[int, str]]
    seed: int
    unplayed: int = 0
    interrupted: bool = False
    seconds: dict[str, dict[int, float]] = field(default_factory=dict, compare=False)

    def cross_table(self) -> dict[str, dict[str, float]]:
        """Return the points that each bot took from each opponent that it has met."""
        scoreless = {row.name for row in self.standings if not row.points}
        return _cross_table([row.name for row in self.standings], self.games, scoreless)

    def write_standings(self, path: str | os.PathLike[str]) -> None:
        """Write a `.csv` file with a column for each field of `Standing`, or an `.html` page.

        The page has the tables, the forfeits and every game to replay, and loads nothing else.
        """
        gradebook.write(self, path)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The first release kept no times.
        vars(self).update({"seconds": {}} | state)

    def __repr__(self) -> str:
        counts = f"{len(self.standings)} bots, {len(self.games)} games"
        return f"<TournamentResult: {counts}, {len(self.forfeits)} forfeited>"

    def __str__(self) -> str:
        return tables.as_text(self)

    def _repr_html_(self) -> str:
        return tables.as_html(self)


def make_result(
    names: list[str], opponents: list[str], played: list[PlayedGame], seed: int
) -> TournamentResult:
    """Make the result, which is the same in whatever order the games were finished."""
    played = sorted(played, key=lambda game: game.fixture.number)
    forfeits = []
    everyone = [*names, *opponents]
    prints: dict[str, dict[int, str]] = {name: {} for name in everyone}
    seconds: dict[str, dict[int, float]] = {name: {} for name in everyone}
    for index, game in enumerate(played):
        if game.loser:
            forfeits.append(
                Forfeit(index, game.fixture.name(game.loser), game.reason, game.traceback)
            )
        for name, text in game.prints.items():
            if text:
                prints[name][index] = text
        for name, used in game.seconds.items():
            seconds[name][index] = used
    games = [_record(game) for game in played]
    idle = _never_placed_a_disc(everyone, played)
    standings = _standings(everyone, games, forfeits, seconds, idle)
    graded = [row for row in standings if row.name not in opponents]
    return TournamentResult(graded, games, forfeits, prints, seed, seconds=seconds)


def _never_placed_a_disc(names: list[str], played: list[PlayedGame]) -> set[str]:
    """Return the bots that earn nothing, not even from an opponent that failed first."""
    idle = set(names)
    for game in played:
        fixture = game.fixture
        if idle & {fixture.black, fixture.white}:
            own_moves = placements(game.board)[len(placements(fixture.opening)) :]
            idle -= {fixture.name(board.current_player) for board, _ in own_moves}
    return idle


def _record(game: PlayedGame) -> GameRecord:
    headers = {"Round": str(game.fixture.round + 1)}
    if game.loser:
        margin = -_FORFEIT_MARGIN * game.loser
        headers |= forfeit_header(game.loser)
    else:
        outcome = game.board.outcome()
        assert outcome
        margin = outcome.margin
    black, white = game.fixture.black, game.fixture.white
    return GameRecord(game.board, black=black, white=white, result=margin, headers=headers)


def _sides(game: GameRecord, scoreless: Collection[str]) -> Iterator[tuple[str, str, float]]:
    """Yield the name, the opponent and the margin of each side. The `scoreless` only ever lose."""
    assert game.black
    assert game.white
    assert game.result is not None
    for name, opponent, sign in ((game.black, game.white, 1), (game.white, game.black, -1)):
        yield name, opponent, -_FORFEIT_MARGIN if name in scoreless else sign * game.result


def _points(margin: float) -> float:
    return 0.5 if margin == 0 else float(margin > 0)


def _cross_table(
    names: list[str], games: list[GameRecord], scoreless: Collection[str]
) -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = {name: {} for name in names}
    for game in games:
        for name, opponent, margin in _sides(game, scoreless):
            if name in table:
                table[name][opponent] = table[name].get(opponent, 0.0) + _points(margin)
    return table


def _standings(
    names: list[str],
    games: list[GameRecord],
    forfeits: list[Forfeit],
    seconds: dict[str, dict[int, float]],
    scoreless: Collection[str],
) -> list[Standing]:
    margins: dict[str, list[float]] = {name: [] for name in names}
    for game in games:
        for name, _, margin in _sides(game, scoreless):
            margins[name].append(margin)
    table = _cross_table(names, games, scoreless)
    ratings = rate([[table[name].get(other, 0.0) for other in names] for name in names])
    forfeited = Counter(forfeit.name for forfeit in forfeits)
    standings = []
    for name, rating in zip(names, ratings, strict=True):
        scores = Counter(map(_points, margins[name]))
        wins, draws, losses = scores[1.0], scores[0.5], scores[0.0]
        used = round(sum(seconds[name].values(), 0.0), 3)
        standings.append(
            Standing(name, wins + draws / 2, wins, draws, losses, forfeited[name], *rating, used)
        )
    return sorted(standings, key=lambda row: (-row.points, -sum(margins[row.name]), row.name))
