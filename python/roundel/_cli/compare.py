"""`roundel compare`."""

import argparse

from roundel._cli._arguments import as_bad_usage
from roundel._cli._files import check_outputs
from roundel._cli.tournament import add_contest_options, contest_options, contest_outputs
from roundel._tournament.compare import compare
from roundel._tournament.run import check_games
from roundel.bots._loading import FORMS, parse_bot
from roundel.records._writing import save_games


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument("first", metavar="FIRST", help=f"the bot to measure: {FORMS}")
    parser.add_argument("second", metavar="SECOND", help="the bot to measure it against")
    parser.add_argument(
        "--games",
        type=int,
        metavar="N",
        help="how many games to play, an even number (default: until a sequential test decides)",
    )
    add_contest_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Play the two bots, and print the verdict. Ctrl-C keeps the pairs that were finished."""
    with as_bad_usage():
        outputs = contest_outputs(arguments)
        if arguments.games is not None:
            check_games(arguments.games, 2, 0)
    first, second = parse_bot(arguments.first), parse_bot(arguments.second)
    check_outputs(outputs)
    result = compare(first, second, **contest_options(arguments))
    try:
        if arguments.save:
            save_games(arguments.save, result.games, on_backup=arguments.on_backup)
    finally:
        print(f"{result}\n\nSeed: {result.seed}")
    if result.interrupted:
        raise KeyboardInterrupt
