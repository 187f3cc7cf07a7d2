"""Starts the bot of `roundel play` or `roundel serve`."""

import argparse
import sys
import traceback
from contextlib import AbstractContextManager, ExitStack

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import BotFailed, BotResigned, with_clock
from roundel._othello.types import Bot, TimedBot
from roundel._protocols.client import Resigned
from roundel._support.terminal import report
from roundel.bots._loading import BotTraceback, LoadedBot
from roundel.bots._runner.hand_ins import BotFile


def start_bot(chosen: Bot | BotFile, arguments: argparse.Namespace, stack: ExitStack) -> TimedBot:
    """Return a bot that either plays a possible move or raises `BotFailed`."""
    try:
        if isinstance(chosen, BotFile):
            chosen = LoadedBot(chosen, arguments.adapter, arguments.course)
            if chosen.main_file and str(chosen.main_file) != chosen.file.path.name:
                report(f"{chosen.file.title} plays from {chosen.main_file}")
        if isinstance(chosen, AbstractContextManager):
            stack.enter_context(chosen)
    except (Exception, SystemExit) as error:
        _print_traceback(error)
        raise ValueError(f"the bot did not start: {error!r}") from None
    timed = with_clock(chosen)

    def checked(board: OthelloBoard, time_left: float) -> OthelloMove:
        try:
            move = board._move(timed(board.copy(), max(time_left, 0.0)))
            board.after(move)
        except Resigned as resignation:
            raise BotResigned(str(resignation), board) from None
        except (Exception, SystemExit) as error:
            _print_traceback(error)
            raise BotFailed(f"the bot failed: {error!r}", board) from None
        return move

    return checked


def _print_traceback(error: BaseException) -> None:
    """Show where the bot failed, and not how its error came over from its own process."""
    if isinstance(error.__cause__, BotTraceback):
        print(str(error.__cause__).strip(), file=sys.stderr)
    else:
        traceback.print_exception(error)
