"""The options that choose among games, for `explore`, `review`, `puzzles` and `report`."""

import argparse
from collections.abc import Iterable, Iterator

from roundel._cli._arguments import as_bad_usage, whole_number
from roundel.records._given import Game
from roundel.study._filters import LAST_YEAR, Filter


def add_filters(parser: argparse.ArgumentParser, player: str, needs_player: bool = False) -> None:
    """Add `player`, with this help, and the options that `filtered` reads."""
    group, year = parser.add_argument_group("which games"), whole_number(0, LAST_YEAR)
    group.add_argument(
        "--player",
        metavar="NAME",
        required=needs_player,
        help=f"{player}; the words of the name may be in any order and letter case, and a surname "
        "is enough if only one player has it",
    )
    group.add_argument("--event", metavar="TEXT", help="keep the events with this in their name")
    group.add_argument("--since", type=year, metavar="YEAR", help="keep this year and later ones")
    group.add_argument("--until", type=year, metavar="YEAR", help="keep this year and earlier ones")
    group.add_argument(
        "--no-programs",
        dest="programs",
        action="store_false",
        help='leave out the games of programs, which WTHOR names as "Name (author)"',
    )


def has_filters(arguments: argparse.Namespace) -> bool:
    """Return whether any of these options was given."""
    return arguments.player is not None or _conditions(arguments) != Filter()


def filtered(games: Iterable[Game], arguments: argparse.Namespace) -> Iterator[tuple[int, Game]]:
    """Yield the games that the options but `--player` keep, with their numbers among all."""
    conditions, number = _conditions(arguments), 0
    for number, game in conditions.apply(games, arguments.player):
        yield number, game
    if not number and conditions != Filter():
        raise ValueError("the filters leave no games")


def _conditions(arguments: argparse.Namespace) -> Filter:
    with as_bad_usage():
        return Filter(arguments.event, arguments.since, arguments.until, arguments.programs)
