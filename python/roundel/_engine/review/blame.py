"""Which moves were mistakes, and which of them decided the game."""

from collections.abc import Sequence
from enum import Enum

from roundel._engine.review.move import ReviewedMove
from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import forfeiter
from roundel._othello.values import Player

# An estimate within this many discs of a draw leaves the game open.
OPEN_GAME = 4
# Early estimates are rough, so an early move must lose more to be blamed for the game: one disc for
# every ten moves that are left. Move 20 on 8x8, with 40 left, must lose four.
_MOVES_FOR_A_DISC = 10
# With fewer moves left than this, a suspect's loss is trusted.
_ROUGH_MOVES_LEFT = 28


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


def sides_to_blame(moves: Sequence[ReviewedMove]) -> list[Player]:
    """Return the loser, or both sides of a draw, or none while the game is open."""
    if not moves or (not (last := moves[-1]).exact and abs(last.score) < OPEN_GAME):
        return []
    return [side for side in Player if side * last.player * last.score <= 0]


def last_chances(game: OthelloBoard, moves: Sequence[ReviewedMove]) -> list[ReviewedMove]:
    """Return the moves that may have decided the game, the latest first."""
    sides = sides_to_blame(moves)
    latest_first = [move for move in reversed(moves) if move.player in sides]
    if len(sides) == len(Player):
        return [move for move in latest_first if _let_a_win_go(game, move)][:1]
    chances = []
    for move in latest_first:
        if move.best_score >= (0 if move.exact else -OPEN_GAME):
            chances.append(move)
        if move.best_score >= 0:
            break
    return chances


def decisive_move_of(game: GameRecord, moves: Sequence[ReviewedMove]) -> ReviewedMove | None:
    """Return the move that `Review.decisive` describes."""
    return None if forfeiter(game) else decisive_move(game.board(), moves)


def decisive_move(game: OthelloBoard, moves: Sequence[ReviewedMove]) -> ReviewedMove | None:
    """Return the move that decided the position on the board, whether or not a side forfeited."""
    costly = (move for move in last_chances(game, moves) if _lost_enough(game, move))
    return max(costly, key=lambda move: move.loss, default=None)


def _let_a_win_go(game: OthelloBoard, move: ReviewedMove) -> bool:
    return _lost_enough(game, move) and move.best_score > (0 if move.exact else OPEN_GAME)


def _lost_enough(game: OthelloBoard, move: ReviewedMove) -> bool:
    if move.exact:
        return move.loss > 0
    left = game.rows * game.cols - 4 - move.number
    doubt = left / _MOVES_FOR_A_DISC if left >= _ROUGH_MOVES_LEFT else 0
    return move.loss >= max(doubt, Fault.INACCURACY.least_loss)
