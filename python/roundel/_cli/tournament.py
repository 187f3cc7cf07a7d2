"""`roundel tournament`."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from roundel._othello.types import Bot
from roundel._support.checks import check_integer, check_seconds, check_seed
from roundel._support.files import replacing
from roundel._support.terminal import printable
from roundel._tournament.results import TournamentResult
from roundel._tournament.run import MAX_WORKERS, check_games, tournament
from roundel.bots._files import BotFile
from roundel.bots._names import FORMS, parse_bot
from roundel.records import write_games
from roundel.records._formats import format_of_suffix

_Entry = tuple[str, Bot | BotFile]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    add = parser.add_argument
    add("bots", nargs="+", metavar="[NAME=]BOT", help=f"a folder of Python files, {FORMS}")
    add("--games", type=int, default=2, metavar="N", help="for each pair; even (default: 2)")
    add("--time-per-move", type=float, default=10, metavar="SECONDS", help="(default: 10)")
    add("--time-to-load", type=float, default=60, metavar="SECONDS", help="(default: 60)")
    add("--openings", default="balanced", help="balanced (the default), none, or files of games")
    add("--seed", type=int, metavar="N", help="repeat the openings and the bots' random numbers")
    add("--workers", type=int, metavar="N", help="games at a time (default: one for each core)")
    add("--save", type=Path, metavar="FILE", help="write the games, as the suffix says")
    add("--log", type=Path, metavar="FILE", help="write the tracebacks, and what the bots printed")


def run(arguments: argparse.Namespace) -> None:
    """Play the tournament, and print its tables. Ctrl-C keeps the games that were finished."""
    bots = _with_distinct_names([entry for text in arguments.bots for entry in _entries(text)])
    try:
        _check_usage(arguments, len(bots))
    except ValueError as error:
        raise argparse.ArgumentError(None, str(error)) from None
    for path in filter(None, (arguments.save, arguments.log)):
        _check_writable(path)
    result = tournament(
        bots,
        games=arguments.games,
        time_per_move=arguments.time_per_move,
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
    finally:
        print(f"{result}\n\nSeed: {result.seed}")
    if result.interrupted:
        raise KeyboardInterrupt
    if result.unplayed:
        raise OSError(f"{result.unplayed} games could not be played")


def _entries(text: str) -> list[_Entry]:
    if os.path.isdir(text):
        paths = [path for path in sorted(Path(text).glob("*.py")) if path.name[0] not in "._"]
        if not paths:
            raise ValueError(f"there are no Python files in {text}")
        return [(path.stem, BotFile(path.absolute())) for path in paths]
    name, equals, rest = text.partition("=")
    if equals and name and ":" not in name and not os.path.exists(text):
        return [(name, parse_bot(rest))]
    bot = parse_bot(text)
    if isinstance(bot, BotFile):
        return [(f"{bot.path.stem}:{bot.name}" if bot.name else bot.path.stem, bot)]
    return [(text[:60], bot)]


def _with_distinct_names(entries: list[_Entry]) -> dict[str, Bot | BotFile]:
    """Tell files of one name apart by their folders, and anything else by a number."""
    uses = Counter(name for name, _ in entries)
    bots: dict[str, Bot | BotFile] = {}
    for name, bot in entries:
        if uses[name] > 1 and isinstance(bot, BotFile):
            name = f"{bot.path.parent.name}/{name}"
        candidates = (name, *(f"{name} ({number + 2})" for number in range(len(entries))))
        bots[next(candidate for candidate in candidates if candidate not in bots)] = bot
    return bots


def _check_usage(arguments: argparse.Namespace, bots: int) -> None:
    if bots < 2:
        raise ValueError("a tournament needs at least two bots")
    check_games(arguments.games, bots)
    check_seconds("--time-per-move", arguments.time_per_move)
    check_seconds("--time-to-load", arguments.time_to_load)
    if arguments.seed is not None:
        check_seed("--seed", arguments.seed)
    if arguments.workers is not None:
        check_integer("--workers", arguments.workers, 1, MAX_WORKERS)
    if arguments.save:
        format_of_suffix(arguments.save)
    # `--log *.py` would write over somebody's bot.
    if arguments.log and arguments.log.suffix.lower() == ".py":
        raise ValueError(f"--log needs a file for the log, not {arguments.log}")
    outputs = [os.path.realpath(path) for path in (arguments.save, arguments.log) if path]
    if len({*outputs, os.path.realpath(arguments.openings)}) <= len(outputs):
        raise ValueError("--save, --log and --openings must be different files")


def _check_writable(path: Path) -> None:
    """Find out now, and not after an hour of play."""
    if path.is_dir() or not path.parent.is_dir():
        raise OSError(f"cannot write {path}: it must be a file in a folder that exists")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise OSError(f"cannot write {path}: permission denied")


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
