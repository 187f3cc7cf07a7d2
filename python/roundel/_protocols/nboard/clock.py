"""The clocks of a game over NBoard: its GGF gives the times, and each move what it took."""

import math
import re

from roundel._othello.values import Player

_TIMED_MOVE = re.compile(r"(?<![A-Z])([BW])\[([^\]]*)\]")
_TIME = re.compile(r"(?:(\d+)\.(?=\d+:))?((?:\d+:){0,2}\d+)")
_SECONDS = re.compile(r"\d+(\.\d*)?([eE]-?\d+)?")
# NBoard leaves this grace time out of a clock.
_USUAL_GRACE = 120


class Clocks:
    """The seconds that each side has left. A side that was given no time has no limit."""

    def __init__(self, headers: dict[str, str] | None = None, game: str = "") -> None:
        self.left: dict[Player, float] = {}
        self._increments: dict[Player, float] = {}
        # What a side gets, once, when its time has run out.
        self._grace: dict[Player, float] = {}
        tags = headers or {}
        for player in Player:
            main, *more = tags.get(f"T{player.name[0]}", tags.get("TI", "")).split("/")
            self.left[player] = _seconds(main) or math.inf
            self._increments[player] = _seconds(more[0]) if more else 0
            self._grace[player] = _seconds(more[1]) if more[1:] else _USUAL_GRACE
        for colour, move in _TIMED_MOVE.findall(game):
            self.charge(Player.BLACK if colour == "B" else Player.WHITE, move)

    def charge(self, player: Player, move: str) -> None:
        """Take the time of a move such as "F5/1.50/0.2" from its player."""
        taken = _SECONDS.match([*move.split("/"), "", ""][2].strip()[:30])
        left = self.left[player] - (min(float(taken[0]), 1e9) if taken else 0)
        if left < 0:
            left += self._grace.pop(player, 0)
        self.left[player] = left + self._increments[player] if left >= 0 else 0


def _seconds(time: str) -> float:
    """Read [[[days.]hours:]minutes:]seconds."""
    if not (parts := _TIME.match(time.strip()[:30])):
        return 0
    within_day = sum(int(part) * 60**at for at, part in enumerate(reversed(parts[2].split(":"))))
    return float(int(parts[1] or 0) * 86_400 + within_day)
