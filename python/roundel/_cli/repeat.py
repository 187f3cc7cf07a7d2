"""`roundel repeat`: the command on a student's page of feedback."""

import argparse
import math
from contextlib import closing

from roundel._cli._arguments import whole_number
from roundel._cli.tournament import add_limits
from roundel._native import OthelloBoard
from roundel._othello.games import placements
from roundel._othello.play import can_place_disc
from roundel._othello.values import Player
from roundel._support.runtime import check_processes
from roundel._support.terminal import printable
from roundel.bots._loading import FORMS, check_course, entrant_of, pack_adapter, parse_bot
from roundel.bots._runner.process import BotFailure, GameClock, Host, Runner

_DETAILS = """
A student's page of feedback has this command for each game, with the options filled in. It gives
the bot the same turns, limits and random numbers as in that game, and says where it fails or plays
otherwise. It needs no opponent.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    add = parser.add_argument
    add("bot", metavar="BOT", help=FORMS)
    add("--side", choices=("black", "white"), required=True, help="the side that the bot played")
    add("--moves", default="", metavar="TRANSCRIPT", help="the game, as far as it went")
    add(
        "--given",
        type=whole_number(0, 256),
        default=0,
        metavar="N",
        help="how many of those moves were the opening, which the bot did not choose",
    )
    add(
        "--seed",
        type=whole_number(0, 2**32 - 1),
        default=0,
        metavar="N",
        help="the seed of the bot's random numbers in that game",
    )
    add_limits(parser, "no limit")
    parser.epilog = _DETAILS


def run(arguments: argparse.Namespace) -> None:
    """Give the bot each of its turns again, and say where it fails or plays otherwise."""
    check_processes("a bot that is loaded from a file")
    game = OthelloBoard.from_transcript(
        arguments.moves, size=arguments.size, fewest_wins=arguments.fewest_wins
    )
    adapter, course = pack_adapter(arguments.adapter), check_course(arguments.course)
    entrant = entrant_of(arguments.bot, parse_bot(arguments.bot), adapter, course)
    with closing(Runner()) as runner:
        try:
            with runner.host_for(runner.enter(entrant)) as host:
                try:
                    verdict = _follow(host, game, arguments)
                except KeyboardInterrupt:
                    host.kill_bot()
                    raise
                finally:
                    _show(host.end_game())
        except BotFailure as failure:
            _show(failure.traceback)
            raise ValueError(f"the bot {failure.reason}") from None
    print(verdict)


def _follow(host: Host, game: OthelloBoard, arguments: argparse.Namespace) -> str:
    host.start_game(arguments.seed, arguments.time_to_load, arguments.memory_mb)
    clock = GameClock(arguments.time_per_game or math.inf, arguments.time_per_move or math.inf)
    side = Player[arguments.side.upper()]
    turns = [(board, move.notation) for board, move in placements(game)]
    if game.is_legal("pass"):
        game.apply_move("pass")
    # If the game was forfeited, this is the turn that failed.
    turns += [(game, "")] * can_place_disc(game)
    for number, (board, played) in enumerate(turns, 1):
        if number > arguments.given and board.current_player is side:
            move = host.ask(board, clock)
            if move != played:
                then = f"it played {played}" if played else "it ended"
                return f"At move {number} the bot now plays {move}. In the graded game {then}."
    return "The bot played as it did in the graded game, with no error."


def _show(text: str) -> None:
    for line in text.splitlines():
        print(printable(line))
