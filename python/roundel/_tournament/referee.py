"""Plays games between bots that live in other processes."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.values import Player
from roundel._tournament.isolation.packing import Entrant
from roundel._tournament.isolation.seat import BotFailure, Seat, Warden

# Enough for a class. Each takes three file descriptors, and its bot's memory.
_MAX_IDLE_HOSTS = 64


class Stopped(Exception):
    """The tournament was called off."""


@dataclass(frozen=True)
class Rules:
    """What holds for every game."""

    seed: int
    time_per_move: float | None
    time_to_load: float


@dataclass(frozen=True)
class Fixture:
    """A game to be played."""

    number: int
    black: str
    white: str
    # How many games these two have played with these colours before.
    round: int
    opening: OthelloBoard

    def name(self, player: Player) -> str:
        return self.black if player is Player.BLACK else self.white


@dataclass(frozen=True)
class Played:
    """A game that was played, or forfeited by `loser`."""

    fixture: Fixture
    board: OthelloBoard
    prints: dict[str, str]
    loser: Player | None = None
    reason: str = ""
    traceback: str = ""


class Referee:
    """Plays games, from any number of threads, and keeps the bots' hosts between them."""

    def __init__(
        self, entrants: dict[str, Entrant], rules: Rules, should_stop: Callable[[], bool]
    ) -> None:
        self._entrants, self._rules, self._should_stop = entrants, rules, should_stop
        self._lock = threading.Lock()
        self._idle: list[Seat] = []
        # These would hold up each of their games for the whole time to load.
        self._too_slow: dict[str, BotFailure] = {}
        self._warden = Warden()

    def play(self, fixture: Fixture, core: int | None = None) -> Played:
        """Play one game, or raise `Stopped`. Its bots begin each turn on `core`, if given."""
        seats: dict[Player, Seat] = {}
        try:
            board = fixture.opening.copy()
            forfeit = self._begin(fixture, seats, core) or self._play_out(board, seats)
            for seat in seats.values():
                seat.end_game()
            prints = {seat.entrant.name: seat.wait_until_ended() for seat in seats.values()}
        finally:
            for seat in seats.values():
                self._release(seat)
        if forfeit is None:
            return Played(fixture, board, prints)
        loser, failure = forfeit
        return Played(fixture, board, prints, loser, failure.reason, failure.traceback)

    def close(self) -> None:
        """End every process."""
        try:
            for seat in self._idle:
                seat.kill()
            for seat in self._idle:
                seat.close()
        finally:
            self._warden.close()

    def _begin(
        self, fixture: Fixture, seats: dict[Player, Seat], core: int | None
    ) -> tuple[Player, BotFailure] | None:
        try:
            for player in Player:
                name = fixture.name(player)
                if name in self._too_slow:
                    return player, self._too_slow[name]
                seats[player] = self._take_seat(name)
                self._load(seats[player])
                # Nothing here depends on the worker, the order of play, or who else has entered.
                seed = (self._rules.seed, fixture.black, fixture.white, fixture.round, name)
                seats[player].begin_game(_digest(seed), fixture.opening.root(), core)
            for player in Player:
                seats[player].let_start(self._rules.time_to_load)
            for player in Player:
                seats[player].wait_until_ready(self._rules.time_to_load)
        except BotFailure as failure:
            return player, failure
        return None

    def _load(self, seat: Seat) -> None:
        name = seat.entrant.name
        try:
            seat.load(_digest((self._rules.seed, name)), self._rules.time_to_load)
        except BotFailure as failure:
            if failure.timed_out:
                self._too_slow[name] = failure
            raise

    def _play_out(
        self, board: OthelloBoard, seats: dict[Player, Seat]
    ) -> tuple[Player, BotFailure] | None:
        history = [str(move.index) for move in board.get_move_history()]
        while moves := board.get_possible_moves():
            index, player = OthelloMove.PASS.index, board.current_player
            if not moves[0].is_pass:
                try:
                    index = seats[player].ask(history, self._rules.time_per_move)
                except BotFailure as failure:
                    return player, failure
            board.apply_move(index)
            history.append(str(index))
        return None

    def _check(self) -> None:
        if self._should_stop():
            raise Stopped

    def _take_seat(self, name: str) -> Seat:
        self._check()
        with self._lock:
            seat = next((seat for seat in self._idle if seat.entrant.name == name), None)
            if seat:
                self._idle.remove(seat)
        if seat and seat.is_reusable:
            return seat
        if seat:
            seat.close()
        return Seat(self._entrants[name], self._warden, self._check)

    def _release(self, seat: Seat) -> None:
        with self._lock:
            if seat.is_reusable and len(self._idle) < _MAX_IDLE_HOSTS:
                self._idle.append(seat)
                return
        seat.close()


def _digest(parts: tuple[object, ...]) -> int:
    """Return a seed of 32 bits, which is all that NumPy's global generator takes."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4], "big")
