"""The tree search against mctx on Pgx, `advance`, labels, and samples from WTHOR."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benches.batch import GAMES, random_actions, time_steps
from benches.harness import OURS, Contender, DisagreementError, Options, Timing, race, timed
from benches.table import Row, duration, missing, times_as_long, versus
from roundel import Engine
from roundel.batch import (
    OthelloBatch,
    Samples,
    advance,
    score_positions,
    self_play,
    to_board,
    tree_search,
)
from roundel.records import read_games

TREES = 256
SIMULATIONS = 64
# The last is near enough to the end for passes and finished games.
PLIES = (4, 20, 36, 54)
WEIGHTS = np.random.default_rng(0).integers(-99, 100, (128, 66)).astype(np.float32)


def free_model(observations: Any, legal_mask: Any) -> tuple[Any, Any]:
    """It knows nothing and costs nothing, in NumPy and in JAX."""
    return np.zeros(legal_mask.shape, np.float32), np.zeros(len(legal_mask), np.float32)


def linear_model(observations: Any, legal_mask: Any) -> tuple[Any, Any]:
    outputs = observations.reshape(-1, 128) @ WEIGHTS / 512
    return outputs[:, :65], outputs[:, 65] / (2 + abs(outputs[:, 65]))


class Mctx:
    """Gumbel AlphaZero in JAX, on the positions of the same random games."""

    def __init__(self) -> None:
        import jax
        import pgx

        jax.config.update("jax_platforms", "cpu")
        self.env = pgx.make("othello")
        self.step = jax.jit(jax.vmap(self.env.step))
        self.start = jax.vmap(self.env.init)(jax.random.split(jax.random.PRNGKey(0), TREES))

    def state_after(self, actions: NDArray[np.int64]) -> Any:
        state = self.start
        for row in actions:
            state = self.step(state, row.astype(np.int32))
        return state

    def searcher(self, model: Callable[..., tuple[Any, Any]], noise: float) -> Callable[..., Any]:
        """Return a compiled search, which takes a state and gives actions and policies."""
        import jax
        import jax.numpy as jnp
        import mctx

        def evaluate(state: Any) -> tuple[Any, Any]:
            logits, values = model(state.observation.transpose(0, 3, 1, 2), state.legal_action_mask)
            logits = jnp.where(state.legal_action_mask, logits, jnp.finfo(jnp.float32).min)
            return logits, jnp.where(state.terminated, 0, values)

        def expand(_params: Any, _key: Any, action: Any, state: Any) -> tuple[Any, Any]:
            after = self.step(state, action)
            reward = after.rewards[jnp.arange(TREES), state.current_player]
            (logits, value), discount = evaluate(after), jnp.where(after.terminated, 0.0, -1.0)
            found = {"reward": reward, "discount": discount, "prior_logits": logits, "value": value}
            return mctx.RecurrentFnOutput(**found), after

        @jax.jit  # type: ignore[untyped-decorator]
        def run(state: Any) -> tuple[Any, Any]:
            logits, value = evaluate(state)
            root = mctx.RootFnOutput(prior_logits=logits, value=value, embedding=state)
            settings = {"invalid_actions": ~state.legal_action_mask, "gumbel_scale": noise}
            key = jax.random.PRNGKey(1)
            found = mctx.gumbel_muzero_policy(None, key, root, expand, SIMULATIONS, **settings)
            return found.action, found.action_weights

        return lambda state: jax.block_until_ready(run(state))


def roots() -> list[tuple[NDArray[np.int64], NDArray[np.int8]]]:
    """For each of the `PLIES`, the actions of games that last so long, and their positions."""
    actions, in_first_game = random_actions(2 * TREES)
    actions = actions[:, in_first_game[max(PLIES)]][:, :TREES]
    batch = OthelloBatch(TREES)
    positions = [batch.step(row).observations for row in actions[: max(PLIES)]]
    return [(actions[:plies], positions[plies - 1]) for plies in PLIES]


def agreement(peer: Mctx) -> Iterator[Row]:
    """Without noise both searches are fixed by the model, but for rounding."""
    theirs = peer.searcher(linear_model, noise=0)
    for actions, observations in roots():
        ours = tree_search(observations, linear_model, simulations=SIMULATIONS, noise=0)
        their_actions, their_policies = theirs(peer.state_after(actions))
        is_close = np.abs(ours.policies - their_policies).max(axis=1) < 0.001
        same = np.count_nonzero(is_close & (ours.actions == their_actions))
        if same < 0.9 * TREES:
            raise DisagreementError(f"mctx agrees on {same} of {TREES} policies")
        yield Row(f"tree_search, same as mctx after {len(actions)} moves", f"{same} of {TREES}")


def against_mctx() -> Iterator[Row]:
    work, starts = f"tree_search, {TREES} games, {SIMULATIONS} simulations", roots()

    def show(seconds: float) -> str:
        return f"{duration(seconds / (len(PLIES) * TREES * SIMULATIONS))} a leaf"

    ours = timed(
        lambda: [tree_search(each, free_model, simulations=SIMULATIONS) for _, each in starts]
    )
    if not (find_spec("mctx") and find_spec("pgx")):
        yield missing(work, "mctx and pgx", show(race({OURS: ours})[OURS]))
        return
    peer = Mctx()
    yield from agreement(peer)
    searcher, states = peer.searcher(free_model, noise=1), [peer.state_after(a) for a, _ in starts]
    best = race({OURS: ours, "mctx": timed(lambda: list(map(searcher, states)))}, same_answer=False)
    yield versus(work, best[OURS], "mctx", best["mctx"], target=30, show=show)


def against_step() -> Row:
    actions, _ = random_actions(GAMES)
    batch = OthelloBatch(GAMES)
    positions = [batch.reset().observations, *(batch.step(row).observations for row in actions)]

    def time_advance() -> Timing:
        # As in a search, the positions were made a moment ago, and the last result is still alive.
        seconds, step = 0.0, None
        for stored, row in zip(positions, actions, strict=False):
            observations = stored.copy()
            start = time.perf_counter()
            step = advance(observations, row)
            seconds += time.perf_counter() - start
        return Timing(step, seconds)

    contenders: dict[str, Contender] = {
        OURS: time_advance,
        "step": partial(time_steps, batch, actions),
    }
    best = race(contenders, rounds=15, same_answer=False)
    each = [best[name] / actions.size for name in contenders]
    return times_as_long(f"advance, for each of {GAMES:,} games", each[0], "step", each[1], 2)


def endgame_labels() -> Row:
    """Each search is short, so this shows what a task costs besides."""
    seen = Samples.concatenate(self_play(2000, seed=1, progress=False)).observations
    endgames = seen[seen.sum(axis=(1, 2, 3)) == 54]
    engine, boards = Engine(threads=1, hash_mb=16), list(map(to_board, endgames))
    label = partial(score_positions, endgames, depth=12, workers=1, progress=False)
    best = race(
        {
            OURS: timed(lambda: label().scores.tolist()),
            "solve": timed(lambda: [engine.solve(board).score for board in boards]),
        }
    )
    return times_as_long("score_positions, 10 empty squares", best[OURS], "solve", best["solve"], 2)


def from_games(corpus: Path | None) -> Row:
    work = "Samples.from_games, all WTHOR"
    if corpus is None:
        return missing(work, "--corpus")
    folder = corpus / "wthor"
    contenders = {
        OURS: timed(lambda: int(Samples.from_games(read_games(folder)).games[-1]) + 1),
        "reading": timed(lambda: sum(1 for _ in read_games(folder))),
    }
    best = race(contenders, rounds=3)
    return times_as_long(work, best[OURS], "reading", best["reading"], 10)


def run(options: Options) -> Iterator[Row]:
    yield from against_mctx()
    yield against_step()
    yield endgame_labels()
    yield from_games(options.corpus)
