"""Plays games between bots that live in other processes."""

import hashlib
import math
import threading
from collections.abc import Callable
from dataclasses import dataclass

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import can_place_disc
from roundel._othello.values import Player
from roundel._tournament.isolation.packing import Entrant
from roundel._tournament.isolation.process import BotFailure, BotProcess, Clock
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
    time_per_game: float | None
    time_to_load: float
    memory_mb: int | None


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
    seconds: dict[str, float]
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
        limits = self._rules.time_per_game or math.inf, self._rules.time_per_move or math.inf
        clocks = {player: Clock(*limits) for player in Player}
        try:
            failures = self._start_bots(fixture, processes)
            _play_out(board, processes, clocks, failures)
            prints = {each.entrant.name: each.end_game() for each in processes.values()}
        finally:
            for process in processes.values():
                self._release(process)
        seconds = {fixture.name(player): clock.used for player, clock in clocks.items()}
        if not failures:
            return PlayedGame(fixture, board, prints, seconds)
        loser, failure = next(iter(failures.items()))
        return PlayedGame(fixture, board, prints, seconds, loser, failure.reason, failure.traceback)

    def close(self) -> None:
        """End every process."""
        try:
            for process in self._idle:
                process.close()
        finally:
            self._watchdog.close()

    def _start_bots(
        self, fixture: Fixture, processes: dict[Player, BotProcess]
    ) -> dict[Player, BotFailure]:
        """Put each side's process into `processes`. Return why any did not start, Black's first."""
        failures = {}
        for player in Player:
            name = fixture.name(player)
            if name in self._too_slow:
                failures[player] = self._too_slow[name]
                continue
            # Nothing here depends on the worker, the order of play, or who else has entered.
            seed = _derive_seed(
                (self._rules.seed, fixture.black, fixture.white, fixture.round, name)
            )
            try:
                process = processes[player] = self._take_process(name)
                self._load(process)
                process.start_game(seed, fixture.opening.root(), self._rules.time_to_load)
            except BotFailure as failure:
                failures[player] = failure
        return failures

    def _load(self, process: BotProcess) -> None:
        name, rules = process.entrant.name, self._rules
        try:
            process.load(_derive_seed((rules.seed, name)), rules.time_to_load, rules.memory_mb)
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


def _play_out(
    board: OthelloBoard,
    processes: dict[Player, BotProcess],
    clocks: dict[Player, Clock],
    failures: dict[Player, BotFailure],
) -> None:
    """Play until the game ends or a bot fails, and add that failure to those of the start.

    Play goes on up to the turn of a bot that did not start, so its opponent can place a disc.
    """
    while not board.is_finished() and (player := board.current_player) not in failures:
        try:
            has_choice = can_place_disc(board)
            move = processes[player].ask(board, clocks[player]) if has_choice else OthelloMove.PASS
            board.apply_move(move)
        except BotFailure as failure:
            failures[player] = failure


def _derive_seed(parts: tuple[object, ...]) -> int:
    """Return a seed of 32 bits, which is all that NumPy's global generator takes."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4], "big")
