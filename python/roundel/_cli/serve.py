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
        help="the engine's limit for a move or a hint (default: 10 in NBoard, 0.5 in GTP)",
    )
    add_threads(parser)
    add_encoding(parser, "the commands")
    add_course_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Answer commands until the other side quits."""
    engine = make_engine(arguments)
    with as_bad_usage():
        chosen = None if arguments.bot == "engine" else parse_bot(arguments.bot)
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
