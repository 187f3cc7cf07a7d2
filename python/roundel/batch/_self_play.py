"""Training data from seeded games, which are played a few at a time, in tasks."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from typing import TypeAlias

from roundel._engine.reach import MAX_DEPTH
from roundel._native import CancelFlag
from roundel._othello.types import SizeLike
from roundel._support.checks import check_integer
from roundel._support.executors import check_executor, send_once
from roundel._support.terminal import progress_bar
from roundel.batch._arrays import check_size
from roundel.batch._model import Model, check_model
from roundel.batch._players import EnginePlay, ModelPlay, Task
from roundel.batch._samples import Samples, new_run
from roundel.batch._search import MAX_TREES, check_noise, check_simulations
from roundel.batch._shared import choose_seed
from roundel.batch._starts import StartsLike, check_starts
from roundel.batch._tasks import check_workers, run_in_order

_MAX_GAMES = 10**12
_MAX_CHUNK_SIZE = 1_000_000
_MAX_PLIES = 128
_SQUARES_A_RANDOM_PLY = 6

# Starts the games, and takes a function that it may tell of each move.
_Start: TypeAlias = Callable[[Callable[[int], object]], Generator[Samples, None, None]]


def self_play(
    games: int,
    *,
    seed: int | None = None,
    depth: int | None = None,
    random_plies: int | None = None,
    score_depth: int | None = None,
    chunk_size: int = 1000,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
    model: Model | None = None,
    simulations: int = 32,
    batch_size: int = 256,
    noise: float = 1.0,
    size: SizeLike = 8,
    starts: StartsLike | None = None,
) -> Iterator[Samples]:
    """Play games, and yield a row for each of their moves, about 60 a game, in chunks.

    The moves are the engine's with `depth`, those of `tree_search` with `model`, and else random.

    A longer run begins with the games of a shorter one.

    Args:
        games: How many games to play.
        seed: The same seed gives the same rows, whatever the workers or the executor.
        depth: How deep the engine searches for its moves.
        random_plies: How many random moves open each game, to make the games differ. By default
            there are none with `starts`, and else one for every six squares: 10 on 8 by 8.
        score_depth: How deep the engine searches for `scores`. With None, there are no scores.
        chunk_size: How many games each chunk holds.
        workers: How many threads play, or how many workers `executor` has. By default all cores
            play, but a model runs on the caller's thread alone.
        executor: A `concurrent.futures` executor or a Dask client to play on. It is left open.
        progress: Whether to show a progress bar when the work takes over a second.
        model: As for `tree_search`. With one, the samples have `policies`.
        simulations: How many the search makes for each of the model's moves.
        batch_size: How many games the model plays at once, and so the most rows that it gets.
        noise: The scale of the search's Gumbel noise.
        size: One number or `(rows, cols)`, up to 8 by 8.
        starts: Boards or observations, to begin from, in an order that the seed gives. Each is
            used once before any is used twice.
    """
    games = check_integer("games", games, 1, _MAX_GAMES)
    chunk_size = check_integer("chunk_size", chunk_size, 1, _MAX_CHUNK_SIZE)
    batch_size = min(check_integer("batch_size", batch_size, 1, MAX_TREES), chunk_size, games)
    simulations = check_simulations(simulations, trees=0 if model is None else batch_size)
    depth, score_depth = _check_depth("depth", depth), _check_depth("score_depth", score_depth)
    noise, size, seed = check_noise(noise), check_size(size), choose_seed(seed)
    if positions := check_starts(starts, size):
        positions = positions.shuffled(seed)
    if random_plies is None:
        random_plies = 0 if positions else size.squares // _SQUARES_A_RANDOM_PLY
    random_plies = check_integer("random_plies", random_plies, 0, _MAX_PLIES)
    shared = (size, seed, random_plies, score_depth)
    play: EnginePlay | ModelPlay = (
        EnginePlay(*shared, depth)
        if model is None
        else ModelPlay(*shared, check_model(model), simulations, noise, batch_size)
    )
    if model is not None and depth is not None:
        raise ValueError("give a depth for the engine to play, or a model, not both")
    run, pieces = new_run(), _split(games, chunk_size, play.games_in_a_task)
    tasks = (Task(run, each, positions and positions.in_turn(each)) for each in pieces)
    start = _plan(play, tasks, workers, executor)
    return _chunks(start, games, chunk_size, progress)


def _check_depth(name: str, depth: int | None) -> int | None:
    return None if depth is None else check_integer(name, depth, 1, MAX_DEPTH)


def _split(games: int, chunk_size: int, size: int) -> Iterator[range]:
    """Split the games into tasks, none of which spans two chunks."""
    for first in range(0, games, chunk_size):
        chunk = range(games)[first : first + chunk_size]
        yield from (chunk[start : start + size] for start in range(0, len(chunk), size))


def _plan(
    play: EnginePlay | ModelPlay,
    tasks: Iterator[Task],
    workers: int | None,
    executor: Executor | None,
) -> _Start:
    """Choose where the games are played."""
    pool, count = check_executor(executor), check_workers(workers)
    if isinstance(play, ModelPlay):
        # A model need not be safe for threads, and settings such as `torch.no_grad` hold for one.
        if pool is None and (workers is None or count == 1):
            return lambda on_ply: (play(task, None, on_ply) for task in tasks)
        if not isinstance(pool, ThreadPoolExecutor | None):
            sent = send_once(executor, _pickled(play))
            return lambda _: run_in_order(_play_pickled, tasks, count, pool, (sent,))
    return lambda _: run_in_order(play, tasks, count, pool)


def _pickled(play: ModelPlay) -> bytes:
    """Unlike an executor's own pickling, this takes a lambda or a model from a notebook."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(play))
    except Exception as error:
        raise TypeError(f"the model cannot be sent to the executor: {error}") from error


def _play_pickled(play: bytes, task: Task, flag: CancelFlag | None) -> Samples:
    samples: Samples = pickle.loads(play)(task, flag)
    return samples


def _chunks(start: _Start, games: int, chunk_size: int, progress: bool) -> Iterator[Samples]:
    def show_ply(ply: int) -> None:
        bar.set_postfix_str(f"move {ply}", refresh=False)
        bar.update(0)

    def parts_until(end: int) -> Iterator[Samples]:
        for part in parts:
            bar.update(int(part.games[-1] - part.games[0]) + 1)
            yield part
            if part.games[-1] + 1 == end:
                return

    bar = progress_bar(desc="Self-play", total=games, unit="game", miniters=0, disable=not progress)
    with bar, closing(start(show_ply)) as parts:
        for first in range(0, games, chunk_size):
            end = min(first + chunk_size, games)
            yield Samples.concatenate(parts_until(end))
