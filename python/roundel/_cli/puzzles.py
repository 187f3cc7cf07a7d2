"""`roundel puzzles`: missed wins and mistakes, to solve in the terminal or to save."""

import argparse
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

from roundel._cli._arguments import (
    add_encoding,
    add_skip_errors,
    add_threads,
    make_engine,
    whole_number,
)
from roundel._cli._files import (
    add_force,
    check_outputs,
    is_page,
    output_path,
    sources_apart_from,
)
from roundel._cli._filters import add_filters, filtered, has_filters
from roundel._console import commands, text
from roundel._console.commands import piped_input
from roundel._console.screen import Screen, wrap
from roundel._engine.reach import EXACT_EMPTIES
from roundel._engine.search import Engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.values import OthelloView
from roundel._support.files import write_text
from roundel._support.terminal import printable
from roundel.records._given import distinct_in
from roundel.records._reading import Reader
from roundel.records._writing import save_problems
from roundel.study import _puzzles
from roundel.study._exercises import Exercise, exercise_of, judge
from roundel.study._log import PracticeLog
from roundel.study._queue import Queue
from roundel.study._sheet import write_sheet

_PROBLEM_FILES = (".obf", ".scr")
_HELP = "Type a move such as d3, or answer to see it, or quit."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "source",
        nargs="*",
        metavar="GAMES",
        help="files, folders or patterns of games, or .obf files of problems "
        "(default: all that is due in the log)",
    )
    add_filters(parser, "keep what this player got wrong")
    parser.add_argument(
        "--mistakes", action="store_true", help="add the clear mistakes of the whole game"
    )
    parser.add_argument(
        "--log",
        metavar="FILE",
        help="add each answer to this file, set first what is due, and leave out what is not",
    )
    parser.add_argument(
        "--empties",
        type=whole_number(2, _puzzles.MAX_EMPTIES),
        metavar="N",
        help=f"the most empty squares (default: {EXACT_EMPTIES}, fewer on other boards)",
    )
    parser.add_argument(
        "--count", type=whole_number(1, 10**9), metavar="N", help="stop after N problems"
    )
    parser.add_argument(
        "--save",
        type=output_path,
        metavar="FILE",
        help="write the problems to an .obf file, or to an .html sheet, in place of setting them",
    )
    add_force(parser)
    add_threads(parser)
    add_skip_errors(parser)
    add_encoding(parser)
    parser.epilog = (
        "A puzzle is an endgame in which only one move won, and another was played. A clear "
        "mistake loses at least 6 discs. An answer is right if it loses under 2 discs, and a "
        "missed puzzle comes back until it is solved. With --log, all the games are searched "
        "before the first puzzle is set, so that those which are due can come first."
    )


def run(arguments: argparse.Namespace) -> None:
    """Set the problems, or save them. Ctrl-C still saves those that were found."""
    engine, path = make_engine(arguments), arguments.save
    if path and not (_holds_problems(path.name) or is_page(path)):
        raise argparse.ArgumentError(None, "the name for --save must end with .obf or .html")
    log = None if arguments.log is None else PracticeLog(arguments.log)
    check_outputs([Path(each).expanduser() for each in (path, arguments.log) if each])
    exercises = islice(_exercises(arguments, engine, log), arguments.count)
    if not path:
        return _set(exercises, engine, log)
    found: list[Exercise] = []
    try:
        found += exercises
    finally:
        if found:
            _save(found, arguments, engine)
    if not found:
        print(f"There are no puzzles {'due' if log else 'in these games'}, so nothing was saved.")


def _save(exercises: list[Exercise], arguments: argparse.Namespace, engine: Engine) -> None:
    if is_page(path := arguments.save):
        write_text(path, write_sheet(exercises, engine), arguments.on_backup)
    else:
        save_problems(path, [each.problem for each in exercises], on_backup=arguments.on_backup)
    print(f"Saved {len(exercises):,} problem{'s' * (len(exercises) != 1)}.")


def _holds_problems(name: str) -> bool:
    return Path(name.lower().removesuffix(".gz")).suffix in _PROBLEM_FILES


def _exercises(
    arguments: argparse.Namespace, engine: Engine, log: PracticeLog | None
) -> Iterable[Exercise]:
    has_games = not all(map(_holds_problems, arguments.source))
    if not has_games and (has_filters(arguments) or arguments.empties or arguments.mistakes):
        cause = "--player, the other filters, --empties and --mistakes are for files of games"
        raise argparse.ArgumentError(None, cause)
    if not arguments.source:
        if log is None:
            raise argparse.ArgumentError(None, "give files of games or problems, or --log")
        return log.due()
    reader = Reader(encoding=arguments.encoding, on_error=arguments.on_error)
    sources = sources_apart_from(arguments.source, [arguments.save] if arguments.save else [])
    if has_games:
        problems = _puzzles.puzzles(
            (game for _, game in filtered(distinct_in(sources, reader.games), arguments)),
            player=arguments.player,
            empties=arguments.empties,
            mistakes=arguments.mistakes,
            engine=engine,
            # Otherwise the search goes on between the questions, and a bar would stay under them.
            progress=bool(arguments.save or log),
        )
    else:
        problems = reader.problems(sources)
    exercises = map(exercise_of, problems)
    return log.choose(exercises) if log else exercises


def _set(exercises: Iterable[Exercise], engine: Engine, log: PracticeLog | None) -> None:
    """Ask each once, and then the missed ones until they are solved."""
    stdin, queue = piped_input(None), Queue(log=log)

    def ask(title: str, exercise: Exercise) -> None:
        board = exercise.problem.board
        picture = Screen(sys.stdout).draw(board) if sys.stdout.isatty() else OthelloView(board)
        _say(f"\n{title}. {printable(exercise.origin())}".rstrip())
        print(picture)
        _say(exercise.question())
        feedback = judge(exercise, _read_answer(board, stdin), engine)
        queue.record(exercise, feedback.attempt)
        _say(feedback.text)

    _say(_HELP if log else f"Looking for puzzles. {_HELP}")
    with suppress(EOFError):
        for number, exercise in enumerate(exercises, 1):
            queue.add(exercise)
            ask(f"Puzzle {number}", exercise)
        if not queue.exercises:
            _say(f"There are no puzzles {'to set today' if log else 'in these games'}.")
        while missed := queue.first():
            ask("Once more", missed)
    if queue.attempts:
        _say(f"\n{queue.first_tries()}")
    if log:
        _say(log.summary()[1])


def _read_answer(board: OthelloBoard, stdin: TextIO | None) -> OthelloMove | None:
    """Return a possible move, or None for the solution. Leaving raises `EOFError`."""
    while True:
        line = commands.read_line(stdin, sys.stdout)
        try:
            name, typed = commands.split_command(
                line.strip() or "help", ("move", "answer", "help", "quit")
            )
            if name == "move":
                board.after(typed)
                return board._move(typed)
        except ValueError as error:
            _say(text.refusal(str(error)))
            continue
        if name == "quit":
            raise EOFError
        if name == "answer":
            return None
        _say(_HELP)


def _say(message: str) -> None:
    print(wrap(message) if sys.stdout.isatty() else message, flush=True)
