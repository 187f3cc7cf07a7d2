"""Plays games between bots that live in other processes."""

import hashlib
import math
import pickle
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from roundel._native import OthelloBoard
from roundel._othello.play import can_place_disc
from roundel._othello.values import Player
from roundel._tournament.isolation.copies import HandIn
from roundel._tournament.isolation.packing import Entrant, libraries_named_in
from roundel._tournament.isolation.process import BotFailure, GameClock, Host
from roundel._tournament.isolation.watchdog import Watchdog
from roundel._tournament.schedule import Fixture, PlayedGame, Rules, notations
from roundel.bots._folders import is_python
from roundel.bots._notebooks import NoBot, is_notebook, libraries_to_run

# Each takes three file descriptors, and its libraries' memory.
_MAX_IDLE_HOSTS = 64


class Stopped(Exception):
    """The tournament was stopped."""


class _Contestant:
    """An entrant on this machine: its pickle, its files, and what its hosts should import."""

    def __init__(self, entrant: Entrant, scratch: Path) -> None:
        self.pickle_file = Path(tempfile.mkdtemp(dir=scratch), "entrant")
        self.pickle_file.write_bytes(pickle.dumps(entrant))
        self.libraries = entrant.code.libraries if entrant.code else frozenset()
        self.hand_in: HandIn | None = None
        self.has_loaded = False
        # Why it forfeits all its games without another try.
        self.failure: BotFailure | None = None
        if not entrant.file:
            return
        try:
            self.hand_in = HandIn(entrant.file.path, scratch)
        except NoBot as error:
            self.failure = BotFailure(error.as_reason())
            return
        for file in filter(is_python, self.hand_in.files):
            self.libraries |= libraries_named_in(file.read_bytes())
            if is_notebook(file) and not entrant.code:
                self.libraries |= libraries_to_run(file)


class Referee:
    """Plays games, from any number of threads, and keeps hosts and copies between them."""

    def __init__(
        self, entrants: dict[str, Entrant], rules: Rules, should_stop: Callable[[], bool]
    ) -> None:
        self._rules, self._should_stop = rules, should_stop
        self._lock = threading.Lock()
        self._idle: list[Host] = []
        self._watchdog = Watchdog()
        try:
            scratch = self._watchdog.scratch
            self._bots = {name: _Contestant(entrant, scratch) for name, entrant in entrants.items()}
        except BaseException:
            self.close()
            raise

    def play(self, fixture: Fixture) -> PlayedGame:
        """Play one game, or raise `Stopped`."""
        board = fixture.opening.copy()
        limits = self._rules.time_per_game or math.inf, self._rules.time_per_move or math.inf
        clocks = {player: GameClock(*limits) for player in Player}
        hosts: dict[Player, Host] = {}
        with ExitStack() as borrowed:
            failures = self._start_bots(fixture, hosts, borrowed)
            if not fixture.is_trial:
                _play_out(board, hosts, clocks, failures)
            prints = {fixture.name(player): host.end_game() for player, host in hosts.items()}
        seconds = {fixture.name(player): clock.used for player, clock in clocks.items()}
        if not failures:
            return PlayedGame(fixture, board, prints, seconds)
        loser, failure = next(iter(failures.items()))
        return PlayedGame(fixture, board, prints, seconds, loser, failure.reason, failure.traceback)

    def close(self) -> None:
        """End every process, and delete the copies."""
        try:
            for host in self._idle:
                host.close()
        finally:
            self._watchdog.close()

    def _start_bots(
        self, fixture: Fixture, hosts: dict[Player, Host], borrowed: ExitStack
    ) -> dict[Player, BotFailure]:
        """Put each side's host into `hosts`. Return why any bot did not load, Black's first."""
        failures, rules = {}, self._rules
        for player in [Player.BLACK] if fixture.is_trial else Player:
            self._check()
            name = fixture.name(player)
            bot, copy = self._bots[name], None
            if bot.failure:
                failures[player] = bot.failure
                continue
            if bot.hand_in:
                borrowed.callback(bot.hand_in.give_back, copy := bot.hand_in.take_copy())
            host = hosts[player] = self._take_host(bot.libraries)
            borrowed.callback(self._release, host)
            # Nothing here depends on the worker, the order of play, or who else has entered.
            seed = _derive_seed((rules.seed, fixture.black, fixture.white, fixture.round, name))
            try:
                host.start_game(bot.pickle_file, copy, seed, rules, fixture.opening.root())
                bot.has_loaded = True
            except BotFailure as failure:
                failures[player] = failure
                # It would hold up each of its games for the whole time to load.
                if failure.timed_out and not bot.has_loaded:
                    bot.failure = failure
        return failures

    def _check(self) -> None:
        if self._should_stop():
            raise Stopped

    def _take_host(self, libraries: frozenset[str]) -> Host:
        with self._lock:
            host = next((idle for idle in self._idle if idle.libraries == libraries), None)
            if host:
                self._idle.remove(host)
        if host and host.is_reusable:
            return host
        if host:
            host.close()
        return Host(libraries, self._watchdog, self._check)

    def _release(self, host: Host) -> None:
        with self._lock:
            if host.is_reusable and len(self._idle) < _MAX_IDLE_HOSTS:
                self._idle.append(host)
                return
        host.close()


def _play_out(
    board: OthelloBoard,
    hosts: dict[Player, Host],
    clocks: dict[Player, GameClock],
    failures: dict[Player, BotFailure],
) -> None:
    """Play until the game ends or a bot fails, and add that failure to those of the start.

    Play goes on up to the turn of a bot that did not start, so its opponent can place a disc.
    """
    moves = notations(board)
    while not board.is_finished() and (player := board.current_player) not in failures:
        try:
            moves.append(
                hosts[player].ask(moves, clocks[player]) if can_place_disc(board) else "pass"
            )
            board.apply_move(moves[-1])
        except BotFailure as failure:
            failures[player] = failure


def _derive_seed(parts: tuple[object, ...]) -> int:
    """Return a seed of 32 bits, which is all that NumPy's global generator takes."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4], "big")
