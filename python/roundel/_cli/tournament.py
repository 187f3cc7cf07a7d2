"""`roundel tournament`, and the options that `compare` and `repeat` share with it."""

import argparse
import os
import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from roundel._cli._arguments import (
    add_board_options,
    add_course_options,
    as_bad_usage,
    seconds,
    seed,
    whole_number,
)
from roundel._cli._files import add_force, check_outputs, output_path
from roundel._support.files import write_text
from roundel._support.terminal import printable
from roundel._tournament import feedback, gradebook
from roundel._tournament.classes import Roster, is_class, read_class
from roundel._tournament.run import MAX_MEMORY_MB, MAX_WORKERS, check_games, tournament
from roundel._tournament.scores import Scores
from roundel.bots._loading import FORMS, parse_bot
from roundel.bots._runner.hand_ins import BotFile
from roundel.records._writing import files_written, save_games

_TIME_PER_MOVE = 10
_MAX_ENGINE_NAME = 60

_DETAILS = """
A folder is one student's work, and not a class, if its bot.py or bot.ipynb is the only file in it
that has a bot. Write NAME=FOLDER to say so yourself. A zip file is a class only if a course system
has named all its programs and folders.

A game has the same number in every output, and in `roundel review FILE --player NAME`. Ctrl-C keeps
the games that were finished. The exit status is 1 if the standings are incomplete, as when no
hand-in loads or a fixed opponent forfeits a game.

In Python, `help(roundel.tournament)` has the rules for classes, forfeits, adapters and the journal.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    add = parser.add_argument
    classes = "a folder of hand-ins, a download from Canvas, Moodle or Blackboard"
    add("bots", nargs="+", metavar="[NAME=]BOT", help=f"{classes}, {FORMS}")
    add(
        "--games",
        type=int,
        default=2,
        metavar="N",
        help="how many games each pair plays, an even number (default: 2)",
    )
    add(
        "--against",
        nargs="+",
        action="extend",
        default=[],
        metavar="[NAME=]BOT",
        help="let each bot play these, and nobody else",
    )
    add_contest_options(parser)
    add(
        "--log",
        type=output_path,
        metavar="FILE",
        help="write the tracebacks, and what the bots printed",
    )
    add(
        "--standings",
        type=output_path,
        action="append",
        default=[],
        metavar="FILE",
        help="write the standings as .csv, or as .html with the games; may be repeated",
    )
    add("--feedback", type=output_path, metavar="FOLDER", help="write a page for each student")
    parser.epilog = _DETAILS


def add_limits(parser: argparse.ArgumentParser, default_per_move: str) -> None:
    """Add the options that say how a bot is run."""
    add = parser.add_argument
    add(
        "--time-per-move",
        type=seconds,
        metavar="SECONDS",
        help=f"each bot's limit for one move (default: {default_per_move})",
    )
    add(
        "--time-per-game", type=seconds, metavar="SECONDS", help="each bot's clock for a whole game"
    )
    add(
        "--time-to-load",
        type=seconds,
        default=60,
        metavar="SECONDS",
        help="each bot's limit for starting up, off the clock (default: 60)",
    )
    add(
        "--memory-mb",
        type=whole_number(1, MAX_MEMORY_MB),
        metavar="N",
        help="the megabytes that each bot may allocate; needs Linux",
    )
    add_course_options(parser)
    add_board_options(parser)


def add_contest_options(parser: argparse.ArgumentParser) -> None:
    """Add `save`, and the options that `contest_options` reads."""
    add = parser.add_argument
    add_limits(parser, f"{_TIME_PER_MOVE}, or no limit with --time-per-game")
    add(
        "--openings",
        default="balanced",
        help="where games start: balanced (the default), none, or files of games",
    )
    add("--seed", type=seed, metavar="N", help="repeat the openings and the bots' random numbers")
    workers = whole_number(1, MAX_WORKERS)
    add("--workers", type=workers, metavar="N", help="games at a time (default: one for each core)")
    add(
        "--journal",
        type=output_path,
        metavar="FILE",
        help="keep each game here as it ends, and reuse the games of bots that are unchanged",
    )
    add(
        "--replay",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="play these bots' games again, although the journal has them",
    )
    add(
        "--save",
        type=output_path,
        metavar="FILE",
        help="write the games, in the format of the suffix",
    )
    add_force(parser)


def contest_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the keyword arguments that `tournament` and `compare` share."""
    names = "games time_per_move time_per_game time_to_load memory_mb adapter course size"
    names += " fewest_wins seed workers journal replay"
    options = {name: getattr(arguments, name) for name in names.split()}
    if arguments.time_per_move is None and arguments.time_per_game is None:
        options["time_per_move"] = _TIME_PER_MOVE
    return options | {"openings": None if arguments.openings == "none" else arguments.openings}


