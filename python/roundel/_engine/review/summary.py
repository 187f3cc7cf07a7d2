"""How well each side played."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from roundel._engine.review.blame import Fault, fault_of
from roundel._engine.review.move import ReviewedMove
from roundel._native import GameRecord
from roundel._othello.games import placements
from roundel._othello.values import Player


@dataclass(frozen=True)
class PlayerSummary:
    """How well one side played.

    `moves` counts those where there was a choice, and `accuracy` is the share of them that lost
    under 2 discs: from 0 to 1, and 1 if there were none. An inaccuracy loses at least 2 discs, a
    mistake 6 and a blunder 12, and a move counts as only the worst of these. `loss` is in discs.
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
    counts = played.blunders, played.mistakes, played.inaccuracies
    faults = (_counted(count, fault) for count, fault in zip(counts, Fault, strict=True) if count)
    return ", ".join([f"Accuracy {played.accuracy:.0%}", *faults])


def _counted(count: int, fault: Fault) -> str:
    noun = fault.name.lower()
    return f"1 {noun}" if count == 1 else f"{count} {noun.replace('y', 'ie')}s"


def summarize(game: GameRecord, moves: Sequence[ReviewedMove], side: Player) -> PlayerSummary:
    """Return the accuracy and the faults of a side."""
    choices = [
        move
        for move, (board, _) in zip(moves, placements(game.board()), strict=True)
        if move.player is side and not move.given and len(board.legal_squares(side)) > 1
    ]
    faults = Counter(map(fault_of, choices))
    counts = faults[Fault.INACCURACY], faults[Fault.MISTAKE], faults[Fault.BLUNDER]
    accuracy = faults[None] / len(choices) if choices else 1.0
    return PlayerSummary(len(choices), accuracy, *counts, total_loss(moves, side))


def total_loss(moves: Sequence[ReviewedMove], side: Player) -> float:
    """Return the discs that a side gave away."""
    return round(sum(move.loss for move in moves if move.player is side), 1)
