"""`roundel play`: the console game."""

import argparse
import random
import sys
from contextlib import ExitStack
from itertools import islice
from typing import TextIO

from roundel._cli._arguments import (
    add_board_options,
    add_course_options,
    add_encoding,
    as_bad_usage,
    seed,
)
from roundel._console.commands import piped_input
from roundel._native import OthelloBoard
from roundel._othello.play import BotFailed, BotResigned
from roundel._othello.types import Bot
from roundel._support.checks import check_standard
from roundel._support.runtime import seeded_random
from roundel.controller import OthelloController

_DEFAULT_LEVEL = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    for side in ("black", "white"):
        parser.add_argument(
            f"--{side}",
            metavar="{human,engine,BOT}",
            default="human",
            help=f"who plays {side.title()}: human (the default), or a bot",
        )
    parser.add_argument(
        "--level",
        type=int,
        metavar="N",
        help=f"the engine's strength, from 1 to 10 (default: {_DEFAULT_LEVEL})",
    )
    parser.add_argument("--seed", type=seed, metavar="N", help="repeat all random choices")
    parser.add_argument(
        "--book",
        nargs="+",
        metavar="FILE",
        help="the bots open from this: standard, a .book file, one game with its variations, or "
        "files of games",
    )
    parser.add_argument("--player", metavar="NAME", help="open as this player did in those games")
    parser.add_argument(
        "--opening", choices=["balanced"], help="start from a random opening that is even"
    )
    add_board_options(parser)
    add_encoding(parser, "piped commands")
    add_course_options(parser)
    parser.epilog = (
        "A bot is engine, a Python file, or any other that `roundel tournament --help` lists. "
        "In the game, type help for the commands."
    )


def run(arguments: argparse.Namespace) -> None:
    """Play one game."""
    players = {"black": arguments.black, "white": arguments.white}
    has_engine = "engine" in map(str.lower, players.values())
    if arguments.level is not None and not has_engine:
        raise argparse.ArgumentError(None, "for --level you need --black engine or --white engine")
    if arguments.player is not None and not arguments.book:
        raise argparse.ArgumentError(None, "--player needs --book, with files of games")
    if arguments.book and all(name.lower() == "human" for name in players.values()):
        raise argparse.ArgumentError(None, "--book needs a bot to play on, as in --white engine")
    # Without a seed, the strong levels would open every game alike.
    if arguments.seed is None:
        arguments.seed = random.getrandbits(64)
    board = _start(arguments)
    engine = _engine_bot(arguments) if has_engine else None
    stdin = piped_input(arguments.encoding)
    with seeded_random(arguments.seed), ExitStack() as stack:
        bots = {
            side: _player(side, name, engine, arguments, stack) for side, name in players.items()
        }
        _play(_with_book(bots, board, arguments) if arguments.book else bots, stdin, board)


def _start(arguments: argparse.Namespace) -> OthelloBoard:
    if not arguments.opening:
        return OthelloBoard(arguments.size, fewest_wins=arguments.fewest_wins)
    from roundel._engine.openings import balanced_opening

    return balanced_opening(arguments.size, fewest_wins=arguments.fewest_wins, seed=arguments.seed)


def _with_book(
    bots: dict[str, Bot | None], board: OthelloBoard, arguments: argparse.Namespace
) -> dict[str, Bot | None]:
    """Let the bots open from a book, the variations of a lone game, or a database of games."""
    from roundel.bots import BookBot
    from roundel.records import GameTree, read_trees
    from roundel.study import Book, Database

    names, player = arguments.book, arguments.player
    source: Book | Database | GameTree
    if names == ["standard"] or (len(names) == 1 and names[0].lower().endswith(".book")):
        check_standard(board, "a book")
        source = Book.standard() if names == ["standard"] else Book.read(names[0])
    elif player is None and len(trees := list(islice(read_trees(names), 2))) == 1:
        [source] = trees
    else:
        check_standard(board, "the database")
        source = Database(names)
    return {
        side: bot and BookBot(source, bot, player=player, seed=arguments.seed)
        for side, bot in bots.items()
    }


def _play(bots: dict[str, Bot | None], stdin: TextIO | None, board: OthelloBoard) -> None:
    """Run the console. If a bot fails, the person takes over its side, and can save the game."""
    try:
        OthelloController(stdin, sys.stdout, board=board, **bots).run()
        return
    except BotResigned as resignation:
        loser = resignation.board.current_player
        print(f"{loser} resigns, so {loser.opponent} wins.")
        print(f"Transcript: {resignation.board.to_transcript()}")
        return
    except BotFailed as error:
        failure = error
    side, moves = failure.board.current_player, failure.board.to_transcript() or "none"
    print(f"{side}'s bot failed. The moves so far: {moves}")
    print(f"You can play on for {side}, or save the game.")
    _play(bots | {side.name.lower(): None}, stdin, failure.board)
    raise failure


def _player(
    side: str, name: str, engine: Bot | None, arguments: argparse.Namespace, stack: ExitStack
) -> Bot | None:
    if name.lower() in ("human", "engine"):
        return engine if name.lower() == "engine" else None
    # A game between two people need not wait for these to load.
    from roundel._cli._bots import start_bot
    from roundel.bots._loading import parse_bot

    try:
        chosen = parse_bot(name)
    except ValueError as error:
        raise argparse.ArgumentError(None, f"--{side} takes human or a bot; {error}") from None
    return start_bot(chosen, arguments, stack)


def _engine_bot(arguments: argparse.Namespace) -> Bot:
    from roundel.bots import EngineBot

    level = _DEFAULT_LEVEL if arguments.level is None else arguments.level
    with as_bad_usage():
        return EngineBot(level, threads=None, seed=arguments.seed)
