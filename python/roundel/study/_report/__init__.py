"""A report on one player. `counts` finds what the games show, and `views` shows it."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

from roundel._engine.review import Review, finish, review_steps
from roundel._engine.search import CancellableEngine, Engine
from roundel._native import CancelFlag, GameRecord
from roundel._othello.games import placements
from roundel._othello.names import sides_of
from roundel._othello.values import Player
from roundel._support.executors import check_workers, run_in_order
from roundel._support.terminal import progress_bar
from roundel.records._given import Games
from roundel.study._repertoire import Deviation, Lines, games_and_deviations
from roundel.study._report import counts, views
from roundel.study._report.counts import Line, Phase, RepeatedFault, Turn


@dataclass(frozen=True)
class Report:
    """What a player's games show. Print it for tables; a notebook shows diagrams too.

    - `player`: the player's full name.
    - `games`: the number of games.
    - `lines`: for each colour, a `Line` for all its games, and then one for each usual line.
    - `phases`: a `Phase` each for the opening, the middle and the end.
    - `repeated`: each `RepeatedFault`, the costliest in total first. Twelve at most are shown.
    - `deviations`: a `Deviation` for each game, or None if no repertoire was given.
    """

    __module__ = "roundel.study"

    player: str
    games: int
    lines: tuple[Line, ...]
    phases: tuple[Phase, ...]
    repeated: tuple[RepeatedFault, ...]
    deviations: tuple[Deviation, ...] | None = None

    def to_html(self) -> str:
        """Return a whole page that prints well."""
        return views.as_page(self)

    def __str__(self) -> str:
        return views.as_text(self)

    def __repr__(self) -> str:
        return f"<Report on {self.player!r}, {self.games:,} game{'s' * (self.games != 1)}>"

    def _repr_html_(self) -> str:
        return views.as_html(self)


def report(
    games: Games,
    *,
    player: str,
    repertoire: Lines | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Report:
    """Review a player's games, and sum them up.

    - `games`: a `Database`, or anything that makes one.
    - `player`: the player's name. A surname is enough if only one player has it.
    - `repertoire`: prepared lines. The report then says where each game left them.
    - `workers`: how many games to review at once. The default is one for each core.
    - `progress`: whether work that takes over a second shows a bar.

    A position is usual if at least two games, and a tenth of those with that colour, reached it.
    The report does not list every usual position. For each branch it lists the first one at which
    the games go different ways, and the last one.

    Moves are judged as in `roundel.review`. To save time, the report skips the deeper searches
    that a review makes for a few moves, so a game's losses can differ a little.
    """
    workers = check_workers(workers)
    name, own, left = games_and_deviations(games, player, repertoire)
    with (
        closing(review_each(own, workers)) as reviews,
        progress_bar(
            reviews, desc="Report", total=len(own), unit="game", disable=not progress
        ) as bar,
    ):
        return sum_up(name, list(bar), left)


def review_each(games: Iterable[GameRecord], workers: int) -> Generator[Review, None, None]:
    """Yield the reviews of a report one by one. Closing this stops the searches."""
    # One thread for each game is quicker than all on one, and gives the same review every time.
    return run_in_order(_review, games, workers, shared=(Engine(threads=1),))


def _review(engine: Engine, game: GameRecord, flag: CancelFlag | None) -> Review:
    engine = CancellableEngine(engine, flag) if flag else engine
    # The closer look is two thirds of a review's time, and a report names no deciding move.
    return finish(review_steps(game, engine, looks_closer=False))


def sum_up(name: str, reviews: Sequence[Review], left: Iterable[Deviation] | None) -> Report:
    """Return the report on the reviewed games of the player with this full name."""
    games: dict[Player, list[GameRecord]] = {side: [] for side in Player}
    own, others = list[Turn](), list[Turn]()
    for each in reviews:
        for side in sides_of(name, each.black, each.white):
            games[side].append(game := each._game())
            for move, (board, _) in zip(each.moves, placements(game.board()), strict=True):
                (own if move.player is side else others).append((board, move))
    return Report(
        name,
        len(reviews),
        tuple(line for side in Player for line in counts.usual_lines(games[side], side)),
        tuple(counts.phases(own, others)),
        counts.repeated_faults(own),
        None if left is None else tuple(left),
    )
