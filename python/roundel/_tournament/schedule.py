"""A tournament's rules, and its games: who plays whom, from which opening, and how it ended."""

import hashlib
import os
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import TypeAlias

from roundel._engine.openings import balanced_openings
from roundel._native import OthelloBoard
from roundel._othello.games import GameLike, as_board
from roundel._othello.values import Player
from roundel.bots._runner.host import RESIGNED
from roundel.records import GameRecord, read_games, read_problems

_Round = list[tuple[str, str]]
Openings: TypeAlias = str | os.PathLike[str] | Iterable[OthelloBoard | GameRecord | str] | None
"""Where games start: "balanced", None for the standard start, a file, or a list of games."""


@dataclass(frozen=True)
class Rules:
    """What holds for every game."""

    seed: int
    time_per_move: float | None
    time_per_game: float | None
    time_to_load: float
    memory_mb: int | None
    rows: int
    cols: int
    fewest_wins: bool


@dataclass(frozen=True)
class Fixture:
    """A game to be played."""

    number: int
    black: str
    white: str
    # How many games these two have played with these colours before.
    round: int
    opening: OthelloBoard
    # Games with the same number here get the same random numbers.
    luck: int = 0

    @property
    def names(self) -> tuple[str, str]:
        return self.black, self.white

    @property
    def is_trial(self) -> bool:
        """Whether one bot has both colours. It is then only loaded, to see that it can be."""
        return self.black == self.white

    def name(self, player: Player) -> str:
        return self.black if player is Player.BLACK else self.white


@dataclass(frozen=True)
class PlayedGame:
    """A game that was played to its end, or that `loser` forfeited or resigned."""

    fixture: Fixture
    board: OthelloBoard
    prints: dict[str, str]
    seconds: dict[str, float]
    # For each bot that loaded, the files of the user's modules that it got from outside its own.
    imports: dict[str, list[str]]
    loser: Player | None = None
    reason: str = ""
    traceback: str = ""
    # Whether the loser ran out of time on its clock.
    on_time: bool = False

    @property
    def forfeiter(self) -> str | None:
        """The name of the bot that forfeited."""
        return self.fixture.name(self.loser) if self.loser and self.reason != RESIGNED else None


def seed_for(seed: int, luck: int, player: Player) -> int:
    """Return a bot's seed for a game. It knows no names, so the same code always has the same luck.

    It has 32 bits, which is all that NumPy's global generator takes.
    """
    return int.from_bytes(
        hashlib.sha256(f"{seed} {luck} {player.name}".encode()).digest()[:4], "big"
    )


def round_robin(names: list[str], openings: list[OthelloBoard]) -> list[Fixture]:
    """Let every pair play."""
    return _fixtures(list(_rounds(names)), openings)


def gauntlet(names: list[str], opponents: list[str], openings: list[OthelloBoard]) -> list[Fixture]:
    """Let each bot play each of the opponents."""
    rounds = [
        [(name, opponents[(seat + shift) % len(opponents)]) for seat, name in enumerate(names)]
        for shift in range(len(opponents))
    ]
    return _fixtures(rounds, openings)


def _fixtures(rounds: list[_Round], openings: list[OthelloBoard]) -> list[Fixture]:
    """Let each pair play each opening with both colours.

    The games come in rounds in which each bot plays once. Games that run side by side then seldom
    need two copies of one hand-in, and a tournament that is cut short has treated all bots alike.
    """
    fixtures: list[Fixture] = []
    for number, opening in enumerate(openings):
        for pairs in rounds:
            for black, white in [*pairs, *((second, first) for first, second in pairs)]:
                fixtures.append(Fixture(len(fixtures), black, white, number, opening, number))
    return fixtures


def _rounds(names: list[str]) -> Iterator[_Round]:
    """Keep one bot in its chair, and move the others round the table."""
    table: list[str | None] = [*names, None] if len(names) % 2 else [*names]
    for _ in range(len(table) - 1):
        opposite = zip(table[: len(table) // 2], reversed(table), strict=False)
        yield [(first, second) for first, second in opposite if first and second]
        table.insert(1, table.pop())


def choose_openings(
    openings: Openings, count: int, seed: int, start: OthelloBoard
) -> list[OthelloBoard]:
    """Return `count` boards of the same kind as `start`, with repeats only if there are too few."""
    rng = random.Random(seed)
    if openings is None:
        boards = [start]
    elif isinstance(openings, str) and openings == "balanced":
        boards = balanced_openings(count, rng, start)
    elif isinstance(openings, str | os.PathLike):
        boards = _playable(_read(Path(os.path.expanduser(openings))), start)
        rng.shuffle(boards)
    elif isinstance(openings, Iterable) and not isinstance(openings, bytes):
        boards = _playable((_board_of(game, start) for game in islice(openings, count)), start)
    else:
        kind = type(openings).__name__
        raise TypeError(f"openings must be 'balanced', None, a path or a list of games, not {kind}")
    return list(islice(cycle(boards), count))


def _board_of(game: GameLike, start: OthelloBoard) -> OthelloBoard:
    if isinstance(game, str | bytes):
        return OthelloBoard.from_transcript(
            game, size=(start.rows, start.cols), fewest_wins=start.fewest_wins
        )
    return as_board(game)


def _kind(board: OthelloBoard) -> str:
    return f"{board.rows}x{board.cols}" + " with fewest_wins" * board.fewest_wins


def _read(path: Path) -> Iterable[OthelloBoard]:
    try:
        if path.suffix.lower() == ".obf":
            return (problem.board for problem in read_problems(path))
        return (record.board() for record in read_games(path))
    except (FileNotFoundError, UnicodeError):
        raise FileNotFoundError(
            f"there is no file of openings {str(path)!r}: give a path, 'balanced', or a list"
        ) from None


def _playable(openings: Iterable[OthelloBoard], start: OthelloBoard) -> list[OthelloBoard]:
    boards = []
    for number, opening in enumerate(openings, start=1):
        if _kind(opening) != _kind(start):
            raise ValueError(
                f"opening {number} is for {_kind(opening)}, and not for {_kind(start)}"
            )
        if opening.outcome():
            raise ValueError(f"opening {number} is a finished game")
        # A plain board, as workers may not know a subclass.
        boards.append(as_board(opening))
    if not boards:
        raise ValueError("openings is empty")
    return boards
