"""The verdict on each move, which move decided the game, and how well each side played."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from roundel._native import OthelloMove
from roundel._othello.values import Player

# The far end of an unproven line says little.
LONGEST_ESTIMATED_LINE = 6
# An estimate within this many discs of a draw leaves the game open.
_OPEN_GAME = 4


@dataclass(frozen=True)
class ReviewedMove:
    """One placed disc, beside the best move.

    - `number`: the move's number, which counts placed discs from 1.
    - `player`: the side that moved.
    - `move`: what was played.
    - `score`: the final margin that `player` can expect after it, in discs.
    - `best_score`: the same after the best move.
    - `exact`: whether both scores are proven.
    - `line`: the best move, and the play expected after it.
    - `given`: whether the move was part of an imposed opening, and so is not judged.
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


class Fault(Enum):
    """A kind of bad move: the fewest discs that it loses, and its mark."""

    BLUNDER = 12, "??"
    MISTAKE = 6, "?"
    INACCURACY = 2, "?!"

    def __init__(self, least_loss: int, mark: str) -> None:
        self.least_loss, self.mark = least_loss, mark


def fault_of(move: ReviewedMove) -> Fault | None:
    """Return how bad a move is, or None if it is good enough."""
    return next((fault for fault in Fault if move.loss >= fault.least_loss), None)


def outcome_for(player: Player, moves: Sequence[ReviewedMove]) -> int | None:
    """Return 1, 0 or -1 as the moves end in a win, a draw or a loss, or None if that is open."""
    if not moves or (not (last := moves[-1]).exact and abs(last.score) < _OPEN_GAME):
        return None
    return _sign(player * last.player * last.score)


def had_chance(move: ReviewedMove, moves: Sequence[ReviewedMove]) -> bool:
    """Return whether the player could still have avoided the loss or the draw that came later.

    An estimate may be too low, so it gets the benefit of the doubt.
    """
    outcome, doubt = outcome_for(move.player, moves), 0 if move.exact else _OPEN_GAME
    return outcome is not None and _sign(move.best_score + doubt) > outcome


def decisive_move(moves: Sequence[ReviewedMove]) -> ReviewedMove | None:
    """Return the move that decided the position on the board, whether or not a side forfeited."""
    suspects = []
    for move in reversed(moves):
        if (outcome := outcome_for(move.player, moves)) is None:
            return None
        if had_chance(move, moves) and fault_of(move):
            suspects.append(move)
        # Games end by even margins, so an estimate stands for the nearest of those.
        if _sign(round(move.best_score / 2)) > outcome:
            break
    return max(suspects, key=lambda move: move.loss, default=None)


def _sign(score: float) -> int:
    return (score > 0) - (score < 0)


@dataclass(frozen=True)
class PlayerSummary:
    """How well one side played.

    - `moves`: how many of its moves were a choice, and neither forced nor imposed.
    - `accuracy`: the share of those that lost under 2 discs, from 0 to 1. With no moves it is 1.
    - `inaccuracies`: how many lost at least 2 discs, but under 6.
    - `mistakes`: how many lost at least 6 discs, but under 12.
    - `blunders`: how many lost 12 discs or more.
    - `loss`: the discs that it gave away in all.
    """

    __module__ = "roundel"

    moves: int
    accuracy: float
    inaccuracies: int
    mistakes: int
    blunders: int
    loss: float

    def __str__(self) -> str:
        return f"Gave away {self.loss:g} disc{'s' * (self.loss != 1)}. {accuracy_and_faults(self)}."

    def _repr_html_(self) -> str:
        return f"<p>{self}</p>"

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(str(self))


def accuracy_and_faults(played: PlayerSummary) -> str:
    """Say how accurate a side was, and count each kind of fault that it made."""
    counts = [
        (played.blunders, "blunder", "blunders"),
        (played.mistakes, "mistake", "mistakes"),
        (played.inaccuracies, "inaccuracy", "inaccuracies"),
    ]
    faults = (f"{count} {one if count == 1 else many}" for count, one, many in counts if count)
    return ", ".join([f"Accuracy {played.accuracy:.0%}", *faults])
