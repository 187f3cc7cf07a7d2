"""`compare`: whether one bot is stronger than another."""

from __future__ import annotations

import math
import warnings
from collections.abc import Collection, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from itertools import islice
from os import PathLike
from statistics import fmean

from roundel._othello.shares import DEVIATIONS_FOR_95_PERCENT, Pair, Share, share_of
from roundel._othello.types import Bot, SizeLike
from roundel._support.terminal import printable, progress_bar, without_mathematics
from roundel._tournament.run import Contest, check_games, check_rules
from roundel._tournament.schedule import Openings, gauntlet
from roundel._tournament.scores import ELO_PER_LOGIT, Forfeit, Scores, add_up, pairs_of_games
from roundel._tournament.tables import forfeit_notes, html_text
from roundel.bots._loading import Adapter, Course
from roundel.records import GameRecord

_FIRST, _SECOND = _NAMES = "first", "second"
# After so many pairs of games, the sequential test looks at the interval.
LOOKS = (10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
# Pocock's method: with this wider interval, equal bots stay undecided at all the looks together
# 95 times in 100. It comes from simulation, which tests/tournament/test_compare.py repeats.
SEQUENTIAL_DEVIATIONS = 2.7
# An interval that is this narrow says that the bots are as good as equal.
_NARROW = 0.04


@dataclass(frozen=True, repr=False)
class Comparison:
    """How the first bot did in `compare`. Print it, or leave it at the end of a notebook cell.

    - `points`: its share of the points, from 0 to 1. A draw is half a win.
    - `low`, `high`: the 95% interval of that share.
    - `games`: the records, in which the players are "first" and "second".
    - `forfeits`: a `Forfeit` for each game that was forfeited. It counts as that bot's loss.
    - `seed`: the seed that was given, or the one that was drawn in its place.
    - `interrupted`: whether Ctrl-C cut the comparison short.
    - `seconds`: how long each of the two bots thought in an average game.

    The two games of an opening depend on each other, so such a pair is one sample. A pair that
    repeats another move for move counts once. The less the samples vary, the more independent games
    they are worth, and the interval is Wilson's for that many games. A few samples can be alike by
    chance, so their variance is measured with one lost pair and one won pair added.

    In simulations of 50 pairs, the interval holds the true share about 95 times in 100, and with
    very few pairs more often.
    """

    __module__ = "roundel"

    points: float
    low: float
    high: float
    games: list[GameRecord]
    forfeits: list[Forfeit]
    seed: int
    interrupted: bool = False
    seconds: tuple[float, float] = field(default=(0.0, 0.0), compare=False)

    @property
    def is_decided(self) -> bool:
        """Whether the interval leaves out one half, so that one bot is known to be stronger."""
        return not self.low <= 0.5 <= self.high

    @property
    def elo(self) -> float:
        """The first bot's lead in Elo. To keep it finite, a perfect score loses a quarter point."""
        return self._elo_of(self.points)

    def _elo_of(self, share: float) -> float:
        least = 0.25 / max(len(self.games), 1)
        share = min(max(share, least), 1 - least)
        return ELO_PER_LOGIT * math.log(share / (1 - share))

    def __repr__(self) -> str:
        return f"<Comparison: {self._share()}>"

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _repr_html_(self) -> str:
        verdict, *rest = map(html_text, self._lines())
        return without_mathematics(f"<p><b>{verdict}</b><br>{'<br>'.join(rest)}</p>")

    def _share(self) -> str:
        share = f"{self.points:.1%} ({self.low:.1%} to {self.high:.1%})"
        return f"{share} of the points in {len(self.games):,} games"

    def _lines(self) -> list[str]:
        stronger = f"The {_FIRST if self.points > 0.5 else _SECOND} bot is stronger."
        return [
            stronger if self.is_decided else "These games do not show that either is stronger.",
            f"The first took {self._share()}, which is {self.elo:+.0f} Elo.",
            "Seconds a game: {:.3f} for the first, and {:.3f} for the second.".format(
                *self.seconds
            ),
            *(note for note, _ in forfeit_notes(self.forfeits)),
        ]


def compare(
    first: Bot | str | PathLike[str],
    second: Bot | str | PathLike[str],
    *,
    games: int | None = None,
    time_per_move: float | None = None,
    time_per_game: float | None = None,
    time_to_load: float = 60.0,
    memory_mb: int | None = None,
    openings: Openings = "balanced",
    seed: int | None = None,
    size: SizeLike = 8,
    fewest_wins: bool = False,
    adapter: Adapter = None,
    course: Course = None,
    journal: str | PathLike[str] | None = None,
    replay: Collection[str] = (),
    executor: Executor | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Comparison:
    """Find out whether one bot is stronger than another, and by how much.

    `first` and `second` are each a callable, the `Path` of a hand-in, or a name that `bots.load`
    takes. They play each opening with both colours. The other arguments are those of `tournament`,
    where the two are called "first" and "second". If both import the same helpers, give those as
    the `course`.

    Without `games`, they play until a sequential test decides. It looks at the interval up to 13
    times, from 20 games on, and gives up after 2,000 games. It gives up sooner if the interval is
    narrower than 4 percentage points, or if the games only repeat.

    Each look is a chance to be wrong, so that test's interval spans 2.7 standard deviations each
    way in place of 1.96. All its looks together then tell equal bots apart 5 times in 100.

    A bot that does not load is an error. Ctrl-C returns the pairs that were finished, with a
    warning.
    """
    looks = LOOKS if games is None else [check_games(games, 2, 0) // 2]
    deviations = SEQUENTIAL_DEVIATIONS if games is None else DEVIATIONS_FOR_95_PERCENT
    rules = check_rules(
        seed, time_per_move, time_per_game, time_to_load, memory_mb, size, fewest_wins, executor
    )
    contest = Contest(
        {_FIRST: first, _SECOND: second}, {}, rules, adapter, course, executor, workers
    )
    if isinstance(openings, Iterable) and not isinstance(openings, str | bytes):
        openings = list(islice(openings, looks[-1]))
    bar = progress_bar(desc="Comparison", total=games, unit="game", disable=not progress)
    with contest.keeping(journal, replay, may_change_seed=seed is None), bar:
        contest.check_loading({f"the {name} bot": contest.entrants[name] for name in _NAMES})
        earlier = None
        for count in looks:
            fixtures = gauntlet([_FIRST], [_SECOND], contest.openings(openings, count))
            # With the same luck, the second game of a pair could only mirror the first.
            contest.play([replace(each, luck=each.number) for each in fixtures], bar)
            scores, pairs = _whole_pairs(contest)
            share = share_of(pairs)
            if contest.stopped_by or is_settled(share, earlier):
                break
            earlier = share
    if contest.stopped_by:
        message = f"{contest.cause} stopped the comparison after {len(scores.games)} games"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return Comparison(
        share.points,
        *share.interval(deviations),
        scores.games,
        scores.forfeits,
        scores.seed,
        isinstance(contest.stopped_by, KeyboardInterrupt),
        (fmean(scores.seconds[_FIRST].values()), fmean(scores.seconds[_SECOND].values())),
    )


compare.__module__ = "roundel"


def is_settled(share: Share, earlier: Share | None) -> bool:
    """Return whether the sequential test ends at this look."""
    low, high = share.interval(SEQUENTIAL_DEVIATIONS)
    only_repeats = earlier is not None and share.worth == earlier.worth
    return not low <= 0.5 <= high or high - low < _NARROW or only_repeats


def _whole_pairs(contest: Contest) -> tuple[Scores, list[Pair]]:
    """Add up the openings that were played with both colours."""
    played = contest.played
    whole = [game for number, game in played.items() if number ^ 1 in played]
    if not whole and contest.stopped_by:
        raise contest.stopped_by
    scores = add_up(list(_NAMES), [], whole, contest.rules.seed)
    return scores, pairs_of_games(scores.games)[_NAMES]