def contest_outputs(arguments: argparse.Namespace, *others: Path | None) -> list[Path]:
    """Return what will be written, or raise for a path that is also read."""
    games = files_written(arguments.save) if arguments.save else []
    outputs = list(filter(None, (*games, arguments.journal, *others)))
    for option, read in (("openings", _file_of_openings(arguments)), ("course", arguments.course)):
        for path in outputs:
            if read and _is_among(path, read):
                raise ValueError(f"{path} is among the --{option}: they must be different files")
    return outputs


def run(arguments: argparse.Namespace) -> None:
    """Play the tournament, and print its tables. Ctrl-C keeps the games that were finished."""
    with as_bad_usage():
        for path in arguments.standings:
            gradebook.writer_for(path)
        # `--log *.py` would write over somebody's bot.
        if arguments.log and arguments.log.suffix.lower() in (".py", ".ipynb"):
            raise ValueError(f"--log needs a file for the log, not {arguments.log}")
        outputs = contest_outputs(
            arguments, arguments.log, *arguments.standings, arguments.feedback
        )
    inputs = arguments.adapter, arguments.course, _file_of_openings(arguments)
    teachers = [*map(Path, filter(None, inputs)), *outputs]
    students = _read_bots(arguments.bots, bool(arguments.adapter), teachers)
    fixed = _read_bots(arguments.against, False, teachers)
    bots: dict[str, Any] = students.by_name()
    opponents: dict[str, Any] = fixed.by_name(taken=bots)
    with as_bad_usage():
        if len(bots) + len(opponents) < 2:
            raise ValueError("a tournament needs at least two bots")
        check_games(arguments.games, len(bots), len(opponents))
    if arguments.feedback:
        feedback.check_folder(outputs.pop())
    check_outputs(outputs)
    result = tournament(bots, against=opponents or None, **contest_options(arguments))
    result = replace(result, left_out=[*students.left_out, *fixed.left_out])
    try:
        if result.games:
            _save(result, arguments)
    finally:
        print(f"{result}\n\nSeed: {result.seed}")
    if result.interrupted:
        raise KeyboardInterrupt
    if not result.is_complete:
        raise OSError("the standings are incomplete")


def _read_bots(words: list[str], has_adapter: bool, teachers: Collection[Path]) -> Roster:
    roster = Roster()
    for word in words:
        name, equals, rest = word.partition("=")
        if os.path.exists(word) and is_class(Path(word), has_adapter):
            students = read_class(Path(word), has_adapter, teachers)
            roster.entries += students.entries
            roster.left_out += students.left_out
        elif equals and name and ":" not in name and not os.path.exists(word):
            roster.entries.append((name, parse_bot(rest)))
        else:
            bot = BotFile(Path(os.path.abspath(word))) if os.path.isdir(word) else parse_bot(word)
            # The name goes on a page for the class, so an engine's command loses its folders.
            short = re.sub(r"(?<=[\s:])\S*[/\\]", "", word)[:_MAX_ENGINE_NAME]
            roster.entries.append((bot.title if isinstance(bot, BotFile) else short, bot))
    return roster


def _save(result: Scores, arguments: argparse.Namespace) -> None:
    """Write every output that can be written, and then raise for any that could not."""
    on_backup = arguments.on_backup
    # The stack calls these in reverse, so the slow pages come last.
    with ExitStack() as outputs:
        if arguments.feedback:
            outputs.callback(feedback.write, result, arguments.feedback, on_backup)
        for path in reversed(arguments.standings):
            outputs.callback(gradebook.write, result, path, on_backup)
        if arguments.log:
            outputs.callback(write_text, arguments.log, "".join(_log(result)), on_backup)
        if arguments.save:
            outputs.callback(save_games, arguments.save, result.games, on_backup=on_backup)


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
