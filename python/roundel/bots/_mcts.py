"""The bot that searches by playing random games."""

from roundel._native import MAX_PLAYOUTS, OthelloBoard, OthelloMove, mcts_move
from roundel._othello.play import Clock, limit_for_move
from roundel._support.checks import check_integer, check_seconds
from roundel.bots._base import BuiltInBot

_DEFAULT_PLAYOUTS = 10_000


class MctsBot(BuiltInBot):
    """Monte Carlo tree search, which knows nothing about Othello but the rules.

    It stops after `playouts` random games or `time` seconds, whichever comes first. With neither,
    it plays 10,000 games a move, or fewer on a board larger than 8x8. A `seed` repeats its play.
    Its tree stops growing at 128 MB.
    """

    __module__ = "roundel.bots"

    def __init__(
        self, playouts: int | None = None, *, time: float | None = None, seed: int | None = None
    ) -> None:
        if playouts is not None:
            playouts = check_integer("playouts", playouts, 1, MAX_PLAYOUTS)
        if time is not None:
            time = check_seconds("time", time)
        super().__init__(playouts=playouts, time=time, seed=seed)

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        time = self._settings.get("time")
        default = _DEFAULT_PLAYOUTS * 64 // max(board.rows * board.cols, 64)
        playouts = self._settings.get("playouts", MAX_PLAYOUTS if time else default)
        time = limit_for_move(board, clock, time)
        return mcts_move(board, playouts, time, self._random().getrandbits(64))
