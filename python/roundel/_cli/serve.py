"""`roundel serve`."""

import argparse
import os
import re
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack
from typing import BinaryIO

from roundel._engine.search import Engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.types import Bot
from roundel._protocols.gtp.server import GtpServer
from roundel._protocols.nboard.server import NBoardServer
from roundel._protocols.standard_streams import claim_standard_streams
from roundel._support.checks import check_seconds
from roundel.bots import EngineBot
from roundel.bots._files import BotFile
from roundel.bots._names import FORMS, parse_bot

_NBOARD_SECONDS = 10.0
_LINE_LIMIT = 1 << 20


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
        type=float,
        metavar="SECONDS",
        help="the engine's limit for a move or a hint (default: 10 in NBoard, 0.5 in GTP)",
    )
    parser.add_argument(
        "--threads", type=int, metavar="N", help="the engine's (default: all cores)"
    )


def run(arguments: argparse.Namespace) -> None:
    """Answer commands until the other side quits."""
    try:
        seconds = None if arguments.time is None else check_seconds("--time", arguments.time)
        engine = Engine(threads=arguments.threads)
        chosen = None if arguments.bot == "engine" else parse_bot(arguments.bot)
    except ValueError as error:
        raise argparse.ArgumentError(None, str(error)) from None
    name = chosen.path.stem if isinstance(chosen, BotFile) else "Roundel"
    requests, replies = claim_standard_streams()

    def say(reply: str) -> None:
        replies.write(f"{reply}\n".encode())
        replies.flush()

    with ExitStack() as stack:
        bot = None if chosen is None else _start(chosen, stack)
        if arguments.protocol == "gtp":
            bot = bot or EngineBot(time=seconds, threads=arguments.threads)
            GtpServer(bot, name, say).serve(_lines(requests))
        else:
            NBoardServer(bot, name, say, engine, seconds or _NBOARD_SECONDS).serve(_lines(requests))


def _lines(file: BinaryIO) -> Iterator[str]:
    """Yield each line as soon as it ends. A text stream would wait to see what follows a CR."""
    unfinished = b""
    while chunk := os.read(file.fileno(), _LINE_LIMIT):
        *lines, unfinished = re.split(b"[\r\n]", unfinished + chunk)
        if len(unfinished) > _LINE_LIMIT:
            lines, unfinished = [*lines, unfinished], b""
        yield from map(_decode, filter(None, lines))
    if unfinished:
        yield _decode(unfinished)


def _decode(line: bytes) -> str:
    return line.decode("utf-8-sig", errors="replace")


def _start(chosen: Bot | BotFile, stack: ExitStack) -> Bot:
    """Return a bot that either plays a possible move or raises ValueError."""
    try:
        bot = chosen.load() if isinstance(chosen, BotFile) else chosen
        if isinstance(bot, AbstractContextManager):
            stack.enter_context(bot)
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        raise ValueError(f"the bot did not start: {error!r}") from None

    def checked(board: OthelloBoard) -> OthelloMove:
        try:
            move = OthelloMove(bot(board.copy()))
            board.copy().apply_move(move)
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            raise ValueError(f"the bot failed: {error!r}") from None
        return move

    return checked
