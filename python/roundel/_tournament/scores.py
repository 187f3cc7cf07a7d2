"""Adds up a tournament's games: points, forfeits and Elo ratings."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict

from roundel._native import OthelloBoard
from roundel._othello.games import forfeit_header, given_header, placements
from roundel._othello.shares import DEVIATIONS_FOR_95_PERCENT, Pair, share_of
from roundel._tournament.schedule import PlayedGame
from roundel.records import GameRecord

_MEAN = 1500.0
ELO_PER_LOGIT = 400 / math.log(10)
# The prior has a deviation of 600 Elo.
_PRIOR_PRECISION = (ELO_PER_LOGIT / 600) ** 2

_Matrix = list[list[float]]


@dataclass(frozen=True)
class Standing:
    """How one bot did in a tournament.

    - `name`: the bot's name.
    - `points`: 1 for each win, and 0.5 for each draw.
    - `wins`, `draws`, `losses`: how many games ended in each way.
    - `forfeits`: how many of the losses were forfeits.
    - `margin`: the sum of its disc margins, which breaks ties.
    - `elo`: its rating.
    - `elo_low`, `elo_high`: the 95% interval of that. Games count for it as they do in a
      `Comparison`.
    - `seconds`: the time that it used in all its games. Two standings can be equal although this
      differs.

    The ratings are fitted to all games at once, and average 1500 with the fixed opponents included.
    So they compare only the bots of one tournament. A weak prior, with a deviation of 600, keeps a
    perfect score finite.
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
    margin: int | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Forfeit:
    """Why a bot forfeited a game.

    - `game`: the game's index in the result's `games`. Files and pages number the games from 1.
    - `name`: the bot's name.
    - `reason`: what it did, such as "took more than 5 s for a move".
    - `traceback`: where it failed, or "" if that is not known.
    """

    __module__ = "roundel"

    game: int
    name: str
    reason: str
    traceback: str = field(repr=False)


class Graded(TypedDict):
    """What a result keeps of a hand-in. `TournamentResult` describes it."""

    files: dict[str, str]
    left_out: list[str]
    id: str
    late: bool | None
    # How its student would name it in a command.
    source: str
    # Whether it loaded for any game, or None if it had none.
    loaded: bool | None


@dataclass(frozen=True, repr=False)
class Scores:
    """All that a `TournamentResult` holds, without the ways to show it."""

    standings: list[Standing]
    games: list[GameRecord]
    forfeits: list[Forfeit]
    prints: dict[str, dict[int, str]]
    seed: int
    unplayed: int = 0
    interrupted: bool = False
    seconds: dict[str, dict[int, float]] = field(default_factory=dict, compare=False)
    settings: dict[str, Any] = field(default_factory=dict, compare=False)
    openings: list[OthelloBoard] = field(default_factory=list, compare=False)
    hand_ins: dict[str, Graded] = field(default_factory=dict, compare=False)
    left_out: list[str] = field(default_factory=list, compare=False)
    reused: int | None = field(default=None, compare=False)

    @property
    def is_complete(self) -> bool:
        """Whether the standings can be trusted.

        They cannot if a game was not played, if a fixed opponent forfeited one, or if no hand-in
        loaded.
        """
        return not (self.unplayed or void_games(self) or no_hand_in_loaded(self))

    def cross_table(self) -> dict[str, dict[str, float]]:
        """Return the points that each bot took from each opponent that it has met."""
        scoreless = {row.name for row in self.standings if not row.points}
        return _cross_table([row.name for row in self.standings], self.games, scoreless)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Earlier releases kept less.
        vars(self).update(seconds={}, settings={}, openings=[], hand_ins={}, left_out=[])
        vars(self).update(state)


def void_games(scores: Scores) -> int:
    """Return how many games have no result, because a fixed opponent forfeited them."""
    return sum(game.result is None for game in scores.games)


def no_hand_in_loaded(scores: Scores) -> bool:
    """Return whether the students' hand-ins all failed to load, which points to the set-up."""
    graded = (scores.hand_ins.get(row.name) for row in scores.standings)
    return {each["loaded"] for each in graded if each} - {None} == {False}


def ranks(standings: list[Standing]) -> list[int]:
    """Return each bot's rank. Those with equal points and margins share one."""
    results = [(row.points, row.margin) for row in standings]
    return [results.index(result) + 1 for result in results]


def add_up(names: list[str], opponents: list[str], played: list[PlayedGame], seed: int) -> Scores:
    """Return the scores, which are the same in whatever order the games were finished."""
    played = sorted(played, key=lambda game: game.fixture.number)
    forfeits = []
    everyone = [*names, *opponents]
    prints: dict[str, dict[int, str]] = {name: {} for name in everyone}
    seconds: dict[str, dict[int, float]] = {name: {} for name in everyone}
    for index, game in enumerate(played):
        if game.forfeiter:
            forfeits.append(Forfeit(index, game.forfeiter, game.reason, game.traceback))
        for name, text in game.prints.items():
            if text:
                prints[name][index] = text
        for name, used in game.seconds.items():
            seconds[name][index] = used
    games = [_record(game, opponents) for game in played]
    idle = _never_placed_a_disc(everyone, played)
    standings = _standings(everyone, games, forfeits, seconds, idle)
    graded = [row for row in standings if row.name not in opponents]
    return Scores(graded, games, forfeits, prints, seed, seconds=seconds)


