"""`tournament`, and what it returns."""

import os
import secrets
import sys
import threading
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from roundel._native import OthelloBoard
from roundel._othello.types import Bot, SizeLike
from roundel._support.checks import check_integer, check_seconds, check_seed
from roundel._support.executors import check_executor
from roundel._support.files import check_path
from roundel._support.runtime import check_processes, usable_cores
from roundel._support.terminal import progress_bar
from roundel._tournament import gradebook, tables
from roundel._tournament.dispatch import play_here, play_on
from roundel._tournament.isolation.packing import Entrant, pack, pack_adapter
from roundel._tournament.journal import Journal
from roundel._tournament.schedule import (
    Fixture,
    Openings,
    PlayedGame,
    Rules,
    choose_openings,
    gauntlet,
    round_robin,
)
from roundel._tournament.scores import Scores, add_up, void_games

_Keep = Callable[[PlayedGame], None]
_Play = Callable[[dict[str, Entrant], list[Fixture], _Keep], None]

MAX_BOTS = 256
MAX_GAMES_A_PAIR = 20_000
MAX_GAMES = 1_000_000
MAX_WORKERS = 256
MAX_MEMORY_MB = 1 << 24
# Each game holds six pipes open, and a process may often have only 1,024 files.
_MAX_DEFAULT_WORKERS = 64
# Any file's name will do, even with its bytes written out as escapes.
_MAX_NAME = 1_100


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
    adapter: Callable[[Path], object] | str | os.PathLike[str] | None = None,
    journal: str | os.PathLike[str] | None = None,
    size: SizeLike = 8,
    fewest_wins: bool = False,
) -> TournamentResult:
    """Let every pair of bots play `games` games: each opening once with each colour.

    `bots` maps names to callables, or to the `Path`s of hand-ins: Python files, notebooks, folders
    or zip files. With `against`, a mapping of the same kind, each bot plays those and nobody else.
    `adapter(path)` makes a bot of a hand-in of any other shape. It is a function, or its file.

    Each game of a bot runs in a fresh process that loads it anew, and a hand-in runs in a private
    copy of its own files. A bot forfeits the game if it raises, exits, makes an illegal move, takes
    more than `time_per_move` seconds for a move or `time_per_game` for all its moves, or needs more
    than `memory_mb`. Starting up has `time_to_load`. A bot's parameter called `time_left` gets the
    seconds that it may still use.

    `openings` is "balanced", None for the standard start, a file to draw from, or a list of games.
    `seed` fixes the openings and each game's `random` module. `workers` games run at a time, by
    default one for each core, unless an `executor` or a Dask client takes them. `size` and
    `fewest_wins` are those of `OthelloBoard`.

    Ctrl-C returns the games that were finished, with a warning. The file `journal` gets each game
    at once, and a later call plays only the games that it lacks.

    `memory_mb` holds for each of a bot's processes, from its loading on. Allocations beyond it
    fail, which in native code may show as a crash. Shared memory is counted after each move. A
    bot's standard input is empty. If neither bot loads, Black forfeits, and one that is too slow at
    its first load is not tried again.

    There can be a million games in all, and 256 `workers`; the default is at most 64.
    """
    check_processes("each bot in a tournament")
    bots = _check_names("bots", bots, 2 if against is None else 1)
    against = {} if against is None else _check_names("against", against, 1)
    if both := [name for name in bots if name in against]:
        raise ValueError(f"{both[0]!r} is in both bots and against: give one of them another name")
    games = check_games(games, len(bots), len(against))
    board = OthelloBoard(size, fewest_wins=fewest_wins)
    rules = Rules(
        secrets.randbits(32) if seed is None else check_seed("seed", seed),
        None if time_per_move is None else check_seconds("time_per_move", time_per_move),
        None if time_per_game is None else check_seconds("time_per_game", time_per_game),
        check_seconds("time_to_load", time_to_load),
        None if memory_mb is None else _check_memory(memory_mb, executor),
        board.rows,
        board.cols,
        board.fewest_wins,
    )
    executor = check_executor(executor)
    workers = _check_workers(workers, executor)
    if isinstance(adapter, str | os.PathLike):
        adapter = check_path("adapter", adapter).absolute()
    adapting = None if adapter is None else pack_adapter(adapter)
    entrants = {name: pack(name, bot, adapting) for name, bot in bots.items()}
    entrants |= {name: pack(name, bot) for name, bot in against.items()}
    stored = None
    if journal is not None:
        path = check_path("journal", journal)
        stored = Journal(path, rules, bots, against, adapter, may_change_seed=seed is None)
        rules = stored.rules
    starts = choose_openings(openings, games // 2, rules.seed, board)
    names, opponents = list(bots), list(against)
    fixtures = gauntlet(names, opponents, starts) if opponents else round_robin(names, starts)

    def play(entrants: dict[str, Entrant], fixtures: list[Fixture], keep: _Keep) -> None:
        playing = {name for game in fixtures for name in game.names}
        entrants = {name: entrants[name] for name in playing}
        if fixtures and executor:
            play_on(executor, entrants, fixtures, rules, keep)
        elif fixtures:
            play_here(entrants, fixtures, rules, workers, keep)

    teachers = {f"the fixed opponent {name!r}": entrants[name] for name in opponents}
    if adapting:
        teachers["the adapter"] = Entrant(None, adapting)
    _check_that_they_load(teachers, play)
    played, error = _collect(play, entrants, fixtures, stored, progress)
    scores = replace(
        add_up(names, opponents, played, rules.seed),
        unplayed=len(fixtures) - len(played),
        interrupted=len(played) < len(fixtures) and isinstance(error, KeyboardInterrupt),
        settings={"games": games, "against": opponents, **asdict(rules)},
        openings=starts,
    )
    if scores.unplayed:
        cause = "Ctrl-C" if scores.interrupted else repr(error)
        message = f"{cause} stopped the tournament after {len(played)} of {len(fixtures)} games"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    if void := void_games(scores):
        message = f"a fixed opponent forfeited {void} of the games, and those earn nothing"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return TournamentResult(**vars(scores))


tournament.__module__ = "roundel"


def _check_that_they_load(entrants: dict[str, Entrant], play: _Play) -> None:
    """Raise for a fault in the teacher's own code, which would make every grade wrong."""
    trials: list[PlayedGame] = []
    play(entrants, [Fixture(0, name, name, 0, OthelloBoard()) for name in entrants], trials.append)
    for trial in trials:
        if trial.forfeiter:
            message = f"{trial.forfeiter} does not load: it {trial.reason}\n{trial.traceback}"
            raise ValueError(message.rstrip())


def _collect(
    play: _Play,
    entrants: dict[str, Entrant],
    fixtures: list[Fixture],
    journal: Journal | None,
    progress: bool,
) -> tuple[list[PlayedGame], BaseException | None]:
    """Return the games that the journal has or that get finished, and whatever stopped the rest."""
    played = journal.begin(fixtures) if journal else []
    done = {game.fixture.number for game in played}
    lock = threading.Lock()

    def keep(game: PlayedGame) -> None:
        with lock:
            played.append(game)
            if journal:
                journal.add(game)
            bar.update()

    with progress_bar(
        desc="Tournament", total=len(fixtures), initial=len(done), unit="game", disable=not progress
    ) as bar:
        try:
            play(entrants, [game for game in fixtures if game.number not in done], keep)
        except (Exception, KeyboardInterrupt) as error:
            if not played and isinstance(error, Exception):
                raise
            return played, error
    return played, None


def _check_names(argument: str, bots: object, fewest: int) -> dict[str, Any]:
    if not isinstance(bots, Mapping):
        raise TypeError(f"{argument} must be a dict of names and bots, not {type(bots).__name__}")
    if not fewest <= len(bots) <= MAX_BOTS:
        raise ValueError(f"{argument} must hold from {fewest} to {MAX_BOTS} bots, not {len(bots)}")
    for name in bots:
        if not isinstance(name, str):
            raise TypeError(f"a bot's name must be a str, not {type(name).__name__}")
        if not name.strip() or len(name) > _MAX_NAME:
            raise ValueError(f"a bot's name must have 1 to {_MAX_NAME} characters: {name[:40]!r}")
    # A file's name that is not UTF-8 comes with characters that no output could hold.
    return {name.encode(errors="backslashreplace").decode(): bot for name, bot in bots.items()}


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
