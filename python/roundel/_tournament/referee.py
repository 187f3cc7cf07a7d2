"""Plays games between bots that live in other processes."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from roundel._native import OthelloBoard
from roundel._othello.play import choose_move
from roundel._othello.values import Player
from roundel._tournament.isolation.packing import Entrant
from roundel._tournament.isolation.process import BotFailure, BotProcess
from roundel._tournament.isolation.watchdog import Watchdog

# Enough for a class. Each takes three file descriptors, and its bot's memory.
_MAX_IDLE_HOSTS = 64


class Stopped(Exception):
    """The tournament was stopped."""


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
class PlayedGame:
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
        self._idle: list[BotProcess] = []
        # These would hold up each of their games for the whole time to load.
        self._too_slow: dict[str, BotFailure] = {}
        self._watchdog = Watchdog()

    def play(self, fixture: Fixture) -> PlayedGame:
        """Play one game, or raise `Stopped`."""
        processes: dict[Player, BotProcess] = {}
        board = fixture.opening.copy()
        try:
            forfeit = self._play_out(fixture, board, processes)
            prints = {each.entrant.name: each.end_game() for each in processes.values()}
        finally:
            for process in processes.values():
                self._release(process)
        if forfeit is None:
            return PlayedGame(fixture, board, prints)
        loser, failure = forfeit
        return PlayedGame(fixture, board, prints, loser, failure.reason, failure.traceback)

    def close(self) -> None:
        """End every process."""
        try:
            for process in self._idle:
                process.close()
        finally:
            self._watchdog.close()

    def _play_out(
        self, fixture: Fixture, board: OthelloBoard, processes: dict[Player, BotProcess]
    ) -> tuple[Player, BotFailure] | None:
        """Start both bots and play on `board`. Return who forfeited and why, if one did."""
        rules = self._rules
        try:
            for player in Player:
                name = fixture.name(player)
                if name in self._too_slow:
                    return player, self._too_slow[name]
                processes[player] = self._take_process(name)
                self._load(processes[player])
            for player, process in processes.items():
                # Nothing here depends on the worker, the order of play, or who else has entered.
                game = (rules.seed, fixture.black, fixture.white, fixture.round)
                seed = _derive_seed((*game, fixture.name(player)))
                process.start_game(seed, board.root(), rules.time_to_load)
            while not board.is_finished():
                player = board.current_player
                bot = partial(processes[player].ask, seconds=rules.time_per_move)
                board.apply_move(choose_move(bot, board))
        except BotFailure as failure:
            return player, failure
        return None

    def _load(self, process: BotProcess) -> None:
        name = process.entrant.name
        try:
            process.load(_derive_seed((self._rules.seed, name)), self._rules.time_to_load)
        except BotFailure as failure:
            if failure.timed_out:
                self._too_slow[name] = failure
            raise

    def _check(self) -> None:
        if self._should_stop():
            raise Stopped

    def _take_process(self, name: str) -> BotProcess:
        self._check()
        with self._lock:
            process = next((idle for idle in self._idle if idle.entrant.name == name), None)
            if process:
                self._idle.remove(process)
        if process and process.is_reusable:
            return process
        if process:
            process.close()
        return BotProcess(self._entrants[name], self._watchdog, self._check)

    def _release(self, process: BotProcess) -> None:
        with self._lock:
            if process.is_reusable and len(self._idle) < _MAX_IDLE_HOSTS:
                self._idle.append(process)
                return
        process.close()


def _derive_seed(parts: tuple[object, ...]) -> int:
    """Return a seed of 32 bits, which is all that NumPy's global generator takes."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4], "big")