def _never_placed_a_disc(names: list[str], played: list[PlayedGame]) -> set[str]:
    """Return the bots that earn nothing, not even from an opponent that failed first."""
    idle = set(names)
    for game in played:
        fixture = game.fixture
        if idle & {*fixture.names}:
            own_moves = placements(game.board)[len(placements(fixture.opening)) :]
            idle -= {fixture.name(board.current_player) for board, _ in own_moves}
    return idle


def _record(game: PlayedGame, opponents: list[str]) -> GameRecord:
    headers = {"Round": str(game.fixture.round + 1)} | given_header(game.fixture.opening)
    if game.loser:
        # A fixed opponent's failure says nothing about the bot that it played.
        margin = None if game.forfeiter in opponents else -_squares(game.board) * game.loser
        resigned = {"Termination": f"{game.loser} resigns"}
        headers |= forfeit_header(game.loser) if game.forfeiter else resigned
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
    if game.result is None:
        return
    for name, opponent, sign in ((game.black, game.white, 1), (game.white, game.black, -1)):
        yield name, opponent, -_squares(game.board()) if name in scoreless else sign * game.result


def _squares(board: OthelloBoard) -> int:
    return board.rows * board.cols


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


def pairs_of_games(games: list[GameRecord]) -> dict[tuple[str, str], list[Pair]]:
    """Return the games of each bot with each opponent, opening by opening."""
    rounds = defaultdict(list)
    for game in games:
        board, number = game.board(), game.headers["Round"]
        for name, opponent, margin in _sides(game, ()):
            rounds[name, opponent, number].append((board, _points(margin)))
    pairs = defaultdict[tuple[str, str], list[Pair]](list)
    for (name, opponent, _), pair in rounds.items():
        pairs[name, opponent].append(pair)
    return pairs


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
    shares = {sides: share_of(pairs) for sides, pairs in pairs_of_games(games).items()}
    ratings = rate(
        [[table[name].get(other, 0.0) for other in names] for name in names],
        [[shares[a, b].worth if (a, b) in shares else 0.0 for b in names] for a in names],
    )
    forfeited = Counter(forfeit.name for forfeit in forfeits)
    standings = []
    for name, rating in zip(names, ratings, strict=True):
        scores = Counter(map(_points, margins[name]))
        wins, draws, losses = scores[1.0], scores[0.5], scores[0.0]
        used = round(sum(seconds[name].values(), 0.0), 3)
        points, margin = wins + draws / 2, round(sum(margins[name]))
        standings.append(
            Standing(name, points, wins, draws, losses, forfeited[name], *rating, used, margin)
        )
    return sorted(standings, key=lambda row: (-row.points, -(row.margin or 0), row.name))


class Rating(NamedTuple):
    """An estimate, and the ends of its 95% interval."""

    elo: float
    low: float
    high: float


def rate(points: _Matrix, worth: _Matrix | None = None) -> list[Rating]:
    """Rate the bots, given the points that each row took from each column.

    A bot that is `d` points ahead is expected to score `1 / (1 + 10 ** (-d / 400))`. The ratings
    are those that make the results most likely (the Bradley-Terry model), found by Newton's method.
    A wide normal prior keeps a perfect score finite. The curvature there gives the intervals, for
    which the games of two bots count as `worth` independent ones.
    """
    bots = range(len(points))
    games = [[points[a][b] + points[b][a] for b in bots] for a in bots]
    strengths = [0.0 for _ in bots]
    for _ in range(200):
        slope = [
            math.fsum(points[a][b] - games[a][b] * _expected(strengths, a, b) for b in bots)
            - _PRIOR_PRECISION * strengths[a]
            for a in bots
        ]
        covariance = _inverse(_curvature(games, strengths))
        step = [math.fsum(a * b for a, b in zip(row, slope, strict=True)) for row in covariance]
        longest = max(map(abs, step))
        if longest < 1e-7:
            break
        strengths = [old + new / max(longest, 1) for old, new in zip(strengths, step, strict=True)]
    ratings = []
    for bot, row in enumerate(_inverse(_curvature(worth or games, strengths))):
        # Only differences are measured, so take out the variance of the mean.
        deviation = math.sqrt(row[bot] - sum(row) / len(row)) * ELO_PER_LOGIT
        elo = _MEAN + strengths[bot] * ELO_PER_LOGIT
        margin = DEVIATIONS_FOR_95_PERCENT * deviation
        ratings.append(Rating(*(round(value, 1) for value in (elo, elo - margin, elo + margin))))
    return ratings


def _expected(strengths: list[float], bot: int, other: int) -> float:
    return 1 / (1 + math.exp(strengths[other] - strengths[bot]))


def _curvature(games: _Matrix, strengths: list[float]) -> _Matrix:
    """Return the Hessian of the log posterior, negated."""
    curvature = [[0.0] * len(games) for _ in games]
    for bot, row in enumerate(games):
        curvature[bot][bot] = _PRIOR_PRECISION
        for other, count in enumerate(row):
            expected = _expected(strengths, bot, other)
            information = count * expected * (1 - expected)
            curvature[bot][bot] += information
            curvature[bot][other] -= information
    return curvature


def _inverse(matrix: _Matrix) -> _Matrix:
    """Invert a positive definite matrix by Gauss-Jordan elimination, which saves needing NumPy."""
    size = len(matrix)
    rows = [[*row, *(float(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for i in range(size):
        pivot = rows[i] = [value / rows[i][i] for value in rows[i]]
        for j, row in enumerate(rows):
            if j != i and (factor := row[i]):
                rows[j] = [a - factor * b for a, b in zip(row, pivot, strict=True)]
    return [row[size:] for row in rows]
