"""Training data from seeded games, which are played a few at a time, in tasks."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import TypeAlias

from roundel._native import CancelFlag
from roundel._support.checks import check_integer
from roundel._support.executors import check_executor
from roundel.batch._model import Model, check_model
from roundel.batch._players import EnginePlay, ModelPlay
from roundel.batch._samples import Samples
from roundel.batch._scores import MAX_DEPTH
from roundel.batch._search import MAX_TREES, check_simulations
from roundel.batch._shared import choose_seed
from roundel.batch._tasks import check_workers, run_in_order

_MAX_GAMES = 10**12
_MAX_CHUNK_SIZE = 1_000_000
_MAX_PLIES = 128

# Starts the games, and takes a function that it may tell of each move.
_Start: TypeAlias = Callable[[Callable[[int], object]], Generator[Samples, None, None]]


def self_play(
    games: int,
    *,
    seed: int | None = None,
    depth: int | None = None,
    random_plies: int = 10,
    score_depth: int | None = None,
    chunk_size: int = 1000,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
    model: Model | None = None,
    simulations: int = 32,
    batch_size: int = 256,
) -> Iterator[Samples]:
    """Play games, and yield a row for each of their moves, about 60 a game, in chunks.

    The moves are the engine's with `depth`, those of `tree_search` with `model`, and else random.

    Args:
        games: How many games to play.
        seed: The same seed gives the same rows, whatever the workers or the executor.
        depth: How deep the engine searches for its moves.
        random_plies: How many random moves open each game, to make the games differ.
        score_depth: How deep the engine searches for `scores`. With None, there are no scores.
        chunk_size: How many games each chunk holds.
        workers: How many threads play, or how many workers `executor` has. By default all cores
            play, but a model runs on the caller's thread alone.
        executor: A `concurrent.futures` executor or a Dask client to play on. It is left open.
        progress: Whether to show a progress bar when the work takes over a second.
        model: As for `tree_search`. With one, the samples have `policies`.
        simulations: How many the search makes for each of the model's moves.
        batch_size: How many games the model plays at once, and so the most rows that it gets.
    """
    games = check_integer("games", games, 1, _MAX_GAMES)
    chunk_size = check_integer("chunk_size", chunk_size, 1, _MAX_CHUNK_SIZE)
    batch_size = min(check_integer("batch_size", batch_size, 1, MAX_TREES), chunk_size, games)
    simulations = check_simulations(simulations, batch_size)
    depth, score_depth = _check_depth("depth", depth), _check_depth("score_depth", score_depth)
    random_plies = check_integer("random_plies", random_plies, 0, _MAX_PLIES)
    shared = (choose_seed(seed), random_plies, score_depth)
    play: EnginePlay | ModelPlay = (
        EnginePlay(*shared, depth)
        if model is None
        else ModelPlay(*shared, check_model(model), simulations, batch_size)
    )
    if model is not None and depth is not None:
        raise ValueError("give a depth for the engine to play, or a model, not both")
    tasks = _tasks(games, chunk_size, play.games_in_a_task)
    start = _plan(play, tasks, workers, check_executor(executor))
    return _chunks(start, games, chunk_size, progress)


def _check_depth(name: str, depth: int | None) -> int | None:
    return None if depth is None else check_integer(name, depth, 1, MAX_DEPTH)


def _tasks(games: int, chunk_size: int, size: int) -> Iterator[range]:
    """Split the games into tasks, none of which spans two chunks."""
    for first in range(0, games, chunk_size):
        chunk = range(games)[first : first + chunk_size]
        yield from (chunk[start : start + size] for start in range(0, len(chunk), size))


def _plan(
    play: EnginePlay | ModelPlay,
    tasks: Iterator[range],
    workers: int | None,
    executor: Executor | None,
) -> _Start:
    """Choose where the games are played."""
    count = check_workers(workers)
    work: Callable[[range, CancelFlag | None], Samples] = play
    if isinstance(play, ModelPlay):
        # A model need not be safe for threads, and settings such as `torch.no_grad` hold for one.
        if executor is None and (workers is None or count == 1):
            return lambda on_ply: (play(numbers, None, on_ply) for numbers in tasks)
        if not isinstance(executor, ThreadPoolExecutor | None):
            work = partial(_play_pickled, _pickled(play))
    return lambda _: run_in_order(work, tasks, count, executor)


def _pickled(play: ModelPlay) -> bytes:
    """Unlike an executor's own pickling, this takes a lambda or a model from a notebook."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(play))
    except Exception as error:
        raise TypeError(f"the model cannot be sent to the executor: {error}") from error


def _play_pickled(play: bytes, numbers: range, flag: CancelFlag | None) -> Samples:
    samples: Samples = pickle.loads(play)(numbers, flag)
    return samples


def _chunks(start: _Start, games: int, chunk_size: int, progress: bool) -> Iterator[Samples]:
    from roundel._support.progress import progress_bar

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
            yield Samples.concatenate(parts_until(min(first + chunk_size, games)))
