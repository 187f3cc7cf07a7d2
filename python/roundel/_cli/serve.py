"""`roundel serve`."""

import argparse
import os
from contextlib import ExitStack
from functools import partial

from roundel._cli._arguments import (
    add_course_options,
    add_encoding,
    add_threads,
    as_bad_usage,
    make_engine,
    seconds,
)
from roundel._cli._bots import start_bot
from roundel._engine.book import good_moves
from roundel._engine.search import Engine, play_move
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import seconds_for_move
from roundel._protocols.child import claim_standard_streams, prints_as_comments
from roundel._protocols.gtp import GtpServer
from roundel._protocols.nboard import NBoardServer
from roundel._support.encodings import decode_lines
from roundel._support.streams import CHUNK
from roundel.bots._loading import FORMS, parse_bot
from roundel.bots._runner.hand_ins import BotFile

_NBOARD_SECONDS = 10.0
_GTP_SECONDS = 0.5

_DETAILS = """
Over NBoard:

- The commands are nboard, set depth, set game, move, go, hint, analyze, ping, learn and quit.
- The clock is the game's TI, or TB and TW, with any grace time.
- The engine searches to the interface's depth, or to the end of the game if that is at most 8 moves
  further. Hints always come from the engine, whichever bot plays.
- Hints and analyze give the standard book's scores where it has them. A hint that the book only
  caps ends with "at most".
- A bad command gets a status line. If the bot fails, the server exits with status 1, because the
  protocol has no way to refuse a move.
- NBoard reads standard error along with the replies, so each line that a bot prints gets "# " in
  front.

Over GTP:

- The command list_commands gives the commands. There are no hints.
- The clock comes from time_settings and time_left.
- A bad command, or a bot that fails, gets a "?" reply.

With both, a forced pass may be announced or left out, and a bot's prints go to standard error. The
engine opens from the standard book, as level 10 does.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the subcommand's arguments."""
    parser.add_argument(
        "bot", nargs="?", default="engine", metavar="BOT", help=f"{FORMS} (default: engine)"
    )
    parser.add_argument(
        "--protocol",
        type=str.lower,
        choices=("nboard", "gtp"),
        default="nboard",
        help="what to speak on standard input and output (default: nboard)",
    )
    parser.add_argument(
        "--time",
        type=seconds,
        metavar="SECONDS",
        help="the limit for a hint, and for a move if BOT is plain engine (default: 10 in NBoard, "
        "0.5 in GTP)",
    )
    add_threads(parser)
    add_encoding(parser, "the commands")
    add_course_options(parser)
    parser.epilog = _DETAILS


def run(arguments: argparse.Namespace) -> None:
    """Answer commands until the other side quits."""
    engine = make_engine(arguments)
    with as_bad_usage():
        chosen = None if arguments.bot.lower() == "engine" else parse_bot(arguments.bot)
    name = chosen.path.stem if isinstance(chosen, BotFile) else "Roundel"
    requests, replies = claim_standard_streams()
    # The thread that reads ahead must hold no lock of a buffered file when the program exits.
    chunks = iter(lambda: os.read(requests.fileno(), CHUNK), b"")
    lines = decode_lines(chunks, arguments.encoding)
    with ExitStack() as stack:
        is_merged = arguments.protocol == "nboard" and os.path.sameopenfile(replies.fileno(), 2)
        pass_on_prints = stack.enter_context(prints_as_comments()) if is_merged else lambda: None

        def say(reply: str) -> None:
            pass_on_prints()
            replies.write(f"{reply}\n".encode())
            replies.flush()

        bot = None if chosen is None else start_bot(chosen, arguments, stack)
        if arguments.protocol == "gtp":
            bot = bot or partial(_engine_move, engine, arguments.time or _GTP_SECONDS)
            GtpServer(bot, name, say).serve(lines)
        else:
            NBoardServer(bot, name, say, engine, arguments.time or _NBOARD_SECONDS).serve(lines)


def _engine_move(
    engine: Engine, limit: float, board: OthelloBoard, time_left: float
) -> OthelloMove:
    first, *others = board.get_possible_moves()
    if not others:
        return first
    if good := good_moves(board):
        return good[0].move
    time = min(limit, seconds_for_move(board, time_left))
    return play_move(engine, board, depth=None, time=time, seed=None)
