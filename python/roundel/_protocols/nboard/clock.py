"""The clocks of a game over NBoard: its GGF gives the times, and each move what it took."""

import math
import re

from roundel._othello.values import Player

_TIMED_MOVE = re.compile(r"(?<![A-Z])([BW])\[([^\]]*)\]")
_TIME = re.compile(r"(?:(\d+)\.(?=\d+:))?((?:\d+:){0,2}\d+)")
_SECONDS = re.compile(r"\d+(\.\d*)?([eE]-?\d+)?")


class Clocks:
    """The seconds that each side has left. A side that was given no time has no limit."""

    def __init__(self, headers: dict[str, str] | None = None, game: str = "") -> None:
        self.left: dict[Player, float] = {}
        self._increments: dict[Player, float] = {}
        tags = headers or {}
        for player in Player:
            clock = tags.get(f"T{player.name[0]}", tags.get("TI", ""))
            main, increment, *_ = [*map(_seconds, clock.split("/")), 0]
            self.left[player], self._increments[player] = main or math.inf, increment
        for colour, move in _TIMED_MOVE.findall(game):
            self.charge(Player.BLACK if colour == "B" else Player.WHITE, move)

    def charge(self, player: Player, move: str) -> None:
        """Take the time of a move such as "F5/1.50/0.2" from its player."""
        taken = _SECONDS.match([*move.split("/"), "", ""][2].strip()[:30])
        self.left[player] += self._increments[player] - min(float(taken[0]) if taken else 0, 1e9)


def _seconds(time: str) -> float:
    """Read [[[days.]hours:]minutes:]seconds."""
    if not (parts := _TIME.match(time.strip()[:30])):
        return 0
    within_day = sum(int(part) * 60**at for at, part in enumerate(reversed(parts[2].split(":"))))
    return float(int(parts[1] or 0) * 86_400 + within_day)
