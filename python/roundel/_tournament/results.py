"""What a tournament returns."""

import os
from dataclasses import dataclass

from roundel._tournament import gradebook, tables
from roundel._tournament.scores import Scores


@dataclass(frozen=True, repr=False)
class TournamentResult(Scores):
    """A tournament's games and standings. Print it, or leave it at the end of a notebook cell.

    `standings` is best first. `prints[name][i]` is what a bot printed in `games[i]`, if anything,
    and `seconds[name][i]` is the time that it used. `seed` repeats the tournament, `settings` has
    its limits, and `openings` the board that each round started from. `unplayed` counts the games
    that were cut off, by Ctrl-C if `interrupted` is true, and otherwise by a failure of the
    executor or the machine.

    Of a game's prints, the first and the last 5,000 bytes are kept.
    """

    __module__ = "roundel"

    def write_standings(self, path: str | os.PathLike[str]) -> None:
        """Write a `.csv` file with a row for each bot, or an `.html` page to show to a class.

        The page has the rules, the tables, the forfeits and every game, and loads nothing else.
        """
        gradebook.write(self, path)

    def __repr__(self) -> str:
        counts = f"{len(self.standings)} bots, {len(self.games)} games"
        return f"<TournamentResult: {counts}, {len(self.forfeits)} forfeited>"

    def __str__(self) -> str:
        return tables.as_text(self)

    def _repr_html_(self) -> str:
        return tables.as_html(self)
