"""`roundel tournament`."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path

from roundel._cli._arguments import add_board_options, as_bad_usage, seconds, seed, whole_number
from roundel._cli._entries import EntryReader
from roundel._cli._files import add_force, check_outputs, output_path
from roundel._support.files import replacing
from roundel._support.terminal import printable
from roundel._tournament.gradebook import writer_for
from roundel._tournament.run import MAX_MEMORY_MB, MAX_WORKERS, check_games, tournament
from roundel._tournament.scores import Scores
from roundel.bots._names import FORMS
from roundel.records._writing import files_written, save_games

_TIME_PER_MOVE = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    add = parser.add_argument
    add("bots", nargs="+", metavar="[NAME=]BOT", help=f"a folder of hand-ins, {FORMS}")
    add("--games", type=int, default=2, metavar="N", help="for each pair; even (default: 2)")
    add(
        "--time-per-move",
        type=seconds,
        metavar="SECONDS",
        help=f"(default: {_TIME_PER_MOVE}, or no limit with --time-per-game)",
    )
    add("--time-to-load", type=seconds, default=60, metavar="SECONDS", help="(default: 60)")
    add("--openings", default="balanced", help="balanced (the default), none, or files of games")
    add("--seed", type=seed, metavar="N", help="repeat the openings and the bots' random numbers")
    workers = whole_number(1, MAX_WORKERS)
    add("--workers", type=workers, metavar="N", help="games at a time (default: one for each core)")
    add("--save", type=output_path, metavar="FILE", help="write the games, as the suffix says")
    add(
        "--log",
        type=output_path,
        metavar="FILE",
        help="write the tracebacks, and what the bots printed",
    )
    add(
        "--against",
        nargs="+",
        action="extend",
        default=[],
        metavar="[NAME=]BOT",
        help="let each bot play these, and nobody else",
    )
    add(
        "--time-per-game", type=seconds, metavar="SECONDS", help="each bot's clock for a whole game"
    )
    add("--memory-mb", type=whole_number(1, MAX_MEMORY_MB), metavar="N", help="each bot's memory")
    add(
        "--standings",
        type=output_path,
        action="append",
        default=[],
        metavar="FILE",
        help="write the standings as .csv, or as .html with the games; may be repeated",
    )
    add_force(parser)
    add(
        "--adapter",
        type=output_path,
        metavar="FILE.py",
        help="a file whose adapter(hand_in) makes a bot of each hand-in",
    )
    add(
        "--journal",
        type=output_path,
        metavar="FILE",
        help="keep each game here at once, and play only those that it lacks",
    )
    add_board_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Play the tournament, and print its tables. Ctrl-C keeps the games that were finished."""
    with as_bad_usage():
        outputs = _outputs(arguments)
    inputs = [Path(path) for path in (arguments.adapter, _file_of_openings(arguments)) if path]
    bots = EntryReader([*inputs, *outputs], bool(arguments.adapter)).read(arguments.bots)
    opponents = EntryReader([*inputs, *outputs]).read(arguments.against, taken=bots)
    if arguments.time_per_move is None and arguments.time_per_game is None:
        arguments.time_per_move = _TIME_PER_MOVE
    with as_bad_usage():
        if len(bots) + len(opponents) < 2:
            raise ValueError("a tournament needs at least two bots")
        check_games(arguments.games, len(bots), len(opponents))
    check_outputs(outputs)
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
        adapter=arguments.adapter,
        journal=arguments.journal,
        size=arguments.size,
        fewest_wins=arguments.fewest_wins,
        progress=sys.stderr.isatty(),
    )
    try:
        if result.games:
            _save(result, arguments)
    finally:
        print(f"{result}\n\nSeed: {result.seed}")
    if result.interrupted:
        raise KeyboardInterrupt
    if not result.is_complete:
        raise OSError("the standings are incomplete")


def _save(result: Scores, arguments: argparse.Namespace) -> None:
    """Write every output that can be written, and then raise for any that could not."""

    def write(path: Path, text_of: Callable[[Scores], str]) -> None:
        with replacing(path, on_backup=arguments.on_backup) as file:
            file.write(text_of(result).encode(errors="backslashreplace"))

    # The stack calls these in reverse, so the slow pages come last.
    with ExitStack() as outputs:
        for path in reversed(arguments.standings):
            outputs.callback(write, path, writer_for(path))
        if arguments.log:
            outputs.callback(write, arguments.log, lambda result: "".join(_log(result)))
        if arguments.save:
            outputs.callback(
                save_games, arguments.save, result.games, on_backup=arguments.on_backup
            )


def _outputs(arguments: argparse.Namespace) -> list[Path]:
    """Return the files that will be written, or raise for a name that does not suit its option."""
    for path in arguments.standings:
        writer_for(path)
    # `--log *.py` would write over somebody's bot.
    if arguments.log and arguments.log.suffix.lower() in (".py", ".ipynb"):
        raise ValueError(f"--log needs a file for the log, not {arguments.log}")
    games = files_written(arguments.save) if arguments.save else []
    outputs = list(filter(None, (*games, arguments.log, arguments.journal, *arguments.standings)))
    for path in outputs:
        if (openings := _file_of_openings(arguments)) and _is_among(path, openings):
            raise ValueError(f"{path} is among the --openings: they must be different files")
    return outputs


def _file_of_openings(arguments: argparse.Namespace) -> str | None:
    return None if arguments.openings in ("balanced", "none") else str(arguments.openings)


def _is_among(path: Path, inputs: str) -> bool:
    """Return whether a file, a folder or a pattern takes in this path, or will once it exists."""
    inputs = os.path.realpath(os.path.expanduser(inputs))
    places = map(str, (path.resolve(), *path.resolve().parents))
    return any(place == inputs or fnmatch(place, inputs) for place in places)


def _log(result: Scores) -> Iterator[str]:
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
