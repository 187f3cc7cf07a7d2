"""`roundel play`: the console game."""

import argparse
import io
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TextIO, cast

from roundel._cli._arguments import add_board_options, add_encoding
from roundel._native import OthelloBoard
from roundel._othello.play import BotFailed
from roundel._othello.types import Bot
from roundel._support.encodings import decode_lines
from roundel._support.streams import CHUNK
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
    parser.add_argument("--seed", type=int, metavar="N", help="makes the engine's choices repeat")
    add_board_options(parser)
    add_encoding(parser, "piped commands")
    parser.epilog = (
        "A bot is engine, a Python file, or any other that `roundel tournament --help` lists. "
        "In the game, type help for the commands."
    )


def run(arguments: argparse.Namespace) -> None:
    """Play one game."""
    players = {"black": arguments.black, "white": arguments.white}
    has_engine = "engine" in map(str.lower, players.values())
    if not has_engine and (arguments.level, arguments.seed) != (None, None):
        raise argparse.ArgumentError(
            None, "--level and --seed need --black engine or --white engine"
        )
    engine = _engine_bot(arguments) if has_engine else None
    stdin = None if sys.stdin.isatty() else _script(sys.stdin, arguments.encoding)
    with ExitStack() as stack:
        bots = {side: _player(side, name, engine, stack) for side, name in players.items()}
        _play(bots, stdin, OthelloBoard(arguments.size, fewest_wins=arguments.fewest_wins))


def _play(bots: dict[str, Bot | None], stdin: TextIO | None, board: OthelloBoard) -> None:
    """Run the console. If a bot fails, the person takes over its side, and can save the game."""
    try:
        OthelloController(stdin, sys.stdout, board=board, **bots).run()
        return
    except BotFailed as error:
        failure = error
    side, moves = failure.board.current_player, failure.board.to_transcript() or "none"
    print(f"{side}'s bot failed. The moves so far: {moves}")
    print(f"You can play on for {side}, or save the game.")
    _play(bots | {side.name.lower(): None}, stdin, failure.board)
    raise failure


def _player(side: str, name: str, engine: Bot | None, stack: ExitStack) -> Bot | None:
    if name.lower() in ("human", "engine"):
        return engine if name.lower() == "engine" else None
    # A game between two people need not wait for these to load.
    from roundel._cli._bots import start_bot
    from roundel.bots._names import parse_bot

    try:
        chosen = parse_bot(name)
    except ValueError as error:
        raise argparse.ArgumentError(None, f"--{side} takes human or a bot; {error}") from None
    return start_bot(chosen, stack)


def _engine_bot(arguments: argparse.Namespace) -> Bot:
    from roundel.bots import EngineBot

    level = _DEFAULT_LEVEL if arguments.level is None else arguments.level
    try:
        # Without a seed, the strong levels would open every game alike.
        seed = random.getrandbits(64) if arguments.seed is None else arguments.seed
        return EngineBot(level, threads=None, seed=seed)
    except ValueError as error:
        raise argparse.ArgumentError(None, str(error)) from None


def _script(stdin: TextIO, encoding: str | None) -> TextIO:
    """Return a stream that reads a piped or redirected script, however it was saved."""
    if not isinstance(buffer := getattr(stdin, "buffer", None), io.BufferedIOBase):
        return stdin
    return cast(TextIO, _Script(decode_lines(iter(lambda: buffer.read1(CHUNK), b""), encoding)))


class _Script(io.TextIOBase):
    """Lines, as the stream that the console reads."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = (f"{line}\n" for line in lines)

    def readline(self, _size: int = -1, /) -> str:  # type: ignore[override]
        return next(self._lines, "")
