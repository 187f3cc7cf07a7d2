"""Which moves were mistakes, and which of them decided the game."""

from collections.abc import Sequence
from enum import Enum

from roundel._engine.review.move import ReviewedMove
from roundel._native import GameRecord
from roundel._othello.games import forfeiter
from roundel._othello.values import Player

# An estimate within this many discs of a draw leaves the game open.
_OPEN_GAME = 4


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
    """Return whether a better outcome than its player got may have been in hand before a move."""
    outcome, doubt = outcome_for(move.player, moves), 0 if move.exact else _OPEN_GAME
    return outcome is not None and _sign(move.best_score + doubt) > outcome


def decisive_move_of(game: GameRecord, moves: Sequence[ReviewedMove]) -> ReviewedMove | None:
    """Return the move that `Review.decisive` describes."""
    return None if forfeiter(game) else decisive_move(moves)


def decisive_move(moves: Sequence[ReviewedMove]) -> ReviewedMove | None:
    """Return the move that decided the position on the board, whether or not a side forfeited."""
    suspects = []
    for move in reversed(moves):
        if (outcome := outcome_for(move.player, moves)) is None:
            return None
        if had_chance(move, moves) and fault_of(move):
            suspects.append(move)
        if _sign(move.best_score) > outcome:
            break
    return max(suspects, key=lambda move: move.loss, default=None)


def _sign(score: float) -> int:
    return (score > 0) - (score < 0)
