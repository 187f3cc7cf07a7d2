"""Stepping many games at once, against Pgx on the CPU, and self-play."""

import sys
import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benches.harness import (
    OURS,
    DisagreementError,
    Options,
    Timing,
    ctrl_c_delay,
    race,
    timed,
    timing_from,
)
from benches.table import Row, at_most, missing, rate, times_as_long, versus
from roundel.batch import OthelloBatch, self_play

GAMES = 4_096
MANY_GAMES = 40_960
# Enough for every first game to end, and for the next ones to start.
STEPS = 80
PASS = 64
SELF_PLAY_GAMES = 17_000

Actions = NDArray[np.int64]


def random_actions(games: int) -> tuple[Actions, NDArray[np.bool_]]:
    """Return the actions of each step, and whether each belongs to the first game of its row."""
    batch, ended = OthelloBatch(games, seed=1), np.zeros(games, np.bool_)
    actions, in_first_game = [], []
    for _ in range(STEPS):
        actions.append(batch.random_actions())
        in_first_game.append(~ended)
        ended = ended | batch.step(actions[-1]).done
    return np.array(actions), np.array(in_first_game)


def time_steps(batch: OthelloBatch, actions: Actions) -> Timing:
    step = batch.reset()
    start = time.perf_counter()
    for row in actions:
        # As in a training loop, one step's arrays are alive while the next are made.
        step = batch.step(row)
    return Timing(step, time.perf_counter() - start)


class Pgx:
    """The same first games in Pgx, which does not restart: after its game a row only passes."""

    def __init__(self, actions: Actions, in_first_game: NDArray[np.bool_]) -> None:
        import jax
        import pgx

        jax.config.update("jax_platforms", "cpu")
        env = pgx.make("othello")
        self.wait = jax.block_until_ready
        self.step = jax.jit(jax.vmap(env.step))
        self.start = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), GAMES))
        passing = np.where(in_first_game, actions, PASS).astype(np.int32)
        self.actions = self.wait([jax.device_put(row) for row in passing])

    def states(self) -> Iterator[Any]:
        state = self.start
        for row in self.actions:
            state = self.step(state, row)
            yield state

    def play(self) -> None:
        self.wait(deque(self.states(), maxlen=1).pop())


def compare_answers(pgx: Pgx, actions: Actions, in_first_game: NDArray[np.bool_]) -> None:
    """Compare each observation, mask and result of the first games."""
    batch = OthelloBatch(GAMES)
    ours_for_black, theirs_for_black = np.zeros((2, GAMES))
    black = np.asarray(pgx.start.current_player)
    for ply, (row, live, state) in enumerate(
        zip(actions, in_first_game, pgx.states(), strict=True)
    ):
        step = batch.step(row)
        ended, going = live & step.done, live & ~step.done
        planes = np.asarray(state.observation).transpose(0, 3, 1, 2)
        if not (
            np.array_equal(planes[going], step.observations[going])
            and np.array_equal(planes[ended], step.final_observations[ended])
            and np.array_equal(np.asarray(state.legal_action_mask)[going], step.legal_mask[going])
        ):
            raise DisagreementError(f"Pgx sees other positions after step {ply}")
        ours_for_black += step.rewards * live * (-1) ** ply
        theirs_for_black += np.asarray(state.rewards)[np.arange(GAMES), black]
    if not np.array_equal(ours_for_black, theirs_for_black):
        raise DisagreementError("Pgx gives other results")


def best_time_here(name: str) -> float:
    actions, in_first_game = random_actions(GAMES)
    if name == OURS:
        return race({name: partial(time_steps, OthelloBatch(GAMES), actions)}, rounds=9)[name]
    return race({name: timed(Pgx(actions, in_first_game).play)}, rounds=9)[name]


def in_new_process(name: str) -> Timing:
    """Pgx is twice as fast in some processes as in others, however often it is timed in each."""
    program = f"from benches.batch import best_time_here; print([0, best_time_here({name!r})])"
    return timing_from(sys.executable, "-c", program)


def against_pgx() -> Row:
    work, show = f"step, {GAMES:,} games", rate(GAMES * STEPS / 1e6, "million moves")
    if not find_spec("pgx"):
        return missing(work, "pgx", show(best_time_here(OURS)))
    actions, in_first_game = random_actions(GAMES)
    compare_answers(Pgx(actions, in_first_game), actions, in_first_game)
    best = race({name: partial(in_new_process, name) for name in (OURS, "Pgx")}, rounds=6)
    return versus(work, best[OURS], "Pgx", best["Pgx"], target=25, show=show)


def scaling() -> Row:
    contenders = {
        str(games): partial(time_steps, OthelloBatch(games), random_actions(games)[0])
        for games in (GAMES, MANY_GAMES)
    }
    best = race(contenders, rounds=15, same_answer=False)
    few, many = (best[str(games)] / (games * STEPS) for games in (GAMES, MANY_GAMES))
    work = f"step, cost for each of {MANY_GAMES:,} games"
    return times_as_long(work, many, f"at {GAMES:,} games", few, 1.5)


def count_positions(games: int, **settings: Any) -> int:
    return sum(len(chunk) for chunk in self_play(games, seed=1, progress=False, **settings))


def self_play_row(work: str, games: int, **settings: Any) -> Row:
    play = partial(count_positions, games, **settings)
    show = rate(play(), "positions")
    return Row(f"self_play, {work}, all cores", show(race({OURS: timed(play)}, rounds=2)[OURS]))


def run(options: Options) -> Iterator[Row]:
    yield against_pgx()
    yield scaling()
    yield self_play_row("random", SELF_PLAY_GAMES)
    yield self_play_row("depth 4 with scores", 1_000, depth=4, score_depth=4)
    endless = partial(count_positions, 10**9, depth=30)
    yield at_most("Ctrl-C during self_play", ctrl_c_delay(endless), 0.2)
