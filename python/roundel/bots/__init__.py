"""Ready-made opponents. A bot is any callable that takes a board and returns a move."""

from roundel._protocols.client import ExternalEngineError
from roundel.bots._base import GreedyBot, RandomBot
from roundel.bots._book import BookBot
from roundel.bots._engine import EngineBot
from roundel.bots._external import GtpBot, NBoardBot
from roundel.bots._loading import load
from roundel.bots._mcts import MctsBot
from roundel.bots._model import ModelBot

__all__ = [
    "BookBot",
    "EngineBot",
    "ExternalEngineError",
    "GreedyBot",
    "GtpBot",
    "MctsBot",
    "ModelBot",
    "NBoardBot",
    "RandomBot",
    "load",
]
