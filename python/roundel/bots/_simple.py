"""Bots that do not look ahead."""

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import Clock
from roundel.bots._base import BuiltInBot


class RandomBot(BuiltInBot):
    """Plays any possible move. Without a `seed` it draws on the `random` module."""

    __module__ = "roundel.bots"

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed=seed)

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        return self._random().choice(moves)


class GreedyBot(BuiltInBot):
    """Flips the most discs, or the fewest if the fewest win. Of equal moves it plays the first."""

    __module__ = "roundel.bots"

    def __init__(self) -> None:
        super().__init__()

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        best = min if board.fewest_wins else max
        return best(moves, key=lambda move: len(board.flips(move)))
