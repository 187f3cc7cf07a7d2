"""Asks another engine for its moves over GTP."""

import math
from contextlib import suppress

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.clock import Clock
from roundel._protocols.client import Client, whole_seconds
from roundel._protocols.notation import GTP_SIZES, read_move


class GtpClient(Client):
    """Sends only the moves that are new to the engine."""

    # The moves that the engine has on its board, if we know them.
    _moves: list[OthelloMove] | None = None
    _size = 8

    @staticmethod
    def check(board: OthelloBoard) -> None:
        if board.fewest_wins:
            raise ValueError("GTP cannot tell an engine that the fewest discs win")
        if board.rows != board.cols or board.rows not in GTP_SIZES:
            raise ValueError(f"GTP is only for 4x4, 6x6 and 8x8, not {board.rows}x{board.cols}")
        if board.root() != OthelloBoard(board.rows):
            raise ValueError("a GTP engine needs a game from the standard start, not a set-up one")

    def greet(self) -> None:
        self._command(f"boardsize {self._size}")

    def ask(self, board: OthelloBoard, clock: Clock) -> str:
        if board.rows != self._size:
            self._size, self._moves = board.rows, None
            self.greet()
        history, known = board.get_move_history(), self._moves
        if known is None or known != history[: len(known)]:
            self._command("clear_board")
            known = []
        for ply, move in enumerate(history[len(known) :], start=len(known)):
            # Some engines must be told of a pass. Others have made it already, and refuse it.
            self._command(f"play {_colour(ply)} {move.notation}", may_be_refused=move.is_pass)
        colour = _colour(len(history))
        if clock.for_game < math.inf:
            seconds = whole_seconds(clock)
            if not known:
                # Here, 0 would mean that there is no limit.
                self._command(f"time_settings {seconds or 1} 0 0", may_be_refused=True)
            self._command(f"time_left {colour} {seconds} 0", may_be_refused=True)
        answer = self._command(f"genmove {colour}")
        with suppress(ValueError):
            self._moves = [*history, read_move(answer)]
        return answer

    def _command(self, request: str, *, may_be_refused: bool = False) -> str:
        self.send(request)
        while not (reply := self.read()).startswith(("=", "?")):
            pass
        if reply.startswith("?") and not may_be_refused:
            raise self.error(f"answered {reply[:80]!r}")
        return reply[1:].strip()


def _colour(ply: int) -> str:
    return "white" if ply % 2 else "black"
