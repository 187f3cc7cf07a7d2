"""The verdict on one move, in numbers and in words."""

from dataclasses import dataclass

from roundel._native import OthelloMove
from roundel._othello.values import Player

# The far end of an unproven line says little.
LONGEST_ESTIMATED_LINE = 6


@dataclass(frozen=True)
class ReviewedMove:
    """One placed disc, beside the best move.

    `number` counts placed discs from 1. `score` is what the move leaves `player`, in discs, and
    `best_score` is what the best move would have left. `exact` says whether both are proven.
    `line` is the best move and the play expected after it. A `given` move was part of an imposed
    opening, and is not judged.
    """

    __module__ = "roundel"

    number: int
    player: Player
    move: OthelloMove
    score: float
    best_score: float
    exact: bool
    line: tuple[OthelloMove, ...]
    given: bool = False

    @property
    def best(self) -> OthelloMove:
        """The best move, which is the played one if none was better."""
        return self.line[0]

    @property
    def loss(self) -> float:
        """The discs that the move gave away. It is never negative."""
        return round(self.best_score - self.score, 1)

    def __repr__(self) -> str:
        return f"<ReviewedMove {self.number}: {verdict(self)}>"


def cost(move: ReviewedMove) -> str:
    """Say what a move lost."""
    played = f"{move.player}'s {move.move.notation}"
    if move.loss:
        return f"{played} lost {discs(move.loss, move.exact)}"
    return f"{played} {'was given' if move.given else _was_best(move)}"


def verdict(move: ReviewedMove) -> str:
    """Say what a move lost, and what was better."""
    return f"{cost(move)}; {move.best.notation} {_was_best(move)}" if move.loss else cost(move)


def decided(move: ReviewedMove) -> str:
    """Return the verb for a decisive move."""
    return "decided" if move.exact else "probably decided"


def _was_best(move: ReviewedMove) -> str:
    return "was best" if move.exact else "looks best"


def discs(count: float, exact: bool) -> str:
    """Say a number of discs."""
    return f"{count:.0f} disc{'s' * (count != 1)}" if exact else f"about {count:.1f} discs"
