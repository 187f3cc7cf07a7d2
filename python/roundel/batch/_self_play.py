"""Training data from seeded games.

Games are played a few at a time, in tasks. A game depends only on the seed and its number, so how
the games are split into tasks, and who runs those, cannot change the data.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

import numpy as np

from roundel._engine.search import CancellableEngine, Engine
from roundel._native import CancelFlag, engine_games, random_games, replay_games
from roundel._support.checks import check_integer
from roundel._support.cores import usable_cores
from roundel._support.executors import check_executor, stopping_at_exit
from roundel.batch._arrays import unpack_masks, unpack_observations
from roundel.batch._samples import Samples
from roundel.batch._shared import choose_seed

_MAX_GAMES = 10**12
_MAX_CHUNK_SIZE = 1_000_000
_MAX_DEPTH = 60
_MAX_PLIES = 128
_MAX_WORKERS = 4096
_HASH_MB = 16

# The rows of `replay_games`.
_ROW = np.dtype(
    [("discs", "u1", 16), ("legal", "u1", 9), ("move", "u1"), ("player", "i1"), ("margin", "i1")]
)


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
) -> Iterator[Samples]:
    """Play games, and yield a row for each of their moves, about 60 a game, in chunks.

    Args:
        games: How many games to play.
        seed: The same seed gives the same rows, whatever the chunks, workers or executor.
        depth: How deep the engine searches for its moves. With None, every move is random.
        random_plies: How many random moves open each of the engine's games, to make them differ.
        score_depth: How deep the engine searches for `scores`. With None, there are no scores.
        chunk_size: How many games each chunk holds.
        workers: How many threads play, or how many workers `executor` has. Default: all cores.
        executor: A `concurrent.futures` executor or a Dask client to play on. It is left open.
        progress: Whether to show a progress bar when the work takes over a second.
    """
    games = check_integer("games", games, 1, _MAX_GAMES)
    chunk_size = check_integer("chunk_size", chunk_size, 1, _MAX_CHUNK_SIZE)
    workers = (
        usable_cores() if workers is None else check_integer("workers", workers, 1, _MAX_WORKERS)
    )
    settings = _Settings(
        choose_seed(seed),
        _check_depth("depth", depth),
        check_integer("random_plies", random_plies, 0, _MAX_PLIES),
        _check_depth("score_depth", score_depth),
    )
    parts = _play(settings, _tasks(games, chunk_size, settings), workers, check_executor(executor))
    return _chunks(parts, games, chunk_size, progress)


@dataclass(frozen=True)
class _Settings:
    """All that decides the data."""

    seed: int
    depth: int | None
    random_plies: int
    score_depth: int | None

    @property
    def deepest(self) -> int:
        return max(self.depth or 0, self.score_depth or 0)

    def play(self, numbers: range, flag: CancelFlag | None) -> Samples:
        """Play the games with these numbers."""
        if not self.deepest:
            return _as_samples(random_games(self.seed, numbers), numbers, None)
        # Whole games in one call: a call for each move would spend most of its time under the GIL.
        engine = CancellableEngine(Engine(threads=1, hash_mb=_HASH_MB), flag or CancelFlag())
        search = (self.depth, self.random_plies, self.score_depth)
        games, scores = engine_games(engine._core, self.seed, numbers, search)
        return _as_samples(games, numbers, scores if self.score_depth else None)


def _as_samples(games: list[bytes], numbers: range, scores: list[float] | None) -> Samples:
    rows = np.frombuffer(replay_games(games), _ROW)
    margins = rows["margin"].astype(np.float32)
    return Samples(
        observations=unpack_observations(rows["discs"]),
        legal_mask=unpack_masks(rows["legal"]),
        moves=rows["move"].astype(np.int64),
        results=np.sign(margins),
        margins=margins,
        players=rows["player"].copy(),
        games=np.repeat(np.array(numbers, np.int64), [len(game) for game in games]),
        scores=None if scores is None else np.array(scores, np.float32),
    )


def _tasks(games: int, chunk_size: int, settings: _Settings) -> Iterator[range]:
    """Split the games into tasks of some milliseconds' work, none of which spans two chunks."""
    size = 256 >> min(settings.deepest, 8)
    for first in range(0, games, chunk_size):
        chunk = range(games)[first : first + chunk_size]
        yield from (chunk[start : start + size] for start in range(0, len(chunk), size))


def _play(
    settings: _Settings, tasks: Iterator[range], workers: int, executor: Executor | None
) -> Generator[Samples]:
    """Yield the result of each task in order, with only a few a worker under way."""
    pool = ThreadPoolExecutor(workers, "roundel-self-play") if executor is None else executor
    flag = CancelFlag()
    # The flag cannot be sent to another process.
    shared_flag = flag if isinstance(pool, ThreadPoolExecutor) else None
    futures = (pool.submit(settings.play, numbers, shared_flag) for numbers in tasks)
    pending: deque[Future[Samples]] = deque()
    try:
        # An iterator that was left half used must not hold up the exit.
        with stopping_at_exit(pool, flag.set):
            pending.extend(islice(futures, 3 * workers))
            while pending:
                # Windows does not interrupt a wait without a time limit.
                if wait([pending[0]], timeout=0.05).done:
                    pending.extend(islice(futures, 1))
                    yield pending.popleft().result()
    finally:
        flag.set()
        for future in pending:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)


def _chunks(
    parts: Generator[Samples], games: int, chunk_size: int, progress: bool
) -> Iterator[Samples]:
    from roundel._support.progress import progress_bar

    def parts_until(end: int) -> Iterator[Samples]:
        for part in parts:
            bar.update(int(part.games[-1] - part.games[0]) + 1)
            yield part
            if part.games[-1] + 1 == end:
                return

    bar = progress_bar(desc="Self-play", total=games, unit="game", disable=not progress)
    with bar, closing(parts):
        for first in range(0, games, chunk_size):
            yield Samples.concatenate(parts_until(min(first + chunk_size, games)))


def _check_depth(name: str, depth: int | None) -> int | None:
    return None if depth is None else check_integer(name, depth, 1, _MAX_DEPTH)
