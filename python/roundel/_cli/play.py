"""`roundel play`: the console game."""

import argparse
import codecs
import io
import sys
from typing import TextIO

from roundel._othello.types import Bot
from roundel.controller import OthelloController

_DEFAULT_LEVEL = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    for side in ("black", "white"):
        parser.add_argument(
            f"--{side}",
            type=str.lower,
            choices=["human", "engine"],
            default="human",
            help=f"who plays {side.title()} (default: human)",
        )
    parser.add_argument(
        "--level",
        type=int,
        metavar="N",
        help=f"the engine's strength, from 1 to 10 (default: {_DEFAULT_LEVEL})",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="makes the engine's slips repeatable")
    parser.epilog = "In the game, type help for the commands."


def run(arguments: argparse.Namespace) -> None:
    """Play one game."""
    sides = [side for side in ("black", "white") if getattr(arguments, side) == "engine"]
    if not sides and (arguments.level, arguments.seed) != (None, None):
        raise argparse.ArgumentError(
            None, "--level and --seed need --black engine or --white engine"
        )
    bots = dict.fromkeys(sides, _engine_bot(arguments)) if sides else {}
    stdin = None if sys.stdin.isatty() else _script(sys.stdin)
    OthelloController(stdin, sys.stdout, black=bots.get("black"), white=bots.get("white")).run()


def _engine_bot(arguments: argparse.Namespace) -> Bot:
    from roundel.bots import EngineBot

    level = _DEFAULT_LEVEL if arguments.level is None else arguments.level
    try:
        return EngineBot(level, threads=None, seed=arguments.seed)
    except ValueError as error:
        raise argparse.ArgumentError(None, str(error)) from None


def _script(stdin: TextIO) -> TextIO:
    """Return a stream that reads a piped or redirected script, however it was saved."""
    return _Script(stdin.buffer, "utf-8", "surrogateescape") if hasattr(stdin, "buffer") else stdin


class _Script(io.TextIOWrapper):
    """UTF-8 with any line ends, or the UTF-16 that PowerShell writes."""

    _started = False

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        # Peeking any sooner would block: a program that drives the console waits for the prompt.
        if not self._started and isinstance(self.buffer, io.BufferedReader):
            self._started = True
            if self.buffer.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                self.reconfigure(encoding="utf-16", errors="replace")
        return super().readline(size)

    def close(self) -> None:
        """Leave standard input open: it is only borrowed."""
