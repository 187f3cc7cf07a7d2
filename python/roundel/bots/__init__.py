"""Ready-made opponents. A bot is any callable that takes a board and returns a move.

A built-in bot that uses chance takes a `seed`, which repeats its play. Without one it draws on the
`random` module. Play under a time limit cannot be repeated.

## The clock

Tournaments and `roundel serve` have clocks. A bot is told its time if it has a parameter with one
of these names. Without a limit, each is `math.inf`.

- `time_left`: the seconds that it may use now. That is the rest of its time for the game, or the
  limit for one move if that is less.
- `game_time_left`: the rest of its time for the game, whatever the limit for one move.

The built-in bots take both. `EngineBot` and `MctsBot` share the game's time evenly among their
moves. The last 16 squares go quickly, so all the moves there get three shares together. A move
takes at most 70% of a limit for one move.
"""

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
