"""How the command line names bots."""

import os
from pathlib import Path

from roundel._othello.types import Bot
from roundel.bots._engine import EngineBot
from roundel.bots._external import GtpBot, NBoardBot
from roundel.bots._files import BotFile
from roundel.bots._mcts import MctsBot
from roundel.bots._simple import GreedyBot, RandomBot

FORMS = (
    "FILE.py[:FUNCTION], FILE.ipynb[:FUNCTION], a student's FOLDER or FILE.zip, random, greedy, "
    "mcts[:PLAYOUTS], engine[:LEVEL], gtp:COMMAND or nboard:COMMAND"
)


def parse_bot(text: str) -> Bot | BotFile:
    """Return the bot that `text` names, in one of the `FORMS`."""
    kind, _, setting = text.partition(":")
    match kind.lower():
        case "random" if not setting:
            return RandomBot()
        case "greedy" if not setting:
            return GreedyBot()
        case "mcts":
            return MctsBot(_number("the playouts", setting))
        case "engine":
            return EngineBot(_number("the level", setting))
        case "gtp":
            return GtpBot(setting)
        case "nboard":
            return NBoardBot(setting)
    path, _, function = text.rpartition(":")
    if not (path and function.isidentifier()) or os.path.exists(text):
        path, function = text, ""
    path = os.path.expanduser(path)
    if not (os.path.isfile(path) or os.path.isdir(path)):
        raise ValueError(f"{path!r} is not a file or a bot: give {FORMS}")
    return BotFile(Path(os.path.abspath(path)), function or None)


def _number(name: str, text: str) -> int | None:
    try:
        return int(text) if text else None
    except ValueError:
        raise ValueError(f"{name} must be a whole number, not {text!r}") from None
