"""Plays games between bots that live in other processes."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from roundel._native import OthelloBoard
from roundel._othello.play import can_place_disc
from roundel._othello.values import Player
from roundel._tournament.schedule import Fixture, PlayedGame, Rules, seed_for
from roundel.bots._runner.process import BotFailure, Entrant, GameClock, Host, Runner


class Stopped(Exception):
    """The tournament was stopped."""


class Referee:
    """Plays games, from any number of threads."""

    def __init__(
        self, entrants: dict[str, Entrant], rules: Rules, should_stop: Callable[[], bool]
    ) -> None:
        self._rules, self._should_stop = rules, should_stop
        self._runner = Runner(self._check)
        try:
            self._bots = {name: self._runner.enter(entrant) for name, entrant in entrants.items()}
        except BaseException:
            self.close()
            raise

    def play(self, fixture: Fixture) -> PlayedGame:
        """Play one game, or raise `Stopped`."""
        board, rules = fixture.opening.copy(), self._rules
        limits = rules.time_per_game or math.inf, rules.time_per_move or math.inf
        clocks = {player: GameClock(*limits) for player in Player}
        hosts: dict[Player, Host] = {}
        failures: dict[Player, BotFailure] = {}
        imports = {}
        with ExitStack() as borrowed:
            for player in [Player.BLACK] if fixture.is_trial else Player:
                self._check()
                name, seed = fixture.name(player), seed_for(rules.seed, fixture.luck, player)
                try:
                    hosts[player] = borrowed.enter_context(self._runner.host_for(self._bots[name]))
                    imports[name] = hosts[player].start_game(
                        seed, rules.time_to_load, rules.memory_mb
                    )
                except BotFailure as failure:
                    failures[player] = failure
            if not fixture.is_trial:
                _play_out(board, hosts, clocks, failures)
            prints = {fixture.name(player): host.end_game() for player, host in hosts.items()}
        seconds = {fixture.name(player): clock.used for player, clock in clocks.items()}
        game = PlayedGame(fixture, board, prints, seconds, imports)
        if not failures:
            return game
        loser, first = next(iter(failures.items()))
        on_time = first.timed_out and len(imports) == 2
        return replace(
            game, loser=loser, reason=first.reason, traceback=first.traceback, on_time=on_time
        )

    def close(self) -> None:
        """End every process, and delete the copies."""
        self._runner.close()

    def _check(self) -> None:
        if self._should_stop():
            raise Stopped


def _play_out(
    board: OthelloBoard,
    hosts: dict[Player, Host],
    clocks: dict[Player, GameClock],
    failures: dict[Player, BotFailure],
) -> None:
    """Play until the game ends or a bot fails, and add that failure to those of the start.

    Play goes on up to the turn of a bot that did not start, so its opponent can place a disc.
    """
    while not board.is_finished() and (player := board.current_player) not in failures:
        try:
            move = hosts[player].ask(board, clocks[player]) if can_place_disc(board) else "pass"
            board.apply_move(move)
        except BotFailure as failure:
            failures[player] = failure
