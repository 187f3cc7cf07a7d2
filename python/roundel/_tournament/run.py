"""`tournament`."""

import os
import secrets
import sys
import threading
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from roundel._othello.types import Bot
from roundel._support.checks import check_integer, check_seconds, check_seed
from roundel._support.cores import usable_cores
from roundel._support.executors import check_executor
from roundel._support.progress import progress_bar
from roundel._tournament.dispatch import play_here, play_on
from roundel._tournament.isolation.packing import pack
from roundel._tournament.openings import Openings, choose_openings
from roundel._tournament.referee import PlayedGame, Rules
from roundel._tournament.results import TournamentResult, make_result
from roundel._tournament.schedule import gauntlet, round_robin

MAX_BOTS = 256
MAX_GAMES_A_PAIR = 20_000
MAX_GAMES = 1_000_000
MAX_WORKERS = 256
MAX_MEMORY_MB = 1 << 24
# Each game holds six pipes open, and a process may often have only 1,024 files.
_MAX_DEFAULT_WORKERS = 64
_MAX_NAME = 100


def tournament(
    bots: Mapping[str, Bot | os.PathLike[str]],
    *,
    games: int = 2,
    time_per_move: float | None = None,
    openings: Openings = "balanced",
    seed: int | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    time_to_load: float = 60.0,
    progress: bool = True,
    against: Mapping[str, Bot | os.PathLike[str]] | None = None,
    time_per_game: float | None = None,
    memory_mb: int | None = None,
) -> TournamentResult:
    """Let every pair of bots play `games` games: each opening once with each colour.

    `bots` maps names to callables, or to the `Path`s of Python files, notebooks or students'
    folders. With `against`, a mapping of the same kind, each bot plays those and nobody else.

    Every game gets a fresh copy of each bot, in a process of its own. A bot forfeits the game if it
    raises, exits, makes an illegal move, takes more than `time_per_move` seconds for a move or
    `time_per_game` for all its moves, or needs more than `memory_mb`. Starting up has
    `time_to_load`. A bot's parameter called `time_left` gets the seconds that it may still use.

    `openings` is "balanced", None for the standard start, a file to draw from, or a list of games.
    `seed` fixes the openings and each game's `random` module. `workers` games run at a time, by
    default one for each core, unless an `executor` or a Dask client takes them.

    Ctrl-C returns the games that were finished, with a warning.
    """
    names = _check_names("bots", bots, 2 if against is None else 1)
    opponents = [] if against is None else _check_names("against", against, 1)
    if both := [name for name in names if name in opponents]:
        raise ValueError(f"{both[0]!r} is in both bots and against: give one of them another name")
    games = check_games(games, len(names), len(opponents))
    rules = Rules(
        secrets.randbits(32) if seed is None else check_seed("seed", seed),
        None if time_per_move is None else check_seconds("time_per_move", time_per_move),
        None if time_per_game is None else check_seconds("time_per_game", time_per_game),
        check_seconds("time_to_load", time_to_load),
        None if memory_mb is None else _check_memory(memory_mb, executor),
    )
    executor = check_executor(executor)
    workers = _check_workers(workers, executor)
    entrants = {name: pack(name, bot) for name, bot in {**bots, **(against or {})}.items()}
    starts = choose_openings(openings, games // 2, rules.seed)
    fixtures = gauntlet(names, opponents, starts) if opponents else round_robin(names, starts)

    if executor is None:
        play = partial(play_here, entrants, fixtures, rules, min(workers, len(fixtures)))
    else:
        play = partial(play_on, executor, entrants, fixtures, rules)
    played, error = _collect(play, len(fixtures), progress)
    result = make_result(names, opponents, played, rules.seed)
    if not (unplayed := len(fixtures) - len(played)):
        return result
    interrupted = isinstance(error, KeyboardInterrupt)
    cause = "Ctrl-C" if interrupted else repr(error)
    message = f"{cause} stopped the tournament after {len(played)} of {len(fixtures)} games"
    warnings.warn(message, RuntimeWarning, stacklevel=2)
    return replace(result, unplayed=unplayed, interrupted=interrupted)


tournament.__module__ = "roundel"


def _collect(
    play: Callable[[Callable[[PlayedGame], None]], None], total: int, progress: bool
) -> tuple[list[PlayedGame], BaseException | None]:
    """Return the games that were finished, and whatever stopped the rest."""
    played: list[PlayedGame] = []
    lock = threading.Lock()

    def keep(game: PlayedGame) -> None:
        with lock:
            played.append(game)
            bar.update()

    with progress_bar(desc="Tournament", total=total, unit="game", disable=not progress) as bar:
        try:
            play(keep)
        except (Exception, KeyboardInterrupt) as error:
            if not played and isinstance(error, Exception):
                raise
            return played, error
    return played, None


def _check_names(argument: str, bots: object, fewest: int) -> list[str]:
    if not isinstance(bots, Mapping):
        raise TypeError(f"{argument} must be a dict of names and bots, not {type(bots).__name__}")
    if not fewest <= len(bots) <= MAX_BOTS:
        raise ValueError(f"{argument} must hold from {fewest} to {MAX_BOTS} bots, not {len(bots)}")
    for name in bots:
        if not isinstance(name, str):
            raise TypeError(f"a bot's name must be a str, not {type(name).__name__}")
        if not name.strip() or len(name) > _MAX_NAME:
            raise ValueError(f"a bot's name must have 1 to {_MAX_NAME} characters: {name[:40]!r}")
    return list(bots)


def check_games(games: int, bots: int, opponents: int) -> int:
    """Return the number of games for each pair, if so many bots can play them."""
    games = check_integer("games", games, 2, MAX_GAMES_A_PAIR)
    if games % 2:
        raise ValueError(f"games must be even, so that both bots get both colours, not {games}")
    if (total := games * (bots * opponents or bots * (bots - 1) // 2)) > MAX_GAMES:
        raise ValueError(f"games={games} makes {total:,} games in all; the most is {MAX_GAMES:,}")
    return games


def _check_memory(memory_mb: int, executor: Executor | None) -> int:
    if sys.platform != "linux" and executor is None:
        raise ValueError("memory_mb needs Linux: leave it out, or play in a Linux container")
    return check_integer("memory_mb", memory_mb, 1, MAX_MEMORY_MB)


def _check_workers(workers: int | None, executor: Executor | None) -> int:
    if workers is None:
        return min(usable_cores(), _MAX_DEFAULT_WORKERS)
    if executor is not None:
        raise ValueError("give workers or an executor, not both: an executor has its own workers")
    return check_integer("workers", workers, 1, MAX_WORKERS)
