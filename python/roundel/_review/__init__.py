"""The engine's verdict on each move of a game."""

from roundel._review.judge import review
from roundel._review.result import Review, ReviewedMove

__all__ = ["Review", "ReviewedMove", "review"]
