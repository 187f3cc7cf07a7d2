"""`roundel puzzles`: the wins that players missed, to solve in the terminal or to save."""

import argparse
import sys
from collections.abc import Iterable, Iterator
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
from roundel._cli._files import add_force, check_outputs, output_path, sources_apart_from
from roundel._console import commands, text
from roundel._console.commands import piped_input
from roundel._console.screen import Screen, wrap
from roundel._engine.reach import EXACT_EMPTIES
from roundel._engine.search import Engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.values import OthelloView
from roundel._support.terminal import printable
from roundel.records import Problem
from roundel.records._reading import Reader
from roundel.records._writing import save_problems
from roundel.study import _puzzles
from roundel.study._exercises import Exercise, exercise_of, judge
from roundel.study._queue import Queue

_PROBLEM_FILES = (".obf", ".scr")
_HELP = "Type a move such as d3, or answer to see it, or quit."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "source",
        nargs="+",
        metavar="GAMES",
        help="files, folders or patterns of games, or .obf files of problems",
    )
    parser.add_argument("--player", metavar="NAME", help="keep the wins that this player missed")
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
        help="write the problems to an .obf file, in place of setting them",
    )
    add_force(parser)
    add_threads(parser)
    add_skip_errors(parser)
    add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    """Set the problems, or save them. Ctrl-C still saves those that were found."""
    engine = make_engine(arguments)
    if arguments.save:
        if not _holds_problems(arguments.save.name):
            raise argparse.ArgumentError(None, "--save writes OBF, so the name must end with .obf")
        check_outputs([arguments.save])
    problems = islice(_problems(arguments, engine), arguments.count)
    if not arguments.save:
        _set(map(exercise_of, problems), engine)
        return
    found: list[Problem] = []
    try:
        found += problems
    finally:
        if found:
            save_problems(arguments.save, found, on_backup=arguments.on_backup)
            print(f"Saved {len(found):,} problem{'s' * (len(found) != 1)}.")
    if not found:
        print("There are no puzzles in these games, so nothing was saved.")


def _holds_problems(name: str) -> bool:
    return Path(name.lower().removesuffix(".gz")).suffix in _PROBLEM_FILES


def _problems(arguments: argparse.Namespace, engine: Engine) -> Iterator[Problem]:
    reader = Reader(encoding=arguments.encoding, on_error=arguments.on_error)
    sources = sources_apart_from(arguments.source, [arguments.save] if arguments.save else [])
    if all(map(_holds_problems, arguments.source)):
        if (arguments.player, arguments.empties) != (None, None):
            raise argparse.ArgumentError(None, "--player and --empties are for files of games")
        return reader.problems(sources)
    return _puzzles.puzzles(
        reader.games(sources),
        player=arguments.player,
        empties=arguments.empties,
        engine=engine,
        # A bar would stay under the questions.
        progress=bool(arguments.save),
    )


def _set(exercises: Iterable[Exercise], engine: Engine) -> None:
    """Ask each once, and then the missed ones until they are solved."""
    stdin, queue = piped_input(None), Queue()

    def ask(title: str, exercise: Exercise) -> None:
        board = exercise.problem.board
        picture = Screen(sys.stdout).draw(board) if sys.stdout.isatty() else OthelloView(board)
        _say(f"\n{title}. {printable(exercise.origin())}".rstrip())
        print(picture)
        _say(exercise.question())
        feedback = judge(exercise, _read_answer(board, stdin), engine)
        queue.record(exercise, feedback.attempt)
        _say(feedback.text)

    _say(f"Looking for puzzles. {_HELP}")
    with suppress(EOFError):
        for number, exercise in enumerate(exercises, 1):
            queue.add(exercise)
            ask(f"Puzzle {number}", exercise)
        if not queue.exercises:
            _say("There are no puzzles in these games.")
        while missed := queue.first():
            ask("Once more", missed)
    if queue.attempts:
        _say(f"\n{queue.first_tries()}")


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
