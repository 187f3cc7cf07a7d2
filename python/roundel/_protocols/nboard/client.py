"""Asks another engine for its moves over the NBoard protocol."""

from typing import Any

from roundel._native import OthelloBoard
from roundel._protocols.client import Client
from roundel._protocols.notation import ggf


class NBoardClient(Client):
    """Sends the whole game for each move."""

    def __init__(self, command: list[str], depth: int, **options: Any) -> None:
        super().__init__(command, **options)
        self._depth = depth

    def greet(self) -> None:
        self.send("nboard 2")
        self.send(f"set depth {self._depth}")
        self.send("ping 1")
        while self.read().split() != ["pong", "1"]:
            pass

    def ask(self, board: OthelloBoard) -> str:
        self.send(f"set game {ggf(board)}")
        self.send("go")
        while not (reply := self.read()).startswith("==="):
            pass
        return reply[3:].strip()
