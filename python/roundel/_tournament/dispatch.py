"""Spreads games over this machine's cores, or over an executor."""

import atexit
import os
import queue
import sys
import tempfile
import threading
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from roundel._tournament.isolation.packing import Entrant
from roundel._tournament.referee import Fixture, Played, Referee, Rules, Stopped

_T = TypeVar("_T")
_ATTEMPTS = 3
# A task starts two hosts, so it should have several games, while a cluster needs many tasks.
_WANTED_TASKS = 128
_MAX_GAMES_A_TASK = 20
_TIME_TO_STOP = 0.15


def play_here(
    entrants: dict[str, Entrant],
    fixtures: list[Fixture],
    rules: Rules,
    workers: int,
    keep: Callable[[Played], None],
) -> None:
    """Play `workers` games at a time. Threads will do, as the bots think in other processes."""
    stop = threading.Event()
    waiting = fixtures[::-1]
    finished: queue.SimpleQueue[Future[None]] = queue.SimpleQueue()

    def work(core: int | None) -> None:
        while fixture := _pop(waiting):
            keep(referee.play(fixture, core))

    referee = Referee(entrants, rules, stop.is_set)
    with closing(referee), ThreadPoolExecutor(workers, "referee") as threads:
        try:
            for core in _share_out_cores(workers):
                threads.submit(work, core).add_done_callback(finished.put)
            for _ in range(workers):
                _next(finished).result()
        finally:
            stop.set()


def _share_out_cores(workers: int) -> Sequence[int | None]:
    """Give each worker a core, if they match in number. Otherwise the system chooses better."""
    if sys.platform == "linux" and len(cores := os.sched_getaffinity(0)) == workers:
        return sorted(cores)
    return [None] * workers


def play_on(
    executor: Executor,
    entrants: dict[str, Entrant],
    fixtures: list[Fixture],
    rules: Rules,
    keep: Callable[[Played], None],
) -> None:
    """Play the games as tasks of an executor. A task that fails is sent again."""
    stop_file = Path(tempfile.gettempdir(), f"roundel-stop-{uuid.uuid4().hex}")
    running: dict[Future[list[Played]], _Task] = {}
    finished: queue.SimpleQueue[Future[list[Played]]] = queue.SimpleQueue()

    def submit(task: _Task) -> None:
        future = executor.submit(task)
        running[future] = task
        future.add_done_callback(finished.put)

    try:
        for games in _split(fixtures):
            pair = {name: entrants[name] for name in (games[0].black, games[0].white)}
            submit(_Task(pair, games, rules, str(stop_file)))
        while running:
            future = _next(finished)
            task = running.pop(future)
            failed = future.cancelled() or isinstance(future.exception(), Exception)
            if failed and task.attempt < _ATTEMPTS:
                submit(replace(task, attempt=task.attempt + 1))
                continue
            for game in future.result():
                keep(game)
    finally:
        for game in _call_off(list(running), stop_file):
            keep(game)


@dataclass(frozen=True, repr=False)
class _Task:
    """Some games of one pair. It leaves nothing behind on the worker."""

    entrants: dict[str, Entrant]
    fixtures: list[Fixture]
    rules: Rules
    # Executors cannot stop a running task. This file can, on every worker that sees it appear.
    stop_file: str
    # Dask would answer an identical task with the error that it remembers.
    attempt: int = 1

    def __call__(self) -> list[Played]:
        games = []
        referee = Referee(self.entrants, self.rules, lambda: os.path.exists(self.stop_file))
        with closing(referee), suppress(Stopped):
            for fixture in self.fixtures:
                games.append(referee.play(fixture))
        return games


def _split(fixtures: list[Fixture]) -> Iterator[list[Fixture]]:
    size = min(2 + len(fixtures) // _WANTED_TASKS // 2 * 2, _MAX_GAMES_A_TASK)
    by_pair = defaultdict(list)
    for fixture in fixtures:
        by_pair[frozenset((fixture.black, fixture.white))].append(fixture)
    for start in range(0, len(fixtures) // len(by_pair), size):
        for games in by_pair.values():
            yield games[start : start + size]


def _call_off(futures: list[Future[list[Played]]], stop_file: Path) -> Iterator[Played]:
    """Stop the tasks, and yield the games that they have finished."""
    if not futures:
        return
    started = [future for future in futures if not future.cancel()]
    with suppress(OSError):
        stop_file.touch()
        atexit.register(stop_file.unlink, missing_ok=True)
    for future in wait(started, _TIME_TO_STOP).done:
        if not future.exception():
            yield from future.result()


def _pop(items: list[_T]) -> _T | None:
    try:
        return items.pop()
    except IndexError:
        return None


def _next(items: "queue.SimpleQueue[_T]") -> _T:
    while True:
        # On Windows, Ctrl-C gets through only between waits.
        with suppress(queue.Empty):
            return items.get(timeout=0.05)
