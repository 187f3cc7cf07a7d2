"""Training data: seeded games, and the engine's labels. The work is done in small tasks.

A game depends only on the seed and its number, so it does not matter which task it is in.
"""

from __future__ import annotations

import pickle
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._engine.reach import MAX_DEPTH
from roundel._native import (
    CancelFlag,
    EngineCore,
    GameRecord,
    OthelloBoard,
    engine_rows,
    random_rows,
    random_squares,
    record_rows,
    score_packed,
)
from roundel._othello.types import SizeLike
from roundel._support.checks import check_integer
from roundel._support.executors import check_executor, check_workers, run_in_order, send_once
from roundel._support.terminal import progress_bar
from roundel.batch._arrays import ArrayRecord, Size, check_size, choose_seed, pack, positions_of
from roundel.batch._games import Starts, StartsLike, check_starts
from roundel.batch._samples import Samples, new_run, samples_of_rows
from roundel.batch._search import (
    MAX_TREES,
    Model,
    check_model,
    check_noise,
    check_simulations,
    gumbel_of,
    search,
)

_MAX_GAMES = 10**12
_MAX_CHUNK_SIZE = 1_000_000
_MAX_PLIES = 128
_SQUARES_A_RANDOM_PLY = 6
# With 32-bit addresses, as in a browser, an array holds fewer rows of 60 bytes.
_MAX_SEQUENCES = min(10**8, sys.maxsize // 60)
_GAMES_IN_A_TASK = 16_384
_HASH_BYTES = 16 << 20
_PER_THREAD = threading.local()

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
    """Play games, and yield `Samples` in chunks of whole games, with a row for each move.

    The moves are random, unless `depth` lets the engine play, or `model` the tree search.

    - `games`: how many games to play, up to 10^12. Each gives about 60 rows.
    - `seed`: fixes the games. A longer run begins with the games of a shorter one.
    - `depth`: how deep the engine searches for its moves.
    - `score_depth`: how deep the engine searches for `scores`. They cost almost nothing if this
      equals `depth`.
    - `random_plies`: how many random moves open each game, up to 128. They are the engine's only
      source of variety. By default there is one for every six squares, which is 10 on 8x8, but none
      with `starts`.
    - `starts`: boards or observations to begin from. They are shuffled, and each is used once
      before any is used twice. The engine plays the same game from the same start, so give
      `random_plies` if there are more games than starts.
    - `size`: the board.
    - `model`, `simulations`, `noise`: as for `tree_search`. With a model, the samples have
      `policies`.
    - `batch_size`: how many games the model plays at once, and so the most rows that it gets.
    - `chunk_size`: how many games each chunk holds, up to 1,000,000. Only a few chunks are in
      memory at a time.
    - `workers`: how many threads play. By default all cores do, but a model runs on the caller's
      thread alone. With an `executor`, give its number of workers, so that all are kept busy.
    - `executor`: a `concurrent.futures.Executor` or a Dask client to play on. It is left open.
    - `progress`: whether to show a progress bar.

    A game depends only on the seed, its number and how it is played. Chunks, workers and executors
    do not change the data, unless a model's rounding depends on the size of its batch. Random games
    stay the same in later releases, and the engine's change when the engine does.

    A model travels to other processes by cloudpickle, so it may come from a notebook. A Dask
    cluster is sent it once, and other executors get it with each task.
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
    if model is not None:
        check_model(model)
        if depth is not None:
            raise ValueError("give a depth for the engine to play, or a model, not both")
    play = _Play(new_run(), size, seed, random_plies, depth, score_depth, model, simulations, noise)
    # A task of the engine's is some milliseconds' work.
    in_a_task = 256 >> min(max(depth or 0, score_depth or 0), 8) if model is None else batch_size
    pieces = _split(games, chunk_size, in_a_task)
    tasks = (_Task(each, positions and positions.in_turn(each)) for each in pieces)
    return _chunks(_plan(play, tasks, workers, executor), games, chunk_size, progress)


def _check_depth(name: str, depth: int | None) -> int | None:
    return None if depth is None else check_integer(name, depth, 1, MAX_DEPTH)


def _split(games: int, chunk_size: int, size: int) -> Iterator[range]:
    """Split the games into tasks, none of which spans two chunks."""
    for first in range(0, games, chunk_size):
        chunk = range(games)[first : first + chunk_size]
        yield from (chunk[start : start + size] for start in range(0, len(chunk), size))


def _plan(
    play: _Play, tasks: Iterator[_Task], workers: int | None, executor: Executor | None
) -> _Start:
    """Choose where the games are played."""
    pool, count = check_executor(executor), check_workers(workers)
    if play.model is not None:
        # A model need not be safe for threads, and settings such as `torch.no_grad` hold for one.
        if pool is None and (workers is None or count == 1):
            return lambda on_ply: (play(task, None, on_ply) for task in tasks)
        if not isinstance(pool, ThreadPoolExecutor | None):
            sent = send_once(executor, _pickled(play))
            return lambda _: run_in_order(_play_pickled, tasks, count, pool, (sent,))
    return lambda _: run_in_order(play, tasks, count, pool)


def _pickled(play: _Play) -> bytes:
    """Unlike an executor's own pickling, this takes a lambda or a model from a notebook."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(play))
    except Exception as error:
        raise TypeError(f"the model cannot be sent to the executor: {error}") from error


def _play_pickled(play: bytes, task: _Task, flag: CancelFlag | None) -> Samples:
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


class _Task(NamedTuple):
    """Some games of a run, and a start for each unless it is the usual one."""

    numbers: range
    starts: Starts | None


@dataclass(frozen=True)
class _Play:
    """How a run's games are played: by a model, by the engine if it has a depth, or by chance."""

    run: int
    size: Size
    seed: int
    random_plies: int
    depth: int | None
    score_depth: int | None
    model: Model | None
    simulations: int
    noise: float

    def __call__(
        self, task: _Task, flag: CancelFlag | None, on_ply: Callable[[int], object] = lambda _: None
    ) -> Samples:
        """Play the games of a task. With a model, `on_ply` is told how many moves were made."""
        if self.model is not None:
            return self._by_model(self.model, task, flag or CancelFlag(), on_ply)
        games, first = (self.size, task.starts, self.seed, task.numbers), task.numbers.start
        if not (self.depth or self.score_depth):
            return samples_of_rows(random_rows(*games), self.size, self.run, first)
        # Whole games in one call: a call for each move would spend most of its time under the GIL.
        settings = (self.depth, self.random_plies, self.score_depth)
        rows, scores = engine_rows(_task_engine(flag), *games, settings)
        random_plies = self.random_plies if self.depth else 0
        samples = samples_of_rows(rows, self.size, self.run, first, random_plies)
        return replace(samples, scores=np.array(scores, np.float32) if self.score_depth else None)

    def _by_model(
        self, model: Model, task: _Task, flag: CancelFlag, on_ply: Callable[[int], object]
    ) -> Samples:
        """One tree search takes all the games of the task at once."""
        size, numbers = self.size, task.numbers
        boards = task.starts.boards(size) if task.starts else [OthelloBoard(size) for _ in numbers]
        rngs = [np.random.default_rng([self.seed, number]) for number in numbers]
        policies: list[list[NDArray[np.float32]]] = [[] for _ in numbers]
        ply = 0
        while going := [game for game, board in enumerate(boards) if board.outcome() is None]:
            positions = positions_of([boards[game] for game in going])
            draws = np.array([rngs[game].standard_exponential(size.actions) for game in going])
            found = search(positions, model, self.simulations, self.noise * gumbel_of(draws), flag)
            actions = found.actions.tolist()
            for game, move, policy in zip(going, actions, found.policies, strict=True):
                if ply < self.random_plies:
                    moves = boards[game].get_possible_moves()
                    move = moves[rngs[game].integers(len(moves))]
                boards[game].apply_move(move)
                policies[game].append(policy)
            on_ply(ply := ply + 1)
        rows = record_rows(size, 0, [GameRecord(board) for board in boards])
        samples = samples_of_rows(rows, size, self.run, numbers.start, self.random_plies)
        samples = replace(samples, policies=np.concatenate(policies))
        if not self.score_depth:
            return samples
        bits = pack(samples.observations).bits
        scores, _ = score_packed(_task_engine(flag), bits, size, self.score_depth)
        return replace(samples, scores=np.array(scores, np.float32))


def random_games(
    n: int,
    *,
    size: SizeLike = 8,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> NDArray[np.int8]:
    """Return an int8 row for each random game: the squares played, without passes, and then -1.

    A row has 60 entries, or `rows * cols - 4` on another `size`, and `OthelloBoard.from_moves`
    replays it. `n` may be up to 10^8, which takes 6 GB. A `seed` gives the same games as it does in
    `self_play`. `workers` and `progress` are as for `score_positions`.
    """
    count = check_integer("n", n, 0, _MAX_SEQUENCES)
    board, base = check_size(size), choose_seed(seed)
    games = np.empty((count, board.squares - 4), np.int8)

    def play(rows: slice, _: CancelFlag | None) -> None:
        piece = games[rows]
        piece[:] = random_squares(board, base, rows.start, len(piece)).reshape(piece.shape)

    with progress_bar(desc="Random games", total=count, unit="game", disable=not progress) as bar:
        _in_pieces(play, count, _GAMES_IN_A_TASK, workers, bar.update)
    return games


@dataclass(frozen=True, eq=False, repr=False)
class PositionScores(ArrayRecord):
    """What `score_positions` found, a row for each position.

    - `scores`: the final margin to expect for the mover in discs, as float32.
    - `actions`: the engine's move as int64, or the pass if no disc can be placed.
    """

    __module__ = "roundel.batch"

    scores: NDArray[np.float32]
    actions: NDArray[np.int64]


def score_positions(
    observations: ArrayLike, *, depth: int, workers: int | None = None, progress: bool = True
) -> PositionScores:
    """Return the engine's score and move for each position, from a search of this depth.

    A `depth` that reaches the end of the game gives an exact score. `workers` is the number of
    threads, all cores by default, and does not change the result. `progress` says whether to show a
    progress bar.
    """
    positions, depth = pack(observations), check_integer("depth", depth, 1, MAX_DEPTH)
    count = len(positions)
    found = PositionScores(np.empty(count, np.float32), np.empty(count, np.int64))

    def score(rows: slice, flag: CancelFlag | None) -> None:
        engine = _task_engine(flag)
        scores, actions = score_packed(engine, positions.bits[rows], positions.size, depth)
        found.scores[rows], found.actions[rows] = scores, list(actions)

    with progress_bar(desc="Scoring", total=count, unit="position", disable=not progress) as bar:
        _in_pieces(score, count, 4096 >> min(depth, 12), workers, bar.update)
    return found


def _in_pieces(
    work: Callable[[slice, CancelFlag | None], None],
    count: int,
    size: int,
    workers: int | None,
    report: Callable[[int], object],
) -> None:
    """Have threads `work` on `count` rows, `size` at a time, and `report` how many they did."""
    firsts = range(0, count, size)
    pieces = (slice(first, first + size) for first in firsts)
    with closing(run_in_order(work, pieces, check_workers(workers))) as results:
        for first, _ in zip(firsts, results, strict=True):
            report(min(size, count - first))


def _task_engine(flag: CancelFlag | None) -> EngineCore:
    """Return this thread's engine. Making one can take longer than a task's searches.

    Threads do not share one, as they would push out each other's entries and so change the scores.
    """
    if not hasattr(_PER_THREAD, "engine"):
        _PER_THREAD.engine = EngineCore(threads=1, hash_bytes=_HASH_BYTES)
    engine: EngineCore = _PER_THREAD.engine
    return engine.cancelled_by(flag or CancelFlag())
