"""How the command line names bots."""

from pathlib import Path

from roundel import bots
from roundel._othello.types import Bot
from roundel.bots._files import BotFile

FORMS = (
    "FILE.py, FILE.py:FUNCTION, random, greedy, mcts[:PLAYOUTS], engine[:LEVEL], gtp:COMMAND or "
    "nboard:COMMAND"
)


def parse_bot(text: str) -> Bot | BotFile:
    """Return the bot that `text` names, in one of the `FORMS`."""
    kind, _, setting = text.partition(":")
    match kind.lower():
        case "random" if not setting:
            return bots.RandomBot()
        case "greedy" if not setting:
            return bots.GreedyBot()
        case "mcts":
            return bots.MctsBot(_number("the playouts", setting))
        case "engine":
            return bots.EngineBot(_number("the level", setting))
        case "gtp":
            return bots.GtpBot(setting)
        case "nboard":
            return bots.NBoardBot(setting)
    path, _, function = text.rpartition(":")
    if not (path and function.isidentifier()) or Path(text).is_file():
        path, function = text, ""
    if not Path(path).is_file():
        raise ValueError(f"{path!r} is not a file or a bot: give {FORMS}")
    return BotFile(Path(path).absolute(), function or None)


def _number(name: str, text: str) -> int | None:
    try:
        return int(text) if text else None
    except ValueError:
        raise ValueError(f"{name} must be a whole number, not {text!r}") from None
