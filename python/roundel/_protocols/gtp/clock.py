"""The clocks of a game over GTP."""

import math

from roundel._othello.values import Player


class Clocks:
    """Main time, and then `stones` moves in each `period` of overtime. Without times, no limit."""

    def __init__(self, main: float = 0, period: float = 0, stones: float = 0) -> None:
        self._overtime_per_move = period / stones if stones else 0
        # A period without stones is how GTP says that there is no limit.
        self._is_unlimited = bool(period and not stones)
        seconds = max(main, self._overtime_per_move)
        self._start = math.inf if self._is_unlimited else seconds or math.inf
        self.reset()

    def reset(self) -> None:
        """Begin a new game."""
        self.left = dict.fromkeys(Player, self._start)

    def set(self, player: Player, seconds: float, stones: float = 0) -> None:
        """Set a player's time, which is main time unless `stones` moves are due within it."""
        if not self._is_unlimited:
            self.left[player] = seconds if stones else max(seconds, self._overtime_per_move)
