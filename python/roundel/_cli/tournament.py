"""`roundel tournament`."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from roundel._cli._arguments import whole_number
from roundel._cli._entries import read_entries
from roundel._support.checks import check_integer, check_seconds, check_seed
from roundel._support.files import check_writable, replacing
from roundel._support.terminal import printable
from roundel._tournament.gradebook import writer_for
from roundel._tournament.results import TournamentResult
from roundel._tournament.run import MAX_MEMORY_MB, MAX_WORKERS, check_games, tournament
from roundel.bots._names import FORMS
from roundel.records import write_games
from roundel.records._formats import format_of_suffix

_TIME_PER_MOVE = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    add = parser.add_argument
    add("bots", nargs="+", metavar="[NAME=]BOT", help=f"a folder of hand-ins, {FORMS}")
    add("--games", type=int, default=2, metavar="N", help="for each pair; even (default: 2)")
    add(
        "--time-per-move",
        type=float,
        metavar="SECONDS",
        help=f"(default: {_TIME_PER_MOVE}, or no limit with --time-per-game)",
    )
    add("--time-to-load", type=float, default=60, metavar="SECONDS", help="(default: 60)")
    add("--openings", default="balanced", help="balanced (the default), none, or files of games")
    add("--seed", type=int, metavar="N", help="repeat the openings and the bots' random numbers")
    add("--workers", type=int, metavar="N", help="games at a time (default: one for each core)")
    add("--save", type=Path, metavar="FILE", help="write the games, as the suffix says")
    add("--log", type=Path, metavar="FILE", help="write the tracebacks, and what the bots printed")
    add(
        "--against",
        nargs="+",
        action="extend",
        default=[],
        metavar="[NAME=]BOT",
        help="let each bot play these, and nobody else",
    )
    add("--time-per-game", type=float, metavar="SECONDS", help="each bot's clock for a whole game")
    add("--memory-mb", type=whole_number(1, MAX_MEMORY_MB), metavar="N", help="each bot's memory")
    add(
        "--standings",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="write the standings as .csv, or as .html with the games; may be repeated",
    )


def run(arguments: argparse.Namespace) -> None:
    """Play the tournament, and print its tables. Ctrl-C keeps the games that were finished."""
    bots = read_entries(arguments.bots)
    opponents = read_entries(arguments.against, taken=bots)
    if arguments.time_per_move is None and arguments.time_per_game is None:
        arguments.time_per_move = _TIME_PER_MOVE
    try:
        _check_usage(arguments, len(bots), len(opponents))
    except ValueError as error:
        raise argparse.ArgumentError(None, str(error)) from None
    for path in _outputs(arguments):
        check_writable(path)
    result = tournament(
        bots,
        against=opponents or None,
        games=arguments.games,
        time_per_move=arguments.time_per_move,
        time_per_game=arguments.time_per_game,
        memory_mb=arguments.memory_mb,
        time_to_load=arguments.time_to_load,
        openings=None if arguments.openings == "none" else arguments.openings,
        seed=arguments.seed,
        workers=arguments.workers,
        progress=sys.stderr.isatty(),
    )
    try:
        if arguments.log and result.games:
            with replacing(arguments.log) as log:
                log.write("".join(_log(result)).encode(errors="backslashreplace"))
        if arguments.save and result.games:
            write_games(arguments.save, result.games)
        for path in arguments.standings if result.games else ():
            result.write_standings(path)
    finally:
        print(f"{result}\n\nSeed: {result.seed}")
    if result.interrupted:
        raise KeyboardInterrupt
    if result.unplayed:
        raise OSError(f"{result.unplayed} games could not be played")


def _outputs(arguments: argparse.Namespace) -> list[Path]:
    return list(filter(None, (arguments.save, arguments.log, *arguments.standings)))


def _check_usage(arguments: argparse.Namespace, bots: int, opponents: int) -> None:
    if bots + opponents < 2:
        raise ValueError("a tournament needs at least two bots")
    check_games(arguments.games, bots, opponents)
    for limit in ("time_per_move", "time_per_game", "time_to_load"):
        if (seconds := getattr(arguments, limit)) is not None:
            check_seconds(f"--{limit.replace('_', '-')}", seconds)
    if arguments.seed is not None:
        check_seed("--seed", arguments.seed)
    if arguments.workers is not None:
        check_integer("--workers", arguments.workers, 1, MAX_WORKERS)
    if arguments.save:
        format_of_suffix(arguments.save)
    for path in arguments.standings:
        writer_for(path)
    # `--log *.py` would write over somebody's bot.
    if arguments.log and arguments.log.suffix.lower() in (".py", ".ipynb"):
        raise ValueError(f"--log needs a file for the log, not {arguments.log}")
    outputs = [os.path.realpath(path) for path in _outputs(arguments)]
    if len({*outputs, os.path.realpath(arguments.openings)}) <= len(outputs):
        raise ValueError("--save, --log, --standings and --openings must be different files")


def _log(result: TournamentResult) -> Iterator[str]:
    forfeits = {forfeit.game: forfeit for forfeit in result.forfeits}
    for index, game in enumerate(result.games):
        notes = [
            (f"{name} printed", result.prints[name][index])
            for name in (game.black, game.white)
            if name and index in result.prints[name]
        ]
        if forfeit := forfeits.get(index):
            notes.append((f"{forfeit.name} forfeits: it {forfeit.reason}", forfeit.traceback))
        for heading, text in notes:
            yield printable(f"Game {index + 1}, {game.black} - {game.white}: {heading}") + "\n"
            yield from (f"    {printable(line)}\n" for line in text.splitlines())
