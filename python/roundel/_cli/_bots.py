"""Starts the bot of `roundel play` or `roundel serve`."""

import sys
import traceback
from contextlib import AbstractContextManager, ExitStack

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import BotFailed, with_clock
from roundel._othello.types import Bot, TimedBot
from roundel.bots._files import BotFile
from roundel.bots._loading import BotTraceback, LoadedBot


def start_bot(chosen: Bot | BotFile, stack: ExitStack) -> TimedBot:
    """Return a bot that either plays a possible move or raises `BotFailed`."""
    try:
        bot = LoadedBot(chosen) if isinstance(chosen, BotFile) else chosen
        if isinstance(bot, AbstractContextManager):
            stack.enter_context(bot)
    except (Exception, SystemExit) as error:
        _print_traceback(error)
        raise ValueError(f"the bot did not start: {error!r}") from None
    timed = with_clock(bot)

    def checked(board: OthelloBoard, time_left: float) -> OthelloMove:
        try:
            move = board._move(timed(board.copy(), max(time_left, 0.0)))
            board.after(move)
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
