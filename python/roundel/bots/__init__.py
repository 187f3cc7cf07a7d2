"""Ready-made opponents. A bot is any callable that takes a board and returns a move."""

from roundel.bots._simple import GreedyBot, RandomBot

__all__ = ["GreedyBot", "RandomBot"]
