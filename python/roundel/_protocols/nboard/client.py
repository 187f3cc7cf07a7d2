"""Asks another engine for its moves over the NBoard protocol."""

import math
import time
from typing import Any

from roundel._native import OthelloBoard
from roundel._othello.clock import Clock, seconds_for_move
from roundel._protocols.client import Client, whole_seconds
from roundel._protocols.notation import ggf
from roundel._support.checks import check_standard

# A search that is one move deeper takes about this many times as long.
_GROWTH = 3


class NBoardClient(Client):
    """Sends the whole game for each move."""

    def __init__(self, command: list[str], depth: int, **options: Any) -> None:
        super().__init__(command, **options)
        self._depth = self._depth_set = depth

    @staticmethod
    def check(board: OthelloBoard) -> None:
        check_standard(board, "the NBoard protocol")

    def greet(self) -> None:
        self.send("nboard 2")
        self.send(f"set depth {self._depth}")
        self._ping()

    def ask(self, board: OthelloBoard, clock: Clock) -> str:
        if clock.for_game == math.inf:
            self.send(f"set game {ggf(board)}")
            return self._search(self._depth)
        # Most engines heed only the depth, so it is raised for as long as there is time.
        start, seconds = time.monotonic(), seconds_for_move(board, *clock)
        self.send(f"set game {ggf(board, whole_seconds(clock) or 1)}")
        answer = self._search(1)
        try:
            for depth in range(2, self._depth + 1):
                if (time.monotonic() - start) * _GROWTH > seconds:
                    break
                answer = self._search(depth, give_up_at=start + seconds)
        except TimeoutError:
            self._ping()
        return answer

    def _ping(self) -> None:
        """Stop any search, and pass over all that the engine has said so far."""
        self.send("ping 1")
        while self.read().split() != ["pong", "1"]:
            pass

    def _search(self, depth: int, give_up_at: float = math.inf) -> str:
        if depth != self._depth_set:
            self.send(f"set depth {depth}")
            self._depth_set = depth
        self.send("go")
        while not (reply := self.read(give_up_at)).startswith("==="):
            pass
        return reply[3:].strip()
